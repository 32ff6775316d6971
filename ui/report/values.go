package report

import (
	"fmt"
	"strings"

	"examen/analysis/results"
)

// Each of these gives an empty value for a figure that was not measured.

func span(e *results.Estimate, write func(float64) string) value {
	if e == nil {
		return value{}
	}
	bare := func(x float64) string { return strings.TrimSuffix(write(x), "%") }
	return value{Text: write(e.Value), Interval: bare(e.Low) + ", " + bare(e.High)}
}

func points(e *results.Estimate) value { return span(e, results.Points) }

func percent(e *results.Estimate) value { return span(e, results.Percent) }

func decimal(e *results.Estimate, places int) value {
	return span(e, func(x float64) string { return strings.TrimPrefix(results.Signed(x, places), "+") })
}

func estimateOf(r *results.Rate) *results.Estimate {
	if r == nil {
		return nil
	}
	return &results.Estimate{Value: r.Value, Low: r.Low, High: r.High}
}

func rate(r *results.Rate) value {
	v := percent(estimateOf(r))
	v.Misleads = r != nil && (r.Count == 0 || r.Count == r.N) && r.High-r.Low > 0.05
	return v
}

// counted is a rate with its counts before it.
func counted(r *results.Rate) value {
	v := rate(r)
	if r != nil {
		v.Text = fmt.Sprintf("%s/%s = %s", results.Number(r.Count), results.Number(r.N), v.Text)
	}
	return v
}

func number(n int) value { return value{Text: results.Number(n)} }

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
	return value{Text: results.PValue(*p)}
}

// losses is "2 errors, 1 unparsed", or "".
func losses(errors, unparsed int) string {
	var lost []string
	if errors > 0 {
		lost = append(lost, results.Counted(errors, "error"))
	}
	if unparsed > 0 {
		lost = append(lost, results.Number(unparsed)+" unparsed")
	}
	return strings.Join(lost, ", ")
}

func quoted(label string) string { return "'" + label + "'" }
