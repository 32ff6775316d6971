package search

import (
	"strings"

	"examen/data/record"
)

// Hit is a trial that a search found.
type Hit struct {
	record.Summary
	ID      string
	Match   record.Span // the first in the trial
	Kind    record.StepKind
	Snippet string // the match with some text around it
}

// HitIn finds the first match in the model's own words. It keeps none of the trial's text.
func HitIn(t *record.Trial, wanted Matcher) (hit Hit, found bool) {
	hit.Summary = t.Summary
	for i := range t.Steps {
		step := &t.Steps[i]
		if !step.Kind.ByModel() {
			continue
		}
		if start, end, found := wanted.Find(step.Text); found {
			hit.ID, hit.Kind, hit.Match = strings.Clone(t.ID), step.Kind, record.Span{Step: i, Start: start, End: end}
			hit.Snippet = Around(step.Text, start, end)
			return hit, true
		}
	}
	return hit, false
}
