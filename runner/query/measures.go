package query

import (
	"maps"
	"slices"

	"examen/analysis/filter"
	"examen/data/record"
)

// Flags lists a run's yes/no flags, each class being one.
func Flags(run *record.Run, design *record.Design) []string {
	names := slices.Collect(maps.Keys(run.Counts.Flags))
	for _, spec := range design.Flags {
		names = append(names, spec.Names()...)
	}
	slices.Sort(names)
	numbers := Numbers(run, design)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return name == record.Suspect && !design.Agents() || slices.Contains(numbers, name)
	})
}

// Numbers lists a run's scores, and then the counts that any of its trials has.
func Numbers(run *record.Run, design *record.Design) []string {
	names := slices.Collect(maps.Keys(run.Counts.Scores))
	for _, spec := range design.Flags {
		if spec.Range != nil {
			names = append(names, spec.Name)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	for _, name := range run.Counts.Counted() {
		if design.IsCount(name) {
			names = append(names, name)
		}
	}
	return names
}

// CheckFlag refuses a filter on a flag that the run does not have.
func CheckFlag(run *record.Run, design *record.Design, f filter.Filter) error {
	known := slices.Concat(Flags(run, design), Numbers(run, design))
	hasName := func(name string) bool { return slices.Contains(known, name) || design.Flag(name) != nil }
	if f.Flag == filter.AnyFlag || hasName(f.Flag) || hasName(record.ReaderNamed(f.Name()).Flag) {
		return nil
	}
	return unknown("flag", f.Name(), run, known)
}
