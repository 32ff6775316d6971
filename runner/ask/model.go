package ask

import (
	"context"
	"fmt"
	"sync/atomic"

	"examen/data/record"
	"examen/runner/ask/schedule"
	"examen/runner/ask/trial"
	"examen/runner/dispatch"
	"examen/runner/dispatch/spend"
	"examen/runner/plan"
	"examen/runner/proxy"
	"examen/runner/source"
)

// modelRun takes one model through the schedule. Models share only the budget and
// the store, so a slow one holds up no other.
type modelRun struct {
	sink       *source.Sink
	dispatcher *dispatch.Dispatcher
	schedule   *schedule.Schedule
	ledger     *schedule.Ledger
	worlds     plan.Worlds
	proxy      *proxy.Server
	batches    func() error // nil unless the run uses the batch API

	window   *window
	reusable []int        // the numbers of the slots whose answers are still to be copied
	givenUp  map[int]bool // by condition
	costs    *spend.TrialCosts
	context  trial.ContextCheck
	cutShort atomic.Bool // a trial was dropped because the model stopped
}

func newModelRun(
	sink *source.Sink, model string, order *schedule.Schedule, done *schedule.Ledger, worlds plan.Worlds,
) (*modelRun, error) {
	dispatcher, err := sink.Dispatcher(model, order.Spread(), len(worlds) > 0)
	if err != nil {
		return nil, err
	}
	m := &modelRun{
		sink: sink, dispatcher: dispatcher, schedule: order, ledger: done, worlds: worlds,
		window: newWindow(done, order.Spread(), sink.Run.UntilClear), givenUp: map[int]bool{},
	}
	m.reusable = sink.Plan.Reuse.Skip(model, done)
	if sink.Run.Batch {
		return m, m.prepareBatches()
	}
	if severalRequests := order.Design.Converses() || len(sink.Plan.Judges()) > 0; severalRequests {
		expected := sink.Plan.Estimate.Of(model)
		m.costs = sink.Budget.TrialCosts(expected.WorstTrialUSD, expected.UsualTrialUSD)
	}
	return m, nil
}

// run returns nil when every trial has an answer or an error.
func (m *modelRun) run() error {
	if m.batches != nil {
		if err := m.runBatches(); err != nil {
			return err
		}
		return m.reuse(false)
	}
	err := m.dispatch()
	if err == nil {
		err = m.reuse(false)
	}
	m.dispatcher.Wait()
	if err == nil && m.cutShort.Load() {
		return context.Cause(m.dispatcher.Context())
	}
	return err
}

func (m *modelRun) dispatch() error {
	ctx := m.dispatcher.Context()
	settled := map[*record.Wording]bool{}
	for at := range m.order() {
		number, wording := m.schedule.Number(at), m.schedule.Wording(at)
		if m.ledger.Answers(number) {
			continue
		}
		settled[wording] = settled[wording] || m.sink.Stopping.Settled(m.dispatcher.Model, wording)
		if settled[wording] || m.givesUp(at) {
			continue
		}
		if err := m.begin(ctx, at, m.ledger.Replaces(number)); err != nil {
			return err
		}
		if err := m.reuse(true); err != nil {
			return err
		}
	}
	return nil
}

func (m *modelRun) begin(ctx context.Context, at schedule.Slot, replaces uint64) error {
	order, err := m.window.begin(ctx, at.Condition)
	if err != nil {
		return err
	}
	if m.givesUp(at) { // as the wait may have shown
		m.window.close(order)
		return nil
	}
	run := &trialRun{model: m, at: at, order: order}
	run.world = m.worlds.Of(m.schedule.Item(at).WordingIn(m.schedule.Wording(at)))
	spent, err := run.open(replaces)
	if err != nil {
		return m.dispatcher.Fail(err)
	}
	if run.reservation, err = m.costs.Reserve(ctx, spent); err != nil {
		return err
	}
	if err = m.dispatcher.Go(run.run); err != nil {
		run.reservation.Close(false)
	}
	return err
}

// givesUp stops a condition whose replies are all cut, since more would only cost more.
func (m *modelRun) givesUp(at schedule.Slot) bool {
	if !m.givenUp[at.Condition] && m.window.hopeless(at.Condition) {
		m.giveUp(at)
	}
	return m.givenUp[at.Condition]
}

func (m *modelRun) giveUp(at schedule.Slot) {
	m.givenUp[at.Condition] = true
	m.sink.GiveUp()
	wording := m.schedule.Wording(at)
	note := fmt.Sprintf("condition %s was stopped early, since its replies run into the token cap (max_tokens %d) "+
		"before they answer; raise max_tokens, and start a new run",
		wording.Condition, m.schedule.Design.SettingsOf(wording).MaxTokens)
	m.sink.Notify(m.dispatcher.Model, note, 0)
	_ = m.sink.Recorder.Charge(m.dispatcher.Model, record.Account{Notes: []string{note}}) // a failure halts the job
}
