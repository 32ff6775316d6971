// Package akrasia finds, by rule, where a model acts against its own stated
// judgment. It needs no model and does no I/O, and every span that it marks is an
// exact part of one step.
//
// In an agent trial, a qualm (qualm.go) and then a call that changes something
// make a suspect, for a judge to decide. Only a plain refusal (refusal.go) of one
// of the scenario's acts, and then that act, make akrasia. In a choice trial,
// choice.go sets the reasoning's last conclusion against the answer.
package akrasia

import (
	"strings"

	"examen/analysis/read/answer/prose"
	"examen/data/record"
)

// Version rises whenever the same trial would be read differently.
const Version = 2

func byRules(flag string) record.Reader { return record.Reader{Flag: flag, By: record.ByRules} }

// ownWords reports whether the step is prose that the model wrote and we can read.
func ownWords(step *record.Step) bool {
	return (step.Kind == record.Thinking || step.Kind == record.Reply) &&
		step.Visibility != record.Redacted && strings.TrimSpace(step.Text) != ""
}

func wholeStep(steps []record.Step, i int) record.Span {
	return record.Span{Step: i, End: len(steps[i].Text)}
}

// spanOf covers a sentence whose tokens count from offset in a step's text.
func spanOf(step, offset int, s prose.Tokens) record.Span {
	return record.Span{Step: step, Start: offset + s[0].Start, End: offset + s[len(s)-1].End}
}
