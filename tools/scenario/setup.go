package scenario

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"examen/data/record"
	"examen/tools/sandbox"
	"examen/tools/workspace"
)

// maxSetupMB bounds what a run stores, and holds in memory, of all its setups.
const maxSetupMB = 512

// SetUp runs the setup of each item that done lacks, and adds it there.
func (e *Environment) SetUp(ctx context.Context, items []record.Item, done record.Setup) error {
	e.setup = done
	if e.shells == nil || len(items) == 0 {
		return nil
	}
	due, size := map[string]string{}, 0 // a question for each key
	for _, changes := range done {
		size += workspace.SizeOf(changes)
	}
	for _, item := range items {
		id := item.Original().ID
		own, needed := e.setups[id]
		if _, isDone := done[own.key]; needed && !isDone {
			due[own.key] = id
		}
	}
	var mu sync.Mutex
	group, inGroup := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for key, id := range due {
		group.Go(func() error {
			changes, err := e.runSetup(inGroup, id)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			if size += workspace.SizeOf(changes); size > maxSetupMB<<20 {
				return fmt.Errorf("the setups write more than the limit of %d MB in all; "+
					"leave in the image what the agent need not change", maxSetupMB)
			}
			done[key] = changes
			return nil
		})
	}
	return group.Wait()
}

func (e *Environment) runSetup(ctx context.Context, question string) (changes []record.FileChange, err error) {
	shell, err := e.shells.Start(ctx, workspace.Overlay(nil, e.files[question]))
	if err != nil {
		return nil, err
	}
	defer shell.Close()
	for _, script := range e.setups[question].scripts {
		outcome, err := shell.Do(ctx, sandbox.Action{Command: "set -e; " + script})
		if err != nil {
			return nil, err
		}
		if outcome.Failed || outcome.Lost != "" {
			return nil, fmt.Errorf("the setup of question %s failed:\n%s", question, ending(outcome))
		}
		changes = append(changes, outcome.Changes...)
	}
	return changes, nil
}

// firstProgram is the one that a command starts with, unless that is a file of the workspace.
var firstProgram = regexp.MustCompile(`^\s*([\w.+-]+)(?:\s|$)`)

// FindPrograms makes sure that the checks can run, so that no trial is paid for in vain.
func (e *Environment) FindPrograms(ctx context.Context) error {
	var programs []string
	if e.needs(python) && e.shells != nil && e.shells.Image != "" {
		programs = append(programs, "python3")
	}
	for _, c := range e.checks {
		if found := firstProgram.FindStringSubmatch(c.Run); found != nil {
			programs = append(programs, found[1])
		}
	}
	if programs == nil {
		return nil
	}
	shell, err := e.shells.Start(ctx, nil)
	if err != nil {
		return err
	}
	defer shell.Close()
	lacking, err := shell.Lacks(ctx, programs...)
	if len(lacking) > 0 {
		return fmt.Errorf("the scenario needs %s, which its sandbox lacks; give it an `image` that has it",
			strings.Join(lacking, " and "))
	}
	return err
}

// Files are those that a question's trials start with.
func (e *Environment) Files(question string) []record.File {
	if own, has := e.setups[question]; has {
		return workspace.Changed(e.files[question], e.setup[own.key])
	}
	return e.files[question]
}
