package dispatch

import (
	"math/rand/v2"
	"sync"
	"time"

	"examen/runner/provider"
)

const (
	maxAttempts    = 10
	maxRefusals    = 30 // a rate limit is seldom the request's own fault
	firstBackoff   = 100 * time.Millisecond
	longestBackoff = 3 * time.Second
	outageBackoff  = 8 * time.Second
	longestHint    = 10 * time.Minute

	// AbsentAttempts are made at an address that has never answered.
	AbsentAttempts = 5

	fewStragglers  = 10
	tailPatience   = 2 * time.Minute
	outagePatience = time.Hour
)

// health tells a request that keeps failing, which becomes an error, from an
// outage, which is waited out. The evidence is whether a request that was sent
// after the trouble began has got through.
type health struct {
	mu          sync.Mutex
	lastGood    time.Time // when the latest request that succeeded was sent
	asking      int       // requests under way
	troubled    int       // those of them that are being retried
	fresh       int       // troubles that have begun since the last success
	nothingNext bool      // every trial has been begun, so no more evidence may come
}

// trouble is one request's run of failures.
type trouble struct {
	since    time.Time
	attempts int
	outage   bool
}

type retryVerdict int

const (
	tryAgain retryVerdict = iota
	giveUp
	stopModel
)

func (h *health) succeeded(sent time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if sent.After(h.lastGood) {
		h.lastGood, h.fresh = sent, 0
	}
}

func (h *health) lastBegun() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.nothingNext = true
}

func (h *health) enter() *trouble {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.asking++
	return &trouble{}
}

func (h *health) leave(t *trouble) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.asking--
	if t.attempts > 0 {
		h.troubled--
	}
}

func (h *health) failed(t *trouble, fault *provider.Fault, now time.Time) (time.Duration, retryVerdict) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t.attempts == 0 {
		t.since, h.troubled, h.fresh = now, h.troubled+1, h.fresh+1
	}
	if t.outage && h.workedSince(t) {
		*t = trouble{since: now} // the outage is over, and was not this request's fault
	}
	t.attempts++
	if t.attempts >= maxAttempts/2 && h.down(fault) {
		t.outage = true
		if h.workedSince(t) {
			t.since = now // it had failed by chance, just before everything did
		}
	}
	if t.attempts < h.attemptsFor(fault) {
		return Backoff(t.attempts, longestBackoff, fault), tryAgain
	}
	if verdict := h.afterLastAttempt(t, fault, now.Sub(t.since)); verdict != tryAgain {
		return 0, verdict
	}
	return Backoff(t.attempts, outageBackoff, fault), tryAgain
}

func (h *health) workedSince(t *trouble) bool { return h.lastGood.After(t.since) }

func (h *health) attemptsFor(fault *provider.Fault) int {
	switch {
	case fault.Kind == provider.RateLimited:
		return maxRefusals
	case fault.Kind == provider.Unreachable && h.lastGood.IsZero():
		return AbsentAttempts
	}
	return maxAttempts
}

// afterLastAttempt blames the request or the model, or else waits for more evidence.
func (h *health) afterLastAttempt(t *trouble, fault *provider.Fault, waited time.Duration) retryVerdict {
	passing, neverWorked := fault.Kind == provider.Passing, h.lastGood.IsZero()
	firstReplyMayCome := neverWorked && h.asking > h.troubled
	isolated := h.troubled <= fewStragglers && !t.outage
	notWorthWaiting := neverWorked || isolated || waited > tailPatience
	switch {
	case h.workedSince(t):
		return giveUp
	case waited > outagePatience:
		return stopModel
	case passing && firstReplyMayCome:
		return tryAgain
	case passing && h.nothingNext && notWorthWaiting:
		return giveUp
	case neverWorked:
		return stopModel
	}
	t.outage = true
	return tryAgain
}

// down reports whether a fault is everyone's: nothing answers, or most of the
// requests in trouble have been so only since the last success.
func (h *health) down(fault *provider.Fault) bool {
	mostAreFresh := h.fresh > fewStragglers && 2*h.fresh > h.troubled
	return fault.Kind == provider.Unreachable || mostAreFresh
}

// Backoff is how long to wait after so many attempts. A provider's own hint may pass the longest.
func Backoff(attempts int, longest time.Duration, fault *provider.Fault) time.Duration {
	wait := min(longest, firstBackoff<<min(attempts-1, 10))
	wait -= rand.N(wait / 2)
	if fault.Wait > 0 {
		return max(wait, min(longestHint, fault.Wait)+rand.N(firstBackoff))
	}
	return wait
}
