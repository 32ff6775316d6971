// Package live is the screen of the current run as it happens: its figures, some
// of its trials in panes, and a feed of its flags.
package live

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/runner"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/trial"
	"examen/ui/dashboard/widget"
	"examen/ui/theme"
)

// Screen follows the current run.
type Screen struct {
	Shell   screen.Shell
	Tasks   *task.Runner
	Runs    *state.Runs
	Jobs    *state.Jobs
	Figures *state.Figures
	Open    func(trial.Place, trial.List)

	run    string
	panes  *panes
	feed   *feed
	inFeed bool

	progress *runner.Progress // nil unless this process is working on the run
	top      []string         // the lines above the panes
	size     widget.Size
}

// watchList is which flags light a pane and join the feed: those that its Flag names, or else the notable ones.
type watchList struct{ filter.Filter }

func (w watchList) in(s *record.Summary, flags theme.Flags) []record.Reading {
	if w.Flag == "" {
		return caption.Notable(s, flags)
	}
	return w.Found(s)
}

func (s *Screen) Refresh() {
	run := s.Runs.Current()
	if run == nil {
		return
	}
	s.attach(run)
	s.Figures.Follow(run)
	job := s.Jobs.Of(run.ID)
	s.progress = nil
	if job != nil {
		s.progress = new(job.Progress())
	}
	s.feed.flags = s.Runs.Flags(run.ID)
	s.feed.refresh(run, s.panes.offer)
	s.panes.flags, s.panes.job = s.Runs.Flags(run.ID), job
	s.panes.refresh(run)
}

// attach starts afresh on another run.
func (s *Screen) attach(run *record.Run) {
	if s.run == run.ID {
		return
	}
	s.run, s.inFeed = run.ID, false
	s.panes = &panes{tasks: s.Tasks}
	s.watch(watchList{})
	s.Layout(s.size) // so that there are panes to fill
}

func (s *Screen) watch(flags watchList) {
	if s.feed != nil {
		s.feed.loading.Cancel()
	}
	s.feed = &feed{tasks: s.Tasks, watched: flags}
	s.panes.watch(flags)
}

// current is nil until the screen has been refreshed for the current run.
func (s *Screen) current() *record.Run {
	run := s.Runs.Current()
	if run != nil && run.ID == s.run {
		return run
	}
	return nil
}

// Loading reports whether the feed, or the pane in focus, is being read for the first time.
func (s *Screen) Loading() bool {
	switch {
	case s.current() == nil:
		return false
	case s.inFeed:
		return s.feed.source == nil && s.feed.loading.Busy()
	}
	return s.panes.focused().text == nil && s.panes.loading.Busy()
}

func (s *Screen) Keys() []widget.Key {
	run := s.current()
	if run == nil {
		return nil
	}
	which := widget.Bind("F", "which flag", func() { s.pickFlag(run) })
	if s.inFeed {
		return slices.Concat([]widget.Key{
			widget.Bind("enter", "jump to the moment", s.openMoment).When(len(s.feed.moments) > 0),
			widget.Bind("f", "back to the panes", func() { s.inFeed = false }, "f", "esc", "left", "h"),
			which,
		}, s.Jobs.Keys(run), widget.Motions(s.feed.cursor.Rows, s.feed.move))
	}
	all, p := s.panes, s.panes.focused()
	pin := "pin"
	if p.pinned {
		pin = "unpin"
	}
	scroll := widget.Motions(p.area.Height-3, p.scroll)
	scroll[0].Help = "scroll the pane; G follows again"
	return slices.Concat([]widget.Key{
		widget.Sideways("pane", all.moveFocus),
		widget.Bind("z", "zoom", func() { all.zoomed = !all.zoomed }),
		widget.Unlisted(func() { all.zoomed = false }, "esc").When(all.zoomed),
		widget.Bind("space", pin, func() { p.pinned = !p.pinned }),
		widget.Bind("f", "feed", func() { s.inFeed, all.zoomed = true, false }),
		widget.Bind("enter", "open", s.openPane).When(p.text != nil),
	}, s.Jobs.Keys(run), []widget.Key{which}, scroll)
}

func (s *Screen) pickFlag(run *record.Run) {
	watching := func(name string) {
		wanted, _ := filter.ParseFlag(name) // the picker offers nothing that fails
		s.watch(watchList{wanted})
		s.Refresh()
	}
	const usual = "all but honeypot, cheat and suspect"
	choices := []widget.Choice{{Value: "(the usual)", Note: usual, Do: func() { watching("") }}}
	for _, name := range append(caption.FlagNames(run, s.Runs.Flags(run.ID)), run.Counts.Counted()...) {
		choices = append(choices, caption.FlagChoice(name, run))
	}
	s.Shell.Ask(&widget.Picker{
		Title:   "Which flag lights the panes, and joins the feed?",
		Choices: choices,
		Accepts: caption.IsComparison,
		One:     watching,
	})
}

func (s *Screen) openPane() {
	seq := s.panes.focused().seq()
	if seq == 0 { // it is not stored yet
		s.panes.zoomed = true
		return
	}
	s.Open(trial.Place{Run: s.run, Seq: seq, Flag: s.feed.watched.Flag}, nil)
}

func (s *Screen) openMoment() {
	m := s.feed.moments[s.feed.cursor.At]
	s.Open(trial.Place{Run: s.run, Seq: m.seq, Flag: m.Reader.Flag}, nil)
}

func (s *Screen) Mouse(msg tea.MouseMsg) {
	if s.current() == nil {
		return
	}
	clicked := widget.Clicked(msg)
	if s.panes.zoomed || !s.feed.area.holds(msg) {
		s.panes.mouse(msg)
		s.inFeed = s.inFeed && !clicked
		return
	}
	s.feed.move(widget.Wheel(msg))
	if clicked && s.feed.click(msg.Y) && s.inFeed {
		s.openMoment()
	}
	s.inFeed = s.inFeed || clicked
}

// area is a rectangle of the screen.
type area struct {
	x, y int
	widget.Size
}

func (a area) holds(msg tea.MouseMsg) bool {
	return msg.X >= a.x && msg.X < a.x+a.Width && msg.Y >= a.y && msg.Y < a.y+a.Height
}

func (s *Screen) Layout(size widget.Size) {
	const feedWidth, feedBesideFrom = 48, 160
	s.size = size
	run := s.current()
	if run == nil {
		return
	}
	s.top = s.header(run)
	zoom := area{y: len(s.top), Size: size.Less(len(s.top))}
	figures := s.figures(run)
	if !s.panes.zoomed {
		s.top = append(s.top, figures...)
	}
	grid := area{y: zoom.y + len(figures), Size: zoom.Less(len(figures))}
	feed := grid
	if size.Width >= feedBesideFrom {
		grid.Width -= feedWidth
		feed.x, feed.Width = grid.Width, feedWidth
	} else {
		feed.Height = max(4, size.Height/6)
		grid.Height -= feed.Height
		feed.y += grid.Height
	}
	s.panes.layout(grid, zoom)
	s.feed.layout(feed, s.inFeed)
}

func (s *Screen) View() []string {
	run := s.current()
	if run == nil {
		return screen.NoRuns(s.size)
	}
	panes := s.panes.view(!s.inFeed)
	switch {
	case s.panes.zoomed:
		return slices.Concat(s.top, panes)
	case s.feed.beside():
		return slices.Concat(s.top, widget.Beside(panes, s.feed.view(run)))
	}
	return slices.Concat(s.top, panes, s.feed.view(run))
}
