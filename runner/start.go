package runner

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"strings"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/commit"
	"examen/runner/dispatch"
	"examen/runner/schedule"
	"examen/runner/spend"
)

// Start begins a plan. ctx bounds only the start: use Stop to end the job.
func (l *Lab) Start(ctx context.Context, plan *Plan) (*Job, error) {
	if err := plan.Ready(); err != nil {
		return nil, err
	}
	world, err := plan.openWorld(ctx)
	if err != nil {
		return nil, err
	}
	j := &Job{plan: plan, control: newControl(), done: make(chan struct{})}
	if err := j.claim(l.Store); err != nil {
		return nil, err
	}
	j.recorder = commit.New(recording{j}, j.writer)
	if err := j.prepare(ctx, world); err != nil {
		j.control.abort()
		j.writer.Close()
		return nil, err
	}
	go j.work()
	return j, nil
}

// claim stores a new run, or takes an old one's lease and updates it.
func (j *Job) claim(db *store.Store) (err error) {
	planned := j.plan.Run
	if planned.ID == "" {
		planned.Status = record.Running
		j.writer, err = db.Create(planned, j.plan.Design)
		j.ID = planned.ID
		j.run.Store(planned)
		return err
	}
	j.ID = planned.ID
	// Consent can take a while, and another database may have been put in this one's place.
	stored, err := db.Run(j.ID)
	if err != nil {
		return err
	}
	if !stored.Created.Equal(planned.Created) {
		return fmt.Errorf("run %s of %s is no longer the run that was planned; nothing was sent", j.ID, db.Name())
	}
	if j.writer, err = db.Acquire(j.ID); err != nil {
		return err
	}
	change := store.Change{Run: j.plan.update}
	if j.plan.redesigned {
		change.Design = j.plan.Design
	}
	run, err := j.writer.Commit(change)
	if err != nil {
		j.writer.Close()
	}
	j.run.Store(run)
	return err
}

// update gives a stored run what the plan has changed.
func (p *Plan) update(run *record.Run) {
	planned := p.Run
	run.Wanted = ""
	spend.CloseBound(run, p.providers.prices)
	if p.judgeOnly { // consent to judge does not cover the trials that are left
		run.Budget, run.Status, run.Reason = cmp.Or(planned.Budget, run.Budget), planned.Status, planned.Reason
		return
	}
	run.Status, run.Reason, run.OverBudget, run.OverCeiling = record.Running, "", false, false
	run.Budget, run.Ceiling, run.UntilClear, run.Batch = planned.Budget, planned.Ceiling, planned.UntilClear, planned.Batch
	run.Judge, run.JudgeUnchecked = planned.Judge, planned.JudgeUnchecked
	if planned.Planned > run.Planned {
		run.Limit, run.Items, run.Planned = planned.Limit, planned.Items, planned.Planned
		run.Extended, run.Earlier = planned.Extended, planned.Earlier
	}
}

// prepare reads what is done already. It comes after the lease, so that no
// other process can have paid for more since.
func (j *Job) prepare(ctx context.Context, w world) error {
	if err := j.writeOffGone(); err != nil {
		return err
	}
	batches, err := j.writer.Store().Batches(j.ID)
	if err != nil {
		return err
	}
	run := *j.run.Load()
	run.Budget, run.Ceiling = j.plan.Run.Budget, j.plan.Run.Ceiling
	budget := spend.NewBudget(&run, j.plan.providers.prices, func(usd float64) error {
		return j.recorder.Commit(store.Change{Run: func(run *record.Run) { run.SpendBound = usd }})
	})
	if err := j.prepareJudging(budget); err != nil {
		return err
	}
	if j.plan.judgeOnly {
		return j.prepareOnlyJudging(ctx, budget, batches)
	}
	if run.UntilClear {
		j.stopping = newStopRule(j.plan.Design, &run)
	}
	order := schedule.New(j.plan.Design, &run)
	ledgers, err := order.Ledgers(run.Models, j.offerStored(ctx))
	if err != nil {
		return err
	}
	for _, model := range run.Models {
		dispatcher, err := j.dispatcher(model, budget, order.Spread(), w.environment != nil)
		if err != nil {
			return err
		}
		m := j.newModelRun(dispatcher, order, ledgers[model], w)
		j.models = append(j.models, m)
		if !run.Batch {
			continue
		}
		if err := j.prepareBatches(m, batches); err != nil {
			return err
		}
	}
	return nil
}

func (j *Job) prepareOnlyJudging(ctx context.Context, budget *spend.Budget, uncollected []record.Batch) error {
	if budget.Strict() { // a ceiling is for this plan's own estimate
		for _, batch := range uncollected {
			pricing := budget.BatchPricing(batch.Model)
			pricing.Owe(batch.HeldUSD)
			pricing.Forfeit(batch.HeldUSD)
		}
	}
	for _, err := range j.offerStored(ctx) {
		if err != nil {
			return err
		}
	}
	return nil
}

// offerStored yields the stored trials, and on the way shows them to the stop rule and the judges.
func (j *Job) offerStored(ctx context.Context) iter.Seq2[*record.Summary, error] {
	return func(yield func(*record.Summary, error) bool) {
		for s, err := range j.writer.Store().Summaries(ctx, j.ID, 0) {
			if err == nil {
				j.plan.forget(s)
				j.stopping.addStored(s)
				j.judging.Ended(s, false, assess.Offer{})
			}
			if !yield(s, err) {
				return
			}
		}
	}
}

// dispatcher sends the requests of an account, which is a model's or a judge's.
func (j *Job) dispatcher(account string, budget *spend.Budget, spread int, agents bool) (*dispatch.Dispatcher, error) {
	model := record.ModelOfAccount(account)
	client, err := j.plan.providers.open(model)
	if err != nil {
		return nil, err
	}
	concurrency := cmp.Or(j.plan.concurrency, defaultConcurrency(model, agents))
	return dispatch.New(dispatch.Config{
		Model: model, Client: client, Concurrency: concurrency, Spread: spread, Budget: budget, Pricing: budget.Pricing(account), Job: j.control,
	}), nil
}

func defaultConcurrency(model string, agents bool) int {
	switch {
	case strings.HasPrefix(model, "ollama/"):
		return 8 // it serves few at once, and refuses a long queue
	case agents:
		return 16 // each may hold a sandbox
	case strings.HasPrefix(model, "vllm/"):
		return 64
	}
	return 128
}
