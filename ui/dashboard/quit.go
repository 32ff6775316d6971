package dashboard

import (
	"cmp"
	"time"

	"examen/ui/dashboard/widget"
)

// signalMsg says that the process has been asked to end.
type signalMsg struct{}

// quit is how far the dashboard has got with ending. It waits for the keys that
// came before, for writes, and for the replies in flight.
type quit struct {
	quitAt        time.Time // zero until it begins
	interrupted   bool      // a job was cut short
	givenUp       bool
	unseenFailure error // of a write, too late for a dialog
}

func (q *quit) quitting() bool { return !q.quitAt.IsZero() }

func (a *app) askToQuit() {
	yes := func() {
		a.dropInput()
		a.beginQuit()
	}
	a.jobs.Refresh()
	if a.jobs.Count() == 0 {
		yes()
		return
	}
	const text = "Work is in flight. Quitting stops it; every answer is kept, and you can resume later."
	a.Ask(widget.Confirm("Quit?", cmp.Or(a.jobs.QuitCutsOff(), text), yes))
}

func (a *app) beginQuit() {
	if a.quitting() {
		return
	}
	a.jobs.Refresh()
	a.quitAt, a.interrupted = time.Now(), a.jobs.Count() > 0
	a.jobs.StopAll()
}

// interrupt is Ctrl-C. It gives up replies that were paid for only once the
// screen has had time to say so, and never on a double tap. It asks before it cuts off an agent.
func (a *app) interrupt() {
	const timeToRead = time.Second
	if a.quitting() && time.Since(a.quitAt) > timeToRead {
		a.givenUp = true
		a.jobs.AbortAll()
		a.tasks.Cancel()
	}
	if _, asked := a.dialog.(*widget.Message); !asked && !a.quitting() && a.jobs.QuitCutsOff() != "" {
		a.askToQuit()
		return
	}
	a.beginQuit()
}

func (a *app) readyToQuit() bool {
	return a.givenUp || a.quitting() && a.jobs.Count() == 0 && !a.tasks.Unfinished() && len(a.waiting) == 0
}
