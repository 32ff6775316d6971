package contrast

import (
	"math"
	"slices"

	"examen/analysis/stats"
)

// Planned is a test before any call.
type Planned struct {
	Questions, Passes   int
	UntilClear, Numeric bool
	Alpha               float64
}

// Detects reports whether the test finds a change four times in five, given the
// variance of the difference between a question's two sides in one pass.
func (p Planned) Detects(change, variance float64) bool {
	schedule := Schedule{Ends: []int{p.Questions}, UntilClear: p.UntilClear, Numeric: p.Numeric}
	trials := float64(p.Questions * p.Passes)
	mean := stats.Mean{StdErr: math.Sqrt(variance / trials), Units: float64(p.Questions), Grain: 1 / trials, Step: 1}
	if p.Questions < fewQuestions {
		mean.Units = trials
	}
	// A t statistic varies by more than 1, since its standard error is estimated too.
	spread := math.Sqrt(1 + change*change/variance*trials/(2*max(1, mean.Units-1)))
	mean.Value = change - stats.Z(0.8)*spread*mean.StdErr
	return mean.Beyond(0, +1) <= p.Alpha*schedule.lastShare(p.Passes)
}

// moreItems is about how many more items would bring a verdict four times in five
// if the estimates are right, or 0 when there is no telling.
func (f *Finding) moreItems(alpha float64) int {
	t, have := f.test, float64(f.AllItems)
	if len(t.Schedule.Ends) > 0 {
		extended := Schedule{Ends: append(slices.Clip(t.Schedule.Ends), math.MaxInt32)}
		alpha *= extended.lastShare(1)
	}
	allowance := stats.Z(0.9) // for each hypothesis, of which a verdict needs several
	for times := 1.25; have > 1 && have*times < 1e7; times *= 1.1 {
		foreseenP := func(counting Counting, h Hypothesis) float64 {
			mean := f.samples[counting].Means[h.Figure]
			if mean == nil {
				return 1
			}
			larger := mean.Scaled(times)
			larger.Value -= float64(h.Side) * allowance * larger.StdErr
			return h.P(larger, t.Margin)
		}
		foreseen := f.samples.evidence(t.holds(foreseenP, alpha), t.Margin)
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
