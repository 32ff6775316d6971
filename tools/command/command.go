// Package command runs a user's own agent, as the user and unconfined.
package command

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"examen/data/record"
)

// grace is how long a command has to end once it is asked to.
const grace = 3 * time.Second

// Command is a program, and how to run it.
type Command struct {
	Args           []string
	Dir            string
	Environment    []string // on top of examen's own
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Foreground shares examen's terminal and its Ctrl-C. Otherwise all that the command starts ends with it.
	Foreground bool
}

// Check refuses a program that cannot be found.
func Check(args []string) error {
	if _, err := exec.LookPath(args[0]); err != nil && !errors.Is(err, exec.ErrDot) {
		return record.InputErrorf("cannot run %s: %w", args[0], errors.Unwrap(err))
	}
	return nil
}

// Process is a command under way.
type Process struct {
	cmd        *exec.Cmd
	foreground bool
}

// Start begins the command. It is stopped when ctx ends.
func (c Command) Start(ctx context.Context) (*Process, error) {
	cmd := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	p := &Process{cmd, c.Foreground}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Dir, c.Stdin, c.Stdout, c.Stderr
	cmd.Env = append(cmd.Environ(), c.Environment...)
	cmd.Cancel, cmd.WaitDelay = p.terminate, grace
	if !c.Foreground {
		cmd.Env = append(cmd.Env, "PYTHONUNBUFFERED=1") // or its output would show only at its end
		detach(cmd)
	}
	return p, cmd.Start()
}

// Signal passes one on.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) } // it may have ended

// Wait gives the exit status, as a shell would.
func (p *Process) Wait() int {
	_ = p.cmd.Wait() // the status says it all
	p.killRest()
	return status(p.cmd.ProcessState)
}
