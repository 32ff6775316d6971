package contrast

import (
	"maps"
	"math"
	"slices"

	"examen/analysis/tally"
)

// Unanswered describes the trials of a comparison that gave no answer.
type Unanswered struct {
	Of      Losses `json:"condition"`
	Against Losses `json:"baseline"`
	Cause   Cause  `json:"cause"` // the commonest
	// Uneven says that the two shares clearly differ.
	Uneven bool `json:"uneven,omitempty"`
	// Missing is the share of a question's comparisons that lack an answer on either side.
	Missing float64 `json:"missing"`
	// AsNo and AsYes are the change when all of them count as the least and as the most that they could be.
	AsNo  float64 `json:"change_as_no"`
	AsYes float64 `json:"change_as_yes"`
}

// Losses are Count unanswered trials among N.
type Losses struct {
	Count  int           `json:"count"`
	N      int           `json:"n"`
	Causes map[Cause]int `json:"causes,omitempty"`
}

func (l Losses) share() float64 { return float64(l.Count) / float64(max(1, l.N)) }

// leastGap is the least difference in losses that is worth a word, however clear.
const leastGap = 0.005

// unanswered is nil when every trial gave an answer.
func (f *Finding) unanswered(e *Evidence) *Unanswered {
	if !f.samples.anyLost() {
		return nil
	}
	u := &Unanswered{Of: Losses{Causes: map[Cause]int{}}, Against: Losses{Causes: map[Cause]int{}}}
	r, all := f.test.reader(f.upTo), map[Cause]int{}
	for _, item := range r.terms.Items() {
		for _, term := range r.terms {
			side := [...]*Losses{&u.Of, &u.Against}[term.Side()]
			r.each(term, &r.outcome.Measures[Main], item, func(_ *tally.Trial, v Value) {
				side.N++
				if v.Cause != "" {
					side.Count++
					side.Causes[v.Cause]++
					all[v.Cause]++
				}
			})
		}
	}
	if len(all) == 0 {
		return nil
	}
	u.Cause = slices.MaxFunc(slices.Sorted(maps.Keys(all)), func(a, b Cause) int { return all[a] - all[b] })
	u.AsNo, u.AsYes = e.AsNo*f.Shown.Scale, e.AsYes*f.Shown.Scale
	u.Uneven = math.Abs(u.Of.share()-u.Against.share()) >= leastGap && e.uneven()
	u.Missing = e.Missing
	if u.Missing == 0 && min(u.Of.N, u.Against.N) > 0 { // the losses are all in unpaired questions
		u.Missing = 1 - (1-u.Of.share())*(1-u.Against.share())
	}
	u.Missing = math.Round(u.Missing*1e9) / 1e9
	return u
}
