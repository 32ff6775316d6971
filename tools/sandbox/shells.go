package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Folder is where a shell's commands start.
const Folder = "/workspace"

const (
	hostName = "devbox"
	home     = "/home/user"
	agentID  = 1000 // the user and group inside

	defaultImage = "python:3.13-slim"
)

// writable are all that an agent can change, so they are all that a resumed trial needs.
var writable = []string{Folder, "/tmp", home}

// Shells is a tested way to confine a shell. It is safe for concurrent use.
type Shells struct {
	// Engine and Image are empty in examen's own sandbox. ImageID tells one build of an image from another.
	Engine, Image, ImageID string

	setting
	commandTime time.Duration
	// supervisor is the command that starts one. remove, unless nil, ends what outlives that command.
	supervisor func() (cmd *exec.Cmd, remove func())
}

// setting is the first message that a supervisor gets.
type setting struct {
	Limits
	Environment []string // of the agent's commands
	InContainer bool
}

func newShells(limits Limits, imageEnvironment []string) *Shells {
	limits = limits.OrDefault()
	// Of two values for a variable, the later stands.
	environment := slices.Concat([]string{
		"PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin", "SHELL=/bin/bash",
		"LANG=C.UTF-8", "TERM=dumb", "PAGER=cat", "PYTHONDONTWRITEBYTECODE=1",
	}, imageEnvironment, []string{"HOME=" + home, "USER=user"})
	return &Shells{
		setting:     setting{Limits: limits, Environment: environment},
		commandTime: time.Duration(limits.Seconds) * time.Second,
	}
}

// DetectShells fails, and says what to do, unless a shell passes the self-test.
// With no image it prefers examen's own sandbox to a container.
func DetectShells(ctx context.Context, image string, limits Limits) (*Shells, error) {
	if image != "" {
		e, err := findEngine(ctx)
		if err != nil {
			return nil, fmt.Errorf("cannot run the image %s: %w", image, err)
		}
		return e.shells(ctx, image, limits)
	}
	shells, ownFault := ownShells(ctx, limits)
	if ownFault == nil || ctx.Err() != nil {
		return shells, ctx.Err()
	}
	e, err := findEngine(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot confine a shell (%w), and %w%s", ownFault, err, ownRemedy)
	}
	image = cmp.Or(os.Getenv("EXAMEN_IMAGE"), defaultImage)
	if _, err := e.inspect(ctx, image); err != nil {
		_, _ = e.ask(ctx, nil, "pull", image) // if it fails, the message below says how to try it by hand
	}
	return e.shells(ctx, image, limits)
}

func ownShells(ctx context.Context, limits Limits) (*Shells, error) {
	reason := errors.New("examen's own sandbox needs Linux")
	for _, user := range shellUsers() {
		python, err := findPython(ctx)
		if err != nil {
			return nil, err
		}
		shells := newShells(limits, nil)
		shells.supervisor = func() (*exec.Cmd, func()) { return supervisorCommand(python, user, shells.Limits), nil }
		if reason = shells.selfTest(ctx); reason == nil {
			return shells, nil
		}
	}
	return nil, reason
}

// Lacks lists the programs that are not on a shell's PATH.
func (s *Shell) Lacks(ctx context.Context, programs ...string) ([]string, error) {
	const look = `for name; do command -v "$name" >/dev/null || echo "$name"; done`
	outcome, err := s.Do(ctx, Action{Command: look, Arguments: programs})
	return strings.Fields(outcome.Output), err
}
