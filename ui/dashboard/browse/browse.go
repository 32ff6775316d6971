// Package browse is the screen that lists, searches and filters the trials of all runs.
package browse

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"examen/data/record"
	"examen/data/search"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/trial"
	"examen/ui/dashboard/widget"
	"examen/ui/textview"
)

// Config is what the screen needs.
type Config struct {
	Shell      screen.Shell
	Tasks      *task.Runner
	Runs       *state.Runs
	Edits      func() int // how many the user has made to tags
	Open       func(trial.Place, trial.List)
	SideBySide func(run string, of record.Summary)
	Export     func(query.Query)
	Asking     func(*record.Run) []widget.Key
}

// Screen is a list of trials, with a preview where there is room.
type Screen struct {
	Config
	list      list
	snapshot  snapshot // when the list was last read
	typing    *widget.Field
	badSearch error
	back      func() // to the screen that the list is for, if any
	size      widget.Size

	// Rows on screen get their trials' words, and the selected one its preview.
	gists     map[trialID]string
	read      map[trialID]bool // since the list was; other gists stay on show meanwhile
	edits     int
	preview   *textview.View
	previewed trial.Place
	reading   task.Slot
}

// snapshot is the state of the database, as far as a list cares.
type snapshot struct {
	revision int
	runs     string // their IDs and statuses
}

// New lists every trial.
func New(config Config) *Screen {
	s := &Screen{Config: config, gists: map[trialID]string{}}
	s.list = list{Table: widget.Table{Columns: columns}, tasks: config.Tasks, changed: s.listChanged, stale: true}
	return s
}

// List shows a query's trials for another screen, to which Esc goes back.
func (s *Screen) List(q query.Query, back func()) {
	s.back, s.typing, s.list.rows, s.list.order = back, nil, nil, query.Order{}
	s.find(q)
}

// Search begins to type some text to look for.
func (s *Screen) Search() { s.typing = widget.NewField(s.list.query.Text) }

func (s *Screen) find(q query.Query) {
	s.snapshot = s.now()
	s.list.find(q)
}

func (s *Screen) now() snapshot {
	var runs strings.Builder
	for _, run := range s.Runs.All() {
		runs.WriteString(run.ID + string(run.Status))
	}
	return snapshot{s.Runs.Revision(), runs.String()}
}

// Refresh keeps a list that nobody has moved in up with the database, where that is cheap.
func (s *Screen) Refresh() {
	now := s.now()
	switch {
	case s.list.stale && s.list.paging.Ready():
		s.find(s.list.query)
	case now.runs != s.snapshot.runs, now != s.snapshot && s.list.rest == nil && s.cheap():
		s.list.renew(func() { s.snapshot = now })
	}
	if s.edits != s.Edits() {
		s.edits = s.Edits()
		s.forgetGists()
	}
	s.readOnScreen()
}

func (s *Screen) cheap() bool {
	stored := 0
	for _, run := range s.Runs.All() {
		stored += run.Counts.Stored
	}
	return stored < 20_000
}

func (s *Screen) Loading() bool { return s.list.loading() && s.typing == nil }

func (s *Screen) placeOf(r *row) trial.Place {
	match, q := cmp.Or(r.hit, &search.Hit{}).Match, s.list.query
	return trial.Place{Run: r.Run, Seq: r.Seq, Span: match, Flag: q.Flag, Search: q.Text}
}

func (s *Screen) open() {
	s.list.renewing.Cancel()
	s.Open(s.placeOf(s.list.selected()), s)
}

// Step is for the screen of a trial that was opened from the list.
func (s *Screen) Step(direction int, arrived func(trial.Place)) {
	s.list.move(direction, func(moved bool) {
		if moved {
			arrived(s.placeOf(s.list.selected()))
		} else {
			s.Shell.Say("The list ends here.")
		}
	})
}

func (s *Screen) move(rows int) { s.list.move(rows, func(bool) { s.readOnScreen() }) }

func (s *Screen) Keys() []widget.Key {
	if s.typing != nil {
		return s.typingKeys()
	}
	selected, filtered := s.list.selected(), len(s.chips()) > 0
	return slices.Concat([]widget.Key{
		widget.Bind("enter", "open", s.open, "enter", "right", "l").When(selected != nil),
		widget.Bind("/", "search", s.Search),
		widget.Bind("f", "filter", s.pickFilter),
		widget.Bind("s", "sort", s.pickOrder),
		widget.Bind("x", "clear", s.clear).When(filtered),
		widget.Bind("i", "look in", func() { s.pickValue(partFacet(s.list.query)) }).When(s.list.query.Text != ""),
		widget.Bind("#", "go to", s.askTrial),
		widget.Bind("e", "export", s.export).When(selected != nil),
		widget.Bind("c", "side by side", func() { s.SideBySide(selected.Run, selected.hit.Summary) }).
			When(selected != nil && selected.hit != nil),
		widget.Bind("F", "flipped", s.cycleFlipped),
		widget.Bind("r", "read again", func() { s.find(s.list.query) }).Minor(),
		widget.Bind("z", "unfold the preview", func() { s.preview.ToggleFolds() }).
			Minor().When(s.preview != nil && s.hasPreview()),
		widget.Unlisted(s.leave, "esc").When(filtered || s.back != nil),
	}, s.Asking(s.run()), widget.Motions(s.list.Rows, s.move))
}

func (s *Screen) typingKeys() []widget.Key {
	return []widget.Key{
		widget.Bind("enter", "done", func() { s.typing = nil }, "enter", "tab"),
		widget.Bind("esc", "clear", func() {
			s.typing = nil
			s.setText("")
		}),
		widget.Pair("", "", s.move, "up", "down"),
		widget.Typing(func(msg tea.KeyMsg) {
			s.typing.Press(msg)
			s.setText(s.typing.Text())
		}),
	}
}

func (s *Screen) setText(text string) {
	q := s.list.query
	if _, s.badSearch = search.Parse(text); q.Text != text && s.badSearch == nil {
		q.Text = text
		s.find(q)
	}
}

func (s *Screen) clear() {
	s.list.order = query.Order{}
	s.find(query.Query{})
}

// run is that of the trial under the cursor, or else the current one. It may be nil.
func (s *Screen) run() *record.Run {
	if selected := s.list.selected(); selected != nil {
		return s.Runs.Find(selected.Run)
	}
	return cmp.Or(s.Runs.Find(s.list.query.Run), s.Runs.Current())
}

func (s *Screen) export() {
	q := s.list.query
	q.Run = s.list.selected().Run
	s.Export(q)
}

func (s *Screen) askTrial() {
	run := s.run()
	if run == nil {
		return
	}
	prompt := "Its number or its id in run " + run.ID + ", or RUN#TRIAL."
	s.Shell.Ask(&widget.Picker{Title: "Go to which trial?", Prompt: prompt, Free: true, One: func(name string) {
		name = strings.TrimPrefix(name, "#")
		if name == "" {
			return
		} else if !strings.Contains(name, "#") {
			name = run.ID + "#" + name
		}
		task.Do(s.Tasks, func(ctx context.Context, lab *runner.Lab) (trial.Place, error) {
			run, t, err := lab.DB.NamedTrial(ctx, name)
			if err != nil {
				return trial.Place{}, err
			}
			return trial.Place{Run: run.ID, Seq: t.Seq}, nil
		}, s.goTo)
	}})
}

// goTo opens a trial, and moves the cursor to it if the list has it in hand.
func (s *Screen) goTo(place trial.Place) {
	at := slices.IndexFunc(s.list.rows, func(r row) bool { return r.Run == place.Run && r.Seq == place.Seq })
	if at < 0 || s.list.stale {
		s.Open(place, nil)
		return
	}
	s.list.move(at-s.list.At, func(bool) { s.open() })
}

// leave clears the filters, and goes back to the screen that set them, if one did.
func (s *Screen) leave() {
	back := s.back
	s.back = nil
	s.clear()
	if back != nil {
		back()
	}
}

func (s *Screen) Mouse(msg tea.MouseMsg) {
	const above = 2 // the bar and the heading
	rows := widget.WheelRows * widget.Wheel(msg)
	switch {
	case msg.X >= s.listSize().Width && s.preview != nil:
		s.preview.Scroll(rows)
	case s.list.selected() == nil:
	case widget.Clicked(msg) && s.list.Click(msg.Y-above, len(s.list.rows)):
		s.open()
	default:
		s.move(rows)
	}
}
