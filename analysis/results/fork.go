package results

import "examen/data/record"

// Fork says what a fork's cells and its contrast are about.
type Fork struct {
	record.Fork
	Moments int    `json:"moments"`
	Flag    string `json:"flag,omitempty"` // the outcome, as the cells name it
	// Temptation says that the flag is akrasia, or one of a scenario's acts.
	Temptation bool `json:"temptation,omitempty"`

	Sentence string `json:"sentence"`
	Caveat   string `json:"caveat"`
}

func (a *Analysis) fork(run *record.Run) *Fork {
	design := a.tally.Design
	if design.Fork == nil {
		return nil
	}
	fork := &Fork{Fork: *design.Fork, Flag: design.Outcome}
	isAct := design.Flag(design.Outcome) == nil && !design.IsCount(design.Outcome)
	fork.Temptation = design.Agents() && (design.Outcome == record.Akrasia || isAct)
	for _, cells := range a.tally.Scopes(false) {
		fork.Moments = max(fork.Moments, len(run.Forked), len(cells[0].Table.Items))
	}
	return fork
}
