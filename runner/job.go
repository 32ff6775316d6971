package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/dispatch/spend"
	"examen/runner/live"
	"examen/runner/plan"
	"examen/runner/query"
	"examen/runner/source"
)

// ErrStopped means that a person stopped the job.
var ErrStopped = source.ErrStopped

// Job is a plan being carried out in the background.
type Job struct {
	ID string // the run's

	sink   source.Sink
	work   work
	source source.Source              // nil if it only judges
	run    atomic.Pointer[record.Run] // as last committed

	done    chan struct{}
	results query.Results
	err     error
}

// work is what a job does to its run: add trials, or read those that it has.
type work interface {
	// claim changes a stored run as the job takes it over.
	claim(*record.Run)
	prepare(context.Context) error
	// run returns why it could not finish, or nil.
	run() error
	// stamp changes the run with each commit.
	stamp(*record.Run)
	// end changes the run for the last time. cause is nil if the work was finished.
	end(run *record.Run, cause error)
}

// Progress is a job at one moment.
type Progress struct {
	source.Troubles
	Run      *record.Run // as last committed; do not modify it
	InFlight int
	Notices  []live.Notice // the latest of each cause, oldest first
	Judging  assess.Counts
}

// Progress reports on the job without holding it up.
func (j *Job) Progress() Progress {
	return Progress{
		Troubles: j.sink.Troubles(), Run: j.run.Load(), InFlight: j.sink.Board.InFlight(),
		Notices: j.sink.Notices(), Judging: j.sink.Judges.Counts(),
	}
}

// Streams lists the trials in flight, newest first.
func (j *Job) Streams() []*live.Stream { return j.sink.Streams() }

// Options are those that the rest of its run needs again.
func (j *Job) Options() plan.Options {
	p := j.sink.Plan
	if !p.Design.ByCommand { // a watch's command is not run again
		return plan.Options{Concurrency: p.Concurrency}
	}
	return plan.Options{Concurrency: p.Concurrency, Command: p.Command.Args}
}

// OnlyJudges reports whether the job adds no trials.
func (j *Job) OnlyJudges() bool { return j.sink.Plan.OnlyJudges() }

// Stop sends no more requests, and stores the replies that are arriving.
func (j *Job) Stop() {
	if open, is := j.source.(source.OpenEnded); is {
		open.Stop()
	} else {
		j.sink.Stop()
	}
}

// Abort is Stop without the wait for those replies, which are lost.
func (j *Job) Abort() {
	j.sink.Stop()
	j.sink.Abort()
}

// Done is closed when the job has ended and given up its lease.
func (j *Job) Done() <-chan struct{} { return j.done }

// Wait returns the run's results, and why the job could not finish, if it could
// not. The report is nil only when the database could not be read.
func (j *Job) Wait() (query.Results, error) {
	<-j.done
	return j.results, j.err
}

func (j *Job) carryOut() {
	recorder, writer := j.sink.Recorder, j.sink.Writer
	defer close(j.done)
	defer j.sink.Abort()
	defer writer.Close()
	go recorder.Run()
	stop := j.work.run()
	writeFault := recorder.Close()
	j.err = cmp.Or(writeFault, writer.Moved(), stop)
	err := j.finish(writeFault == nil)
	j.err = cmp.Or(j.err, err, writer.Moved())
}

// finish records how the job ended, with the verdicts that lists show. allStored
// says that the run's accounts hold all that it spent.
func (j *Job) finish(allStored bool) (err error) {
	if _, err := j.sink.Writer.Check(); err != nil {
		return err
	}
	end := func(run *record.Run) {
		run.Wanted = ""
		run.OverBudget = run.OverBudget || errors.Is(j.err, spend.ErrBudget)
		run.OverCeiling = run.OverCeiling && run.Status != record.Done || errors.Is(j.err, spend.ErrCeiling)
		if allStored {
			run.SpendBound = 0
		}
		j.work.end(run, j.err)
	}
	j.results, err = query.New(j.sink.Writer.Store()).Conclude(context.Background(), j.ID, end, j.sink.Recorder.Commit)
	return err
}

// recording is a job as its recorder sees it.
type recording struct{ *Job }

func (r recording) Halt(cause error)      { r.sink.Halt(cause) }
func (r recording) TrialsInFlight() int   { return r.sink.Board.InFlight() }
func (r recording) Stamp(run *record.Run) { r.work.stamp(run) }

func (r recording) Committed(run *record.Run, change store.Change) {
	r.run.Store(run)
	r.sink.Stopping.Add(change)
}

func (r recording) Waiting(cause error) bool {
	r.sink.Notify("", cause.Error(), 0)
	return r.sink.InFlight().Err() == nil
}

// Polled follows what any process has asked of the run.
func (r recording) Polled(run *record.Run) {
	if run.Wanted == record.Stopped {
		r.Stop()
	} else if r.sink.SetPaused(run.Wanted == record.Paused) {
		if err := r.sink.Recorder.Commit(store.Change{Run: r.Stamp}); err != nil {
			r.Halt(fmt.Errorf("cannot write to the database: %w", err))
		}
	}
}
