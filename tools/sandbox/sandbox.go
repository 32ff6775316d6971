// Package sandbox runs a model's code where it can do no harm: with no network,
// none of the user's files or environment, and limits on time, memory and output.
// A Session is Python alone, in one process. A Shell has files and processes too.
// A way of confining either is used only after it has passed a self-test on this
// machine, and code never runs unconfined.
package sandbox

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

const (
	callTime    = 10 * time.Second
	startTime   = 30 * time.Second // generous, as many trials may start at once
	cpuSeconds  = 60               // over the interpreter's whole life
	memoryMiB   = 512
	scratchMiB  = 16
	openFiles   = 64
	outputBytes = 16 << 10
)

// Sandbox is a tested way to confine Python. It is safe for concurrent use.
type Sandbox struct {
	backend  backend
	python   interpreter
	callTime time.Duration
}

// backend is one mechanism of confinement.
type backend struct {
	name string
	// command runs the interpreter, confined.
	command func(python interpreter, args []string) (*exec.Cmd, error)
	// overMemory, if set, is polled for memory that the kernel does not limit.
	overMemory func(pid int) bool
	keepsFiles bool // they outlast the interpreter
}

// Detect picks the first backend that passes the self-test. Its error says why
// none did, and what to install.
func Detect(ctx context.Context) (*Sandbox, error) { return detect(ctx, backends()) }

func detect(ctx context.Context, candidates []backend) (*Sandbox, error) {
	if len(candidates) == 0 {
		return nil, fmt.Errorf("cannot confine Python on this system. %s", remedy)
	}
	python, err := findPython(ctx)
	if err != nil {
		return nil, err
	}
	var reasons []string
	for _, candidate := range candidates {
		box := &Sandbox{backend: candidate, python: python, callTime: callTime}
		err := box.selfTest(ctx)
		if err == nil {
			return box, nil
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		reasons = append(reasons, fmt.Sprintf("%s: %v", candidate.name, err))
	}
	return nil, fmt.Errorf("cannot confine Python (%s). %s", strings.Join(reasons, "; "), remedy)
}

// Name is the mechanism in use, as people should see it.
func (s *Sandbox) Name() string { return s.backend.name }
