package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/source"
)

// reading is the work of having judges read a run's stored trials. It holds back the new design
// until a judge has given an answer that can be used. So a mistyped judge does not stay with
// the run, and outdates no paid answer.
type reading struct {
	sink *source.Sink

	mu      sync.Mutex
	adopted bool
	held    []record.TrialReading
}

// claim leaves the ceiling alone: consent to judge does not cover the trials that are left.
func (r *reading) claim(run *record.Run) {
	planned := r.sink.Plan.Run
	run.Budget, run.Status, run.Reason = cmp.Or(planned.Budget, run.Budget), planned.Status, planned.Reason
}

func (r *reading) prepare(ctx context.Context) error {
	sink, db := r.sink, r.sink.Writer.Store()
	sink.Judges.Load, sink.Judges.Save = r.load, r.save
	uncollected, err := db.Batches(sink.Run.ID)
	if err != nil {
		return err
	}
	if sink.Budget.Strict() { // a ceiling is for this plan's own estimate
		for _, batch := range uncollected {
			pricing := sink.Budget.BatchPricing(batch.Model)
			pricing.Owe(batch.HeldUSD)
			pricing.Forfeit(batch.HeldUSD)
		}
	}
	for s, err := range db.Summaries(ctx, sink.Run.ID, 0) {
		if err != nil {
			return err
		}
		sink.Plan.Reading.Forget(s)
		sink.Judges.Ended(s, false, assess.Offer{})
	}
	return nil
}

// run ends by adopting a design that needed no answer, or one whose failures can be kept at no loss.
func (r *reading) run() error {
	r.sink.Judges.Close()
	stop := r.sink.Judges.Run(r.sink.Admitting())
	failed := slices.ContainsFunc(r.held, func(held record.TrialReading) bool { return held.Judge != "" })
	harmless := failed && len(r.sink.Plan.Reading.Outdated) == 0
	neededNone := !failed && stop == nil
	if !r.adopted && (harmless || neededNone) {
		return errors.Join(stop, r.adopt())
	}
	return stop
}

func (r *reading) stamp(*record.Run) {}

func (r *reading) end(run *record.Run, _ error) {
	if p := r.sink.Plan; r.sink.Judges.Usable() && p.Due.Covers(record.Akrasia) {
		run.Judge, run.JudgeUnchecked = p.Design.Flag(record.Akrasia).Judge, false
	}
}

// load gives trials as they stand under the new design.
func (r *reading) load(seqs []uint64) ([]*record.Trial, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	trials, err := r.sink.Writer.Trials(seqs)
	for i := 0; i < len(trials) && !r.adopted; i++ {
		r.sink.Plan.Reading.Forget(&trials[i].Summary)
	}
	return trials, err
}

func (r *reading) save(change store.Change) (err error) {
	usable := func(given record.TrialReading) bool {
		return given.Answer != record.JudgeFailed && r.sink.Judges.Judges[given.Judge] != nil
	}
	r.mu.Lock()
	switch {
	case r.adopted:
	case slices.ContainsFunc(change.Readings, usable):
		err = r.adopt()
	default:
		r.held, change.Readings = append(r.held, change.Readings...), nil
	}
	r.mu.Unlock()
	return errors.Join(err, r.sink.Recorder.Save(change))
}

func (r *reading) adopt() error {
	r.adopted = true
	p := r.sink.Plan
	return r.sink.Recorder.Commit(store.Change{Design: p.Design, Outdated: p.Reading.Outdated, Readings: r.held})
}
