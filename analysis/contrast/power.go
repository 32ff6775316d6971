package contrast

import (
	"math"

	"examen/analysis/stats"
)

// Planned is a test before any call.
type Planned struct {
	Questions, Passes int
	UntilClear        bool
	Alpha             float64
}

// Detects reports whether the test finds a change four times in five, given the
// variance of the difference between a question's two sides in one pass.
func (p Planned) Detects(change, variance float64) bool {
	schedule := Schedule{Ends: []int{p.Questions}, UntilClear: p.UntilClear}
	_, looks := schedule.plan(p.Passes)
	trials := float64(p.Questions * p.Passes)
	mean := stats.Mean{StdErr: math.Sqrt(variance / trials), Units: float64(p.Questions), Grain: 1 / trials, Step: 1}
	if p.Questions < fewQuestions {
		mean.Units = trials
	}
	// A t statistic varies by more than 1, since its standard error is estimated too.
	spread := math.Sqrt(1 + change*change/variance*trials/(2*max(1, mean.Units-1)))
	mean.Value = change - stats.Z(0.8)*spread*mean.StdErr
	return mean.Beyond(0, +1) <= p.Alpha*looks[len(looks)-1].share
}
