package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"examen/data/record"
	"examen/runner/pace"
	"examen/runner/provider"
)

// caller sends one model's requests, within its rate, its concurrency and the
// budget, and retries those that fail.
type caller struct {
	job    *Job
	model  string
	client provider.Client
	tariff tariff
	pacer  *pace.Pacer
	warmer warmer
	gauge  warmer // under a budget, one request goes alone, to show what one really costs
	health health

	seats *semaphore.Weighted // one for each request in flight, or answer not yet committed
	open  *semaphore.Weighted // also counts those that wait to be retried

	ctx  context.Context // ends when this model may be sent nothing new
	stop context.CancelCauseFunc

	workers sync.WaitGroup
	idle    chan func(*call)

	mu      sync.Mutex
	dearest float64 // the most that one request has cost
}

func newCaller(job *Job, model string) (*caller, error) {
	client, err := job.plan.market.open(model)
	if err != nil {
		return nil, err
	}
	seats := int64(cmp.Or(job.plan.concurrency, defaultConcurrency(model, job.plan.scenario != nil)))
	// There is room to get past an item whose every trial fails.
	open := 2*seats + 32 + int64(job.schedule.width())
	c := &caller{
		job: job, model: model, client: client, tariff: job.plan.market.tariff(model), pacer: pace.New(),
		seats: semaphore.NewWeighted(seats), open: semaphore.NewWeighted(open), idle: make(chan func(*call)),
	}
	c.ctx, c.stop = context.WithCancelCause(job.admit)
	return c, nil
}

func defaultConcurrency(model string, agents bool) int {
	switch {
	case strings.HasPrefix(model, "ollama/"):
		return 8 // it serves few at once, and refuses a long queue
	case agents:
		return 16 // each may hold a Python process
	case strings.HasPrefix(model, "vllm/"):
		return 64
	}
	return 128
}

// fail stops this model, and no other.
func (c *caller) fail(cause error) error {
	c.stop(fmt.Errorf("%s: %w", c.model, cause))
	return context.Cause(c.ctx)
}

// spawn waits for a seat, and then runs work in the background.
func (c *caller) spawn(work func(*call)) error {
	if c.job.whilePaused(c.ctx) != nil || c.open.Acquire(c.ctx, 1) != nil {
		return context.Cause(c.ctx)
	}
	if c.seats.Acquire(c.ctx, 1) != nil {
		c.open.Release(1)
		return context.Cause(c.ctx)
	}
	select {
	case c.idle <- work:
	default:
		c.workers.Go(func() { c.serve(work) })
	}
	return nil
}

// serve stays for more work, since a new goroutine would grow its stack again.
func (c *caller) serve(work func(*call)) {
	for ; work != nil; work = <-c.idle {
		k := &call{caller: c, seated: true}
		work(k)
		c.open.Release(1)
		k.stand()
	}
}

// finish waits for all that was spawned.
func (c *caller) finish() {
	c.health.lastBegun()
	close(c.idle)
	c.workers.Wait()
}

// call is one trial's use of a caller.
type call struct {
	*caller
	seated  bool
	stream  *Stream        // nil for a judge
	account record.Account // what is owed to the store
	took    time.Duration  // by the last attempt
}

func (k *call) stand() {
	if k.seated {
		k.seats.Release(1)
		k.seated = false
	}
}

// takeAccount is what was spent since it was last taken.
func (k *call) takeAccount(name string) map[string]record.Account {
	account := k.account
	k.account = record.Account{}
	return map[string]record.Account{name: account}
}

// ask retries until it has a reply. A *provider.Fault is this request's own
// failure, to be recorded; any other error means that the model has stopped.
func (k *call) ask(request *provider.Request) (*provider.Response, error) {
	trouble := k.health.enter()
	defer k.health.leave(trouble)
	for {
		response, sent, err := k.attempt(request)
		fault, failed := errors.AsType[*provider.Fault](err)
		switch {
		case err == nil:
			k.health.succeeded(sent)
			return response, nil
		case !failed:
			return nil, cmp.Or(context.Cause(k.ctx), err)
		case fault.Kind == provider.Rejected:
			return nil, fault
		case fault.Kind == provider.Fatal:
			return nil, k.fail(errors.New(fault.Error()))
		}
		wait, verdict := k.health.failed(trouble, fault, time.Now())
		switch {
		case k.ctx.Err() != nil: // a stop ends the evidence, so no verdict stands
			return nil, context.Cause(k.ctx)
		case verdict == giveUp:
			return nil, fault
		case verdict == stopModel:
			return nil, k.fail(fmt.Errorf("nothing has got through for %s: %s; resume when the server answers", time.Since(trouble.since).Round(time.Second), fault.Error()))
		}
		if err := k.backOff(fault, wait); err != nil {
			return nil, err
		}
	}
}

func (k *call) backOff(fault *provider.Fault, wait time.Duration) error {
	k.account.Retries++
	k.job.watch.retries.Add(1)
	k.job.notify(k.model, fault.Cause, wait)
	if k.stream != nil {
		k.stream.retry(Notice{Cause: fault.Cause, Wait: wait}.String())
	}
	// A server that asked for a rest gets it. Otherwise another trial takes the
	// seat, which also shows whether the fault is this request's or everyone's.
	if fault.Kind != provider.RateLimited && fault.Wait == 0 {
		k.stand()
	}
	if err := sleep(k.ctx, wait); err != nil {
		return err
	}
	if !k.seated && k.seats.Acquire(k.ctx, 1) != nil {
		return context.Cause(k.ctx)
	}
	k.seated = true
	return nil
}

func (k *call) attempt(request *provider.Request) (response *provider.Response, sent time.Time, err error) {
	if k.job.budget.limit > 0 {
		var gauged func(bool)
		if gauged, err = k.gauge.enter(k.ctx, ""); err != nil {
			return nil, sent, err
		}
		defer func() { gauged(err == nil) }()
	}
	warmed, err := k.warmer.enter(k.ctx, systemPrompt(request))
	if err != nil {
		return nil, sent, err
	}
	defer func() { warmed(err == nil) }()
	request.OnAccepted = func() { warmed(true) }
	held, ticket, err := k.admit(request)
	if err != nil {
		return nil, sent, err
	}

	var hear func(provider.Delta)
	if k.stream != nil {
		hear = k.stream.hear
	}
	sent = time.Now()
	response, err = k.client.Stream(k.job.wire, request, hear)
	k.took = time.Since(sent)

	var account record.Account
	var cost float64
	if err == nil {
		account, cost = k.tariff.bill(response, held)
	} else if fault, ok := errors.AsType[*provider.Fault](err); ok {
		account, cost = k.tariff.billTokens(fault.Usage), k.tariff.cost(fault.Usage)
		if fault.Kind == provider.RateLimited {
			k.pacer.Refused(ticket, fault.Wait)
		}
	}
	k.account = k.account.Plus(account)
	k.mu.Lock()
	k.dearest = max(k.dearest, cost)
	k.mu.Unlock()
	k.job.budget.settle(held, cost)
	return response, sent, err
}

// admit waits until the budget and the rate allow a request.
func (k *call) admit(request *provider.Request) (held float64, ticket pace.Ticket, err error) {
	k.mu.Lock()
	held = max(k.dearest, k.tariff.most(k.model, request))
	k.mu.Unlock()
	if err := k.job.budget.hold(k.ctx, held); err != nil {
		if errors.Is(err, ErrBudget) {
			k.job.halt(err)
		}
		return 0, ticket, context.Cause(k.ctx)
	}
	if ticket, err = k.pacer.Wait(k.ctx); err == nil {
		err = k.job.whilePaused(k.ctx)
	}
	if err != nil {
		k.job.budget.settle(held, 0)
	}
	return held, ticket, err
}
