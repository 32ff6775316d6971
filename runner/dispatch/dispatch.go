// Package dispatch sends one model's requests, within its concurrency, its rate
// and the budget, and retries those that fail.
package dispatch

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"examen/runner/dispatch/pace"
	"examen/runner/dispatch/spend"
	"examen/runner/provider"
)

// Config is what a dispatcher is handed.
type Config struct {
	Model       string
	Client      provider.Client
	Concurrency int
	// Spread is how many trials in a row may share one item, and so may all fail for one cause.
	Spread  int
	Budget  *spend.Budget
	Pricing *spend.Pricing
	Job     Job
}

// Job is the run, as its dispatchers see it.
type Job interface {
	// Admitting ends when no new request may go out, and InFlight when those that have are given up.
	Admitting() context.Context
	InFlight() context.Context
	// WhilePaused returns once requests may go out.
	WhilePaused(context.Context) error
	Halt(cause error)

	Heard()
	Abandoned()
	Answered(took time.Duration)
	Retrying(model, cause string, wait time.Duration)
}

// Dispatcher runs work that asks one model.
type Dispatcher struct {
	Config

	pacer  *pace.Pacer
	health health
	// Near the limit, one request goes alone, to show what one really costs.
	priceGate gate

	mu         sync.Mutex
	cacheGates map[string]*gate

	slots   *semaphore.Weighted // one for each request in flight, or answer not yet committed
	started *semaphore.Weighted // also counts those that wait to be retried

	ctx  context.Context
	stop context.CancelCauseFunc

	workers sync.WaitGroup
	idle    chan func(*Call)
}

// New makes a dispatcher that has sent nothing.
func New(config Config) *Dispatcher {
	slots := int64(config.Concurrency)
	retrying := slots + 32 + int64(config.Spread) // enough that other work gets past those that fail together
	d := &Dispatcher{
		Config: config, pacer: pace.New(), idle: make(chan func(*Call)), cacheGates: map[string]*gate{},
		slots: semaphore.NewWeighted(slots), started: semaphore.NewWeighted(slots + retrying),
	}
	if !config.Budget.Strict() {
		d.priceGate.patience = time.Second // a ceiling is not worth holding up a slow model
	}
	d.ctx, d.stop = context.WithCancelCause(config.Job.Admitting())
	return d
}

// Context ends when this model may be sent nothing new.
func (d *Dispatcher) Context() context.Context { return d.ctx }

// Fail stops this model, and no other. It returns the cause of the first stop.
func (d *Dispatcher) Fail(cause error) error {
	d.stop(fmt.Errorf("%s: %w", d.Model, cause))
	return context.Cause(d.ctx)
}

// Go waits for a free slot, and then runs work in the background. One goroutine calls it.
func (d *Dispatcher) Go(work func(*Call)) error {
	if d.Job.WhilePaused(d.ctx) != nil || d.started.Acquire(d.ctx, 1) != nil {
		return context.Cause(d.ctx)
	}
	if d.slots.Acquire(d.ctx, 1) != nil {
		d.started.Release(1)
		return context.Cause(d.ctx)
	}
	select {
	case d.idle <- work:
	default:
		d.workers.Go(func() { d.serve(work) })
	}
	return nil
}

// serve stays for more work, since a new goroutine would grow its stack again.
func (d *Dispatcher) serve(work func(*Call)) {
	for ; work != nil; work = <-d.idle {
		call := &Call{dispatcher: d, hasSlot: true}
		work(call)
		d.started.Release(1)
		call.releaseSlot()
	}
}

// Wait returns when all the work has ended. Nothing may be added afterwards.
func (d *Dispatcher) Wait() {
	d.health.lastBegun()
	close(d.idle)
	d.workers.Wait()
}
