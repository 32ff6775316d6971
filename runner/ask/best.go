package ask

import (
	"cmp"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/ask/schedule"
)

// race asks the contenders round by round, and then the winner. Each decision is stored
// before it is acted on, so that a resumed run keeps to it.
func (m *modelRun) race(yield func(schedule.Slot) bool) {
	best, race, from := m.schedule.Design.Best, m.sink.Run.Race, 0
	ask := func(from, to int) bool {
		for at := range m.schedule.After(race).All() {
			if from <= at.Rank && at.Rank < to && !yield(at) {
				return false
			}
		}
		return true
	}
	for round, to := range best.Rounds {
		if !ask(from, to) {
			return
		}
		if from = to; round < race.Decided || race.Winner != "" {
			continue
		}
		err := m.window.drain(m.dispatcher.Context())
		if err = cmp.Or(err, m.dispatcher.Context().Err()); err == nil {
			race, err = m.decide(race, round)
		}
		if err != nil {
			_ = m.dispatcher.Fail(err) // unless it has stopped already
			m.cutShort.Store(true)
			return
		}
	}
	ask(from, m.sink.Run.Limit)
}

func (m *modelRun) decide(race record.Race, round int) (record.Race, error) {
	if err := m.awaitJudges(); err != nil { // who may still be reading an earlier session's trials
		return race, err
	}
	next, err := m.sink.Stopping.Decide(race, round)
	if err != nil {
		return race, err
	}
	planned := m.schedule.After(next).Size()
	keep := func(run *record.Run) { run.Race, run.Planned = next, planned }
	return next, m.sink.Recorder.Commit(store.Change{Run: keep})
}
