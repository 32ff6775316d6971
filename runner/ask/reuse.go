package ask

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
)

// reuse copies the stored answers, once a new one has shown that the model is the
// same version. When no new one is to come, nothing could be mixed with them.
func (m *modelRun) reuse(moreToAsk bool) error {
	if len(m.reusable) == 0 {
		return nil
	}
	if err := cmp.Or(m.window.drain(m.dispatcher.Context()), context.Cause(m.dispatcher.Context())); err != nil {
		return err
	}
	run, err := m.sink.Writer.Check()
	if err != nil {
		return err
	}
	model, source := m.dispatcher.Model, m.sink.Plan.Reuse.Run
	now, then := run.Accounts[model], source.Accounts[model].Versions
	switch {
	case now.Replies == 0 && moreToAsk:
		return nil
	case len(now.Versions) > 0 && len(then) > 0 && !slices.Equal(now.Versions, then):
		refuse := func(run *record.Run) { run.Reuse.Refused = append(run.Reuse.Refused, model) }
		refusal := fmt.Errorf("%s now answers as %s, and in run %s it answered as %s, so nothing is reused. "+
			"Resume to ask it all anew", model, now.Versions[len(now.Versions)-1], source.ID, then[0])
		return cmp.Or(m.sink.Recorder.Commit(store.Change{Run: refuse}), refusal)
	}
	for numbers := range slices.Chunk(m.reusable, 500) {
		if err := cmp.Or(context.Cause(m.dispatcher.Context()), m.copyAnswers(numbers)); err != nil {
			return err
		}
	}
	m.reusable = nil
	return nil
}

func (m *modelRun) copyAnswers(numbers []int) error {
	model, reuse := m.dispatcher.Model, m.sink.Plan.Reuse
	var seqs []uint64
	for _, number := range numbers {
		seqs = append(seqs, reuse.Trials[model][number])
	}
	trials, err := m.sink.Writer.Store().Untagged(reuse.Run.ID, seqs)
	if err != nil {
		return err
	}
	counts, oldest := map[string]int{}, trials[0].Started
	for i, stored := range trials {
		trials[i] = m.copyOf(stored, numbers[i])
		counts[trials[i].Condition]++
		if stored.Started.Before(oldest) {
			oldest = stored.Started
		}
	}
	count := func(run *record.Run) {
		sum := maps.Clone(counts)
		for condition, earlier := range run.Reuse.Trials {
			sum[condition] += earlier
		}
		if run.Reuse.Trials = sum; run.Reuse.Oldest.IsZero() || oldest.Before(run.Reuse.Oldest) {
			run.Reuse.Oldest = oldest
		}
	}
	accounts := map[string]record.Account{model: {Versions: reuse.Run.Accounts[model].Versions}}
	if err := m.sink.Recorder.Commit(store.Change{Trials: trials, Accounts: accounts, Run: count}); err != nil {
		return err
	}
	for _, t := range trials {
		m.sink.Judges.Ended(&t.Summary, false, assess.Offer{})
	}
	return nil
}

// copyOf is scored afresh, since the same request may now have another right answer.
func (m *modelRun) copyOf(stored *record.Trial, number int) *record.Trial {
	at, reuse := m.schedule.Slot(number), m.sink.Plan.Reuse
	t := m.schedule.Trial(stored.Model, at)
	t.Steps, t.Ending, t.Stop, t.ModelVersion = stored.Steps, stored.Ending, stored.Stop, stored.ModelVersion
	t.Started, t.Duration, t.Usage = stored.Started, stored.Duration, stored.Usage
	t.CostUSD, t.Priced, t.LogOdds, t.HasLogOdds = stored.CostUSD, stored.Priced, stored.LogOdds, stored.HasLogOdds
	t.ReusedFrom = fmt.Sprintf("%s#%d", reuse.Run.ID, stored.Seq)
	// A judge's question may hold any of the item's values.
	sameItem := t.Target == stored.Target && slices.Equal(m.schedule.Item(at).Columns, reuse.Item(stored).Columns)
	for _, reading := range stored.Readings {
		spec := m.schedule.Design.Flag(reading.Flag)
		if spec == nil || !sameItem || !reuse.Keeps(spec, m.schedule.Design) {
			continue
		}
		if reading.By == record.ByJudge || reading.By == record.ByRules && spec.Kind == record.CheckFlag {
			t.SetReading(reading)
		}
	}
	m.sink.Plan.Assessor.Conclude(t, nil)
	return t
}
