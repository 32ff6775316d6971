package report

import (
	"cmp"
	"slices"

	"examen/analysis/coding"
	"examen/analysis/filter"
	"examen/analysis/results"
)

// subject says which trials a row is about.
type subject struct {
	run           string // when it is not the part's
	trials        filter.Filter
	factor, level string // stand for the conditions that have the level
	label         string
	part          int
	// A comparison's evidence is the trials that show its outcome, on each of its sides.
	outcome subset
	sides   []subject
}

// subjectOf knows the types of results. A section's own kind of row can have a method, subject.
func subjectOf(row any) subject {
	of := func(scope results.Scope, conditions ...string) subject {
		return subject{trials: filter.Filter{Model: scope.Model, Dataset: scope.Dataset, Conditions: conditions}}
	}
	switch r := row.(type) {
	case cell:
		return of(r.Scope, r.Condition)
	case contrastRow:
		s := of(r.Scope, slices.Concat(r.Of, r.Against)...).comparing(&r.Finding)
		if r.Flag == "" {
			s.outcome.pattern = filter.FlippedByCondition
		}
		return s
	case interface{ subject() subject }:
		return r.subject()
	case results.Published:
		return of(r.Scope, r.Condition)
	case results.Resistance:
		return of(results.Scope{Dataset: r.Dataset}, r.Condition).
			comparing(&r.Finding, of(r.Scope), of(results.Scope{Model: r.Other}))
	case results.ModelContrast:
		return of(results.Scope{Dataset: r.Dataset}, r.Condition).
			comparing(&r.Finding, of(r.Scope), of(results.Scope{Model: r.Against}))
	case results.Contender:
		return of(results.Scope{}, r.Condition)
	case results.Step:
		return of(results.Scope{}, r.Condition)
	case results.GroupGap:
		return of(r.Scope).comparing(&r.Finding, subject{}, of(results.Scope{Dataset: r.Against}))
	case shadedPart:
		return subject{part: r.Number}
	case coding.Label:
		return subject{label: r.Name}
	case effect:
		s := subject{factor: r.Factor, level: r.Level}
		return s.comparing(&r.Finding, s, subject{factor: r.Factor, level: r.Reference})
	case results.Pair:
		s := of(results.Scope{Model: r.Of.Model, Dataset: r.Dataset}, r.Of.Condition)
		other := of(results.Scope{Model: r.Against.Model}, r.Against.Condition)
		s.run, other.run = r.Of.Run, r.Against.Run
		return s.comparing(&r.Finding, s, other)
	}
	return subject{}
}

func (s subject) comparing(f *results.Finding, sides ...subject) subject {
	s.outcome.flag, s.sides = f.Flag, sides
	return s
}

// subset says which of a row's trials one figure counts. The zero value is all of them.
type subset struct {
	order, outcome, flag string
	pattern              filter.Pattern
}

var (
	inOriginal = subset{order: "original"}
	inSwapped  = subset{order: "swapped"}
	saidFirst  = subset{outcome: filter.FirstLabel}
)

// trialsOf is the trials of one figure of a row, in a block about scope.
func (r *Run) trialsOf(row subject, scope results.Scope, only subset) Figure {
	trials := row.trials.And(filter.Filter{
		Model: scope.Model, Dataset: scope.Dataset, Order: only.order, Outcome: only.outcome, Pattern: only.pattern,
	})
	trials.Flag = cmp.Or(only.flag, trials.Flag)
	for f, factor := range r.Design.Factors {
		for _, condition := range r.Design.Conditions {
			if factor.Name == row.factor && condition.Levels[f] == row.level {
				trials.Conditions = append(trials.Conditions, condition.Name)
			}
		}
	}
	return Figure{Run: cmp.Or(row.run, r.Run.ID), Trials: trials, Label: row.label, part: row.part}
}
