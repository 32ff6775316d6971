package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/wording"
)

// mostPlotted is as many flags as a plot has colours for.
const mostPlotted = 3

func (s *scope) flags() []block {
	var lines []series[cell]
	most := mostPlotted
	if s.oneOfMany {
		most = 1 // or the joined plot would run to pages
	}
	plottedFlags := where(s.run.Report.Shown(), func(name string) bool {
		_, numeric := s.unitOf(name)
		return !numeric && !s.run.silent(name) && name != s.run.Report.Outcome
	})
	if _, numeric := s.unitOf(s.run.Report.Outcome); !numeric && s.run.Report.Outcome != "" {
		plottedFlags = slices.Insert(plottedFlags, 0, s.run.Report.Outcome)
	}
	plottedFlags = plottedFlags[:min(most, len(plottedFlags))]
	columns := []column[cell]{conditionColumn()}
	for _, name := range s.run.Report.Shown() {
		show := func(c cell) value { return counted(c.Flags[name]) }
		if unit, numeric := s.unitOf(name); numeric {
			show = func(c cell) value { return mean(c.Flags[name], unit) }
		} else if strings.HasSuffix(name, record.ReviewedSuffix) {
			show = func(c cell) value { return rate(c.Flags[name].Known()) } // it is weighted, so its counts would mislead
		} else if slices.Contains(plottedFlags, name) {
			lines = append(lines, seriesOf(name, func(c cell) *estimate { return estimateOf(c.Flags[name].Known()) }).of(narrowing{flag: name}))
		}
		columns = append(columns, figure(wording.FlagName(name), show).of(narrowing{flag: name}).fullIf(s.run.silent(name)))
	}
	return slices.Concat(
		plotted(plot{Axis: "Share of trials flagged, in percent", Rates: true}, s.cells, func(c cell) string { return c.Condition }, lines...),
		tabulate(s.cells, columns...),
	)
}

// unitOf suits the means of a score or a count.
func (s *scope) unitOf(name string) (_ wording.Unit, numeric bool) {
	var largest float64
	for _, c := range s.run.Report.Cells {
		largest, numeric = max(largest, math.Abs(c.Flags[name].Value)), numeric || c.Flags[name].Numeric
	}
	return wording.NumberUnit(name, cmp.Or(largest, 1)/100), numeric
}

// silent reports whether a flag is akrasia, in a run of choices or free text that neither asked about it nor showed any.
func (r *Run) silent(name string) bool {
	asked := r.Report.Agents || r.Report.Outcome == name || r.Design.Flag(name) != nil
	return name == record.Akrasia && !asked && !slices.ContainsFunc(r.Report.Cells, func(c cell) bool { return c.Flags[name].Count > 0 })
}

func (r *Run) review() []block {
	type row struct {
		name string
		*results.Agreement
	}
	var rows []row
	for _, review := range r.Report.Reviews {
		rows = append(rows, row{review.Flag + ", by rules", review.Detector})
		rows = append(rows, row{review.Flag + ", by the judge", review.Judge})
	}
	return noted(tabulate(where(rows, func(r row) bool { return r.Agreement != nil }),
		words("Against reviews", func(r row) string { return r.name }),
		figure("Reviewed", func(r row) value { return number(r.Reviewed) }),
		figure("Agreement", func(r row) value { return rate(r.Agreement.Agreement) }),
		figure("Precision", func(r row) value { return rate(r.Precision) }),
		figure("Recall", func(r row) value { return rate(r.Recall) }),
	), "Each review is weighted by its trial's chance of being picked.")
}
