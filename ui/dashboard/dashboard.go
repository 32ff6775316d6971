// Package dashboard is the terminal app. It reads runs from the store, so those
// of other processes look the same as its own, and it looks in on its own jobs
// for text that is still arriving.
//
// Only Update changes state, and neither it nor View does I/O: see package task.
// A key that is typed ahead of a slow read waits for it. However the dashboard
// ends, writes finish, and jobs store the replies that are arriving.
package dashboard

import (
	"cmp"
	"context"
	"io"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"examen/runner"
	"examen/ui/dashboard/state"
)

// Config is what the dashboard opens with.
type Config struct {
	Lab     *runner.Lab
	Job     *runner.Job // to watch from the start; may be nil
	Coder   string      // who signs tags and reviews
	Version string
	Input   io.Reader
	Output  io.Writer
}

// Run shows the dashboard until the user quits or ctx ends. Its jobs have all
// ended when it returns, and interrupted says whether any was cut short.
func Run(ctx context.Context, config Config) (interrupted bool, err error) {
	runs, unreadable := state.FirstList(config.Lab.DB)
	a := newApp(config, runs)
	if unreadable == nil {
		err = a.run(ctx, config)
	}
	a.finish()
	switch {
	case a.unseenFailure != nil:
		return false, a.unseenFailure
	case ctx.Err() != nil:
		return true, nil //nolint:nilerr // a signal came, and the terminal may have gone with it
	}
	return a.interrupted && err == nil, cmp.Or(unreadable, err)
}

func (a *app) run(ctx context.Context, config Config) error {
	// Where a terminal draws some text wider than we measure it, one line is
	// cut short. With wrapping on, the whole screen would scroll.
	_, _ = io.WriteString(config.Output, ansi.ResetModeAutoWrap)
	defer io.WriteString(config.Output, ansi.SetModeAutoWrap) //nolint:errcheck // the terminal may have gone
	program := tea.NewProgram(a,
		tea.WithInput(config.Input), tea.WithOutput(config.Output), tea.WithoutSignalHandler(),
		tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(40),
	)
	defer context.AfterFunc(ctx, func() { program.Send(signalMsg{}) })()
	_, err := program.Run()
	return err
}

// finish does what is left to do when Bubble Tea has ended. After an ordinary
// quit that is nothing; after a closed terminal or a panic it may be anything.
func (a *app) finish() {
	a.beginQuit()
	defer a.jobs.Wait()
	defer a.tasks.Cancel()
	for a.tasks.Unfinished() {
		a.Update(a.tasks.Finish())
	}
}
