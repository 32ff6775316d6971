package runner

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

	absentAttempts = 5 // at an address that has never answered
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
	troubled    int       // requests that are being retried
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
		h.lastGood = sent
	}
}

func (h *health) lastBegun() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.nothingNext = true
}

func (h *health) leave(t *trouble) {
	if t.attempts > 0 {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.troubled--
	}
}

func (h *health) failed(t *trouble, fault *provider.Fault, now time.Time) (time.Duration, retryVerdict) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if t.attempts == 0 {
		t.since = now
		h.troubled++
	}
	if t.outage && h.lastGood.After(t.since) {
		*t = trouble{since: now} // the outage is over, and was not this request's fault
	}
	t.attempts++

	allowed, waited, neverWorked := maxAttempts, now.Sub(t.since), h.lastGood.IsZero()
	switch {
	case fault.Kind == provider.RateLimited:
		allowed = maxRefusals
	case fault.Kind == provider.Unreachable && neverWorked:
		allowed = absentAttempts
	}
	othersWork := h.lastGood.After(t.since)
	straggler := h.nothingNext && (neverWorked || h.troubled <= fewStragglers && !t.outage || waited > tailPatience)
	switch {
	case t.attempts < allowed:
		return backoff(t.attempts, longestBackoff, fault), tryAgain
	case othersWork && fault.Kind != provider.Unreachable, straggler && fault.Kind == provider.Passing:
		return 0, giveUp
	case neverWorked, waited > outagePatience:
		return 0, stopModel
	}
	if othersWork {
		t.since = now // the address went dead after the trouble began
	}
	t.outage = true
	return backoff(t.attempts, outageBackoff, fault), tryAgain
}

func backoff(attempts int, longest time.Duration, fault *provider.Fault) time.Duration {
	wait := min(longest, firstBackoff<<min(attempts-1, 10))
	wait -= rand.N(wait / 2)
	if fault.Wait > 0 {
		return max(wait, min(longestHint, fault.Wait)+rand.N(firstBackoff))
	}
	return wait
}
