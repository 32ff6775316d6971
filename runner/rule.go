package runner

import (
	"context"
	"fmt"
	"slices"

	"examen/analysis/read/flags"
	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/plan"
)

// AddRule reads a flag that needs no judge in every trial of a stored run, and
// returns the run as it then stands.
func (l *Lab) AddRule(ctx context.Context, name string, spec record.FlagSpec) (*record.Run, error) {
	run, err := l.DB.NamedRun(ctx, name)
	if err != nil {
		return nil, err
	}
	writer, err := l.store.Acquire(run.ID)
	if err != nil {
		return nil, fmt.Errorf("%w; add the flag when it has ended", err)
	}
	defer writer.Close()
	design, err := l.store.Design(run.ID)
	if err != nil {
		return nil, err
	}
	needsItems := func(other record.FlagSpec) bool {
		return flags.HasTemplate(other.Kind) && design.RestsOn(other.Name, spec.Name)
	}
	if flags.HasTemplate(spec.Kind) || slices.ContainsFunc(design.Flags, needsItems) {
		if err := l.store.LoadItems(run.ID, design); err != nil {
			return nil, err
		}
	}
	if spec.Kind == record.AnswerFlag && !run.JudgeUnchecked {
		spec.Arbiter = run.Judge
	}
	outdated, err := plan.AddFlag(design, run, spec)
	if err != nil {
		return nil, err
	}
	assessor, err := assess.ForDesign(design)
	if err != nil {
		return nil, err
	}
	held, err := writer.Check() // a resume may have added trials before the lease was free
	if err != nil {
		return nil, err
	}
	asItWas := func(stored *record.Run) { stored.Status, stored.Reason = run.Status, run.Reason }
	change := store.Change{Design: design, Outdated: outdated, Run: asItWas}
	for _, name := range design.RestingOn(spec.Name) {
		if design.Flag(name).Judge != "" {
			continue
		}
		if change.Column, err = assessor.ApplyRule(ctx, l.store, held, name); err != nil {
			return nil, err
		}
		if held, err = writer.Commit(change); err != nil {
			return nil, err
		}
		change.Outdated = nil
	}
	if !design.RestsOn(design.Outcome, spec.Name) || len(design.Conditions) < 2 {
		return held, nil
	}
	concluded, err := l.DB.Conclude(ctx, run.ID, asItWas, writer.Apply)
	return concluded.Run, err
}

// RemoveFlag deletes a flag of the user's from a stored run, with all that rules and judges said of it.
func (l *Lab) RemoveFlag(ctx context.Context, name, flag string) (*record.Run, error) {
	run, err := l.DB.NamedRun(ctx, name)
	if err != nil {
		return nil, err
	}
	writer, err := l.store.Acquire(run.ID)
	if err != nil {
		return nil, fmt.Errorf("%w; remove the flag when it has ended", err)
	}
	defer writer.Close()
	design, err := l.store.Design(run.ID)
	if err != nil {
		return nil, err
	}
	outdated, err := plan.RemoveFlag(design, run, flag)
	if err != nil {
		return nil, err
	}
	asItWas := func(stored *record.Run) { stored.Status, stored.Reason = run.Status, run.Reason }
	if err := writer.Apply(store.Change{Design: design, Outdated: outdated, Removed: flag, Run: asItWas}); err != nil {
		return nil, err
	}
	concluded, err := l.DB.Conclude(ctx, run.ID, asItWas, writer.Apply)
	return concluded.Run, err
}
