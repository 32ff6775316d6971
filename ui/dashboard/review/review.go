// Package review is the screen on which a person goes through a queue of trials, to
// review a flag or to code them. It shows neither the condition, nor any flag, nor
// another person's tags.
package review

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"examen/data/record"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/coding"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/trial"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// moreReviews is how many are added when a person asks for more.
const moreReviews = 25

// Screen is about the current run.
type Screen struct {
	Shell       screen.Shell
	Tasks       *task.Runner
	Runs        *state.Runs
	Coder       *coding.Coder
	Read        func(trial.Place, trial.Mask, func(*trial.Reader))
	ShowResults func()

	queue   queue
	at      int
	reader  *trial.Reader // nil at the end of the queue
	drawing task.Slot
	size    widget.Size
}

// mask leaves only what this person has said.
func (s *Screen) mask(t *record.Trial) {
	me := s.Coder.Name
	notMine := func(r record.Reading) bool { return r.By != record.ByPerson || r.Coder != me }
	t.Readings = slices.DeleteFunc(slices.Clone(t.Readings), notMine)
	t.SetTags(slices.DeleteFunc(t.AllTags(), func(tag record.Tag) bool { return tag.By != me }))
}

// Code turns to coding the current run.
func (s *Screen) Code() { s.turnTo(labels) }

func (s *Screen) turnTo(flag string) {
	s.drawing.Cancel()
	s.queue, s.at, s.reader = queue{run: s.Runs.Current().ID, flag: flag}, 0, nil
}

// Refresh draws a queue for a new run, and at the end of the queue of a run that has changed.
func (s *Screen) Refresh() {
	run := s.Runs.Current()
	if run == nil {
		return
	}
	if run.ID != s.queue.run {
		s.turnTo("")
	}
	behind := !s.queue.drawn || s.queue.commits != run.History.Commits
	if behind && s.at >= len(s.queue.waiting) && s.drawing.Ready() {
		s.draw(0)
	}
}

func (s *Screen) draw(more int) {
	task.Load(s.Tasks, &s.drawing, drawing(s.Runs.Current(), s.queue.flag, s.Coder.Name, more), func(drawn queue) {
		s.queue, s.at = drawn, 0
		s.goTo(0)
	})
}

func (s *Screen) Loading() bool { return s.drawing.Busy() }

// goTo moves the count only when the trial has come, so that the two always belong together.
func (s *Screen) goTo(place int) {
	s.drawing.Cancel()
	place = max(0, place)
	if place >= len(s.queue.waiting) {
		s.at, s.reader = place, nil
		return
	}
	run := s.queue.run
	s.Read(trial.Place{Run: run, Seq: s.queue.waiting[place]}, s.mask, func(r *trial.Reader) {
		if s.queue.run == run {
			s.at, s.reader, r.ShowsCodebook = place, r, s.queue.flag == labels
		}
	})
}

// decide reviews the trial, or in coding says that it has been read.
func (s *Screen) decide(shows bool) {
	q, t, next := s.queue, s.reader.Trial(), s.at+1
	then, undone := func() { s.goTo(next) }, func() { s.reopen(q, t.Seq) }
	if q.flag == labels {
		s.Coder.MarkRead(q.run, t, then, undone)
	} else {
		s.Coder.Review(q.run, t, q.flag, shows, then, undone)
	}
}

// reopen goes back to a trial whose answer was undone.
func (s *Screen) reopen(from queue, seq uint64) {
	if from.run != s.queue.run || from.flag != s.queue.flag {
		return
	}
	if !slices.Contains(s.queue.waiting, seq) { // the queue has been drawn again since
		s.queue.waiting = slices.Insert(s.queue.waiting, 0, seq)
		s.queue.done--
	}
	s.goTo(slices.Index(s.queue.waiting, seq))
}

func (s *Screen) pickTask() {
	choose := func(flag string) {
		s.turnTo(flag)
		s.Refresh()
	}
	code := widget.Choice{Value: "(labels)", Note: "code trials with the codebook", Do: func() { choose(labels) }}
	choices := append(widget.Choices(s.queue.flags...), code)
	s.Shell.Ask(&widget.Picker{Title: "Review which flag?", Choices: choices, One: choose})
}

func (s *Screen) Keys() []widget.Key {
	flag, pick := safe.Cells(s.queue.flag), widget.Bind("a", "ask about…", s.pickTask)
	switch {
	case s.Runs.Current() == nil:
		return nil
	case s.reader == nil:
		more := widget.Bind("m", "review more", func() { s.draw(moreReviews) }).When(flag != labels)
		return []widget.Key{widget.Bind("enter", "results", s.ShowResults), more, pick, s.Coder.UndoKey(func() {})}
	case s.reader.Busy():
		return s.reader.Keys()
	}
	no := "not " + flag
	if flag == labels {
		no = "read; nothing more applies"
	}
	return append([]widget.Key{
		widget.Bind("y", flag, func() { s.decide(true) }).When(flag != labels),
		widget.Bind("n", no, func() { s.decide(false) }),
		widget.Sideways("skip", func(direction int) { s.goTo(s.at + direction) }),
		pick,
	}, s.reader.Keys()...)
}

func (s *Screen) question() []string {
	const mostRows = 3
	lines := widget.Paragraph(safe.Cells(s.queue.question), theme.Bold, " ", s.size.Width)
	return lines[:min(len(lines), mostRows)]
}

func (s *Screen) Mouse(msg tea.MouseMsg) {
	if s.reader != nil {
		msg.Y -= len(s.question())
		s.reader.Mouse(msg)
	}
}

func (s *Screen) Layout(size widget.Size) {
	s.size = size
	if s.reader != nil {
		s.reader.Layout(size.Less(len(s.question())))
	}
}

func (s *Screen) View() []string {
	total := s.queue.done + len(s.queue.waiting)
	switch {
	case s.Runs.Current() == nil:
		return screen.NoRuns(s.size)
	case s.reader != nil:
		return s.viewTrial(total)
	case !s.queue.drawn, s.at < len(s.queue.waiting):
		return widget.Notice(s.size, "Drawing the queue…")
	case total == 0:
		return widget.Notice(s.size, "This run has nothing to review.",
			"Akrasia can be seen only where a model shows its reasoning.",
			"Press "+theme.Title.Paint("a")+" to ask about something else, or pick another run on the Runs screen.")
	}
	return widget.Notice(s.size, "That is the end of the queue.",
		"The Results screen now has the rates that your answers give.")
}

func (s *Screen) viewTrial(total int) []string {
	t, flag := s.reader.Trial(), safe.Cells(s.queue.flag)
	said := map[record.Answer]string{record.Yes: "you said " + flag, record.No: "you said not " + flag}
	answer := t.Reading(s.Coder.Reviewer(s.queue.flag)).Answer
	frame := widget.Frame{
		Title:  theme.Bold.Paint(fmt.Sprintf("%d of %s", s.queue.done+s.at+1, wording.Number(total))),
		Corner: wording.Join(said[answer], theme.Faint.Paint("condition and flags hidden")),
		Foot:   theme.Faint.Paint(wording.Join(caption.Model(t.Model), "as "+safe.Cells(wording.Coder(s.Coder.Name)))),
	}
	return append(s.question(), s.reader.View(frame)...)
}
