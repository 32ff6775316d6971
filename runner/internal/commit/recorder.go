// Package commit stores a job's results. All that has finished since the last
// transaction goes into the next, and nothing is dropped: what the database cannot
// take is set aside for the next resume.
package commit

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/internal/wait"
)

// A commit costs as much CPU as several trials, so the first to finish waits for
// others: a small part of its own time, or until none is left in flight. The wait
// also lets other processes have the file.
const (
	shortestWait = 5 * time.Millisecond
	longestWait  = 25 * time.Millisecond
)

// Job is what a recorder tells, and asks, of the work that it serves.
type Job interface {
	// Stamp changes the run in each transaction that stores what was saved.
	Stamp(*record.Run)
	// Committed is called after each commit, with the run as it then stands.
	Committed(*record.Run, store.Change)
	// Polled is called several times a second, so that other processes' wishes are seen.
	Polled(*record.Run)
	Halt(cause error)
	// Waiting says why a commit is held up, and reports whether to try again.
	Waiting(cause error) bool
	TrialsInFlight() int
}

// Recorder is safe for concurrent use.
type Recorder struct {
	job    Job
	writer *store.Writer
	wake   chan struct{}
	closed chan struct{}

	mu      sync.Mutex
	next    *group
	failure error // once set, next only grows, for the rescue
}

// group is the changes that will share one transaction.
type group struct {
	store.Change
	saves int
	full  chan struct{} // has a value once every trial in flight waits for it
	done  chan struct{}
	err   error
}

func newGroup() *group {
	empty := store.Change{Accounts: map[string]record.Account{}}
	return &group{Change: empty, full: make(chan struct{}, 1), done: make(chan struct{})}
}

func (g *group) add(change store.Change) {
	g.Trials = append(g.Trials, change.Trials...)
	g.Readings = append(g.Readings, change.Readings...)
	for model, account := range change.Accounts {
		g.Accounts[model] = g.Accounts[model].Plus(account)
	}
}

// New makes a recorder, whose Run must then be called.
func New(job Job, writer *store.Writer) *Recorder {
	wake, closed := make(chan struct{}, 1), make(chan struct{})
	return &Recorder{job: job, writer: writer, wake: wake, closed: closed, next: newGroup()}
}

// Save returns once a change's trials, readings and accounts are durable.
func (r *Recorder) Save(change store.Change) error {
	r.mu.Lock()
	pending, failure := r.next, r.failure
	pending.add(change)
	pending.saves++
	first, last := pending.saves == 1, pending.saves >= r.job.TrialsInFlight()
	r.mu.Unlock()
	if failure != nil {
		return failure
	}
	if last {
		wait.Notify(pending.full)
	}
	if first {
		wait.Notify(r.wake)
	}
	<-pending.done
	return pending.err
}

// Charge is Save for what one account has spent, with any trials that it was spent on.
func (r *Recorder) Charge(name string, account record.Account, trials ...*record.Trial) error {
	return r.Save(store.Change{Trials: trials, Accounts: map[string]record.Account{name: account}})
}

// Run commits until Close.
func (r *Recorder) Run() {
	defer close(r.closed)
	poll := time.NewTicker(store.RenewEvery)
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
			if run, err := r.writer.Check(); err == nil {
				r.job.Polled(run)
			}
		}
		if moved := r.writer.Moved(); moved != nil {
			r.job.Halt(moved)
		}
	}
}

func (r *Recorder) gather() {
	r.mu.Lock()
	patience, full := shortestWait, r.next.full
	if len(r.next.Trials) > 0 {
		patience = max(patience, min(longestWait, r.next.Trials[0].Duration/50))
	}
	r.mu.Unlock()
	select {
	case <-full:
	case <-time.After(patience):
	}
}

func (r *Recorder) flush() {
	r.mu.Lock()
	if r.failure != nil {
		r.mu.Unlock()
		return
	}
	taken := r.next
	r.next = newGroup()
	r.mu.Unlock()
	defer close(taken.done)

	taken.Run = r.job.Stamp
	if err := r.Commit(taken.Change); err != nil {
		taken.err = fmt.Errorf("cannot write to the database: %w; put that right, then resume", err)
		r.job.Halt(taken.err)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.failure, r.next.err = taken.err, taken.err
		r.next.add(taken.Change)
		close(r.next.done)
	}
}

// Commit stores a change of any kind by itself. It outwaits a locked file: the answers in hand are worth it.
func (r *Recorder) Commit(change store.Change) error {
	for {
		run, err := r.writer.Commit(change)
		if err == nil {
			r.job.Committed(run, change)
		}
		if !errors.Is(err, store.ErrBusy) || !r.job.Waiting(err) {
			return err
		}
	}
}

// Close is called once nothing more will be saved.
func (r *Recorder) Close() error {
	close(r.wake)
	<-r.closed
	if r.failure == nil || r.Commit(r.next.Change) == nil {
		return r.failure
	}
	if err := r.writer.Rescue(r.next.Change); err != nil {
		return fmt.Errorf("%w. The %d answers that were in flight could not be set aside either: %w",
			r.failure, len(r.next.Trials), err)
	}
	return r.failure
}
