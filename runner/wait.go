package runner

import (
	"context"
	"time"
)

// signal is a condition variable that a select can wait on. Its owner's mutex
// guards it.
type signal struct{ waiting chan struct{} }

// next is closed by the next fire.
func (s *signal) next() <-chan struct{} {
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

func (s *signal) fire() {
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}

func await[T any](ctx context.Context, event <-chan T) error {
	select {
	case <-event:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return context.Cause(ctx)
	}
	return await(ctx, time.After(d))
}

// poke leaves a value in a channel that has room for one, unless it has one already.
func poke(event chan<- struct{}) {
	select {
	case event <- struct{}{}:
	default:
	}
}
