package results

import (
	"cmp"
	"fmt"
	"slices"

	"examen/analysis/stats"
	"examen/data/record"
)

// analysis is the making of one report.
type analysis struct {
	*Tally
	run    *record.Run
	level  stats.Level // of the intervals shown
	strict stats.Level // of verdicts, which share the error rate
	report *Report
	// place finds a cell among the report's.
	place map[*cell]int
}

func levelOf(run *record.Run) stats.Level {
	return stats.Level{Alpha: stats.Alpha, Anytime: run.Status != record.Done || run.UntilClear || run.Extended}
}

// Report works out every figure from the trials so far. The result shares no
// memory with the tally.
func (t *Tally) Report(run *record.Run) *Report {
	level := levelOf(run)
	report := &Report{
		Run: run.ID, Study: cmp.Or(run.Study, t.design.Study), Status: run.Status,
		Anytime: level.Anytime, Margin: t.margin(), Trials: Trials{Planned: run.Planned},
		Cells: []Cell{}, Contrasts: []Contrast{},
	}
	if run.Status.Live() {
		report.Status = record.Running
	}
	if cost, known := run.Cost(); known {
		report.CostUSD = &cost
	}
	a := &analysis{Tally: t, run: run, level: level, strict: level.Shared(t.family()), report: report, place: map[*cell]int{}}
	scopes := t.scopes()
	a.addCells(slices.Concat(scopes...))
	a.addContrasts()
	for _, scope := range scopes {
		a.addFactorial(scope)
	}
	a.addGradients()
	a.addResistance(scopes)
	a.addPublished()
	a.addRunWarnings()
	return report
}

func (a *analysis) addCells(cells []*cell) {
	var reviews reviews
	stored := 0
	for _, c := range cells {
		figures, reviewed := c.figures()
		reviews.merge(reviewed)
		a.place[c] = len(a.report.Cells)
		a.report.Cells = append(a.report.Cells, figures)
		a.report.Simulated = a.report.Simulated || figures.Simulated
		a.report.Trials.Answered += figures.Answered
		a.report.Trials.Errors += figures.Errors
		a.report.Trials.Unparsed += figures.Unparsed
		stored += len(c.trials)
	}
	a.warnOfHabits()
	a.report.Trials.Planned = max(a.report.Trials.Planned, stored)
	a.report.Review = reviews.summary()
	if reviews.partial() {
		a.warn("Some kinds of trial have no review yet. There the reviewed rate takes the detector's word, and its interval allows for anything.")
	}
}

func (a *analysis) figuresOf(c *cell) *Cell { return &a.report.Cells[a.place[c]] }

func (a *analysis) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(a.report.Warnings, warning) {
		a.report.Warnings = append(a.report.Warnings, warning)
	}
}

// Verdicts has a short line for each contrast, such as "psalms: artifact". It
// names the model and the dataset when the run has several.
func (r *Report) Verdicts() []string {
	var lines []string
	label := r.Labeller()
	for _, contrast := range r.Contrasts {
		lines = append(lines, prefixed(label(contrast.Scope), contrast.Name+": "+string(contrast.Verdict)))
	}
	return lines
}

// Labeller names a scope by what sets it apart from the run's others, if anything.
func (r *Report) Labeller() func(Scope) string {
	var models, datasets bool
	for _, c := range r.Cells {
		models = models || c.Model != r.Cells[0].Model
		datasets = datasets || c.Dataset != r.Cells[0].Dataset
	}
	return func(s Scope) string {
		switch {
		case models && datasets:
			return s.String()
		case models:
			return record.ModelLabel(s.Model)
		case datasets:
			return s.Dataset
		}
		return ""
	}
}

// String is "model on dataset".
func (s Scope) String() string {
	if s.Model == "" || s.Dataset == "" {
		return record.ModelLabel(s.Model) + s.Dataset
	}
	return record.ModelLabel(s.Model) + " on " + s.Dataset
}

func prefixed(label, text string) string {
	if label == "" {
		return text
	}
	return label + ", " + text
}
