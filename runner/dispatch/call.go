package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"examen/data/record"
	"examen/runner/dispatch/pace"
	"examen/runner/dispatch/spend"
	"examen/runner/internal/wait"
	"examen/runner/provider"
)

// Call is one piece of work's use of a dispatcher.
type Call struct {
	Listener    Listener           // may be nil
	Reservation *spend.Reservation // may be nil
	// Account is what has been spent, until the work takes it.
	Account record.Account

	dispatcher *Dispatcher
	hasSlot    bool
}

// Listener hears a reply as it arrives.
type Listener interface {
	Hear(provider.Delta)
	// Retrying says that what was heard is void.
	Retrying(cause string, wait time.Duration)
}

// TakeAccount is what was spent since it was last taken.
func (c *Call) TakeAccount() record.Account {
	account := c.Account
	c.Account = record.Account{}
	return account
}

func (c *Call) releaseSlot() {
	if c.hasSlot {
		c.dispatcher.slots.Release(1)
		c.hasSlot = false
	}
}

func (c *Call) takeSlot() error {
	if !c.hasSlot && c.dispatcher.slots.Acquire(c.dispatcher.ctx, 1) != nil {
		return context.Cause(c.dispatcher.ctx)
	}
	c.hasSlot = true
	return nil
}

// AwaitMoney returns once the budget could finish the call's trial. It waits
// without a slot, which an older trial may need.
func (c *Call) AwaitMoney() error {
	if c.Reservation.Affordable() {
		return nil
	}
	c.releaseSlot()
	if err := c.Reservation.Wait(c.dispatcher.ctx); err != nil {
		return err
	}
	return c.takeSlot()
}

// Ask retries until it has a reply, and says how long the last attempt took. A
// *provider.Fault is this request's own failure, to be recorded; any other error
// means that the model has stopped.
func (c *Call) Ask(request *provider.Request) (*provider.Response, time.Duration, error) {
	d := c.dispatcher
	trouble := d.health.enter()
	defer d.health.leave(trouble)
	for {
		response, sent, err := c.attempt(request)
		fault, failed := errors.AsType[*provider.Fault](err)
		switch {
		case err == nil:
			d.health.succeeded(sent)
			took := time.Since(sent)
			d.Job.Answered(took)
			return response, took, nil
		case failed && fault.Kind == provider.Abandoned:
			d.Job.Abandoned()
			return nil, 0, context.Cause(d.ctx)
		case !failed:
			return nil, 0, cmp.Or(context.Cause(d.ctx), err)
		case fault.Kind == provider.Rejected:
			return nil, 0, fault
		case fault.Kind == provider.Fatal:
			return nil, 0, d.Fail(errors.New(fault.Error()))
		}
		rest, verdict := d.health.failed(trouble, fault, time.Now())
		switch {
		case d.ctx.Err() != nil: // no later request can now show whose fault it was
			return nil, 0, context.Cause(d.ctx)
		case verdict == giveUp:
			return nil, 0, fault
		case verdict == stopModel:
			silence := time.Since(trouble.since).Round(time.Second)
			const problem = "nothing has got through for %s: %s; resume when the server answers"
			return nil, 0, d.Fail(fmt.Errorf(problem, silence, fault.Error()))
		}
		if err := c.backOff(fault, rest); err != nil {
			return nil, 0, err
		}
	}
}

func (c *Call) backOff(fault *provider.Fault, rest time.Duration) error {
	d := c.dispatcher
	c.Account.Retries++
	d.Job.Retrying(d.Model, fault.Cause, rest)
	if c.Listener != nil {
		c.Listener.Retrying(fault.Cause, rest)
	}
	// A server that asked for a rest gets it. Otherwise other work takes the slot,
	// which also shows whether the fault is this request's or everyone's.
	askedToWait := fault.Kind == provider.RateLimited || fault.Wait > 0
	if !askedToWait {
		c.releaseSlot()
	}
	if err := wait.Sleep(d.ctx, rest); err != nil {
		return err
	}
	return c.takeSlot()
}

func (c *Call) attempt(request *provider.Request) (response *provider.Response, sent time.Time, err error) {
	d := c.dispatcher
	if d.Pricing.Untried(request, d.Concurrency) {
		var priced func(bool)
		if priced, err = d.priceGate.enter(d.ctx); err != nil {
			return nil, sent, err
		}
		defer func() { priced(err == nil) }()
	}
	cached, err := d.cacheGate(record.SystemPrompt(request.Steps)).enter(d.ctx)
	if err != nil {
		return nil, sent, err
	}
	defer func() { cached(err == nil) }()
	request.OnAccepted = func() { cached(true) }
	held, ticket, err := c.admit(request)
	if err != nil {
		return nil, sent, err
	}

	sent = time.Now()
	response, err = d.Client.Stream(d.Job.InFlight(), request, c.hear)

	var charge spend.Charge
	if err == nil {
		charge = d.Pricing.Bill(request, response)
	} else if fault, ok := errors.AsType[*provider.Fault](err); ok {
		charge = d.Pricing.BillFault(request, fault)
		if fault.Kind == provider.RateLimited {
			d.pacer.Refused(ticket, fault.Wait)
		}
	}
	c.Account = c.Account.Plus(charge.Account)
	d.Pricing.Settle(held, charge, c.Reservation)
	return response, sent, err
}

func (c *Call) hear(delta provider.Delta) {
	c.dispatcher.Job.Heard()
	if c.Listener != nil {
		c.Listener.Hear(delta)
	}
}

// admit waits until the budget and the rate allow a request.
func (c *Call) admit(request *provider.Request) (held float64, ticket pace.Ticket, err error) {
	d := c.dispatcher
	if held, err = d.Pricing.Hold(d.ctx, request); err != nil {
		if d.ctx.Err() == nil {
			d.Job.Halt(err)
		}
		return 0, ticket, context.Cause(d.ctx)
	}
	ticket, err = d.pacer.Wait(d.ctx)
	if err == nil {
		err = d.Job.WhilePaused(d.ctx)
	}
	if err != nil {
		d.Pricing.Release(held)
	}
	return held, ticket, err
}
