package contrast

import (
	"math"
	"slices"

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
	// P tests the main figure, at its worst over the ways of counting, and PHolm corrects that across the family.
	P, PHolm float64
	// PVerdict allows for every look and comparison too. It is at most 0.05 when the main figure has clearly changed.
	PVerdict   float64
	Unanswered *Unanswered
	Why        Why // it is unclear
	MoreItems  int
	AsPlanned  bool // the run ended where it was first meant to

	test     *Test
	upTo     position
	samples  samples
	ended    bool // every planned trial has
	watched  bool // the verdict needs what came before the last look
	lastLook pValues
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
func Conclude(tests ...*Test) []*Finding {
	var alpha float64
	findings, plain, adjusted := make([]*Finding, len(tests)), make([]float64, len(tests)), make([]float64, len(tests))
	for i, t := range tests {
		findings[i] = t.examine()
		alpha, plain[i] = alpha+t.Alpha, findings[i].P
		adjusted[i] = min(1, findings[i].mainP(findings[i].p)/t.Outcome.Figures[Main].Share)
	}
	plain, adjusted = stats.Holm(plain), stats.Holm(adjusted)
	open := len(slices.DeleteFunc(slices.Clone(adjusted), func(p float64) bool { return p <= alpha }))
	for i, f := range findings {
		f.PHolm, f.PVerdict = plain[i], min(1, adjusted[i]*stats.Alpha/alpha)
		f.conclude(alpha / float64(max(1, open)))
	}
	return findings
}

func (t *Test) examine() *Finding {
	f := &Finding{test: t}
	gap := pastAll
	if !t.Schedule.Finished {
		if t.advance(false); t.cursor.stage < len(t.Schedule.Ends) {
			gap = t.cursor.position()
		}
	}
	if f.ended = gap == pastAll; t.Outcome.AnyOrder {
		gap = pastAll
	}
	f.AsPlanned = f.ended && !t.Schedule.UntilClear && len(t.Schedule.Ends) <= 1
	f.upTo, f.samples = gap, t.samples(gap)
	f.Shown, f.AllItems = f.samples[AsShown], f.samples[AsNo].Items
	if f.ended {
		passes, _ := t.passes()
		_, looks := t.Schedule.plan(passes)
		f.lastLook = f.samples.pValues(t.Margin, looks[len(looks)-1].share)
	}
	// The last look has all the data, so nothing that came before can overrule a verdict of its own.
	last := Decide(t.Outcome.Rule, f.evidence(t.Alpha))
	decided := last.IsEffect() || last == None || last == Unchecked
	if f.watched = len(t.Schedule.Ends) > 0 && (!f.AsPlanned || !decided); f.watched {
		t.advance(false)
	}
	if f.P = min(1, f.mainP(f.p)); f.AsPlanned {
		plain := f.samples.pValues(t.Margin, 1)
		f.P = min(1, f.mainP(plain.of))
	}
	return f
}

// p is a claim's. One that was earned earlier stands until the estimate comes within a standard error of failing it.
func (f *Finding) p(counting Counting, claim Claim) float64 {
	p := f.lastLook.of(counting, claim)
	if !f.watched || f.test.dealer == nil {
		return p
	}
	if mean := f.samples[counting].Means[claim.Figure]; mean != nil {
		if lead := float64(claim.Side) * (mean.Value - claim.threshold(f.test.Margin)); lead >= mean.StdErr {
			return min(p, f.test.p(counting, claim))
		}
	}
	return p
}

// mainP tests that the main figure is 0, in every way of counting.
func (f *Finding) mainP(p func(Counting, Claim) float64) float64 {
	var up, down float64
	for _, counting := range Deciding {
		up, down = max(up, p(counting, Claim{Side: +1})), max(down, p(counting, Claim{Side: -1}))
	}
	return min(up, down)
}

func (f *Finding) evidence(alpha float64) *Evidence {
	t := f.test
	holds := func(counting Counting, claim Claim) bool {
		return f.p(counting, claim) <= alpha*t.Outcome.Figures[claim.Figure].Share
	}
	e := f.samples.evidence(holds, t.Margin)
	e.Patient, e.Final = !f.ended && t.first == "", !t.Schedule.Live
	return &e
}

func (f *Finding) conclude(alpha float64) {
	t, e := f.test, f.evidence(alpha)
	if f.Unanswered = f.unanswered(e); f.Unanswered != nil {
		e.Missing = f.Unanswered.Missing
	}
	f.Verdict, f.Facts = Decide(t.Outcome.Rule, e), e.Facts(Deciding...)
	// A run that stops at a verdict reports it, whatever was still in flight.
	stoppedAtIt := t.first != "" && !f.ended && (t.first != Incomplete || f.Unanswered != nil)
	if stoppedAtIt && t.Schedule.UntilClear && !f.Verdict.IsEffect() && f.Verdict != None {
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
	e := mean.At(stats.Level{Alpha: stats.Alpha})
	if !f.AsPlanned {
		e.Low, e.High = mean.Min, mean.Max
		if t.dealer != nil {
			low, high := t.byBets(figure)
			e.Low, e.High = max(e.Low, low), min(e.High, high)
		}
		// Between looks, or where the data have left those intervals, a wider boundary stands in.
		if anytime := mean.At(stats.Level{Alpha: stats.Alpha / 10, Anytime: true}); e.Low >= e.Value || e.High <= e.Value {
			e = anytime
		} else {
			e.Low, e.High = max(e.Low, anytime.Low), min(e.High, anytime.High)
		}
	}
	for index := range claimsPerFigure {
		claim := claimAt(figure*claimsPerFigure + index)
		switch threshold := claim.threshold(t.Margin) + float64(claim.Side)*1e-6; { // a claim rules out its threshold too
		case !f.Facts.Holds(claim):
		case claim.Side > 0 && threshold < e.Value:
			e.Low = max(e.Low, threshold)
		case claim.Side < 0 && threshold > e.Value:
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

// moreItems is about how many more items would bring a verdict four times in five
// if the estimates are right, or 0 when there is no telling.
func (f *Finding) moreItems(alpha float64) int {
	t, have := f.test, float64(f.AllItems)
	extended := Schedule{Ends: append(slices.Clip(t.Schedule.Ends), math.MaxInt32), UntilClear: t.Schedule.UntilClear}
	share := 1.0
	if len(t.Schedule.Ends) > 0 {
		_, looks := extended.plan(1)
		share = looks[len(looks)-1].share
	}
	badLuck := stats.Z(0.9) // for each claim, of which a verdict needs several
	for times := 1.25; have > 1 && have*times < 1e7; times *= 1.1 {
		foreseen := f.samples.evidence(func(counting Counting, claim Claim) bool {
			mean := f.samples[counting].Means[claim.Figure]
			if mean == nil {
				return false
			}
			larger := mean.Scaled(times)
			larger.Value -= float64(claim.Side) * badLuck * larger.StdErr
			return claim.P(larger, t.Margin) <= alpha*share*t.Outcome.Figures[claim.Figure].Share
		}, t.Margin)
		switch Decide(t.Outcome.Rule, &foreseen) {
		case Unclear:
		case Incomplete:
			return 0
		default:
			return Roughly(have * (times - 1))
		}
	}
	return 0
}

// Roughly rounds up to two significant digits.
func Roughly(n float64) int {
	unit := max(1, math.Pow(10, math.Floor(math.Log10(n))-1))
	return int(math.Ceil(n/unit) * unit)
}

// Judge gives the verdict on one estimate that was made elsewhere, such as from people's reviews.
func Judge(mean stats.Mean, margin, alpha float64) Verdict {
	holds := func(_ Counting, claim Claim) bool { return claim.P(mean, margin) <= alpha }
	return Decide(Plain, &Evidence{Holds: holds})
}
