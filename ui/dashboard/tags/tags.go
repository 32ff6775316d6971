// Package tags is the screen that lists the tagged excerpts of all runs, by label.
package tags

import (
	"context"
	"io"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"examen/data/record"
	"examen/runner"
	"examen/runner/plan"
	"examen/ui/dashboard/coding"
	"examen/ui/dashboard/save"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/trial"
	"examen/ui/dashboard/widget"
	"examen/ui/report"
)

// Screen has the labels on the left, and one label's excerpts on the right.
type Screen struct {
	Shell screen.Shell
	Tasks *task.Runner
	Runs  *state.Runs
	Jobs  *state.Jobs
	Coder *coding.Coder
	Open  func(trial.Place, trial.List)
	Offer func(title, stem string, forms ...save.Form)
	Code  func() // the current run

	labels   []label
	loaded   bool
	tags     int
	disputes bool // only disagreements are listed

	loading  task.Slot
	revision int // of the database, when they were read
	edits    int // how many the coder had made by then

	label, excerpt widget.Cursor
	inExcerpts     bool
	size           widget.Size
}

// behind reports whether the list lacks something that the person has done.
func (s *Screen) behind() bool { return !s.loaded || s.edits != s.Coder.Edits() }

func (s *Screen) Loading() bool { return s.behind() && s.loading.Busy() }

func (s *Screen) Refresh() {
	const few = 200 // enough to read again at each commit of a live run
	changed := s.revision != s.Runs.Revision() && (!s.Runs.AnyLive() || s.tags < few)
	if (changed || s.behind()) && s.loading.Ready() {
		s.reload()
	}
}

func (s *Screen) reload() {
	revision, edits := s.Runs.Revision(), s.Coder.Edits()
	task.Load(s.Tasks, &s.loading, loadLabels, func(labels []label) {
		s.revision, s.edits, s.labels, s.loaded, s.tags = revision, edits, labels, true, 0
		for _, label := range labels {
			s.tags += label.Count
		}
		s.label.Move(0, len(labels))
		s.excerpt.Move(0, len(s.shown()))
		s.Refresh()
	})
}

// shown lists the excerpts of the label under the cursor.
func (s *Screen) shown() []report.Excerpt {
	if len(s.labels) == 0 {
		return nil
	}
	if s.disputes {
		return s.labels[s.label.At].disagreements
	}
	return s.labels[s.label.At].excerpts
}

func (s *Screen) move(rows int) {
	if s.inExcerpts {
		s.excerpt.Move(rows, len(s.shown()))
		return
	}
	s.label.Move(rows, len(s.labels))
	s.excerpt = widget.Cursor{}
}

func (s *Screen) Keys() []widget.Key {
	run := s.Runs.Current()
	always := []widget.Key{
		widget.Bind("c", "code the run", s.Code).When(run != nil),
		widget.Bind("n", "new label", func() { s.Coder.NewLabel(s.reload) }),
		s.Coder.UndoKey(s.reload),
	}
	if len(s.labels) == 0 {
		return always
	}
	label := &s.labels[s.label.At]
	return slices.Concat(s.listKeys(), always[:1], []widget.Key{
		widget.Bind("D", "define", func() { s.Coder.Define(label.Name, s.reload) }),
		widget.Bind("a", "disagreements", s.toggleDisputes).When(label.Disagreements > 0 || s.disputes),
		widget.Bind("J", "have a judge apply it", func() { s.judge(run, label.Name) }).When(run != nil),
	}, always[1:], []widget.Key{
		widget.Bind("r", "rename", func() { s.Coder.Rename(label.Name, s.reload) }),
		widget.Bind("d", "delete", func() { s.Coder.DeleteLabel(label.Name, s.reload) }).When(label.Count == 0),
		widget.Bind("x", "export", s.export),
	}, widget.Motions(s.excerpt.Rows, s.move))
}

func (s *Screen) listKeys() []widget.Key {
	back := widget.Bind("←", "labels", func() { s.inExcerpts, s.disputes = false, false }, "left", "h", "esc").Minor()
	switch {
	case !s.inExcerpts:
		return []widget.Key{widget.Bind("enter", "its excerpts", func() { s.inExcerpts = true }, "enter", "right", "l")}
	case len(s.shown()) == 0:
		return []widget.Key{back}
	}
	tag := s.shown()[s.excerpt.At].Tag
	return []widget.Key{
		widget.Bind("enter", "open", func() { s.Open(s.place(), s) }),
		widget.Bind("e", "edit", func() { s.Coder.Edit(tag, s.reload) }).When(!s.disputes),
		widget.Bind("d", "delete", func() { s.Coder.Delete(tag, s.reload) }).When(!s.disputes),
		widget.Bind("y", "copy", func() { s.Shell.Copy(tag.Quote) }),
		back,
	}
}

func (s *Screen) toggleDisputes() {
	s.disputes, s.inExcerpts, s.excerpt = !s.disputes, true, widget.Cursor{}
}

func (s *Screen) place() trial.Place {
	tag := s.shown()[s.excerpt.At].Tag
	return trial.Place{Run: tag.Run, Seq: tag.Seq, Span: tag.Span}
}

// Step is for the screen of a trial that was opened from the list.
func (s *Screen) Step(direction int, arrived func(trial.Place)) {
	from := s.excerpt.At
	if s.excerpt.Move(direction, len(s.shown())); s.excerpt.At == from {
		s.Shell.Say("The list ends here.")
		return
	}
	arrived(s.place())
}

func (s *Screen) judge(run *record.Run, label string) {
	const prompt = "Which model? It sees the definition and some of the examples."
	s.Jobs.AskJudge(run, "Apply “"+label+"” to run "+run.ID, prompt, func(model string) state.Planner {
		spec := record.FlagSpec{Name: record.FlagName(label), Kind: record.TagFlag, Text: label, Judge: model}
		return func(ctx context.Context, lab *runner.Lab) (*plan.Plan, error) {
			return lab.PlanFlag(ctx, run.ID, spec, plan.Options{})
		}
	})
}

func (s *Screen) export() {
	form := func(format report.Format, about string) save.Form {
		write := func(_ context.Context, lab *runner.Lab, _ string, w io.Writer) error {
			return report.WriteTags(w, lab.DB, "", format, 0)
		}
		return save.Form{Format: string(format), About: about, Write: write}
	}
	s.Offer("Export every tag", "examen-tags",
		form(report.Markdown, "Markdown, by label"),
		form(report.CSV, "one row a tag"),
		form(report.JSON, "with the coders' agreement"))
}

func (s *Screen) Mouse(msg tea.MouseMsg) {
	if !widget.Clicked(msg) && widget.Wheel(msg) == 0 {
		return
	}
	s.inExcerpts = msg.X >= s.labelsSize().Width
	switch {
	case !widget.Clicked(msg):
		s.move(widget.Wheel(msg))
	case s.inExcerpts:
		s.excerpt.Click((msg.Y-1-headRows)/excerptRows, len(s.shown()))
	case !s.label.Click(msg.Y-1, len(s.labels)):
		s.excerpt = widget.Cursor{}
	}
}
