package dispatch

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"examen/data/record"
	"examen/runner/dispatch/spend"
	"examen/runner/provider"
	"examen/runner/provider/price"
)

// world is a provider in simulated time. It is told which trial asks, and when.
type world struct {
	fault   func(trial int, at time.Duration) *provider.Fault
	latency time.Duration
	began   time.Time
}

func (w *world) Stream(_ context.Context, r *provider.Request, _ func(provider.Delta)) (*provider.Response, error) {
	if fault := w.fault(r.Trial.Rank, time.Since(w.began)); fault != nil {
		time.Sleep(20 * time.Millisecond)
		return nil, fault
	}
	time.Sleep(w.latency)
	return &provider.Response{}, nil
}

// job never pauses or stops.
type job struct{ ctx context.Context }

func (j job) Admitting() context.Context           { return j.ctx }
func (j job) InFlight() context.Context            { return j.ctx }
func (job) WhilePaused(ctx context.Context) error  { return context.Cause(ctx) }
func (job) Halt(error)                             {}
func (job) Abandoned()                             {}
func (job) Heard()                                 {}
func (job) Answered(time.Duration)                 {}
func (job) Retrying(string, string, time.Duration) {}

type ending struct {
	answers, errors int64
	stopped         bool
}

// ask sends trials through a real dispatcher, width of them to an item.
func (w *world) ask(t *testing.T, trials, concurrency, width int) (end ending, took time.Duration) {
	budget := spend.NewBudget(&record.Run{}, &price.Table{}, nil)
	c := New(Config{Model: "sim/steady", Client: w, Concurrency: concurrency, Spread: width, Budget: budget, Pricing: budget.Pricing("sim/steady"), Job: job{t.Context()}})
	w.began = time.Now()
	var err error
	var answers, faults atomic.Int64
	for trial := 0; trial < trials && err == nil; trial++ {
		err = c.Go(func(k *Call) {
			_, _, err := k.Ask(&provider.Request{Steps: []record.Step{{Kind: record.User}}, Trial: &record.Summary{Rank: trial}})
			if _, own := errors.AsType[*provider.Fault](err); own {
				faults.Add(1)
			} else if err == nil {
				answers.Add(1)
			}
		})
	}
	c.Wait()
	return ending{answers.Load(), faults.Load(), c.ctx.Err() != nil}, time.Since(w.began)
}

var (
	passingFault = &provider.Fault{Kind: provider.Passing, Cause: "HTTP 503"}
	unreachable  = &provider.Fault{Kind: provider.Unreachable, Cause: "connection refused"}
)

func down(fault *provider.Fault, from, length time.Duration) func(int, time.Duration) *provider.Fault {
	return func(_ int, at time.Duration) *provider.Fault {
		if at >= from && at < from+length {
			return fault
		}
		return nil
	}
}

func failing(trial func(int) bool) func(int, time.Duration) *provider.Fault {
	return func(n int, _ time.Duration) *provider.Fault {
		if trial(n) {
			return passingFault
		}
		return nil
	}
}

// flaky also fails a fifth of the requests that would have worked.
func flaky(rest func(int, time.Duration) *provider.Fault) func(int, time.Duration) *provider.Fault {
	var mu sync.Mutex
	luck := rand.New(rand.NewPCG(1, 1))
	return func(trial int, at time.Duration) *provider.Fault {
		mu.Lock()
		defer mu.Unlock()
		if fault := rest(trial, at); fault != nil || luck.Float64() >= 0.2 {
			return fault
		}
		return passingFault
	}
}

func TestOutagesAreWaitedOutAndBadRequestsAreNot(t *testing.T) {
	const second, minute = time.Second, time.Minute
	for name, c := range map[string]struct {
		fault                      func(int, time.Duration) *provider.Fault
		trials, concurrency, width int
		latency, within            time.Duration
		want                       ending
	}{
		"503 for twenty minutes":        {fault: down(passingFault, 5*second, 20*minute), within: 22 * minute, want: ending{answers: 1000}},
		"no network for twenty minutes": {fault: down(unreachable, 5*second, 20*minute), within: 22 * minute, want: ending{answers: 1000}},
		"an outage amid chance faults":  {fault: flaky(down(passingFault, 5*second, 5*minute)), within: 7 * minute, want: ending{answers: 1000}},
		"a brief one amid them":         {fault: flaky(down(passingFault, 5*second, 10*second)), want: ending{answers: 1000}},
		"an outage, one at a time":      {fault: down(passingFault, 5*second, 5*minute), concurrency: 1, within: 10 * minute, want: ending{answers: 1000}},
		"no network for the last few":   {fault: down(unreachable, second/2, 20*minute), trials: 20, within: 21 * minute, want: ending{answers: 20}},
		"a short outage near the end":   {fault: down(passingFault, second/2, minute), trials: 50, want: ending{answers: 50}},
		"an outage that never ends":     {fault: down(passingFault, second/2, 99*time.Hour), within: 61 * minute, want: ending{answers: 17, stopped: true}},
		"nothing there at all":          {fault: down(unreachable, 0, time.Hour), within: 3 * second, want: ending{stopped: true}},
		"503 from the start":            {fault: down(passingFault, 0, time.Hour), within: 20 * second, want: ending{stopped: true}},
		"one bad request":               {fault: failing(func(n int) bool { return n == 500 }), want: ending{answers: 999, errors: 1}},
		"the last request is bad":       {fault: failing(func(n int) bool { return n == 999 }), want: ending{answers: 999, errors: 1}},
		"the only request is bad":       {fault: failing(func(int) bool { return true }), trials: 1, want: ending{errors: 1}},
		"a bad condition":               {fault: failing(func(n int) bool { return n%5 == 1 }), want: ending{answers: 800, errors: 200}},
		"a bad item of many trials":     {fault: failing(func(n int) bool { return n/84 == 3 }), width: 84, want: ending{answers: 916, errors: 84}},
		"a bad request beats a slow first reply": {
			fault: failing(func(n int) bool { return n == 3 }), trials: 100, latency: minute, within: 20 * minute, want: ending{answers: 99, errors: 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := &world{fault: c.fault, latency: cmp.Or(c.latency, 200*time.Millisecond)}
				got, took := w.ask(t, cmp.Or(c.trials, 1000), cmp.Or(c.concurrency, 8), cmp.Or(c.width, 10))
				if got != c.want || took > cmp.Or(c.within, 2*minute) {
					t.Errorf("got %+v after %s of simulated time, want %+v", got, took, c.want)
				}
			})
		})
	}
}
