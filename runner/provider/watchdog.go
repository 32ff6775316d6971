package provider

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	shortestPatience = 30 * time.Second
	thinkingPatience = 3 * time.Minute // thought and tool arguments may be withheld until whole
	longestPatience  = 10 * time.Minute
	longestReply     = time.Hour
)

// patience decides how long a silence may last. One figure cannot serve both a
// hosted model and a CPU that takes minutes to read a prompt, so it follows the
// silences that this server has come back from.
type patience struct {
	fixed time.Duration // the user's, which overrides the rest

	mu        sync.Mutex
	replies   int
	longest   silences      // in replies that arrived whole
	afterLoss time.Duration // twice the limit that was last exceeded; 0 after a success
}

// silences are lengths of time before a reply's first event, and after it.
type silences struct{ before, during time.Duration }

func (p *patience) limits(floor time.Duration) silences {
	if p.fixed > 0 {
		return silences{p.fixed, p.fixed}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	fit := func(seen time.Duration) time.Duration { return min(max(floor, 10*seen, p.afterLoss), longestPatience) }
	if p.replies < 20 {
		return silences{longestPatience, fit(max(p.longest.before, p.longest.during))}
	}
	return silences{fit(p.longest.before), fit(p.longest.during)}
}

func (p *patience) replied(seen silences) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.replies++
	p.afterLoss = 0
	p.longest = silences{max(p.longest.before, seen.before), max(p.longest.during, seen.during)}
}

func (p *patience) stalled(limit time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.afterLoss = 2 * limit
}

// watchdog cancels an exchange that falls silent. Only its timer runs on
// another goroutine.
type watchdog struct {
	ctx    context.Context
	cancel context.CancelFunc
	timer  *time.Timer
	body   io.Reader

	limits, seen silences
	heard        time.Time // the last bytes, keep-alives included
	progressed   time.Time // the last event that was not a keep-alive
	begun        bool
}

func watch(ctx context.Context, limits silences) *watchdog {
	now := time.Now()
	w := &watchdog{limits: limits, heard: now, progressed: now}
	w.ctx, w.cancel = context.WithCancel(ctx)
	w.timer = time.AfterFunc(limits.before, w.cancel)
	return w
}

func (w *watchdog) limit() time.Duration {
	if w.begun {
		return w.limits.during
	}
	return w.limits.before
}

func (w *watchdog) Read(p []byte) (int, error) {
	// Keep-alives buy time, but not for ever.
	left := max(longestPatience, w.limit()) - w.heard.Sub(w.progressed)
	w.timer.Reset(min(w.limit(), left))
	n, err := w.body.Read(p)
	w.heard = time.Now()
	return n, err
}

// progress notes that the bytes just read held an event.
func (w *watchdog) progress() {
	gap := w.heard.Sub(w.progressed)
	if w.begun {
		w.seen.during = max(w.seen.during, gap)
	} else {
		w.seen.before = gap
	}
	w.begun, w.progressed = true, w.heard
}

// drain reads to the end of the body, without which the connection is not reused.
func (w *watchdog) drain() {
	w.timer.Reset(250 * time.Millisecond)
	_, _ = io.Copy(io.Discard, w.body) // the reply is already whole
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel()
}

func (w *watchdog) stall() *Fault {
	return &Fault{Kind: Passing, Cause: fmt.Sprintf("the reply stalled for %v (%s sets this limit)", w.limit().Round(time.Millisecond), idleTimeoutName)}
}
