package provider

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	shortestIdle = 30 * time.Second
	thinkingIdle = 3 * time.Minute // thought and tool arguments may be withheld until whole
	longestIdle  = 10 * time.Minute
	longestReply = time.Hour
	slowestRead  = 25 * time.Millisecond // of one byte of a prompt, on a CPU
)

// idlePolicy decides how long a silence may last. One figure cannot serve both a
// hosted model and a CPU that takes minutes to read a prompt, so it follows the
// silences that this server has come back from.
type idlePolicy struct {
	fixed time.Duration // the user's, which overrides the rest

	mu         sync.Mutex
	replies    int
	longest    silences      // in replies that arrived whole
	afterStall time.Duration // twice the limit that was last exceeded; 0 after a success
}

// silences are lengths of time before a reply's first event, and after it.
type silences struct{ before, during time.Duration }

func (p *idlePolicy) limits(floor time.Duration) silences {
	if p.fixed > 0 {
		return silences{p.fixed, p.fixed}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	fit := func(seen time.Duration) time.Duration { return min(max(floor, 10*seen, p.afterStall), longestIdle) }
	if p.replies < 20 {
		return silences{longestIdle, fit(max(p.longest.before, p.longest.during))}
	}
	return silences{fit(p.longest.before), fit(p.longest.during)}
}

func (p *idlePolicy) replied(seen silences) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.replies++
	p.afterStall = 0
	p.longest = silences{max(p.longest.before, seen.before), max(p.longest.during, seen.during)}
}

func (p *idlePolicy) stalled(limit time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.afterStall = 2 * limit
}

// watchdog cancels an exchange that falls silent. Only its timer runs on
// another goroutine.
type watchdog struct {
	ctx    context.Context
	cancel context.CancelFunc
	timer  *time.Timer
	body   io.Reader

	limits, seen silences
	started      time.Time
	lastRead     time.Time // keep-alives included
	lastEvent    time.Time // keep-alives excluded
	begun        bool
}

func startWatchdog(ctx context.Context, limits silences) *watchdog {
	now := time.Now()
	w := &watchdog{limits: limits, started: now, lastRead: now, lastEvent: now}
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
	// Keep-alives extend the limit, but not for ever.
	left := max(longestIdle, w.limit()) - w.lastRead.Sub(w.lastEvent)
	w.timer.Reset(min(w.limit(), left))
	n, err := w.body.Read(p)
	w.lastRead = time.Now()
	return n, err
}

// progress notes that the bytes just read held an event.
func (w *watchdog) progress() {
	gap := w.lastRead.Sub(w.lastEvent)
	if w.begun {
		w.seen.during = max(w.seen.during, gap)
	} else {
		w.seen.before = gap
	}
	w.begun, w.lastEvent = true, w.lastRead
}

func (w *watchdog) checkDuration() error {
	if w.lastRead.Sub(w.started) > max(longestReply, 2*w.limits.before) {
		return pastLimit("one hour")
	}
	return nil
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
	limit := w.limit().Round(time.Millisecond)
	cause := fmt.Sprintf("the reply stalled for %v (%s sets this limit)", limit, idleTimeoutName)
	return &Fault{Kind: Passing, Cause: cause}
}
