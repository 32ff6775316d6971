package ablation

import (
	"cmp"
	"math"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
)

// Verdict says where the effect lies.
type Verdict string

const (
	Found      Verdict = "found"      // in the parts that are confirmed
	Spread     Verdict = "spread"     // over the text: no part carries much of it
	AnyPart    Verdict = "any part"   // a random half does about as much as the whole
	None       Verdict = "none"       // the whole text shows no effect
	Unclear    Verdict = "unclear"    // it would take more trials
	Incomplete Verdict = "incomplete" // too many trials gave no answer
)

// decide is empty until there is a verdict. With final, no more pairs will come.
func (a *Analysis) decide(e effects, final bool) Verdict {
	causes, whole := a.causes(e), a.whole.decide(final)
	open := slices.ContainsFunc(a.tests, func(t *test) bool {
		// A far smaller effect than one that is confirmed would take many times the calls.
		minor := causes != nil && e.size(t.part)+e[t.part].StdErr < 0.5*e.size(causes[0])
		return !t.confirmed && !minor && e.standsOut(t.part, t.side, keptAt)
	})
	switch {
	case open && !final:
	case causes != nil:
		if final || e.wouldShow(causes[0]) {
			return Found
		}
	case a.whole.confirmed:
		effect := a.whole.mean(contrast.AsShown).Value
		if !e.spread(effect, 1.8-0.8*float64(stats.Count(final))) {
			break
		}
		if (meanOf(a.Half).Value-meanOf(a.NoText).Value)/effect >= 0.75 {
			return AnyPart
		}
		return Spread
	case whole == contrast.None, whole == contrast.Incomplete:
		return Verdict(whole)
	}
	return ""
}

func (a *Analysis) causes(e effects) (parts []int) {
	for _, t := range a.tests {
		if t.confirmed && e.standsOut(t.part, t.side, keptAt) {
			parts = append(parts, t.part)
		}
	}
	return parts
}

// Summary is the finding about the whole text. Estimates are in the outcome's unit.
type Summary struct {
	Verdict     Verdict         `json:"verdict"`
	Effect      *stats.Estimate `json:"effect,omitempty"`
	Unexplained float64         `json:"unexplained,omitempty"` // a share of it, if large
	Pairs       int             `json:"pairs"`
	Lost        int             `json:"pairs_unanswered,omitempty"`
}

// Part is one part's finding. Its interval allows neither for the others nor for stopping.
type Part struct {
	Text      string          `json:"text"`
	Effect    *stats.Estimate `json:"effect"`
	Confirmed bool            `json:"confirmed"`
	Testing   bool            `json:"testing,omitempty"` // it was put forward
}

// Report gives the findings so far, or with finished the last.
func (a *Analysis) Report(finished bool) (s Summary, parts []Part) {
	a.advance(finished)
	e, whole, span := a.effects(), a.whole.mean(contrast.AsShown), a.of.Span()
	causes, verdict := a.causes(e), a.verdict
	if verdict == "" && (finished || causes != nil) {
		verdict = a.decide(e, true)
	}
	s = Summary{Verdict: cmp.Or(verdict, Unclear), Pairs: len(a.halves) + len(a.NoText), Lost: a.lost}
	// A change cannot exceed the values' range. That is 0 to 1, unless a count has gone beyond it.
	values := slices.Concat([]float64{0, 1}, a.NoText, a.Half, a.WholeText)
	widest := slices.Max(values) - slices.Min(values)
	inUnit := func(m stats.Mean) *stats.Estimate {
		reach := max(widest, math.Abs(m.Value))
		return m.Within(-reach, reach).At(stats.Ordinary).Times(span)
	}
	if whole.Units > 0 {
		s.Effect = inUnit(whole)
	}
	parent := a.of.Parent
	if parent.Value != 0 { // a short run has too few anchors
		whole = stats.Mean{Value: parent.Value / span, StdErr: parent.StdErr / span}
	}
	s.Unexplained = e.unexplained(causes, whole)
	for i, part := range a.of.Parts {
		parts = append(parts, Part{Text: part.Text, Effect: inUnit(e[i]), Confirmed: slices.Contains(causes, i)})
	}
	for _, t := range a.tests {
		parts[t.part].Testing = !t.confirmed && e.standsOut(t.part, t.side, keptAt)
	}
	return s, parts
}
