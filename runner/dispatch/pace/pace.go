// Package pace finds a provider's rate limit from its refusals alone, and keeps
// requests just under it. Until it is refused, it costs next to nothing.
package pace

import (
	"context"
	"sync"
	"time"

	"examen/runner/internal/wait"
)

// Ticket identifies a request that a Pacer let through.
type Ticket int

// Pacer spaces out one model's requests. It is safe for concurrent use.
type Pacer struct {
	// One waiter at a time, so that a change of rate reaches all who wait.
	// Reservations, as a token bucket makes them, would keep the old rate.
	waiter chan struct{}

	mu      sync.Mutex
	control controller
}

// New starts with no limit.
func New() *Pacer { return &Pacer{waiter: make(chan struct{}, 1)} }

// Wait returns when a request may go.
func (p *Pacer) Wait(ctx context.Context) (Ticket, error) {
	select {
	case p.waiter <- struct{}{}:
		defer func() { <-p.waiter }()
	case <-ctx.Done():
		return 0, context.Cause(ctx)
	}
	for {
		p.mu.Lock()
		ticket, delay := p.control.take(time.Now())
		p.mu.Unlock()
		if delay <= 0 {
			return ticket, nil
		}
		if err := wait.Sleep(ctx, delay); err != nil {
			return 0, err
		}
	}
}

// Refused reports a rate-limit error, with the provider's hint of how long to wait.
func (p *Pacer) Refused(ticket Ticket, hint time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.control.refused(ticket, hint, time.Now())
}
