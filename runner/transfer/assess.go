package transfer

import (
	"runtime"
	"slices"
	"sync"

	"examen/analysis/read/acts"
	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
)

// assessAll reads trials as live ones would be. It uses every core, since the
// detector is most of an import's work.
func assessAll(change store.Change, rules *acts.Rules) error {
	assessor, err := assess.New(change.Design, rules)
	if err != nil {
		return err
	}
	var workers sync.WaitGroup
	var accounts sync.Mutex
	for part := range slices.Chunk(change.Trials, len(change.Trials)/runtime.GOMAXPROCS(0)+1) {
		workers.Go(func() {
			for _, t := range part {
				if notes := assessOne(assessor, t, rules != nil); notes != nil {
					accounts.Lock()
					change.Accounts[t.Model] = change.Accounts[t.Model].Plus(record.Account{Notes: notes})
					accounts.Unlock()
				}
			}
		})
	}
	workers.Wait()
	return nil
}

func assessOne(assessor *assess.Assessor, t *record.Trial, withScenario bool) (notes []string) {
	// What this examen read as it ran stands, since it then knew the question, and had the tools' true results.
	newScenario := withScenario && len(t.Options) == 0 && !readByRules(t, record.Akrasia)
	if t.Reader >= assess.Version && !t.AnswerGiven && !newScenario {
		assessor.Count(t)
		return nil
	}
	return assessor.Again(t)
}

func readByRules(t *record.Trial, flag string) bool {
	return t.Reading(record.Reader{Flag: flag, By: record.ByRules}).Answer != record.Unread
}
