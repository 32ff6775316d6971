package runner

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"examen/data/record"
	"examen/data/store"
)

// A commit costs as much CPU as several trials, so the first to finish waits for
// others: a small part of its own time, or until none is left in flight. The wait
// also lets other processes have the file.
const (
	shortestWait = 5 * time.Millisecond
	longestWait  = 25 * time.Millisecond
	signalPoll   = 200 * time.Millisecond
)

// recorder commits, in one transaction, all that has finished since the last.
type recorder struct {
	job    *Job
	writer *store.Writer
	wake   chan struct{}
	closed chan struct{}

	mu      sync.Mutex
	next    *commit
	failure error // once set, next only grows, for the rescue
}

type commit struct {
	store.Change
	saves int
	full  chan struct{} // has a value once every trial in flight waits for it
	done  chan struct{}
	err   error
}

func newCommit() *commit {
	return &commit{Change: store.Change{Accounts: map[string]record.Account{}}, full: make(chan struct{}, 1), done: make(chan struct{})}
}

func (c *commit) add(change store.Change) {
	c.Trials = append(c.Trials, change.Trials...)
	c.Verdicts = append(c.Verdicts, change.Verdicts...)
	for model, account := range change.Accounts {
		c.Accounts[model] = c.Accounts[model].Plus(account)
	}
}

func startRecorder(job *Job, writer *store.Writer) *recorder {
	r := &recorder{job: job, writer: writer, wake: make(chan struct{}, 1), closed: make(chan struct{}), next: newCommit()}
	go r.loop()
	return r
}

// save returns once a change's trials, verdicts and accounts are durable.
func (r *recorder) save(change store.Change) error {
	r.mu.Lock()
	pending, failure := r.next, r.failure
	pending.add(change)
	pending.saves++
	first, last := pending.saves == 1, pending.saves >= r.job.watch.inFlight()
	r.mu.Unlock()
	if failure != nil {
		return failure
	}
	if last {
		poke(pending.full)
	}
	if first {
		poke(r.wake)
	}
	<-pending.done
	return pending.err
}

func (r *recorder) loop() {
	defer close(r.closed)
	poll := time.NewTicker(signalPoll)
	defer poll.Stop()
	for {
		select {
		case _, open := <-r.wake:
			if !open {
				return
			}
			r.gather()
			r.flush()
		case <-poll.C:
			if run, err := r.job.lab.Store.Run(r.job.ID); err == nil {
				r.job.obey(run)
			}
		}
	}
}

func (r *recorder) gather() {
	r.mu.Lock()
	wait, full := shortestWait, r.next.full
	if len(r.next.Trials) > 0 {
		wait = max(wait, min(longestWait, r.next.Trials[0].Duration/50))
	}
	r.mu.Unlock()
	select {
	case <-full:
	case <-time.After(wait):
	}
}

func (r *recorder) flush() {
	r.mu.Lock()
	if r.failure != nil {
		r.mu.Unlock()
		return
	}
	taken := r.next
	r.next = newCommit()
	r.mu.Unlock()
	defer close(taken.done)

	if err := r.commit(taken.Change); err != nil {
		taken.err = fmt.Errorf("cannot write to the database: %w; put that right, then resume", err)
		r.job.halt(taken.err)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.failure, r.next.err = taken.err, taken.err
		r.next.add(taken.Change)
		close(r.next.done)
		return
	}
	r.job.count(taken.Trials)
}

// commit outwaits a locked file: the answers in hand are worth it.
func (r *recorder) commit(change store.Change) error {
	for {
		run, err := r.writer.Commit(change)
		if err == nil {
			r.job.saw(run)
		}
		if !errors.Is(err, store.ErrBusy) || r.job.wire.Err() != nil {
			return err
		}
		r.job.notify("", err.Error(), 0)
	}
}

// close is called once nothing more will be saved.
func (r *recorder) close() error {
	close(r.wake)
	<-r.closed
	if r.failure == nil || r.commit(r.next.Change) == nil {
		return r.failure
	}
	if err := r.writer.Rescue(r.next.Change); err != nil {
		return fmt.Errorf("%w. The %d answers that were in flight could not be set aside either: %w", r.failure, len(r.next.Trials), err)
	}
	return r.failure
}
