package contrast

import (
	"math"

	"examen/analysis/stats"
)

// Finding is a test's result. Its figures are in the outcome's own unit.
type Finding struct {
	Verdict Verdict
	Facts   Facts
	// Figures have 95% intervals, which hold however often one looks unless the run ended as planned.
	Figures  []*stats.Estimate
	Shown    *Sample
	AllItems int // those behind the verdict, with the unanswered
	// P is Student's for the main figure, at its worst over the ways of counting.
	// PHolm corrects that across the family.
	P, PHolm float64
	// PVerdict allows for every look and comparison too. It is at most 0.05 when the main figure has clearly changed.
	PVerdict   float64
	Unanswered *Unanswered
	Why        Why // it is unclear
	MoreItems  int
	AsPlanned  bool // the run ended where it was first meant to

	test      *Test
	upTo      position
	samples   *samples
	lastShare float64 // of the error rate, for the look at the end
	ended     bool    // every planned trial has
	watched   bool    // the verdict needs what came before the last look
}

// Why says what an unclear verdict lacks.
type Why string

const (
	NoData      Why = "no_data"
	Unfinished  Why = "unfinished"
	Opposed     Why = "opposed"      // the main figure is clear, and the outcome's rule waits on another
	SharedError Why = "shared_error" // the interval is clear, but not once every look and comparison is allowed for
	NearlyNone  Why = "nearly_none"  // it lies within the margin, but not surely enough
	Wide        Why = "wide"         // it holds 0, and changes beyond the margin
)

// Conclude gives the findings of tests that share an error rate, by Holm's method.
func Conclude(tests ...*Test) (findings []*Finding) {
	var alpha float64
	var plain, adjusted []float64
	for _, t := range tests {
		f := t.examine()
		alpha += t.Alpha
		findings, plain = append(findings, f), append(plain, f.P)
		adjusted = append(adjusted, min(1, mainP(f.p)/t.Outcome.Figures[Main].Share))
	}
	plain, adjusted = stats.Holm(plain), stats.Holm(adjusted)
	open := 0
	for _, p := range adjusted {
		open += stats.Count(p > alpha)
	}
	for i, f := range findings {
		f.PHolm, f.PVerdict = plain[i], min(1, adjusted[i]*stats.Alpha/alpha)
		f.conclude(alpha / float64(max(1, open)))
	}
	return findings
}

func (t *Test) examine() *Finding {
	f := &Finding{test: t, upTo: pastAll, ended: true}
	if !t.Schedule.Finished {
		t.advance(false)
		f.ended = t.cursor.stage >= len(t.Schedule.Ends)
	}
	if f.ended {
		f.lastShare = t.Schedule.lastShare(t.passes())
	} else if !t.Outcome.AnyOrder {
		f.upTo = t.cursor.position()
	}
	f.AsPlanned = f.ended && !t.Schedule.UntilClear && len(t.Schedule.Ends) <= 1
	f.samples = t.samples(f.upTo)
	f.Shown, f.AllItems = f.samples[AsShown], f.samples[AsNo].Items

	// The last look has all the data, so nothing that came before can overrule a verdict of its own.
	last := Decide(t.Outcome.Rule, f.evidence(t.Alpha))
	decided := f.AsPlanned && last != Unclear && last != Incomplete
	if len(t.Schedule.Ends) > 0 && !decided {
		t.advance(false)
		f.watched = t.rounds != nil
	}
	f.P = min(1, mainP(f.plainP))
	return f
}

// plainP allows for no other look.
func (f *Finding) plainP(counting Counting, h Hypothesis) float64 {
	return f.samples.p(counting, h, f.test.Margin)
}

// p is a hypothesis's p-value. An earlier one stands until the estimate comes
// within a standard error of failing it.
func (f *Finding) p(counting Counting, h Hypothesis) float64 {
	p := math.Inf(1)
	if f.ended {
		p = f.plainP(counting, h) / f.lastShare
	}
	mean := f.samples[counting].Means[h.Figure]
	if !f.watched || mean == nil {
		return p
	}
	lead := float64(h.Side) * (mean.Value - h.threshold(f.test.Margin))
	if lead < mean.StdErr {
		return p
	}
	return min(p, f.test.p(counting, h))
}

// mainP tests that the main figure is 0, in every way of counting.
func mainP(p pValue) float64 {
	var up, down float64
	for _, counting := range Deciding {
		up, down = max(up, p(counting, Hypothesis{Side: +1})), max(down, p(counting, Hypothesis{Side: -1}))
	}
	return min(up, down)
}

func (f *Finding) evidence(alpha float64) *Evidence {
	t := f.test
	e := f.samples.evidence(t.holds(f.p, alpha), t.Margin)
	e.Patient, e.Final = !f.ended && t.first == "", !t.Schedule.Live
	return &e
}

func (f *Finding) conclude(alpha float64) {
	t, e := f.test, f.evidence(alpha)
	f.Unanswered = f.unanswered(e)
	if f.Unanswered != nil {
		e.Missing = f.Unanswered.Missing
	}
	f.Verdict, f.Facts = Decide(t.Outcome.Rule, e), e.Facts(Deciding...)
	// A run that stops at a verdict reports it, whatever was still in flight.
	stoppedAtIt := t.first != "" && !f.ended && (t.first != Incomplete || f.Unanswered != nil)
	decided := f.Verdict.IsEffect() || f.Verdict == None
	if stoppedAtIt && t.Schedule.UntilClear && !decided {
		f.Verdict = t.first
	}
	for figure := range t.Outcome.Figures {
		f.Figures = append(f.Figures, f.estimate(figure))
	}
	if f.Verdict == Unclear {
		f.Why = f.why()
	}
	if f.Verdict == Unclear && f.ended && !f.Shown.ByRepeats {
		f.MoreItems = f.moreItems(alpha)
	}
}

func (f *Finding) estimate(figure int) *stats.Estimate {
	t, mean := f.test, f.Shown.Means[figure]
	if mean == nil {
		return nil
	}
	level := stats.Ordinary
	if !f.AsPlanned {
		// This stands in between looks, or where the data have left the intervals of the bets and looks.
		level = stats.Level{Alpha: stats.Alpha / 10, Anytime: true}
	}
	e := mean.At(level)
	if !f.AsPlanned && t.rounds != nil {
		low, high := t.interval(figure)
		if max(low, mean.Min) < e.Value && e.Value < min(high, mean.Max) {
			e.Low, e.High = max(e.Low, low), min(e.High, high)
		}
	}
	for _, h := range hypothesesAbout(figure) {
		threshold := h.threshold(t.Margin) + float64(h.Side)*1e-6 // a hypothesis rules out its threshold too
		switch {
		case !f.Facts.Holds(h):
		case h.Side > 0 && threshold < e.Value:
			e.Low = max(e.Low, threshold)
		case h.Side < 0 && threshold > e.Value:
			e.High = min(e.High, threshold)
		}
	}
	return e.Times(f.Shown.Scale)
}

func (f *Finding) why() Why {
	main, ended := f.Figures[Main], f.Facts
	ended.Patient = false
	switch {
	case main == nil:
		return NoData
	case !f.ended && math.Abs(main.Value) < f.test.Margin*f.Shown.Scale:
		return Unfinished
	case Plain(f.Facts) != Unclear, f.test.Outcome.Rule(ended) != Unclear:
		return Opposed
	case !f.ended:
		return Unfinished
	case main.Sign() != 0:
		return SharedError
	case max(-main.Low, main.High) < f.test.Margin*f.Shown.Scale:
		return NearlyNone
	}
	return Wide
}

// Judge gives the verdict on one estimate that was made elsewhere, such as from people's reviews.
func Judge(mean stats.Mean, margin, alpha float64) Verdict {
	holds := func(_ Counting, h Hypothesis) bool { return h.P(mean, margin) <= alpha }
	return Decide(Plain, &Evidence{Holds: holds})
}
