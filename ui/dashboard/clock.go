package dashboard

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	tickGap  = 100 * time.Millisecond
	idleGap  = 500 * time.Millisecond
	awakeFor = time.Second // after anything has happened
)

type (
	tickMsg   struct{}
	changeMsg struct{} // the database has changed
)

// clock ticks while anything is going on, so the screen is never repainted for
// each token. Otherwise nothing is drawn until the user or another process acts.
type clock struct {
	woken    time.Time
	stopIdle context.CancelFunc // nil while it ticks
}

func (a *app) wake() {
	a.woken = time.Now()
	if a.stopIdle != nil {
		a.stopIdle()
		a.stopIdle = nil
		a.commands = append(a.commands, nextTick())
	}
}

func nextTick() tea.Cmd {
	return tea.Tick(tickGap, func(time.Time) tea.Msg { return tickMsg{} })
}

func (a *app) tick() {
	busy := a.tasks.Busy()
	a.refresh()
	if busy || a.jobs.Count() > 0 || a.runs.AnyLive() || a.toast.text != "" || time.Since(a.woken) < awakeFor {
		a.commands = append(a.commands, nextTick())
	} else {
		a.idle()
	}
}

// refresh catches up with the jobs, the runs and the time.
func (a *app) refresh() {
	if time.Now().After(a.toast.until) {
		a.toast = toast{}
	}
	if a.holding() {
		a.heldTicks++
	}
	a.jobs.Refresh()
	// On these screens y means nothing and no text is typed, so a question cannot be answered by accident.
	mayAsk := a.dialog == nil && len(a.opened) == 0 && a.tab <= resultsTab
	if mayAsk && !a.holding() {
		a.jobs.AskNext()
	}
	a.runs.Refresh()
	a.refreshScreen()
}

// idle waits for another process to change the database.
func (a *app) idle() {
	ctx, cancel := context.WithCancel(context.Background())
	a.stopIdle = cancel
	db, known := a.db, a.runs.Revision()
	a.commands = append(a.commands, func() tea.Msg {
		for {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(idleGap):
			}
			revision, err := db.Revision()
			if err != nil || revision != known {
				return changeMsg{}
			}
		}
	})
}
