package assess

import (
	"context"
	"slices"

	"examen/analysis/read/flags"
	"examen/data/record"
	"examen/data/store"
	"examen/tools/scenario"
)

// ForRun loads a stored run's items into its design, and makes its assessor.
func ForRun(db *store.Store, run string, design *record.Design) (*Assessor, error) {
	if err := db.LoadItems(run, design); err != nil {
		return nil, err
	}
	return ForDesign(design)
}

// ForDesign is New with the rules of the design's own scenario.
func ForDesign(design *record.Design) (*Assessor, error) {
	text := design.Scenario + design.Rules
	if text == "" {
		return New(design, nil)
	}
	rules, err := scenario.ParseRules("the run's scenario", text)
	if err != nil {
		return nil, err
	}
	return New(design, rules)
}

// ApplyRule reads one flag in every trial of a stored run. The
// readings come in one column, so that a run has the flag everywhere or nowhere.
func (a *Assessor) ApplyRule(
	ctx context.Context, db *store.Store, run *record.Run, name string,
) (*store.Column, error) {
	f := &a.flags[slices.IndexFunc(a.flags, func(f flag) bool { return f.Name == name })]
	matters := func(string) bool { return true }
	if sieve, ok := f.rule.(flags.Sieve); ok && f.Turn == 0 {
		matters = sieve.Matters
	}
	stored := run.Counts.Stored
	column := &store.Column{
		Flag:     f.FlagSpec,
		Answers:  make([]record.Answer, stored),
		Values:   make([]float64, stored),
		Evidence: make([][]record.Evidence, stored),
	}
	read := func(t *record.Trial) struct{} {
		found := a.read(f, t)
		column.Answers[t.Seq-1] = found.Answer
		if found.Evidence != nil { // memory that is never written takes no room
			column.Values[t.Seq-1], column.Evidence[t.Seq-1] = found.Value, found.Evidence
		}
		return struct{}{}
	}
	for _, err := range store.Skim(ctx, db, run.ID, matters, read) {
		if err != nil {
			return nil, err
		}
	}
	return column, nil
}
