package ask

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"examen/data/logs/chat"
	"examen/data/record"
	"examen/runner/ask/trial"
	"examen/runner/dispatch/spend"
	"examen/runner/provider"
	"examen/runner/proxy"
	"examen/runner/proxy/thread"
)

// commandTurn is one request of the user's own agent.
type commandTurn struct {
	*commandRun
	exchange *proxy.Exchange
	request  *chat.Request
	place    *thread.Place // nil for an aside
	pricing  *spend.Pricing
	held     float64
}

func (c *commandRun) Unrecorded(cause string) { c.model.sink.Unrecorded(cause) }

// Begin ends the trial if a request cannot go on, since the agent would only try again.
func (c *commandRun) Begin(x *proxy.Exchange) (proxy.Listener, error) {
	turn := &commandTurn{commandRun: c, exchange: x}
	if err := turn.begin(); err != nil {
		c.end(err)
		return nil, err
	}
	return turn, nil
}

func (c *commandTurn) begin() (err error) {
	x, model := c.exchange, c.model.dispatcher.Model
	if c.request, err = x.Request(); err != nil {
		return failure("%s. It was not sent, since it would have lacked the condition's text", err)
	}
	if thread.IsAside(c.request) {
		return c.admit(x.Route.Model(c.request.Model))
	}
	_, name, _ := strings.Cut(model, "/")
	x.Edit(c.system, name)
	if c.request, err = x.Request(); err != nil {
		return failure("%s", err)
	}
	if model == record.OwnAgent {
		model = x.Route.Model(c.request.Model)
	}
	if err := c.record(); err != nil {
		return err
	}
	return c.admit(model)
}

// record adds what the agent has seen and done since its last request.
func (c *commandTurn) record() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	t, before := c.t, len(c.t.Steps)
	c.asking, c.lastHeard, t.Duration = c.asking+1, time.Now(), time.Since(t.Started)
	c.place = c.threads.Place(c.request)
	thread.Append(t, c.exchange.Blanked(c.place.New))
	if err := c.noteChanges(before); err != nil {
		return err
	}
	if trial.Capped(t, c.model.schedule.Design.Caps) {
		return errCapped
	}
	if record.Turns(t.Steps) == 0 {
		c.stream.Show(t)
		return nil
	}
	return c.saveTurn()
}

// admit waits while the run is paused, and until the budget has room.
func (c *commandTurn) admit(model string) (err error) {
	sink := c.model.sink
	c.pricing = sink.Budget.Pricing(model)
	err = sink.WhilePaused(c.ctx)
	if err == nil && !c.reservation.Affordable() {
		err = c.reservation.Wait(c.ctx)
	}
	if err == nil {
		c.held, err = c.pricing.Hold(c.ctx, proxy.ToPrice(c.request))
	}
	if err != nil && context.Cause(c.ctx) == nil {
		sink.Halt(err)
	}
	return err
}

func (c *commandTurn) Hear(delta provider.Delta) {
	c.model.sink.Heard()
	if c.place != nil {
		c.stream.Hear(delta)
	}
}

func (c *commandTurn) End(response *provider.Response, fault *provider.Fault) {
	charge := proxy.Bill(c.pricing, c.request, response, fault)
	c.pricing.Settle(c.held, charge, c.reservation)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.place == nil {
		charge.Versions = nil // a chore's model is not the one under study
	}
	c.call.Account = c.call.Account.Plus(charge.Account)
	if c.place == nil {
		return
	}
	if c.lastFault != nil {
		c.call.Account.Retries++
	}
	c.asking, c.lastHeard, c.lastFault = c.asking-1, time.Now(), fault
	if fault != nil {
		c.threads.Fail(c.place)
		c.stream.Retrying(fault.Cause, 0)
		return
	}
	c.model.sink.Answered(time.Since(c.exchange.Began))
	c.threads.Add(c.place, c.request, response)
	response.Steps = c.exchange.Blanked(response.Steps)
	trial.AppendTurn(c.t, response, time.Since(c.t.Started)-c.t.Duration)
	c.t.Steps[len(c.t.Steps)-1].Usage = response.Usage
	c.replies = append(c.replies, c.t.Reply())
	if err := c.saveTurn(); err != nil {
		c.end(err)
	}
}

// noteChanges puts what has changed in the folder on the results that begin at a step. Each
// goes to the call that names its file, or else to the last. A call is made up where there is none.
func (c *commandRun) noteChanges(from int) error {
	t := c.t
	changes, err := c.folder.Changes()
	if err != nil {
		return failure("what the command changed is unknown: %s", err)
	}
	if isSetUp := len(c.replies) == 0; isSetUp { // no model has had a say in it
		return nil
	}
	for _, change := range changes {
		if change.Incidental && !slices.ContainsFunc(t.Steps[from:], isResult) {
			continue
		}
		change.Diff = c.session.Blank(change.Diff)
		result := &t.Steps[c.resultFor(from, path.Base(change.Path))]
		result.Changes = append(result.Changes, change)
	}
	return nil
}

func isResult(step record.Step) bool { return step.Kind == record.ToolResult }

// ownWork is the tool of a change that no call of the model's accounts for.
const ownWork = "harness"

func (c *commandRun) resultFor(from int, file string) (at int) {
	t := c.t
	var cause *record.Step
	for i := len(t.Steps) - 1; i >= 0 && t.Steps[i].Turn == record.Turns(t.Steps); i-- {
		step := &t.Steps[i]
		if record.IsCall(*step) && (cause == nil || strings.Contains(step.Text, file)) {
			cause = step
		}
	}
	if cause == nil {
		cause = &record.Step{Kind: record.ToolCall, Turn: record.Turns(t.Steps), Tool: ownWork, Text: "{}"}
		t.Steps = append(t.Steps, *cause)
	}
	answers := func(step record.Step) bool { return isResult(step) && step.CallID == cause.CallID }
	if at = slices.IndexFunc(t.Steps[from:], answers); at >= 0 {
		return from + at
	}
	thread.Append(t, []record.Step{{Kind: record.ToolResult, CallID: cause.CallID}})
	return len(t.Steps) - 1
}
