package runner

import (
	"cmp"
	"context"
	"fmt"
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

// PlanFlag plans to have the spec's judge read a flag in a stored run, wherever it has no current reading.
func (l *Lab) PlanFlag(ctx context.Context, name string, spec record.FlagSpec, options Options) (*Plan, error) {
	p, err := l.planStored(ctx, name, options)
	if err != nil {
		return nil, err
	}
	if err := p.checkJudge(cmp.Or(spec.Judge, spec.Arbiter)); err != nil {
		return nil, err
	}
	if spec.Kind == record.TagFlag {
		if spec, err = l.withExamples(p.Run.ID, spec); err != nil {
			return nil, err
		}
	}
	if p.outdated, err = addFlag(p.Design, p.Run, spec); err != nil {
		return nil, err
	}
	p.judgeOnly, p.due.Only = true, restingOn(p.Design, spec.Name)
	before := *p.Run
	return p, l.complete(ctx, p, options, &before)
}

// restingOn names a flag, and then those that are among it.
func restingOn(design *record.Design, name string) (names []string) {
	for _, spec := range design.Flags {
		if design.RestsOn(spec.Name, name) {
			names = append(names, spec.Name)
		}
	}
	return names
}

// addFlag puts a spec into a stored run's design, in place of any of its name,
// and lists the readers whose answers then no longer hold.
func addFlag(design *record.Design, run *record.Run, spec record.FlagSpec) (outdated []record.Reader, _ error) {
	stored := *design
	_, read := run.Counts.Flags[spec.Name]
	switch {
	case spec.Kind == record.AkrasiaFlag:
	case stored.RestsOn(spec.Among, spec.Name):
		return nil, record.InputErrorf("--among: %s would be among itself, by way of %s", spec.Name, spec.Among)
	default:
		if fault := checkSpec(&spec, design, query.Flags(run, design)); fault != nil {
			return nil, record.InputErrorf("--%s: %w", fault.key, fault.error)
		}
		if read && stored.Flag(spec.Name) == nil { // a scenario's or an import's, which cannot be read again
			return nil, record.InputErrorf("run %s has another flag called %q; pick a new name", run.ID, spec.Name)
		}
	}
	for _, other := range stored.Flags {
		among, _ := record.SplitClass(other.Among)
		if among == spec.Name && (spec.Range != nil || !slices.Contains(spec.Names(), other.Among)) {
			return nil, record.InputErrorf("%s is among %s, which would no longer be a yes/no flag", other.Name, other.Among)
		}
	}
	design.Flags = slices.Clone(design.Flags)
	if old := design.Flag(spec.Name); old != nil {
		spec.Higher = cmp.Or(spec.Higher, old.Higher)
		*old = spec
	} else {
		design.Flags = append(design.Flags, spec)
	}
	design.Flags = inReadingOrder(design)
	keepAnOutcome(design, run, &spec)
	return design.Outdates(&stored), nil
}

// inReadingOrder puts each flag after the one that it is among, and otherwise keeps the order.
func inReadingOrder(design *record.Design) (ordered []record.FlagSpec) {
	placed := map[*record.FlagSpec]bool{nil: true}
	var place func(*record.FlagSpec)
	place = func(spec *record.FlagSpec) {
		if !placed[spec] {
			placed[spec] = true
			place(design.Flag(spec.Among))
			ordered = append(ordered, *spec)
		}
	}
	for i := range design.Flags {
		place(&design.Flags[i])
	}
	return ordered
}

// keepAnOutcome makes a flag the outcome of a run that has none, or whose outcome was one of its old classes.
func keepAnOutcome(design *record.Design, run *record.Run, spec *record.FlagSpec) {
	outcome, _ := record.SplitClass(design.Outcome)
	_, cheats := run.Counts.Flags[record.Cheat]
	hasNoOutcome := design.Outcome == "" && run.Counts.Scored == 0 && !cheats
	lostOutcome := outcome == spec.Name && !slices.Contains(spec.Names(), design.Outcome)
	if hasNoOutcome || lostOutcome {
		design.Outcome = spec.Reader().Flag
	}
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
	needsItems := func(other record.FlagSpec) bool {
		return flags.HasTemplate(other.Kind) && design.RestsOn(other.Name, spec.Name)
	}
	if flags.HasTemplate(spec.Kind) || slices.ContainsFunc(design.Flags, needsItems) {
		if err := l.Store.LoadItems(run.ID, design); err != nil {
			return nil, err
		}
	}
	if spec.Kind == record.AnswerFlag && !run.JudgeUnchecked {
		spec.Arbiter = run.Judge
	}
	outdated, err := addFlag(design, run, spec)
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
	for _, name := range restingOn(design, spec.Name) {
		if design.Flag(name).Judge != "" {
			continue
		}
		if change.Column, err = assessor.ApplyRule(ctx, l.Store, held, name); err != nil {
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
	concluded, err := query.Conclude(ctx, l.Store, run.ID, asItWas, writer.Apply)
	return concluded.Run, err
}
