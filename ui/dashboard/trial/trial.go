// Package trial shows stored trials: one to read and tag, or one item's side by side.
package trial

import (
	"slices"

	"examen/data/record"
	"examen/ui/dashboard/coding"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/textview"
)

// Opener opens trials for the other screens.
type Opener struct {
	Shell   screen.Shell
	Tasks   *task.Runner
	Runs    *state.Runs
	Jobs    *state.Jobs
	Coder   *coding.Coder
	ShowRun func(id string)
}

// Place is a trial, and where to look in it.
type Place struct {
	Run    string
	Seq    uint64
	Span   record.Span // to go to
	Flag   string      // whose evidence to go to, with no Span; by default the gravest
	Search string      // text to highlight
}

// Show makes a view of the trial, at the place.
func (p Place) Show(t *record.Trial, options textview.Options) *textview.View {
	view := textview.New(t, options)
	_ = view.Search(p.Search) // it has found this trial
	if p.Span.IsZero() {
		view.GoToFlag(p.Flag)
	} else {
		view.GoTo(p.Span)
	}
	return view
}

// List is where a trial was opened from.
type List interface {
	screen.Loader
	// Step moves to the next trial or the one before, if there is one, and then gives it to arrived.
	Step(direction int, arrived func(Place))
}

// Open shows a trial on top of the screen. from may be nil.
func (o *Opener) Open(at Place, from List) {
	o.Read(at, nil, func(r *Reader) { o.Shell.Open(&single{Reader: r, list: from}) })
}

// single is the screen of one trial.
type single struct {
	*Reader
	list List
}

func (s *single) Loading() bool { return s.list != nil && s.list.Loading() }

func (s *single) Keys() []widget.Key {
	if s.Modal() {
		return s.Reader.Keys()
	}
	return slices.Concat(s.Reader.Keys(), s.forkKeys(), []widget.Key{
		widget.Bind("c", "side by side", func() { s.of.SideBySide(s.run, s.Trial().Summary) }),
		widget.Pair("[ ]", "trial", s.step, "[", "]").When(s.list != nil),
		widget.Unlisted(s.of.Shell.Back, "left", "h"),
	})
}

func (s *single) step(direction int) {
	s.list.Step(direction, func(at Place) {
		s.of.Read(at, nil, func(r *Reader) { s.Reader = r })
	})
}

func (s *single) View() []string { return s.Reader.View(s.Frame()) }
