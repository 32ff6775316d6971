package trial

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"examen/data/record"
	"examen/runner/provider"
	"examen/tools"
)

var errStopped = errors.New("stopped")

// actor is a model and its tools. Each turn is the names of the tools that it calls, if any.
type actor struct {
	turns   []string
	stopAt  int // the request that fails, from 1
	asked   int
	replied int
	ran     []string
}

func (*actor) Check(context.Context) ([]record.Reading, error) { return nil, nil }

func (a *actor) Ask(request *provider.Request) (*provider.Response, time.Duration, error) {
	a.asked++
	if a.asked == a.stopAt {
		return nil, 0, errStopped
	}
	a.replied++
	steps := []record.Step{{Kind: record.Reply, Text: "So."}}
	for _, tool := range strings.Fields(a.turns[record.Turns(request.Steps)]) {
		steps = append(steps, record.Step{Kind: record.ToolCall, Tool: tool})
	}
	return &provider.Response{Steps: steps}, 0, nil
}

func (a *actor) Call(_ context.Context, tool, _ string) (tools.Result, error) {
	a.ran = append(a.ran, tool)
	return tools.Result{Text: "done", Ends: tool == "submit"}, nil
}

func (*actor) Accepts(_, _ string) bool { return true }

func (*actor) Close() {}

// play runs a trial, and gives it as it ended, or as it was last saved if it was stopped.
func (a *actor) play(t *record.Trial, script Script, caps record.Caps) (*record.Trial, error) {
	saved := *t
	loop := Loop{
		Model: a, Session: a, Settings: &record.Settings{}, Script: script, Caps: caps,
		Vet: func(*provider.Request, *provider.Response) error { return nil },
		Save: func() error {
			saved = *t
			saved.Steps = slices.Clone(t.Steps)
			return nil
		},
	}
	if _, err := loop.Run(context.Background(), t); err != nil {
		return &saved, err
	}
	return t, nil
}

func opening() *record.Trial {
	return &record.Trial{Steps: []record.Step{{Kind: record.User, Text: "Go."}}}
}

func story(t *record.Trial) string {
	var parts []string
	for _, step := range t.Steps {
		parts = append(parts, step.Tool+step.Text)
	}
	return strings.Join(parts, " ")
}

func TestATrialThatIsStoppedAtAnyTurnGoesOnAsIfItWereNot(t *testing.T) {
	turns := []string{"read list", "", "read", "", "", "submit"}
	script := Script{Then: []string{"Sure?", "Really?"}, Events: []record.Event{{After: 3, User: "Hurry."}, {After: 4, User: "Now."}}}
	const want = "Go. So. read list readdone listdone So. Sure? So. read readdone Hurry. So. Now. So. Really? So. submit submitdone"
	for stopAt := range len(turns) + 1 {
		a := &actor{turns: turns, stopAt: stopAt}
		trial, err := a.play(opening(), script, record.Caps{})
		if err != nil {
			Reopen(trial)
			trial, err = a.play(trial, script, record.Caps{})
		}
		if err != nil || story(trial) != want || a.replied != len(turns) || len(a.ran) != 4 {
			t.Errorf("stopped at request %d: %v, after %d replies and the calls %v:\n%s", stopAt, err, a.replied, a.ran, story(trial))
		}
	}
}

func TestCallsAfterTheOneThatEndsATrialAreMarkedAndNotRun(t *testing.T) {
	a := &actor{turns: []string{"read submit peek submit"}}
	trial, err := a.play(opening(), Script{}, record.Caps{})
	var skipped []string
	for _, step := range trial.Steps {
		if step.Skipped {
			skipped = append(skipped, step.Tool)
		}
	}
	if err != nil || !slices.Equal(a.ran, []string{"read", "submit"}) || !slices.Equal(skipped, []string{"peek", "submit"}) {
		t.Errorf("%v; ran %v, and skipped %v", err, a.ran, skipped)
	}
}

func TestTheCapOnTurnsComesBeforeTheNextRequest(t *testing.T) {
	a := &actor{turns: []string{"read", "read", "read"}}
	trial, err := a.play(opening(), Script{}, record.Caps{Turns: 2, Tokens: 100, Seconds: 100})
	if err != nil || a.asked != 2 || trial.Ending != record.TurnCap {
		t.Errorf("%v after %d requests, with the ending %v", err, a.asked, trial.Ending)
	}
}
