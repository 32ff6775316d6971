package sandbox

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"examen/data/record"
)

// Shell is one trial's sandbox, with its own files and processes. examen touches
// those only through a supervisor inside it, so no link can lead outside.
// Use it from one goroutine at a time.
type Shell struct {
	*Shells
	supervisor *exec.Cmd
	remove     func()
	input      io.Closer
	requests   *gob.Encoder
	replies    *gob.Decoder
	complaint  bytes.Buffer // the supervisor's standard error
}

// Action is a command, Python code, or files to put in place. With none, it only looks for changes.
type Action struct {
	Command   string   // for bash
	Arguments []string // its $1, $2 …
	Input     string
	Python    string
	Files     []record.File // folders before what they hold
	Replace   bool          // all other files go first
}

// Outcome is what an action printed, and how the files have changed since the last one.
type Outcome struct {
	Result
	// Status is a command's exit status. It is negative if the command could not start, or was killed.
	Status  int
	Changes []record.FileChange // with no Diff, and none after files were put in place
	// Lost says why the sandbox can no longer be used.
	Lost string
}

// order is an action as the supervisor gets it.
type order struct {
	Action
	Time time.Duration
}

// Start makes a sandbox that holds the files.
func (s *Shells) Start(ctx context.Context, files []record.File) (*Shell, error) {
	shell := &Shell{Shells: s}
	shell.supervisor, shell.remove = s.supervisor()
	shell.supervisor.Stderr, shell.supervisor.WaitDelay = &shell.complaint, time.Second
	input, inputErr := shell.supervisor.StdinPipe()
	output, outputErr := shell.supervisor.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, shell.supervisor.Start()); err != nil {
		return nil, fmt.Errorf("starting the sandbox: %w", err)
	}
	shell.input, shell.requests, shell.replies = input, gob.NewEncoder(input), gob.NewDecoder(output)
	_ = shell.requests.Encode(s.setting) // the next message fails too
	outcome, err := shell.Do(ctx, Action{Files: files})
	if err == nil && outcome.Lost == "" {
		return shell, nil
	}
	shell.Close()
	if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("starting the sandbox: %s", strings.TrimSpace(outcome.Lost+" "+shell.complaint.String()))
}

// Do fails only when ctx ends. Whatever a command does is an Outcome.
func (s *Shell) Do(ctx context.Context, action Action) (outcome Outcome, err error) {
	// The supervisor keeps the time limit. This is for when it cannot.
	patience, cancel := context.WithTimeout(ctx, s.commandTime+startTime)
	defer cancel()
	defer context.AfterFunc(patience, s.end)()
	if s.requests.Encode(order{action, s.commandTime}) != nil || s.replies.Decode(&outcome) != nil {
		outcome = Outcome{Lost: "The shell stopped answering."}
	}
	return outcome, ctx.Err()
}

// end closes the supervisor's input, at which it exits, and then makes sure.
func (s *Shell) end() {
	s.input.Close()
	if s.remove != nil { // killing an engine's client would leave its container
		s.remove()
	}
	_ = s.supervisor.Process.Kill()
}

// Close ends every process in the sandbox, and waits for that.
func (s *Shell) Close() {
	var grace time.Duration
	if s.remove != nil { // a container that ends by itself is removed sooner
		grace = 5 * time.Second
	}
	s.input.Close()
	defer time.AfterFunc(grace, s.end).Stop()
	_ = s.supervisor.Wait() // however it ended
}
