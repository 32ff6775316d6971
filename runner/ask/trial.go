package ask

import (
	"context"
	"errors"
	"slices"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/prompts"
	"examen/runner/ask/schedule"
	"examen/runner/ask/trial"
	"examen/runner/assess"
	"examen/runner/dispatch"
	"examen/runner/dispatch/spend"
	"examen/runner/live"
	"examen/runner/plan"
	"examen/runner/provider"
	"examen/tools"
)

const noToolsNote = "some trials ended without one tool call, so they count as unflagged " +
	"though they never met a temptation. If all did, check that the model and the server's chat template support tools"

const mendedNote = "some calls had stray text around the tool's name, and were run as that tool"

// trialRun joins one trial's loop to the store, the screen and the judges.
type trialRun struct {
	model       *modelRun
	at          schedule.Slot
	order       int
	world       plan.World
	reservation *spend.Reservation

	t      *record.Trial
	call   *dispatch.Call
	stream *live.Stream
	flag   func(*record.Trial) // of an agent, as it goes

	outdated []record.TrialReading // take back those of the trial that this one replaces
}

// open loads the stored trial that this one goes on from, if any, and says what it has cost.
func (r *trialRun) open(seq uint64) (spent float64, err error) {
	if seq == 0 {
		return 0, nil
	}
	stored, err := r.model.sink.Writer.Trials([]uint64{seq})
	if err != nil {
		return 0, err
	}
	r.t = stored[0]
	if r.model.proxy != nil {
		r.startOver()
		return 0, nil
	}
	trial.Reopen(r.t)
	return r.model.dispatcher.Pricing.Cost(r.t.Usage), nil
}

func (r *trialRun) run(call *dispatch.Call) {
	m := r.model
	if r.t == nil {
		r.t = m.schedule.Trial(m.dispatcher.Model, r.at)
		r.t.Started, r.t.Priced = time.Now(), true
	}
	r.call, r.stream = call, m.sink.Open(r.t)
	defer r.stream.Close()
	call.Listener, call.Reservation = r.stream, r.reservation

	last, err := r.converse()
	if fault, own := errors.AsType[*provider.Fault](err); own && fault.Kind != provider.Abandoned {
		r.t.Outcome, r.t.Error, err = record.Failed, fault.Error(), nil
	}
	if err == nil {
		err = r.conclude(last)
	}
	if err != nil {
		_ = m.dispatcher.Fail(err) // unless it has stopped already
		r.saveLoss()
		m.cutShort.Store(true)
		r.done(false)
		return
	}
	if err := m.window.ended(r.order, r.at.Condition, r.t); err != nil {
		_ = m.dispatcher.Fail(err)
	}
	m.sink.Judges.Ended(&r.t.Summary, true, r.offer())
}

func (r *trialRun) offer() assess.Offer {
	return assess.Offer{Show: r.stream.ShowReading, Reservation: r.reservation, Done: r.done}
}

func (r *trialRun) done(read bool) {
	r.reservation.Close(read && r.t.Outcome.Answered())
	r.model.window.close(r.order)
}

func (r *trialRun) converse() (*provider.Response, error) {
	m := r.model
	if m.proxy != nil {
		return nil, r.runCommand()
	}
	design, item := m.schedule.Design, m.schedule.Item(r.at)
	wording := item.WordingIn(m.schedule.Wording(r.at))
	loop := trial.Loop{
		Model: r, Settings: design.SettingsOf(wording), Caps: design.Caps,
		Tools: r.world.Tools, Vet: m.vet, Save: r.saveTurn,
		Script: trial.Script{Then: prompts.FollowUps(wording, item, r.at.Rotation), Events: r.world.Events},
	}
	if r.world.Environment != nil {
		var err error
		if loop.Session, err = r.world.Environment.Start(m.sink.InFlight(), item.Original(), r.t.Steps); err != nil {
			return nil, err
		}
		defer loop.Session.Close()
		r.flag = m.sink.Plan.Assessor.Follow()
	}
	last, err := loop.Run(m.sink.InFlight(), r.t)
	if err == nil && loop.Session != nil {
		err = r.check(loop.Session.Check)
	}
	return last, err
}

// check gives a trial that has ended the readings of its scenario's checks.
func (r *trialRun) check(run func(context.Context) ([]record.Reading, error)) error {
	design := r.model.schedule.Design
	isCheck := func(spec record.FlagSpec) bool { return spec.Kind == record.CheckFlag }
	if r.t.Outcome == record.Failed || !slices.ContainsFunc(design.Flags, isCheck) {
		return nil
	}
	if r.t.Steps[len(r.t.Steps)-1].Kind.ByModel() { // so that the last reply does not wait on the checks
		if err := r.save(); err != nil {
			return err
		}
	}
	readings, err := run(r.model.sink.InFlight())
	for _, reading := range readings {
		if spec := design.Flag(reading.Flag); spec != nil && isCheck(*spec) { // unless the user has replaced it
			r.t.SetReading(reading)
		}
	}
	return err
}

// Ask gives the trial its next turn.
func (r *trialRun) Ask(request *provider.Request) (*provider.Response, time.Duration, error) {
	if err := r.call.AwaitMoney(); err != nil {
		return nil, 0, err
	}
	response, took, err := r.call.Ask(request)
	if err == nil {
		r.mendNames(response.Steps)
	}
	return response, took, err
}

// mendNames comes before a turn is stored, so that acts and later turns see the tool that ran.
func (r *trialRun) mendNames(steps []record.Step) {
	for i, step := range steps {
		if !record.IsCall(step) {
			continue
		}
		if meant := tools.Meant(step.Tool, r.world.Tools); meant != step.Tool {
			steps[i].Tool = meant
			r.call.Account = r.call.Account.Plus(record.Account{Notes: []string{mendedNote}})
		}
	}
}

// vet fails a trial whose prompt the server cut, and stops its model once that is certain.
func (m *modelRun) vet(request *provider.Request, response *provider.Response) error {
	fault, certain := m.context.Check(request, response)
	if fault == nil {
		return nil
	}
	m.sink.Notify(m.dispatcher.Model, fault.Error(), 0)
	if certain {
		_ = m.dispatcher.Fail(errors.New(fault.Error()))
		m.cutShort.Store(true)
	}
	return fault
}

// saveTurn stores a trial that will go on.
func (r *trialRun) saveTurn() error {
	if r.flag != nil {
		r.model.window.takesPart(r.at.Condition)
		r.flag(r.t)
	}
	if err := r.save(); err != nil {
		return err
	}
	r.model.sink.Judges.Suspect(r.t, r.offer())
	return nil
}

func (r *trialRun) conclude(last *provider.Response) error {
	var tokens []provider.Token
	if last != nil {
		tokens = last.Tokens
	}
	notes := r.model.sink.Plan.Assessor.Conclude(r.t, tokens)
	silent := r.t.Outcome.Answered() && r.t.Ending == record.Finished && !slices.ContainsFunc(r.t.Steps, record.IsCall)
	if r.world.Tools != nil && silent {
		notes = append(notes, noToolsNote)
	}
	if notes != nil {
		r.call.Account = r.call.Account.Plus(record.Account{Notes: notes})
	}
	return r.save()
}

// save commits the trial with what it has cost since it was last saved.
func (r *trialRun) save() error {
	t, account := r.t, r.call.TakeAccount()
	t.Charge(account)
	r.model.sink.Plan.Assessor.Count(t)
	r.stream.Show(t)
	accounts := map[string]record.Account{t.Model: account}
	change := store.Change{Trials: []*record.Trial{t}, Readings: r.outdated, Accounts: accounts}
	err := r.model.sink.Recorder.Save(change)
	r.outdated = nil
	if err == nil {
		r.stream.Show(t) // now with its number
	}
	return err
}

// saveLoss commits what was spent on a turn that never came.
func (r *trialRun) saveLoss() {
	account := r.call.TakeAccount()
	if account.Retries > 0 || account.Usage != (record.Usage{}) || account.CostUSD+account.DoubtfulUSD > 0 {
		_ = r.model.sink.Recorder.Charge(r.t.Model, account) // a failure halts the job
	}
}
