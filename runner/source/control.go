package source

import (
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"examen/data/record"
	"examen/runner/internal/wait"
	"examen/runner/live"
)

// ErrStopped means that a person stopped the job.
var ErrStopped = errors.New("stopped on request")

// After a stop, replies in flight are awaited while they keep arriving. A model
// may think unseen, so the silence can last twice as long as any reply has taken.
const (
	drainSilence = 3 * time.Second
	drainLongest = 2 * time.Minute
)

// Control is how a job's parts learn that it is paused or stopped, and say what
// they are waiting for.
type Control struct {
	live.Board

	admitting, inFlight context.Context
	halt                context.CancelCauseFunc
	abort               context.CancelFunc
	draining            sync.Once

	heard, retries, slowest atomic.Int64
	abandoned               atomic.Int64
	gaveUp                  atomic.Bool

	mu       sync.Mutex
	paused   bool
	unpaused wait.Signal
	since    time.Time     // of the start, or the last change of paused
	before   time.Duration // worked until then

	unrecorded map[string]int // by cause
}

// NewControl starts the clock.
func NewControl() *Control {
	c := &Control{since: time.Now(), unrecorded: map[string]int{}}
	c.inFlight, c.abort = context.WithCancel(context.Background())
	c.admitting, c.halt = context.WithCancelCause(c.inFlight)
	return c
}

func (c *Control) Admitting() context.Context { return c.admitting }
func (c *Control) InFlight() context.Context  { return c.inFlight }
func (c *Control) Halt(cause error)           { c.halt(cause) }
func (c *Control) Abandoned()                 { c.abandoned.Add(1) }
func (c *Control) Heard()                     { c.heard.Add(1) }

// Abort gives up the requests in flight.
func (c *Control) Abort() { c.abort() }

// GiveUp says that some condition will be asked no further.
func (c *Control) GiveUp() { c.gaveUp.Store(true) }

// Troubles are what has gone wrong so far, short of a halt.
type Troubles struct {
	Retries   int
	Abandoned int  // requests that a stop gave up in flight
	GaveUp    bool // on a condition whose replies are all cut
}

func (c *Control) Troubles() Troubles {
	return Troubles{int(c.retries.Load()), int(c.abandoned.Load()), c.gaveUp.Load()}
}

// Unrecorded counts a request of the user's own agent that was passed on, and is in no trial.
func (c *Control) Unrecorded(cause string) {
	const mostCauses = 8
	c.mu.Lock()
	if c.unrecorded[cause] == 0 && len(c.unrecorded) >= mostCauses {
		cause = "for other reasons"
	}
	c.unrecorded[cause]++
	c.mu.Unlock()
	c.Notify("", "a request was passed on, but not recorded: "+cause, 0)
}

// AllUnrecorded adds this job's counts to those that its run began with.
func (c *Control) AllUnrecorded(earlier map[string]int) map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := maps.Clone(c.unrecorded)
	for cause, count := range earlier {
		all[cause] += count
	}
	return all
}

// Status is record.Running or record.Paused.
func (c *Control) Status() record.Status {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.paused {
		return record.Paused
	}
	return record.Running
}

func (c *Control) Answered(took time.Duration) {
	if int64(took) > c.slowest.Load() {
		c.slowest.Store(int64(took))
	}
}

func (c *Control) Retrying(model, cause string, rest time.Duration) {
	c.retries.Add(1)
	c.Notify(model, cause, rest)
}

// Stop is a person's halt, which may come after another.
func (c *Control) Stop() {
	c.halt(ErrStopped)
	c.draining.Do(func() { go c.drain() })
}

// drain gives up on replies in flight once a stopped job hears nothing from them.
func (c *Control) drain() {
	defer c.abort()
	ctx, cancel := context.WithTimeout(c.inFlight, drainLongest)
	defer cancel()
	for heard := int64(-1); heard != c.heard.Load(); {
		heard = c.heard.Load()
		if wait.Sleep(ctx, max(drainSilence, 2*time.Duration(c.slowest.Load()))) != nil {
			return
		}
	}
}

// SetPaused reports whether that is a change.
func (c *Control) SetPaused(paused bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.paused == paused {
		return false
	}
	if paused {
		c.before += time.Since(c.since)
	}
	c.paused, c.since = paused, time.Now()
	c.unpaused.Fire()
	return true
}

// Worked is the job's time so far, less its pauses.
func (c *Control) Worked() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.paused {
		return c.before
	}
	return c.before + time.Since(c.since)
}

func (c *Control) WhilePaused(ctx context.Context) error {
	c.mu.Lock()
	if !c.paused {
		c.mu.Unlock()
		return context.Cause(ctx)
	}
	unpaused := c.unpaused.Next()
	c.mu.Unlock()
	return wait.For(ctx, unpaused)
}
