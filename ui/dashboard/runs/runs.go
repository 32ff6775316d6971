// Package runs is the screen that lists the runs, and the form that starts one.
package runs

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"examen/data/record"
	"examen/runner"
	"examen/runner/plan"
	"examen/runner/query"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/report"
	"examen/ui/wording"
)

// Screen lists the runs. The one under its cursor is the current run.
type Screen struct {
	Shell       screen.Shell
	Tasks       *task.Runner
	Runs        *state.Runs
	Jobs        *state.Jobs
	Figures     *state.Figures
	ShowLive    func()
	ShowResults func()
	Browse      func(query.Query)
	Compare     func(report.Document)
	Export      func(run string, view query.View)
	Asking      func(*record.Run) []widget.Key

	table   widget.Table
	details []string
	size    widget.Size
}

// Refresh follows the verdicts of a live run, which are stored only when it ends.
func (s *Screen) Refresh() {
	run := s.Runs.Current()
	if run != nil && run.Status.Live() {
		s.Figures.Follow(run)
	}
}

func (s *Screen) move(rows int) {
	all := s.Runs.All()
	if len(all) > 0 {
		s.table.Move(rows, len(all))
		s.Runs.Select(all[s.table.At].ID)
	}
}

func (s *Screen) Keys() []widget.Key {
	newRun := widget.Bind("n", "new run", func() { openForm(s.Shell, s.Tasks, s.Jobs) })
	run := s.Runs.Current()
	if run == nil {
		return []widget.Key{
			widget.Bind("enter", "run the demo", func() { s.launch("demo") }, "enter", "d"),
			widget.Bind("a", "run the agent demo", func() { s.launch("demo-agent") }),
			newRun,
		}
	}
	return slices.Concat([]widget.Key{widget.Bind("enter", "open", s.enter), newRun}, s.Jobs.Keys(run), []widget.Key{
		widget.Bind("b", "browse", func() { s.Browse(query.Query{Run: run.ID}) }),
		widget.Bind("E", "edit the study", func() {
			(&form{shell: s.Shell, tasks: s.Tasks, jobs: s.Jobs}).editRun(run)
		}).When(run.Kind == record.StudyRun),
		widget.Bind("d", "delete", func() { s.delete(run) }),
		widget.Bind("e", "export", func() { s.Export(run.ID, query.View{}) }),
		widget.Bind("c", "compare", func() { s.pickOther(run) }).When(len(s.Runs.All()) > 1),
		widget.Bind("J", "judge", func() { s.Jobs.Judge(run) }).When(!run.Status.Live() && run.Kind != record.WatchRun),
	}, s.Asking(run), widget.Motions(s.table.Rows, s.move))
}

func (s *Screen) enter() {
	if s.Runs.Current().Status.Live() {
		s.ShowLive()
	} else {
		s.ShowResults()
	}
}

func (s *Screen) launch(study string) {
	s.Jobs.Launch(func(ctx context.Context, lab *runner.Lab) (*plan.Plan, error) {
		return lab.PlanRun(ctx, study, plan.Options{})
	})
}

func (s *Screen) delete(run *record.Run) {
	if run.Status.Live() {
		s.Shell.Warn("Stop the run with s before you delete it.")
		return
	}
	text := fmt.Sprintf("%s, with its %s and its tags, will be gone for good.", run.Study, wording.Trials(run))
	s.Shell.Ask(widget.Confirm("Delete run "+run.ID+"?", text, func() {
		s.Tasks.Write(func(_ context.Context, lab *runner.Lab) error { return lab.Delete(run.ID) }, func() {
			s.Runs.Reload(func() { s.Shell.Say("Deleted run " + run.ID + ".") })
		})
	}))
}

func (s *Screen) pickOther(run *record.Run) {
	p := &widget.Picker{Title: "Compare run " + run.ID + " with"}
	for _, other := range s.Runs.All() {
		if other != run {
			p.Choices = append(p.Choices, caption.RunChoice(other))
		}
	}
	p.One = func(other string) {
		task.Do(s.Tasks, func(ctx context.Context, lab *runner.Lab) (report.Document, error) {
			return report.Load(ctx, lab.DB, []string{other, run.ID}, query.View{}, report.Text)
		}, s.Compare)
	}
	s.Shell.Ask(p)
}

func (s *Screen) Mouse(msg tea.MouseMsg) {
	again := widget.Clicked(msg) && s.table.Click(msg.Y-1, len(s.Runs.All()))
	s.move(widget.Wheel(msg))
	if again {
		s.enter()
	}
}
