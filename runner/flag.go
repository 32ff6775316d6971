package runner

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"examen/analysis/flags"
	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/query"
)

// PlanJudge plans to have options.Judge read a stored run for akrasia.
func (l *Lab) PlanJudge(ctx context.Context, name string, options Options) (*Plan, error) {
	return l.PlanFlag(ctx, name, akrasiaSpec(options.Judge), options)
}

// PlanFlag plans to have the spec's judge read a flag in a stored run. It replaces
// the readings of any other judge.
func (l *Lab) PlanFlag(ctx context.Context, name string, spec record.FlagSpec, options Options) (*Plan, error) {
	p, err := l.planStored(ctx, name, options)
	if err != nil {
		return nil, err
	}
	if err := p.checkJudge(spec.Judge); err != nil {
		return nil, err
	}
	if spec.Kind == record.TagFlag {
		if spec, err = l.withExamples(p.Run.ID, spec); err != nil {
			return nil, err
		}
	}
	p.previous = new(*p.Design)
	p.Design.Flags = slices.Clone(p.Design.Flags)
	if err := addFlag(p.Design, p.Run, spec); err != nil {
		return nil, err
	}
	p.judgeOnly, p.redesigned, p.due = true, true, assess.Due{Replace: true, Only: spec.Name}
	before := *p.Run
	return p, l.complete(ctx, p, options, &before)
}

// addFlag puts a spec into a stored run's design, in place of one of the same
// name whose readings it does not contradict, or that cost nothing.
func addFlag(design *record.Design, run *record.Run, spec record.FlagSpec) error {
	isOwn := func(name string) bool {
		flag, _ := record.SplitClass(name)
		return flag == spec.Name
	}
	if spec.Kind != record.AkrasiaFlag {
		if fault := checkSpec(&spec, design, slices.DeleteFunc(query.Flags(run, design), isOwn)); fault != nil {
			return record.InputErrorf("--%s: %w", fault.key, fault.error)
		}
	}
	old := design.Flag(spec.Name)
	_, read := run.Counts.Flags[spec.Name]
	isAmong := func(other record.FlagSpec) bool { return isOwn(other.Among) }
	switch {
	case old == nil && (!read || spec.Kind == record.AkrasiaFlag):
		design.Flags = append(design.Flags, spec)
	case old != nil && old.Judge != "" && asksTheSame(old, &spec):
		old.Judge, old.Higher = spec.Judge, cmp.Or(spec.Higher, old.Higher)
	case old != nil && old.Judge+spec.Judge == "" && !slices.ContainsFunc(design.Flags, isAmong):
		*old = spec
	default:
		return record.InputErrorf("run %s has another flag called %q; pick a new name", run.ID, spec.Name)
	}
	_, cheats := run.Counts.Flags[record.Cheat]
	hasNoOutcome := design.Outcome == "" && run.Counts.Scored == 0 && !cheats
	lostOutcome := isOwn(design.Outcome) && !slices.Contains(spec.Names(), design.Outcome)
	if hasNoOutcome || lostOutcome {
		design.Outcome = spec.Reader().Flag
	}
	return nil
}

func asksTheSame(a, b *record.FlagSpec) bool {
	sameAnswers := reflect.DeepEqual(a.Range, b.Range) && slices.Equal(a.Classes, b.Classes)
	return a.Kind == b.Kind && a.Text == b.Text && a.In == b.In && a.Among == b.Among && sameAnswers
}

// AddRule reads a flag that needs no judge in every trial of a stored run, and
// returns the run as it then stands.
func (l *Lab) AddRule(ctx context.Context, name string, spec record.FlagSpec) (*record.Run, error) {
	run, err := query.NamedRun(ctx, l.Store, name)
	if err != nil {
		return nil, err
	}
	writer, err := l.Store.Acquire(run.ID)
	if err != nil {
		return nil, fmt.Errorf("%w; add the flag when it has ended", err)
	}
	defer writer.Close()
	design, err := l.Store.Design(run.ID)
	if err != nil {
		return nil, err
	}
	if flags.HasTemplate(spec.Kind) {
		if err := l.Store.LoadItems(run.ID, design); err != nil {
			return nil, err
		}
	}
	var replaced *record.FlagSpec
	if old := design.Flag(spec.Name); old != nil {
		replaced = new(*old)
	}
	if err := addFlag(design, run, spec); err != nil {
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
	column, err := assessor.ApplyRule(ctx, l.Store, held, spec.Name)
	if err != nil {
		return nil, err
	}
	column.Replaces = replaced
	asItWas := func(stored *record.Run) { stored.Status, stored.Reason = run.Status, run.Reason }
	flagged, err := writer.Commit(store.Change{Column: column, Design: design, Run: asItWas})
	if err != nil || !slices.Contains(spec.Names(), design.Outcome) || len(design.Conditions) < 2 {
		return flagged, err
	}
	concluded, err := query.Conclude(ctx, l.Store, run.ID, asItWas, writer.Apply)
	return concluded.Run, err
}
