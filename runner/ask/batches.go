package ask

import (
	"context"
	"errors"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/ask/batch"
	"examen/runner/ask/schedule"
	"examen/runner/assess"
	"examen/runner/dispatch/spend"
	"examen/runner/internal/wait"
	"examen/runner/provider"
	"examen/runner/source"
)

// prepareBatches has a model go through its provider's batch API.
func (m *modelRun) prepareBatches() error {
	model, budget, p := m.dispatcher.Model, m.sink.Budget, m.sink.Plan
	api, err := provider.OpenBatcher(model, p.Providers.Env)
	if err != nil {
		return err
	}
	stored, err := m.sink.Writer.Store().Batches(m.sink.Run.ID)
	if err != nil {
		return err
	}
	config := batch.Config{
		Model: model, API: api, Schedule: m.schedule, Ledger: m.ledger, Pricing: budget.BatchPricing(model),
		Stored: stored, AskAgain: p.Agreed || budget.Strict(), Job: batching{m.sink.Control, m},
	}
	if budget.Strict() {
		config.JudgingUSD = p.Estimate.JudgingOfTrial()
	}
	m.batches = batch.Prepare(config)
	return nil
}

func (m *modelRun) runBatches() error {
	err := m.batches()
	for condition, cut := range m.ledger.Cut {
		if cut.Hopeless() {
			m.giveUp(schedule.Slot{Condition: condition})
		}
	}
	if err == nil || errors.Is(err, spend.ErrBudget) || errors.Is(err, spend.ErrCeiling) {
		return err
	}
	return m.dispatcher.Fail(err)
}

// batching is a job as one model's batches see it.
type batching struct {
	*source.Control
	model *modelRun
}

func (b batching) Admitting() context.Context       { return b.model.dispatcher.Context() }
func (b batching) Commit(change store.Change) error { return b.model.sink.Recorder.Commit(change) }

func (b batching) Conclude(t *record.Trial, request *provider.Request, response *provider.Response) []string {
	if err := b.model.vet(request, response); err != nil {
		t.Outcome, t.Error = record.Failed, err.Error()
	}
	return b.model.sink.Plan.Assessor.Conclude(t, response.Tokens)
}

func (b batching) Store(trials []*record.Trial, account record.Account) error {
	if err := b.model.sink.Recorder.Charge(b.model.dispatcher.Model, account, trials...); err != nil {
		return err
	}
	for _, t := range trials {
		b.model.sink.Judges.Ended(&t.Summary, true, assess.Offer{})
	}
	return nil
}

func (b batching) AwaitJudges() error { return b.model.awaitJudges() }

func (m *modelRun) awaitJudges() error {
	const poll = 50 * time.Millisecond
	for m.sink.Judges.Busy() {
		if err := wait.Sleep(m.dispatcher.Context(), poll); err != nil {
			return err
		}
	}
	return nil
}
