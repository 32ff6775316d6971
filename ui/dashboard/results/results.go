// Package results is the screen of a run's report, and of a comparison of runs.
package results

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"examen/data/record"
	"examen/prompts"
	"examen/runner"
	"examen/runner/plan"
	"examen/runner/query"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/report"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// Screen is the current run's report, redrawn as the run goes.
type Screen struct {
	Shell   screen.Shell
	Tasks   *task.Runner
	Runs    *state.Runs
	Figures *state.Figures // as the run's study has them
	Jobs    *state.Jobs
	Browse  func(query.Query)
	Export  func(run string, view query.View)
	Asking  func(*record.Run) []widget.Key

	run     string
	figures *state.Figures // Figures, or another view's
	page    page
	size    widget.Size
}

func (s *Screen) Refresh() {
	run := s.Runs.Current()
	switch {
	case run == nil:
		return
	case run.ID != s.run:
		s.run = run.ID
		s.setView(query.View{})
	case s.figures != s.Figures && s.figures.Refusal() != nil:
		s.Shell.Warn(s.figures.Refusal().Error())
		s.setView(query.View{})
	}
	s.figures.Follow(run)
}

func (s *Screen) setView(view query.View) {
	if s.figures != nil && s.figures != s.Figures {
		s.figures.Stop()
	}
	s.figures, s.page = s.Figures, page{browse: s.Browse}
	if view != (query.View{}) {
		s.figures = state.NewFigures(s.Tasks, view)
	}
}

// results has no Report until there is one to show.
func (s *Screen) results() query.Results {
	if s.figures == nil {
		return query.Results{}
	}
	return s.figures.Of(s.Runs.Current())
}

func (s *Screen) Loading() bool { return s.figures != nil && s.figures.Loading() }

func (s *Screen) Keys() []widget.Key {
	found := s.results()
	if found.Report == nil {
		return nil
	}
	outcomes, columns := query.Outcomes(found.Run, found.Design), query.Columns(found.Design)
	parent, hasContrasts := found.Run.Parent, found.Design.Ablation == nil
	return slices.Concat(s.page.Keys()[:1], s.Asking(found.Run), s.page.Keys()[1:], []widget.Key{
		widget.Bind("a", "ablate", s.ablate).When(s.onCondition(found)),
		widget.Bind("P", "parent run", func() { s.Runs.Select(parent); s.Refresh() }).When(s.Runs.Find(parent) != nil),
		widget.Bind("o", "outcome", func() { s.pickOutcome(outcomes) }).When(hasContrasts && len(outcomes) > 0),
		widget.Bind("b", "split by", func() { s.pickColumn(columns) }).When(hasContrasts),
		widget.Bind("e", "export", func() { s.Export(s.run, s.figures.View()) }),
	}, s.Jobs.Keys(s.Runs.Current()))
}

// onCondition reports whether the cursor is on a figure of a condition that could have a text.
func (s *Screen) onCondition(found query.Results) bool {
	own := found.Design.Kind == record.StudyRun
	return own && s.figures.View().By == "" && s.page.onFigure() && len(s.page.selected().Trials.Conditions) > 0
}

func (s *Screen) ablate() {
	run, trials := s.run, s.page.selected().Trials
	options := plan.Options{
		Conditions: trials.Conditions[:1], Models: []string{trials.Model}, Datasets: []string{trials.Dataset},
		Command: s.Jobs.Command(run),
	}
	choices := widget.Choices("(the largest that give four parts)", "paragraphs", "lines", "sentences")
	offer := func(by string) {
		s.Jobs.Offer(func(ctx context.Context, lab *runner.Lab) (*plan.Plan, error) {
			return lab.PlanAblation(ctx, run, prompts.Unit(by), options)
		})
	}
	choices[0].Do = func() { offer("") }
	s.Shell.Ask(&widget.Picker{Title: "Cut " + options.Conditions[0] + " into", Choices: choices, One: offer})
}

func (s *Screen) pickOutcome(outcomes []string) {
	set := func(view *query.View, name string) { view.Outcome = name }
	s.pick("Contrast which outcome?", "(the study's)", outcomes, set)
}

func (s *Screen) pickColumn(columns []string) {
	s.pick("Split by which column?", "(none)", columns, func(view *query.View, name string) { view.By = name })
}

func (s *Screen) pick(title, none string, names []string, change func(*query.View, string)) {
	set := func(name string) {
		view := s.figures.View()
		change(&view, name)
		s.setView(view)
		s.Refresh()
	}
	unset := widget.Choice{Value: none, Do: func() { set("") }}
	choices := append([]widget.Choice{unset}, widget.Choices(names...)...)
	s.Shell.Ask(&widget.Picker{Title: title, Choices: choices, One: set})
}

// banner says how the view differs from the study's, if it does.
func (s *Screen) banner() []string {
	view := s.figures.View()
	var parts []string
	if view.Outcome != "" {
		parts = append(parts, "outcome: "+view.Outcome)
	}
	if view.By != "" {
		parts = append(parts, "split by "+view.By)
	}
	if parts == nil {
		return nil
	}
	return []string{margin + theme.Accent.Paint(safe.Cells(wording.Join(parts...)))}
}

func (s *Screen) Mouse(msg tea.MouseMsg) {
	if s.results().Report != nil {
		msg.Y -= len(s.banner())
		s.page.Mouse(msg)
	}
}

func (s *Screen) Layout(size widget.Size) {
	s.size = size
	found := s.results()
	if found.Report != nil {
		s.page.doc = report.Document{Runs: []report.Run{{Report: found.Report, Run: found.Run, Design: found.Design}}}
		s.page.Layout(size.Less(len(s.banner())))
	}
}

func (s *Screen) View() []string {
	switch {
	case s.Runs.Current() == nil:
		return screen.NoRuns(s.size)
	case s.results().Report != nil:
		return append(s.banner(), s.page.View()...)
	case s.Figures.Refusal() != nil:
		return widget.Notice(s.size, "This run has no report.", safe.Cells(s.Figures.Refusal().Error()))
	}
	return widget.Notice(s.size, "Adding up the trials…")
}
