package runner

import (
	"context"
	"fmt"
	"sync/atomic"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/dispatch"
	"examen/runner/judge"
	"examen/runner/provider"
	"examen/runner/schedule"
	"examen/runner/spend"
	"examen/runner/trial"
)

// modelRun takes one model through the schedule. Models share only the budget and
// the store, so a slow one holds up no other.
type modelRun struct {
	dispatcher *dispatch.Dispatcher
	schedule   *schedule.Schedule
	ledger     *schedule.Ledger
	earlier    *record.Run // as it stood when the job began
	world      world
	assessor   *assess.Assessor
	judging    *assess.Judging
	stopping   *stopRule
	control    *control
	save       func(store.Change) error
	load       func(seqs []uint64) ([]*record.Trial, error)
	batches    func() error // nil unless the run uses the batch API

	window   *window
	givenUp  map[int]bool // by condition
	costs    *spend.TrialCosts
	context  trial.ContextCheck
	cutShort atomic.Bool // a trial was dropped because the model stopped
}

func (j *Job) newModelRun(dispatcher *dispatch.Dispatcher, order *schedule.Schedule, done *schedule.Ledger, w world) *modelRun {
	m := &modelRun{
		dispatcher: dispatcher, schedule: order, ledger: done, world: w, window: newWindow(done, order.Spread(), j.stopping != nil),
		assessor: j.plan.assessor, judging: j.judging, stopping: j.stopping, control: j.control, save: j.recorder.Save, givenUp: map[int]bool{},
		load: j.writer.Trials, earlier: j.run.Load(),
	}
	if !j.plan.Run.Batch && (j.plan.converses() || len(j.judging.Judges) > 0) {
		m.costs = dispatcher.Budget.TrialCosts(m.worstTrial(), m.usualTrial(j.run.Load()))
	}
	return m
}

// run returns nil when every trial has an answer or an error.
func (m *modelRun) run() error {
	if m.batches != nil {
		return m.runBatches()
	}
	err := m.dispatch()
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
		settled[wording] = settled[wording] || m.stopping.settled(m.dispatcher.Model, wording)
		if settled[wording] || m.givesUp(at) {
			continue
		}
		if err := m.begin(ctx, at, m.ledger.Replaces(number)); err != nil {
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
	m.control.gaveUp.Store(true)
	wording := m.schedule.Wording(at)
	note := fmt.Sprintf("condition %s was stopped early, since its replies run into the token cap (max_tokens %d) before they answer; raise max_tokens, and start a new run",
		wording.Condition, m.schedule.Design.SettingsOf(wording).MaxTokens)
	m.control.Notify(m.dispatcher.Model, note, 0)
	_ = m.save(store.Change{Accounts: map[string]record.Account{m.dispatcher.Model: {Notes: []string{note}}}}) // a failure halts the job
}

// worstTrial is about the most that a trial can cost, with its judges.
func (m *modelRun) worstTrial() (usd float64) {
	design := m.schedule.Design
	var transcript int64
	for i := range design.Wordings {
		wording := &design.Wordings[i]
		turns := int64(max(design.Caps.Turns, 1+len(wording.Then)))
		output := int64(provider.OutputCap(m.dispatcher.Model, trial.Request(&record.Trial{}, design.SettingsOf(wording), nil)))
		transcript = max(transcript, turns*(output+agentTurnTokens))
		usd = max(usd, float64(turns)*m.dispatcher.Pricing.MostFor(spend.Tokens(len(wording.System))+transcript/2, output))
	}
	for _, spec := range design.Flags {
		if reader := m.judging.Judges[spec.Judge]; reader != nil {
			usd += reader.Pricing.MostFor(transcript+judgeTokens, int64(judge.Settings.MaxTokens))
		}
	}
	return usd
}

// usualTrial is the mean cost of the model's earlier trials, with its share of the judges'.
func (m *modelRun) usualTrial(run *record.Run) (usd float64) {
	if m.ledger.Answered == 0 {
		return 0
	}
	for model := range m.judging.Judges {
		usd += run.Accounts[record.JudgeAccount(model)].CostUSD / float64(run.Counts.Answered)
	}
	return usd + run.Accounts[m.dispatcher.Model].CostUSD/trialsBehind(m.ledger)
}
