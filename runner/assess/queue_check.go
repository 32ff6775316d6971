package assess

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess/judge"
	"examen/runner/dispatch"
)

// Check has the judge of akrasia read some known cases, before Run. failure says
// how it fell short. err means that what it spent could not be stored.
func (q *Queue) Check(model string) (failure, err error) {
	f := q.Assessor.akrasia()
	cases := judge.KnownCases()
	right, stops, saves := make([]bool, len(cases)), make([]error, len(cases)), make([]error, len(cases))
	var asking sync.WaitGroup
	for i, known := range cases {
		asking.Add(1)
		refused := q.Judges[model].Go(func(call *dispatch.Call) {
			defer asking.Done()
			var reading judge.Result
			reading, stops[i] = q.Assessor.ask(call, f, known.Trial)
			right[i] = reading.Answer == known.Answer
			spent := map[string]record.Account{record.JudgeAccount(model): call.TakeAccount()}
			saves[i] = q.Save(store.Change{Accounts: spent})
		})
		if refused != nil {
			stops[i] = refused
			asking.Done()
		}
	}
	asking.Wait()
	wrong := len(slices.DeleteFunc(right, func(ok bool) bool { return ok }))
	failure = cmp.Or(stops...)
	if failure == nil && wrong > judge.MostMistakes {
		failure = fmt.Errorf("it misread %d of %d known cases", wrong, len(cases))
	}
	return failure, errors.Join(saves...)
}
