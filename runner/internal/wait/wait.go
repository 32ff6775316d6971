// Package wait has waits that a context can end.
package wait

import (
	"context"
	"sync"
	"time"
)

// Signal is a condition variable that a select can wait on. Its owner's mutex
// guards it.
type Signal struct{ waiting chan struct{} }

// Next is closed by the next Fire.
func (s *Signal) Next() <-chan struct{} {
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

// Fire wakes all who wait.
func (s *Signal) Fire() {
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}

// Until calls ready with mu held, now and after each Fire, until it is true. Its
// error is the context's cause.
func (s *Signal) Until(ctx context.Context, mu *sync.Mutex, ready func() bool) error {
	for {
		mu.Lock()
		if ready() {
			mu.Unlock()
			return nil
		}
		fired := s.Next()
		mu.Unlock()
		if err := For(ctx, fired); err != nil {
			return err
		}
	}
}

// For waits for an event. Its error is the context's cause.
func For[T any](ctx context.Context, event <-chan T) error {
	select {
	case <-event:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Sleep waits for a time. Its error is the context's cause.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return context.Cause(ctx)
	}
	return For(ctx, time.After(d))
}

// Notify leaves a value in a channel that has room for one, unless it has one already.
func Notify(event chan<- struct{}) {
	select {
	case event <- struct{}{}:
	default:
	}
}
