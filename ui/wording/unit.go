package wording

import (
	"math"
	"strconv"
	"strings"

	"examen/analysis/results"
	"examen/analysis/stats"
	"examen/data/record"
)

// Unit writes an outcome's figures: a rate in percent and points, and anything else as it is.
type Unit struct {
	Numeric  bool
	Prefix   string
	Decimals int
}

// RateUnit is that of tables.
var RateUnit = Unit{Decimals: 1}

// NumberUnit suits a score or a count whose figures are known to within about so much.
func NumberUnit(name string, within float64) Unit {
	return Unit{Numeric: true, Prefix: either(name == record.Cost, "$", ""), Decimals: decimalsFor(within)}
}

func decimalsFor(within float64) int {
	const most = 7
	return int(min(most, max(0, math.Ceil(-math.Log10(within/2)))))
}

// UnitOf has as many decimals as a finding's interval deserves.
func UnitOf(f *results.Finding) Unit {
	u := Unit{Numeric: f.Numeric, Prefix: either(f.Numeric && f.Flag == record.Cost, "$", "")}
	if d := f.Difference; d != nil {
		u.Decimals = decimalsFor(u.scaled(min((d.High-d.Low)/2, f.Margin*2)))
		u.Decimals = min(u.Decimals, 1+6*stats.Count(u.Numeric))
	}
	return u
}

func (u Unit) scaled(x float64) float64 {
	if u.Numeric {
		return x
	}
	return 100 * x
}

// Value is "53%", "6.4" or "$0.012".
func (u Unit) Value(x float64) string {
	return strings.TrimPrefix(u.Change(x), "+") + either(u.Numeric, "", "%")
}

// Change is "+28", "−0.4" or "+$0.003".
func (u Unit) Change(x float64) string {
	signed := Signed(u.scaled(x), u.Decimals)
	digits := strings.TrimLeft(signed, "+−")
	return strings.TrimSuffix(signed, digits) + u.Prefix + digits
}

// Interval is "+28 (+20 to +36)".
func (u Unit) Interval(e *results.Estimate) string {
	const unbounded = 1e30
	if e.High > unbounded || e.Low < -unbounded {
		return u.Change(e.Value)
	}
	end := func(x float64) string { // one that only just leaves out 0 keeps its sign
		return either(u.Change(x) == u.Change(0), [...]string{"−", "", "+"}[1+e.Sign()], "") + u.Change(x)
	}
	return u.Change(e.Value) + " (" + end(e.Low) + " to " + end(e.High) + ")"
}

// Size is "3 points", or "0.27".
func (u Unit) Size(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(u.scaled(x), 'g', 2, 64), 64)
	return u.Prefix + record.FormatNumber(rounded) + either(u.Numeric, "", " points")
}

// TableUnit is the same for all findings of an outcome, so that their figures line up.
func TableUnit(f *results.Finding) Unit {
	if !f.Numeric {
		return RateUnit
	}
	return NumberUnit(f.Flag, f.Margin/2)
}
