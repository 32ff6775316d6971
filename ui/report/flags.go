package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/wording"
)

// mostPlotted is as many flags as a plot has colours for.
const mostPlotted = 3

func flagsSection(l *layout) section {
	anyFlag := slices.ContainsFunc(l.Report.Flags, func(name string) bool { return !l.unusedAkrasia(name) })
	blocks := slices.Concat(noted(l.each((*scope).flags), l.akrasiaReaders()), l.review())
	// An overview has all that these tables would say, unless there are a few conditions to tell apart.
	repeats := l.Report.Overviews != nil && l.Report.Reviews == nil && (l.joined || len(l.Design.Conditions) < 2)
	return section{Title: "Flags", Detail: l.manyConditions() || !anyFlag || repeats, Blocks: blocks}
}

func (r *Run) akrasiaReaders() string {
	return when(!r.unusedAkrasia(record.Akrasia), wording.AkrasiaReaders(r.Report, r.Run))
}

func (s *scope) flags() []block {
	lines := map[string][]series[cell]{} // by the flag that they are counted among
	most := mostPlotted
	if s.joined {
		most = 1 // or the joined plot would run to pages
	}
	plottedFlags := where(s.run.Report.Shown(), func(name string) bool {
		_, numeric := s.run.unitOf(name)
		return !numeric && !s.run.unusedAkrasia(name) && name != s.run.Report.Outcome
	})
	if _, numeric := s.run.unitOf(s.run.Report.Outcome); !numeric && s.run.Report.Outcome != "" {
		plottedFlags = slices.Insert(plottedFlags, 0, s.run.Report.Outcome)
	}
	plottedFlags = plottedFlags[:min(most, len(plottedFlags))]
	columns := []column[cell]{words("Condition", conditionOf)}
	for _, name := range s.run.Report.Shown() {
		show := func(c cell) value { return counted(c.Flags[name]) }
		if unit, numeric := s.run.unitOf(name); numeric {
			show = func(c cell) value { return mean(c.Flags[name], unit) }
		} else if strings.HasSuffix(name, record.ReviewedSuffix) {
			// It is weighted, so its counts would mislead.
			show = func(c cell) value { return rate(c.Flags[name].Known()) }
		} else if slices.Contains(plottedFlags, name) {
			share := func(c cell) *estimate { return estimateOf(c.Flags[name].Known()) }
			among := s.run.among(name)
			lines[among] = append(lines[among], seriesOf(name, share).of(subset{flag: name}))
		}
		column := figure(s.run.flagTitle(name), show).of(subset{flag: name})
		columns = append(columns, column.fullIf(s.run.unusedAkrasia(name)))
	}
	var plots []block
	for _, among := range slices.Sorted(maps.Keys(lines)) {
		axis := "Share of " + when(among != "", "the "+among+" ") + "trials flagged, in percent"
		plots = append(plots, plotted(plot{Axis: axis, Rates: true}, s.cells, conditionOf, lines[among]...)...)
	}
	return append(plots, tabulate(s.cells, columns...)...)
}

func (r *Run) among(flag string) string { return cmp.Or(r.Design.Flag(flag), &record.FlagSpec{}).Among }

// flagTitle names the denominator too, where that is not all trials.
func (r *Run) flagTitle(name string) string {
	return wording.FlagName(name) + when(r.among(name) != "", " among "+r.among(name))
}

// unitOf suits the means of a score or a count.
func (r *Run) unitOf(name string) (_ wording.Unit, numeric bool) {
	var largest float64
	for _, c := range r.Report.Cells {
		largest, numeric = max(largest, math.Abs(c.Flags[name].Value)), numeric || c.Flags[name].Numeric
	}
	return wording.NumberUnit(name, cmp.Or(largest, 1)/100), numeric
}

// unusedAkrasia reports whether a flag is akrasia, in a run that has no agents, and neither asked for it nor found any.
func (r *Run) unusedAkrasia(name string) bool {
	asked := r.Report.Agents || r.Report.Outcome == name || r.Design.Flag(name) != nil
	raised := func(c cell) bool { return c.Flags[name].Count > 0 }
	return name == record.Akrasia && !asked && !slices.ContainsFunc(r.Report.Cells, raised)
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
