package assess

import (
	"slices"

	"examen/data/record"
)

// readFailed is a yes for what a trial did before it failed, and otherwise unknown.
// A conversation's flags are about its last turn, which came only if the token cap cut it.
func (a *Assessor) readFailed(f *flag, t *record.Trial) record.Reading {
	shown := a.design.Agents() || slices.ContainsFunc(t.Steps, record.IsCall) || t.Ending == record.TokenCap
	among := f.Among == "" || t.Reading(f.among).Answer == record.Yes
	if f.Kind == record.PatternFlag && shown && among && f.Turn == 0 && !f.Not {
		if found := f.rule.Read(a.view(t)); found.Answer == record.Yes && f.Classes == nil {
			return found
		}
	}
	return record.Reading{Answer: record.Unanswered}
}
