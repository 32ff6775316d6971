// Package task does the dashboard's I/O, outside Update and View. Screens hold no
// store: only the work that they hand to this package is given one. Work must
// touch nothing that Update does. Its result goes to a function that runs in Update.
//
// There are three kinds of task:
//
//   - Load reads for the screen. A newer one replaces it, and its result is dropped.
//   - Do is short work that the next key depends on, such as a write. It runs in
//     the order asked for, keys wait for it, and it is never dropped.
//   - Go is long work that nothing depends on, such as an export. Quitting waits for it.
package task

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"examen/runner"
	"examen/runner/query"
)

// Work runs in the background.
type Work[T any] = func(context.Context, *runner.Lab) (T, error)

// Change is Work with no result.
type Change = func(context.Context, *runner.Lab) error

// Done is the message that ends a task. Update must call it.
type Done func()

// Failures is told of tasks that went wrong.
type Failures interface {
	// Failed is for what the user asked for.
	Failed(error)
	// LoadFailed is for what a screen was reading.
	LoadFailed(error)
}

// Runner keeps track of tasks. Only Update may use it.
type Runner struct {
	lab      *runner.Lab
	failures Failures
	ctx      context.Context
	cancel   context.CancelFunc

	commands []tea.Cmd
	loads    int
	ordered  []*promise // of Do; only the first is under way
	others   []*promise // of Go
}

// promise is a task that must finish. Its work runs once, whoever asks for it.
type promise struct{ finish func() Done }

// NewRunner has no task yet.
func NewRunner(lab *runner.Lab, failures Failures) *Runner {
	r := &Runner{lab: lab, failures: failures}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r
}

// Slot holds one Load at a time. Its zero value is ready.
type Slot struct {
	cancel context.CancelFunc
	failed time.Time
}

// Busy reports whether a Load is under way.
func (s *Slot) Busy() bool { return s.cancel != nil }

// Ready reports whether a Load that nobody asked for may begin. After a failure, it rests.
func (s *Slot) Ready() bool {
	const rest = 2 * time.Second
	return !s.Busy() && time.Since(s.failed) > rest
}

// Cancel drops the Load that is under way, if any.
func (s *Slot) Cancel() {
	if s.Busy() {
		s.cancel()
		s.cancel = nil
	}
}

// Load reads in place of the slot's earlier Load, so a slow old result never replaces a newer one.
func Load[T any](r *Runner, slot *Slot, work Work[T], then func(T)) {
	slot.Cancel()
	ctx, cancel := context.WithCancel(r.ctx)
	slot.cancel = cancel
	r.loads++
	r.commands = append(r.commands, func() tea.Msg {
		result, err := work(ctx, r.lab)
		return Done(func() {
			r.loads--
			if ctx.Err() != nil {
				return
			}
			if err == nil {
				slot.Cancel()
				then(result)
				return
			}
			if !errors.Is(err, query.ErrNotFound) { // deleted meanwhile, which the list of runs will show
				r.failures.LoadFailed(err)
			}
			slot.Cancel()
			slot.failed = time.Now()
		})
	})
}

// Do works after every earlier Do, and before any later key.
func Do[T any](r *Runner, work Work[T], then func(T)) {
	p := promiseOf(r, work, then, func(*promise) {
		r.ordered = r.ordered[1:]
		if len(r.ordered) > 0 {
			r.begin(r.ordered[0])
		}
	})
	r.ordered = append(r.ordered, p)
	if len(r.ordered) == 1 {
		r.begin(p)
	}
}

// Write is Do for work with no result.
func (r *Runner) Write(change Change, then func()) {
	Do(r, asWork(change), func(struct{}) { then() })
}

// Go works while the user goes on.
func (r *Runner) Go(change Change, then func()) {
	p := promiseOf(r, asWork(change), func(struct{}) { then() }, func(p *promise) {
		r.others = slices.DeleteFunc(r.others, func(other *promise) bool { return other == p })
	})
	r.others = append(r.others, p)
	r.begin(p)
}

func asWork(change Change) Work[struct{}] {
	return func(ctx context.Context, lab *runner.Lab) (struct{}, error) { return struct{}{}, change(ctx, lab) }
}

func promiseOf[T any](r *Runner, work Work[T], then func(T), remove func(*promise)) *promise {
	p := &promise{}
	p.finish = sync.OnceValue(func() Done {
		result, err := work(r.ctx, r.lab)
		return func() {
			remove(p)
			if err != nil {
				r.failures.Failed(err)
				return
			}
			then(result)
		}
	})
	return p
}

func (r *Runner) begin(p *promise) {
	r.commands = append(r.commands, func() tea.Msg { return p.finish() })
}

// Commands hands over the tasks that are to begin.
func (r *Runner) Commands() []tea.Cmd {
	commands := r.commands
	r.commands = nil
	return commands
}

// HoldsKeys reports whether a Do is under way.
func (r *Runner) HoldsKeys() bool { return len(r.ordered) > 0 }

// Unfinished reports whether a Do or a Go is under way.
func (r *Runner) Unfinished() bool { return len(r.ordered)+len(r.others) > 0 }

// Busy reports whether any task is under way.
func (r *Runner) Busy() bool { return r.loads > 0 || r.Unfinished() }

// Finish waits for the next unfinished task. It is for when Bubble Tea has ended,
// and delivers no more messages.
func (r *Runner) Finish() Done { return slices.Concat(r.ordered, r.others)[0].finish() }

// Cancel tells all work to give up. Writes to the store still finish.
func (r *Runner) Cancel() { r.cancel() }
