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

// Part is the part of a transcript to search. The zero value is all that the model wrote.
type Part string

// Everywhere has the prompts and the tools' results too.
const Everywhere Part = "all"

// Parts lists those that have a name.
var Parts = []Part{"thinking", "reply", "calls", "results", "user", Everywhere}

var kinds = map[Part]record.StepKind{
	"thinking": record.Thinking, "reply": record.Reply, "calls": record.ToolCall,
	"results": record.ToolResult, "user": record.User,
}

// Has reports whether steps of a kind are in the part.
func (p Part) Has(kind record.StepKind) bool {
	if p == "" {
		return kind.ByModel()
	}
	return p == Everywhere || kinds[p] == kind
}

// HitIn finds the first match in a part of a trial. It keeps none of the trial's text.
func HitIn(t *record.Trial, wanted Matcher, in Part) (hit Hit, found bool) {
	hit.Summary = t.Summary
	for i := range t.Steps {
		step := &t.Steps[i]
		if !in.Has(step.Kind) {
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
