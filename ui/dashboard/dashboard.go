// Package dashboard is the terminal app. It reads runs from the store, so those
// of other processes look the same as its own, and it looks in on its own jobs
// for text that is still arriving. Slow reads happen in the background, and the
// screen is repainted on a tick, never for each token.
package dashboard

import (
	"context"
	"errors"
	"io"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"examen/runner"
)

// Config is what the dashboard opens with.
type Config struct {
	Lab     *runner.Lab
	Job     *runner.Job // to watch from the start; may be nil
	Version string
	Input   io.Reader
	Output  io.Writer
}

// Run shows the dashboard until the user quits or ctx ends. Its jobs have all
// ended when it returns, and interrupted says whether any was cut short.
func Run(ctx context.Context, config Config) (interrupted bool, err error) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP) // a closed terminal loses no answer
	defer stop()
	a, err := newApp(ctx, config)
	if err == nil {
		// Where a terminal draws some text wider than we measure it, one line is
		// cut short. With wrapping on, the whole screen would scroll.
		_, _ = io.WriteString(config.Output, ansi.ResetModeAutoWrap)
		defer io.WriteString(config.Output, ansi.SetModeAutoWrap) //nolint:errcheck // the terminal may have gone
		_, err = tea.NewProgram(a,
			tea.WithContext(ctx), tea.WithInput(config.Input), tea.WithOutput(config.Output), tea.WithoutSignalHandler(),
			tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(40),
		).Run()
	}
	a.reapJobs()
	for _, job := range a.jobs {
		job.Stop()
	}
	for _, job := range a.jobs {
		<-job.Done()
	}
	if ctx.Err() != nil && errors.Is(err, tea.ErrProgramKilled) {
		return true, nil
	}
	return a.quitting || len(a.jobs) > 0, err
}
