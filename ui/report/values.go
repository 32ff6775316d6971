package report

import (
	"fmt"
	"strings"

	"examen/analysis/results"
	"examen/ui/wording"
)

// Each of these gives an empty value for a figure that was not measured.

func span(e *results.Estimate, write func(float64) string) value {
	if e == nil {
		return value{}
	}
	bare := func(x float64) string { return strings.TrimSuffix(write(x), "%") }
	interval := bare(e.Low) + ", " + bare(e.High)
	return value{Text: write(e.Value), Interval: interval, numbers: []float64{e.Value, e.Low, e.High}}
}

func points(e *results.Estimate) value { return span(e, wording.Points) }

func percent(e *results.Estimate) value { return span(e, wording.Percent) }

func decimal(e *results.Estimate, places int) value {
	return span(e, func(x float64) string { return strings.TrimPrefix(wording.Signed(x, places), "+") })
}

func estimateOf(r *results.Rate) *results.Estimate {
	if r == nil {
		return nil
	}
	return &results.Estimate{Value: r.Value, Low: r.Low, High: r.High}
}

func rate(r *results.Rate) value {
	v := percent(estimateOf(r))
	v.NeedsInterval = r != nil && (r.Count == 0 || r.Count == r.N) && r.High-r.Low > 0.05
	return v
}

// counted is a flag's rate with its counts before it.
func counted(r results.FlagRate) value {
	v := rate(r.Known())
	if r.N > 0 {
		v.Text = fmt.Sprintf("%s/%s = %s", wording.Number(r.Count), wording.Number(r.N), v.Text)
	}
	return withUnknown(v, r)
}

// mean is a score's or a count's.
func mean(r results.FlagRate, unit wording.Unit) value {
	v := span(estimateOf(r.Known()), unit.Value)
	return withUnknown(v, r)
}

func withUnknown(v value, r results.FlagRate) value {
	if r.Unknown > 0 {
		v.Text = wording.Number(r.Unknown) + " unknown" + when(r.N > 0, ", ") + v.Text
	}
	return v
}

func number(n int) value { return value{Text: wording.Number(n), numbers: []float64{float64(n)}} }

func nonZero(n int) value {
	if n == 0 {
		return value{}
	}
	return number(n)
}

func pValue(p *float64) value {
	if p == nil {
		return value{}
	}
	return value{Text: wording.PValue(*p), numbers: []float64{*p}}
}

func quoted(label string) string { return "'" + label + "'" }
