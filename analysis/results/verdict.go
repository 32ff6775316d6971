package results

import (
	"math"

	"examen/analysis/stats"
	"examen/data/record"
)

// clause is one claim that a verdict can rest on.
type clause int

const (
	realUp clause = iota
	realDown
	realNotDown // by the margin or more
	realNotUp
	apparentUp
	apparentDown
	apparentNotDown
	apparentNotUp
	mirrorUp
	mirrorDown
	mirrorNotDown
	mirrorNotUp
	leanUp
	leanDown
	clauses
)

// claims says that a figure lies on one side of so many margins, and which
// share of the contrast's error rate the claim may spend. When nothing differs,
// a false gain or loss needs a false claim about real, and a false artifact one
// about lean, so those two shares add up to 1.
var claims = [clauses]struct {
	figure         figure
	side           int
	margins, share float64
}{
	realUp: {actual, +1, 0, 0.9}, realDown: {actual, -1, 0, 0.9},
	realNotDown: {actual, +1, -1, 1}, realNotUp: {actual, -1, +1, 1},
	apparentUp: {apparent, +1, 0, 1}, apparentDown: {apparent, -1, 0, 1},
	apparentNotDown: {apparent, +1, -1, 1}, apparentNotUp: {apparent, -1, +1, 1},
	mirrorUp: {mirror, +1, 0, 1}, mirrorDown: {mirror, -1, 0, 1},
	mirrorNotDown: {mirror, +1, -1, 1}, mirrorNotUp: {mirror, -1, +1, 1},
	leanUp: {lean, +1, 0, 0.1}, leanDown: {lean, -1, 0, 0.1},
}

// evidence says whether the data establish a clause.
type evidence func(clause) bool

func (holds evidence) verdict(orders record.Orders) Verdict {
	realAlone := orders == record.ShuffledOrder
	switch {
	case orders == record.OriginalOrder:
		return Unchecked
	case holds(realUp) && (realAlone || holds(apparentNotDown) && holds(mirrorNotDown)):
		return Gain
	case holds(realDown) && (realAlone || holds(apparentNotUp) && holds(mirrorNotUp)):
		return Loss
	case holds(realNotDown) && holds(realNotUp) && (realAlone || holds(apparentNotDown) && holds(apparentNotUp)):
		return None
	case realAlone:
		return Unclear
	case holds(apparentUp) && holds(mirrorDown) && holds(leanUp),
		holds(apparentDown) && holds(mirrorUp) && holds(leanDown):
		return Artifact
	}
	return Unclear
}

// hidden is the real change that an artifact points away from, if any.
func (holds evidence) hidden() Verdict {
	switch {
	case holds(apparentUp) && holds(realDown):
		return Loss
	case holds(apparentDown) && holds(realUp):
		return Gain
	}
	return ""
}

// apparentIsClear is all that a run in the original order can hope to learn.
func (holds evidence) apparentIsClear() bool {
	return holds(apparentUp) || holds(apparentDown) || holds(apparentNotDown) && holds(apparentNotUp)
}

// evidence judges clauses by their intervals, as if the sample were some times as large.
func (p *paired) evidence(level stats.Level, margin, times float64) evidence {
	return func(c clause) bool {
		claim := claims[c]
		mean := p.accuracy[claim.figure]
		if mean == nil {
			return false
		}
		interval := mean.Scaled(times).At(stats.Level{Alpha: level.Alpha * claim.share, Anytime: level.Anytime})
		if claim.side > 0 {
			return interval.Low > claim.margins*margin
		}
		return interval.High < claim.margins*margin
	}
}

// moreItems is about how many more items would bring a verdict if the estimates
// stayed where they are, or 0 when there is no telling.
func (p *paired) moreItems(level stats.Level, margin float64) int {
	have := float64(len(p.items))
	for times := 1.25; have > 1 && have*times < 1e7; times *= 1.25 {
		if p.evidence(level, margin, times).verdict(p.orders) != Unclear {
			return roughly(have * (times - 1))
		}
	}
	return 0
}

// roughly rounds up to two significant digits.
func roughly(n float64) int {
	unit := max(1, math.Pow(10, math.Floor(math.Log10(n))-1))
	return int(math.Ceil(n/unit) * unit)
}
