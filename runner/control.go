package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"examen/data/record"
	"examen/data/store"
)

// ErrStopped means that a person stopped the job.
var ErrStopped = errors.New("stopped on request")

// After a stop, replies in flight are awaited while they keep arriving.
const (
	drainSilence = 3 * time.Second
	drainLongest = 2 * time.Minute
)

// drain gives up on replies in flight once a stopped job hears nothing from them.
func (j *Job) drain() {
	<-j.admit.Done()
	if !errors.Is(context.Cause(j.admit), ErrStopped) {
		return
	}
	defer j.abort()
	for deadline := time.Now().Add(drainLongest); time.Now().Before(deadline); {
		heard := j.watch.heard.Load()
		if sleep(j.wire, drainSilence) != nil || j.watch.heard.Load() == heard {
			return
		}
	}
}

// Stop sends no more requests, and stores the replies that are arriving. A
// second Stop does not wait for them.
func (j *Job) Stop() {
	if j.admit.Err() != nil {
		j.abort()
	}
	j.halt(ErrStopped)
}

// obey follows what any process has asked of the run.
func (j *Job) obey(run *record.Run) {
	if run.Wanted == record.Stopped {
		j.halt(ErrStopped)
		return
	}
	j.mu.Lock()
	changed := j.paused != (run.Wanted == record.Paused)
	if j.paused = run.Wanted == record.Paused; !j.paused {
		j.unpaused.fire()
	}
	j.mu.Unlock()
	if changed && !j.plan.judgeOnly {
		status := cmp.Or(run.Wanted, record.Running)
		if err := j.recorder.commit(store.Change{Run: func(run *record.Run) { run.Status = status }}); err != nil {
			j.halt(fmt.Errorf("cannot write to the database: %w", err))
		}
	}
}

func (j *Job) whilePaused(ctx context.Context) error {
	j.mu.Lock()
	if !j.paused {
		j.mu.Unlock()
		return context.Cause(ctx)
	}
	unpaused := j.unpaused.next()
	j.mu.Unlock()
	return await(ctx, unpaused)
}
