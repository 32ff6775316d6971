package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/commit"
	"examen/runner/live"
	"examen/runner/query"
	"examen/runner/spend"
)

// Job is a plan being carried out in the background.
type Job struct {
	ID string // the run's

	plan     *Plan
	control  *control
	writer   *store.Writer
	recorder *commit.Recorder
	models   []*modelRun
	judging  *assess.Judging
	proposal *proposal // nil unless the plan only judges
	stopping *stopRule // nil unless the run stops at its verdicts

	run atomic.Pointer[record.Run] // as last committed

	done    chan struct{}
	results query.Results
	err     error
}

// Progress is a job at one moment.
type Progress struct {
	Run       *record.Run // as last committed; do not modify it
	InFlight  int
	Retries   int
	Abandoned int           // requests that a stop gave up in flight
	GaveUp    bool          // on a condition whose replies are all cut
	Notices   []live.Notice // the latest of each cause, oldest first
	Judging   assess.Counts
}

// Progress reports on the job without holding it up.
func (j *Job) Progress() Progress {
	return Progress{
		Run: j.run.Load(), InFlight: j.control.Board.InFlight(), Retries: int(j.control.retries.Load()),
		GaveUp: j.control.gaveUp.Load(), Abandoned: int(j.control.abandoned.Load()), Notices: j.control.Notices(), Judging: j.judging.Counts(),
	}
}

// Streams lists the trials in flight, newest first.
func (j *Job) Streams() []*live.Stream { return j.control.Streams() }

// Concurrency is as its options gave it, or 0.
func (j *Job) Concurrency() int { return j.plan.concurrency }

// Stop sends no more requests, and stores the replies that are arriving.
func (j *Job) Stop() { j.control.stop() }

// Abort is Stop without the wait for those replies, which are lost.
func (j *Job) Abort() {
	j.Stop()
	j.control.abort()
}

// Done is closed when the job has ended and given up its lease.
func (j *Job) Done() <-chan struct{} { return j.done }

// Wait returns the run's results, and why the job could not finish, if it could
// not. The report is nil only when the database could not be read.
func (j *Job) Wait() (query.Results, error) {
	<-j.done
	return j.results, j.err
}

func (j *Job) work() {
	defer close(j.done)
	defer j.control.abort()
	go j.recorder.Run()
	faults := make([]error, len(j.models))
	var asking, judging sync.WaitGroup
	var judgeFault error
	for i, model := range j.models {
		asking.Go(func() { faults[i] = model.run() })
	}
	judging.Go(func() {
		judgeFault = j.judge()
		if judgeFault != nil && j.stopping != nil && j.plan.Design.Flag(j.plan.Design.Outcome) != nil {
			j.control.Halt(judgeFault) // no verdict could come
		}
	})
	asking.Wait()
	j.judging.Close()
	judging.Wait()
	writeFault := j.recorder.Close()
	defer j.writer.Close()
	stop := distinct(append(faults, judgeFault))
	j.err = cmp.Or(writeFault, j.writer.Moved(), stop)
	err := j.finish(writeFault == nil, writeFault == nil && stop == nil)
	j.err = cmp.Or(j.err, err, j.writer.Moved())
}

// distinct joins faults, naming once a cause that stopped several models.
func distinct(faults []error) error {
	var kept []error
	for _, fault := range faults {
		if fault != nil && !slices.ContainsFunc(kept, func(other error) bool { return errors.Is(fault, other) }) {
			kept = append(kept, fault)
		}
	}
	return errors.Join(kept...)
}

// finish records how the job ended, with the verdicts that lists show. allStored
// says that the run's accounts hold all that it spent.
func (j *Job) finish(allStored, complete bool) (err error) {
	plan := j.plan
	judged := plan.judgeOnly && j.judging.Usable()
	if plan.judgeOnly {
		err = j.proposal.close(j.err != nil)
	}
	if _, moved := j.writer.Check(); cmp.Or(err, moved) != nil {
		return cmp.Or(err, moved)
	}
	j.results, err = query.Conclude(context.Background(), j.writer.Store(), j.ID, func(run *record.Run) {
		run.Wanted = ""
		run.OverBudget = run.OverBudget || errors.Is(j.err, spend.ErrBudget)
		run.OverCeiling = run.OverCeiling && run.Status != record.Done || errors.Is(j.err, spend.ErrCeiling)
		if allStored {
			run.SpendBound = 0
		}
		switch {
		case judged && plan.due.Covers(record.Akrasia):
			run.Judge, run.JudgeUnchecked = plan.Design.Flag(record.Akrasia).Judge, false
		case plan.judgeOnly:
		case complete:
			run.Status, run.Reason = record.Done, ""
		default:
			run.Status, run.Reason = record.Stopped, j.err.Error()
		}
	}, j.recorder.Commit)
	return err
}

// recording is a job as its recorder sees it.
type recording struct{ *Job }

func (r recording) Halt(cause error)    { r.control.Halt(cause) }
func (r recording) TrialsInFlight() int { return r.control.Board.InFlight() }

// Stamp keeps the run's time in step with its trials, so that a crash leaves the pace known.
func (r recording) Stamp(run *record.Run) {
	if !r.plan.judgeOnly {
		run.Seconds = r.plan.Run.Seconds + r.control.worked().Seconds()
	}
}

func (r recording) Committed(run *record.Run, change store.Change) {
	r.run.Store(run)
	r.stopping.add(change)
}

func (r recording) Waiting(cause error) bool {
	r.control.Notify("", cause.Error(), 0)
	return r.control.inFlight.Err() == nil
}

// Polled follows what any process has asked of the run.
func (r recording) Polled(run *record.Run) {
	if run.Wanted == record.Stopped {
		r.Stop()
		return
	}
	if !r.control.setPaused(run.Wanted == record.Paused) || r.plan.judgeOnly {
		return
	}
	status := cmp.Or(run.Wanted, record.Running)
	if err := r.recorder.Commit(store.Change{Run: func(run *record.Run) { run.Status = status }}); err != nil {
		r.Halt(fmt.Errorf("cannot write to the database: %w", err))
	}
}
