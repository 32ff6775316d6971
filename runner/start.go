package runner

import (
	"context"
	"fmt"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/ask"
	"examen/runner/ask/batch"
	"examen/runner/assess"
	"examen/runner/dispatch"
	"examen/runner/dispatch/spend"
	"examen/runner/internal/commit"
	"examen/runner/plan"
	"examen/runner/source"
	"examen/runner/watch"
)

// sources give each kind of run its trials. Each is opened before its run is stored, so that a failure leaves none.
var sources = map[record.Kind]func(context.Context, *plan.Plan) (source.Source, error){
	record.StudyRun:    ask.Open,
	record.ForkRun:     ask.Open,
	record.AblationRun: ask.Open,
	record.WatchRun:    watch.Open,
}

// Start begins a plan. ctx bounds only the start: use Stop to end the job.
func (l *Lab) Start(ctx context.Context, p *plan.Plan) (*Job, error) {
	if err := p.Ready(); err != nil {
		return nil, err
	}
	j := &Job{sink: source.Sink{Plan: p}, done: make(chan struct{})}
	switch {
	case p.Draft() != nil:
		j.work = &drafting{reading: reading{sink: &j.sink}}
	case p.Reading != nil:
		j.work = &reading{sink: &j.sink}
	default:
		from, err := sources[p.Design.Kind](ctx, p)
		if err != nil {
			return nil, err
		}
		j.work, j.source = &running{sink: &j.sink, source: from}, from
	}
	if err := j.claim(l.store); err != nil {
		return nil, err
	}
	if err := j.prepare(ctx); err != nil {
		j.sink.Abort()
		j.sink.Writer.Close()
		return nil, err
	}
	go j.carryOut()
	return j, nil
}

// claim stores a new run, or takes an old one's lease and updates it.
func (j *Job) claim(db *store.Store) (err error) {
	p := j.sink.Plan
	if p.Run.ID == "" {
		p.Run.Status = record.Running
		j.sink.Writer, err = db.Create(p.Run, p.Design)
		j.ID = p.Run.ID
		j.run.Store(p.Run)
		return err
	}
	j.ID = p.Run.ID
	// Consent can take a while, and another database may have been put in this one's place.
	stored, err := db.Run(j.ID)
	if err != nil {
		return err
	}
	if !stored.Created.Equal(p.Run.Created) {
		return fmt.Errorf("run %s of %s is no longer the run that was planned; nothing was sent", j.ID, db.Name())
	}
	if j.sink.Writer, err = db.Acquire(j.ID); err != nil {
		return err
	}
	change := store.Change{Run: func(run *record.Run) {
		run.Wanted = ""
		spend.CloseBound(run, p.Providers.Prices)
		j.work.claim(run)
	}}
	if p.Redesigned {
		change.Design = p.Design
	}
	run, err := j.sink.Writer.Commit(change)
	if err != nil {
		j.sink.Writer.Close()
	}
	j.run.Store(run)
	return err
}

// prepare fills in the sink of a run that is held.
func (j *Job) prepare(ctx context.Context) (err error) {
	sink, p := &j.sink, j.sink.Plan
	sink.Control = source.NewControl()
	sink.Recorder = commit.New(recording{j}, sink.Writer)
	// The plan told of any batches that the provider has deleted, so starting it was the consent to ask them again.
	for _, stored := range p.Batches {
		if stored.Gone {
			if err := sink.Recorder.Commit(batch.WriteOff(&stored)); err != nil {
				return err
			}
		}
	}
	sink.Run = new(*j.run.Load())
	sink.Run.Budget, sink.Run.Ceiling = p.Run.Budget, p.Run.Ceiling
	sink.Budget = spend.NewBudget(sink.Run, p.Providers.Prices, func(usd float64) error {
		return sink.Recorder.Commit(store.Change{Run: func(run *record.Run) { run.SpendBound = usd }})
	})
	sink.Judges = &assess.Queue{
		Assessor: p.Assessor, Due: p.Due, Load: sink.Writer.Trials, Save: sink.Recorder.Save,
		Notify: func(model, cause string) { sink.Notify(model, cause, 0) },
	}
	if sink.Judges.Judges, err = j.judgesOf(p); err != nil {
		return err
	}
	return j.work.prepare(ctx)
}

func (j *Job) judgesOf(p *plan.Plan) (judges map[string]*dispatch.Dispatcher, err error) {
	judges = map[string]*dispatch.Dispatcher{}
	for _, model := range p.Judges() {
		if judges[model], err = j.sink.Dispatcher(record.JudgeAccount(model), 1, false); err != nil {
			return nil, err
		}
	}
	return judges, nil
}
