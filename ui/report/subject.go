package report

import (
	"cmp"
	"slices"

	"examen/analysis/filter"
	"examen/analysis/results"
)

// subject says which trials a row is about.
type subject struct {
	run           string // when it is not the part's
	trials        filter.Filter
	factor, level string // stand for the conditions that have the level
	label         string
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
		return of(r.Scope, slices.Concat(r.Of, r.Against)...)
	case interface{ subject() subject }:
		return r.subject()
	case results.Published:
		return of(r.Scope, r.Condition)
	case results.Resistance:
		return of(results.Scope{Dataset: r.Dataset}, r.Condition)
	case results.ModelContrast:
		return of(results.Scope{Dataset: r.Dataset}, r.Condition)
	case results.Contender:
		return of(results.Scope{}, r.Condition)
	case results.Step:
		return of(results.Scope{}, r.Condition)
	case results.GroupGap:
		return of(r.Scope)
	case effect:
		return subject{factor: r.Factor, level: r.Level}
	case results.Pair:
		s := of(results.Scope{Model: r.Of.Model, Dataset: r.Dataset}, r.Of.Condition)
		s.run = r.Of.Run
		return s
	}
	return subject{}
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
	return Figure{Run: cmp.Or(row.run, r.Run.ID), Trials: trials, Label: row.label}
}
