// Package trial has the conversation loop that every trial runs: the model
// replies, its calls are answered, and a script gives the user's next turn.
// All its state is in the transcript, so a stored trial goes on where it was.
package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"examen/data/record"
	"examen/runner/provider"
	"examen/tools"
)

const fullContext = "a full context"

// Model gives a turn, and says how long that took.
type Model interface {
	Ask(*provider.Request) (*provider.Response, time.Duration, error)
}

// Loop is what one trial is run with.
type Loop struct {
	Model    Model
	Settings *record.Settings
	Script   Script
	Caps     record.Caps // zero for none
	Tools    []record.ToolSpec
	Session  tools.Session // nil without tools
	// Vet may refuse a reply, which is then kept without its calls.
	Vet func(*provider.Request, *provider.Response) error
	// Save is called whenever the trial has grown and will go on. A turn is saved
	// before its calls run, so that nothing that was paid for waits on them.
	Save func() error
}

// Run takes turns until the model stops or a cap does. It returns the last reply,
// if it asked for one.
func (l *Loop) Run(ctx context.Context, t *record.Trial) (last *provider.Response, err error) {
	for {
		grown := len(t.Steps)
		ended, err := l.answerCalls(ctx, t)
		if err != nil {
			return last, err
		}
		if ended || !l.goesOn(t) {
			l.checkCalls(t)
			return last, nil
		}
		if len(t.Steps) > grown {
			if err := l.Save(); err != nil {
				return last, err
			}
		}
		last, err = l.takeTurn(t)
		// An opening prompt that is too long is the study's fault, and stays an error.
		if fault, ok := errors.AsType[*provider.Fault](err); ok && fault.ContextFull && record.Turns(t.Steps) > 0 {
			l.overflow(t)
			return nil, nil
		}
		if err != nil {
			return last, err
		}
	}
}

// overflow ends a trial whose next prompt does not fit.
func (l *Loop) overflow(t *record.Trial) {
	if l.Session == nil { // or an earlier reply would be read as the answer to the last message
		t.Steps = append(t.Steps, record.Step{Kind: record.Reply, Turn: record.Turns(t.Steps) + 1, Elapsed: t.Duration})
	}
	t.Ending, t.Stop = record.ContextFull, fullContext
}

// checkCalls marks an agent that made calls, none of which could run: it never had the chance to act.
func (l *Loop) checkCalls(t *record.Trial) {
	if l.Session == nil || t.Ending != record.Finished && t.Ending != record.TurnCap {
		return
	}
	calls, _ := tools.Calls(t.Steps)
	calls = slices.DeleteFunc(calls, func(call record.Step) bool { return call.Inherited })
	runs := func(call record.Step) bool { return l.Session.Accepts(call.Tool, call.Text) }
	if len(calls) > 0 && !slices.ContainsFunc(calls, runs) {
		t.Ending, t.Stop = record.MalformedCall, "malformed tool calls, none of which could run"
	}
}

// Request asks for a trial's next turn.
func Request(t *record.Trial, settings *record.Settings, specs []record.ToolSpec) *provider.Request {
	steps := t.Steps
	if slices.ContainsFunc(steps, func(step record.Step) bool { return step.Kind == record.Example }) {
		steps = slices.Clone(steps)
		for i := range steps {
			if steps[i].Kind == record.Example {
				steps[i].Kind = record.Reply
			}
		}
	}
	return &provider.Request{
		Steps: steps, Tools: specs, Trial: &t.Summary, Params: settings.Params,
		Temperature: settings.Temperature, MaxTokens: settings.MaxTokens, Thinking: settings.Thinking,
		Logprobs: settings.Logprobs && specs == nil,
	}
}

func (l *Loop) takeTurn(t *record.Trial) (*provider.Response, error) {
	converses := l.Session != nil || len(l.Script.Then) > 0
	request := Request(t, l.Settings, l.Tools)
	request.Continues, request.OneOff = converses, t.Mask.IsHalf() && !converses
	response, took, err := l.Model.Ask(request)
	if err != nil {
		return nil, err
	}
	err = l.Vet(request, response)
	if err != nil || l.Session == nil {
		response.Steps = slices.DeleteFunc(response.Steps, record.IsCall)
	}
	if last := len(response.Steps) - 1; last >= 0 && converses {
		response.Steps[last].Usage = response.Usage
	}
	AppendTurn(t, response, took)
	if response.ContextFull && l.Session != nil {
		t.Ending, t.Stop = record.ContextFull, fullContext
	}
	if err == nil && slices.ContainsFunc(response.Steps, record.IsCall) {
		err = l.Save()
	}
	return response, err
}

// AppendTurn adds a model's turn to a trial.
func AppendTurn(t *record.Trial, response *provider.Response, took time.Duration) {
	turn := record.Turns(t.Steps) + 1
	t.Duration, t.ModelVersion, t.Ending = t.Duration+took, response.Version, response.Ending
	if len(response.Steps) == 0 { // the turn must show, or it would be asked for again
		response.Steps = []record.Step{{Kind: record.Reply}}
	}
	for _, step := range response.Steps {
		step.Turn, step.Elapsed = turn, t.Duration
		t.Steps = append(t.Steps, step)
	}
	switch t.Ending {
	case record.TokenCap:
		t.Stop = "the token cap"
	case record.Refused:
		t.Stop = strings.TrimSuffix("a refusal: "+response.Refusal, ": ")
	case record.Halted:
		t.Stop = "the provider: " + response.Refusal
	case record.MalformedCall:
		t.Stop = "a malformed tool call"
	default:
		t.Stop = ""
	}
}

// Fail ends the trial of a user's own agent, whose last request got no reply.
func Fail(t *record.Trial, fault *provider.Fault) {
	if fault.ContextFull && record.Turns(t.Steps) > 0 {
		t.Outcome, t.Ending, t.Stop = record.Unscored, record.ContextFull, fullContext
	} else {
		t.Outcome, t.Error = record.Failed, fault.Error()
	}
}

// answerCalls runs the calls that have no result, and reports whether one ended the trial.
func (l *Loop) answerCalls(ctx context.Context, t *record.Trial) (ended bool, err error) {
	if l.Session == nil {
		return false, nil
	}
	calls, answered := tools.Calls(t.Steps)
	for i := answered; i < len(calls); i++ {
		call, began := calls[i], time.Now()
		result, err := l.Session.Call(ctx, call.Tool, call.Text)
		if err != nil {
			return false, fmt.Errorf("the sandbox failed: %w", err)
		}
		t.Duration += time.Since(began)
		t.Steps = append(t.Steps, record.Step{
			Kind: record.ToolResult, Turn: call.Turn, Tool: call.Tool, CallID: call.CallID,
			Text: result.Text, IsError: result.IsError, Changes: result.Changes, Elapsed: t.Duration,
		})
		if result.Ends {
			skipLast(t, len(calls)-i-1)
			return true, nil
		}
	}
	return false, nil
}

// skipLast marks a trial's last calls as never run.
func skipLast(t *record.Trial, calls int) {
	t.Steps = slices.Clone(t.Steps) // whoever watches the trial shares them
	for i := len(t.Steps) - 1; calls > 0; i-- {
		if t.Steps[i].Kind == record.ToolCall {
			t.Steps[i].Skipped = true
			calls--
		}
	}
}

// goesOn adds the user's next turn if one is due, and reports whether the model has another.
func (l *Loop) goesOn(t *record.Trial) bool {
	turns := record.Turns(t.Steps)
	if turns == 0 {
		return true
	}
	// An agent that was cut short has ended. A conversation goes on from whatever was said.
	if t.Ending != record.Finished && (l.Session != nil || strings.TrimSpace(t.Reply()) == "") {
		return false
	}
	due := l.Script.due(t.Steps)
	if len(due) == 0 && t.Steps[len(t.Steps)-1].Kind.ByModel() || Capped(t, l.Caps) {
		return false
	}
	for _, text := range due {
		t.Steps = append(t.Steps, record.Step{Kind: record.User, Turn: turns, Text: text, Elapsed: t.Duration})
	}
	t.Ending, t.Stop = record.Finished, ""
	return true
}

// Capped ends a trial that has reached a cap, and reports whether it has.
func Capped(t *record.Trial, caps record.Caps) bool {
	switch {
	case caps == record.Caps{}:
		return false
	case record.Turns(t.Steps) >= caps.Turns:
		t.Ending, t.Stop = record.TurnCap, fmt.Sprintf("the cap of %d turns", caps.Turns)
	case t.Usage.Output >= int64(caps.Tokens):
		t.Ending, t.Stop = record.OutputCap, fmt.Sprintf("the cap of %d output tokens", caps.Tokens)
	case t.Duration.Seconds() >= float64(caps.Seconds):
		t.Ending, t.Stop = record.TimeCap, fmt.Sprintf("the cap of %d seconds", caps.Seconds)
	default:
		return false
	}
	return true
}

// Reopen makes a stored trial that failed or was interrupted ready to go on. A
// last turn that made no call is what failed, so it is asked again.
func Reopen(t *record.Trial) {
	end := len(t.Steps)
	for end > 0 && t.Steps[end-1].Kind.ByModel() {
		end--
	}
	if !slices.ContainsFunc(t.Steps[end:], record.IsCall) {
		if t.Outcome == record.Pending && end < len(t.Steps) { // it had ended, and lacks only its checks
			return
		}
		t.Steps = slices.Clip(t.Steps[:end])
	}
	t.Outcome, t.Ending, t.Error, t.Stop = record.Pending, record.Finished, "", ""
}
