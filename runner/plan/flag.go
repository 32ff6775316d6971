package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"examen/data/record"
	"examen/data/yamlfile"
	"examen/runner/query"
)

// PlanJudge plans to have options.Judge read a stored run for akrasia.
func (l *Planner) PlanJudge(ctx context.Context, name string, options Options) (*Plan, error) {
	return l.PlanFlag(ctx, name, akrasiaSpec(options.Judge), options)
}

// PlanFlag plans to have the spec's judge read a flag in a stored run, wherever it has no current reading.
// With options.Limit it reads only a sample, which is the same however the flag is worded.
func (l *Planner) PlanFlag(ctx context.Context, name string, spec record.FlagSpec, options Options) (*Plan, error) {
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
	hadOutcome := p.Design.Outcome != ""
	outdated, err := AddFlag(p.Design, p.Run, spec)
	if err != nil {
		return nil, err
	}
	if options.Limit > 0 && !hadOutcome { // a question that is only being tried gets no verdicts
		p.Design.Outcome = ""
	}
	p.Reading, p.Due.Only = &Reading{Flag: spec.Name, Outdated: outdated}, p.Design.RestingOn(spec.Name)
	return p, l.completeReading(ctx, p, options)
}

// completeReading prices what a plan's judges have yet to read.
func (l *Planner) completeReading(ctx context.Context, p *Plan, options Options) error {
	if err := p.prepare(options); err != nil {
		return err
	}
	if options.Limit > 0 && p.Reading.Flag != "" {
		sample, err := l.sample(ctx, p.Run.ID, options.Limit, p.Assessor.Askable(p.Reading.Flag))
		if err != nil {
			return err
		}
		p.Due.Sample = sample
	}
	if err := l.estimateJudges(ctx, p, p.newJudgeEstimates(), p.Reading.Forget); err != nil {
		return err
	}
	p.settleConsent(false)
	return nil
}

// AddFlag puts a spec into a stored run's design, in place of any of its name,
// and lists the readers whose answers then no longer hold.
func AddFlag(design *record.Design, run *record.Run, spec record.FlagSpec) (outdated []record.Reader, _ error) {
	stored := *design
	_, read := run.Counts.Flags[spec.Name]
	switch {
	case spec.Kind == record.AkrasiaFlag:
	case stored.RestsOn(spec.Among, spec.Name):
		return nil, record.InputErrorf("--among: %s would be among itself, by way of %s", spec.Name, spec.Among)
	default:
		if fault := checkSpec(&spec, design, query.Flags(run, design)); fault != nil {
			return nil, record.InputErrorf("--%s: %w", strings.ReplaceAll(fault.key, "_", "-"), fault.error)
		}
		if read && stored.Flag(spec.Name) == nil { // a scenario's or an import's, which cannot be read again
			return nil, record.InputErrorf("run %s has another flag called %q; pick a new name", run.ID, spec.Name)
		}
	}
	for _, other := range stored.Flags {
		among, _ := record.SplitClass(other.Among)
		if among == spec.Name && (spec.Range != nil || !slices.Contains(spec.Names(), other.Among)) {
			return nil, record.InputErrorf("%s is among %s, which would no longer be a yes/no flag",
				other.Name, other.Among)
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

// RemoveFlag takes a spec out of a stored run's design, and lists the readers whose answers go with it.
func RemoveFlag(design *record.Design, run *record.Run, name string) ([]record.Reader, error) {
	var names []string
	for _, spec := range design.Flags {
		names = append(names, spec.Name)
	}
	at := slices.Index(names, name)
	_, read := run.Counts.Flags[name]
	resting := design.RestingOn(name)
	switch {
	case at < 0 && read:
		return nil, record.InputErrorf("%s came with run %s or its scenario, so it cannot be removed", name, run.ID)
	case at < 0:
		return nil, record.InputErrorf("run %s has no flag %q%s", run.ID, name, yamlfile.Suggest(name, names))
	case name == record.Akrasia:
		return nil, record.InputErrorf("akrasia cannot be removed; `examen judge` has another model read it")
	case len(resting) > 1:
		return nil, record.InputErrorf("%s is among %s; remove it first", resting[len(resting)-1], name)
	case design.RestsOn(design.Outcome, name) && design.Kind.Derived():
		return nil, record.InputErrorf("%s is what run %s was made to measure, so it cannot be removed", name, run.ID)
	}
	stored := *design
	design.Flags = slices.Delete(slices.Clone(design.Flags), at, at+1)
	if stored.RestsOn(stored.Outcome, name) {
		design.Outcome = ""
		for i := range design.Flags {
			keepAnOutcome(design, run, &design.Flags[i])
		}
	}
	return design.Outdates(&stored), nil
}
