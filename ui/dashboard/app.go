package dashboard

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"examen/runner/query"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
)

// app is the Bubble Tea model: the screens, and what lies on top of them.
type app struct {
	db           *query.DB // only for the command that waits for a change
	setClipboard func(string)
	tasks        *task.Runner
	runs         *state.Runs
	jobs         *state.Jobs

	tabs   []tab
	search func()
	place
	dialog widget.Dialog
	toast  toast
	size   widget.Size

	input
	clock
	quit
	commands []tea.Cmd
}

// place is where the user is.
type place struct {
	tab    tabID
	opened []screen.Screen // on top of the tab, each left with Esc
}

func (a *app) Init() tea.Cmd {
	a.layout()
	a.refreshScreen()
	return func() tea.Msg { return tickMsg{} }
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case task.Done:
		msg()
	case tickMsg:
		a.tick()
	case changeMsg:
		a.wake()
	case signalMsg:
		a.beginQuit()
		a.wake()
	case tea.WindowSizeMsg:
		a.size = widget.Size{Width: msg.Width, Height: msg.Height}
		a.wake()
	case tea.KeyMsg, tea.MouseMsg:
		a.lastInput = time.Now()
		a.receive(msg)
		a.wake()
	}
	a.layout()
	a.playInput()
	if a.readyToQuit() {
		return a, tea.Quit
	}
	commands := slices.Concat(a.commands, a.tasks.Commands())
	a.commands = nil
	return a, tea.Batch(commands...)
}

func (a *app) screen() screen.Screen {
	if len(a.opened) > 0 {
		return a.opened[len(a.opened)-1]
	}
	return a.tabs[a.tab].screen
}

// body is the room between the tabs and the footer. In a window that is too
// small, screens still take keys, but are not drawn.
func (a *app) body() widget.Size {
	return widget.Size{Width: max(a.size.Width, leastWidth), Height: max(a.size.Height, leastHeight) - 2}
}

func (a *app) layout() {
	a.screen().Layout(a.body())
	if a.dialog != nil {
		a.dialog.Layout(a.body())
	}
}

func (a *app) refreshScreen() { a.screen().Refresh() }

func (a *app) goTo(p place) {
	a.place = p
	a.layout()
	a.refreshScreen()
}

func (a *app) show(id tabID) { a.goTo(place{tab: id}) }

func (a *app) Open(s screen.Screen) { a.goTo(place{a.tab, append(slices.Clip(a.opened), s)}) }

func (a *app) Back() {
	if len(a.opened) == 0 {
		a.show(runsTab)
		return
	}
	a.goTo(place{a.tab, a.opened[:len(a.opened)-1]})
}

func (a *app) Ask(dialog widget.Dialog) { a.dialog = dialog }
