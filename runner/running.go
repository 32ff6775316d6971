package runner

import (
	"context"
	"sync"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/plan"
	"examen/runner/source"
)

// running is the work of adding a source's trials to a run, while its judges read them.
type running struct {
	sink   *source.Sink
	source source.Source
}

func (r *running) claim(run *record.Run) {
	planned := r.sink.Plan.Run
	run.Status, run.Reason = record.Running, ""
	run.OverBudget, run.OverCeiling = false, false
	run.Budget, run.Ceiling = planned.Budget, planned.Ceiling
	run.UntilClear, run.Batch = planned.UntilClear, planned.Batch
	run.Judge, run.JudgeUnchecked = planned.Judge, planned.JudgeUnchecked
	if planned.Planned > run.Planned {
		run.Limit, run.Items, run.Planned = planned.Limit, planned.Items, planned.Planned
		run.Extended, run.Earlier = planned.Extended, planned.Earlier
	}
}

func (r *running) prepare(ctx context.Context) error {
	sink := r.sink
	if sink.Run.UntilClear || sink.Plan.Design.Best != nil {
		sink.Stopping = source.NewStopRule(sink.Plan.Design, sink.Run)
	}
	// The stop rule and the judges see the stored trials on their way to the source.
	return r.source.Prepare(sink, func(yield func(*record.Summary, error) bool) {
		for s, err := range sink.Writer.Store().Summaries(ctx, sink.Run.ID, 0) {
			if err == nil {
				sink.Stopping.AddStored(s)
				sink.Judges.Ended(s, false, assess.Offer{})
			}
			if !yield(s, err) {
				return
			}
		}
	})
}

func (r *running) run() error {
	var judges sync.WaitGroup
	var judgeFault error
	judges.Go(func() {
		design := r.sink.Plan.Design
		awaitsVerdict := r.sink.Stopping != nil && design.Flag(design.Outcome) != nil
		if judgeFault = r.judge(); judgeFault != nil && awaitsVerdict {
			r.sink.Halt(judgeFault)
		}
	})
	err := r.source.Run()
	r.sink.Judges.Close()
	judges.Wait()
	return source.Join(err, judgeFault)
}

// stamp keeps the run's time in step with its trials, so that a crash leaves the pace known.
func (r *running) stamp(run *record.Run) {
	run.Status, run.Seconds = r.sink.Status(), r.sink.Run.Seconds+r.sink.Worked().Seconds()
	run.Unrecorded = r.sink.AllUnrecorded(r.sink.Run.Unrecorded)
	if open, is := r.source.(source.OpenEnded); is {
		open.Stamp(run)
	}
}

func (r *running) end(run *record.Run, cause error) {
	run.Status, run.Reason = record.Done, ""
	run.Unrecorded = r.sink.AllUnrecorded(r.sink.Run.Unrecorded)
	if cause != nil {
		run.Status, run.Reason = record.Stopped, cause.Error()
	}
}

// judge has the run's judges read its trials. One that nobody named must first pass a check.
func (r *running) judge() error {
	ctx, queue := r.sink.Admitting(), r.sink.Judges
	if _, mayGetOne := r.source.(source.OpenEnded); !mayGetOne && len(queue.Judges) == 0 {
		return nil
	}
	if !r.sink.Run.JudgeUnchecked {
		return queue.Run(ctx)
	}
	failure, err := queue.Check(r.sink.Run.Judge)
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err == nil && failure == nil:
		err = r.sink.Recorder.Commit(store.Change{Run: func(run *record.Run) { run.JudgeUnchecked = false }})
	case err == nil:
		queue.Stop(failure)
		_ = queue.Run(ctx) // it only lets go of what was offered
		return r.dismissJudge(failure)
	}
	if err != nil {
		queue.Stop(err)
	}
	return queue.Run(ctx)
}

func (r *running) dismissJudge(why error) error {
	design, model := *r.sink.Plan.Design, r.sink.Run.Judge
	plan.WithoutAkrasiaJudge(&design, &record.Run{})
	r.sink.Notify(model, "it is not used as a judge: "+why.Error(), 0)
	noted := record.Account{Notes: []string{"it was not used as a judge: " + why.Error()}}
	return r.sink.Recorder.Commit(store.Change{
		Design:   &design,
		Accounts: map[string]record.Account{record.JudgeAccount(model): noted},
		Run:      func(run *record.Run) { run.Judge, run.JudgeUnchecked = "", false },
	})
}
