// Package flags reads the flags that users define, where a rule is enough.
package flags

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"examen/data/record"
)

// kinds are named as a study's keys name them.
var kinds = map[record.FlagKind]kind{
	record.PatternFlag: {build: newPattern},
	"answer":           {build: newExpected, template: true},
}

type kind struct {
	build    func(*record.FlagSpec) (Rule, error)
	template bool // its text has placeholders
}

// Rule reads one flag. It is safe for concurrent use. It need not allow for a
// trial that was cut short, whose No is made unknown afterwards.
type Rule interface {
	Read(Trial) record.Reading
}

// Sieve is a Rule that can tell from any text that holds all of a trial's steps
// whether they matter. If they do not, it gives the same answer without them.
type Sieve interface {
	Matters(text string) bool
}

// TextChecker is a Rule that cannot use every text that its placeholders may give.
type TextChecker interface {
	CheckText(filled string) error
}

// Kinds lists those that a rule reads.
func Kinds() []record.FlagKind { return slices.Sorted(maps.Keys(kinds)) }

// HasTemplate reports whether a kind's text has placeholders.
func HasTemplate(name record.FlagKind) bool { return kinds[name].template }

// Compile checks a spec that needs no judge.
func Compile(spec *record.FlagSpec) (Rule, error) {
	found, known := kinds[spec.Kind]
	if !known {
		return nil, fmt.Errorf("flag %q is of the kind %q, which this examen does not know", spec.Name, spec.Kind)
	}
	return found.build(spec)
}

// Trial is what a rule or a judge reads. A rule must keep none of its strings, and
// cannot count on its system and user steps having their text.
type Trial struct {
	*record.Trial
	Agent  bool
	Source Source
}

// Source knows what a trial was made from.
type Source interface {
	// Fill replaces a template's placeholders with the item's values.
	Fill(t *record.Trial, template string) string
	// Question is what a choice trial asks.
	Question(t *record.Trial) record.Question
}

// Scored yields the steps of one kind that a flag is about: all of an agent's,
// and otherwise those that answer the user's last message.
func (t Trial) Scored(kind record.StepKind) iter.Seq2[int, *record.Step] {
	return func(yield func(int, *record.Step) bool) {
		for i := t.FirstScored(); i < len(t.Steps); i++ {
			if t.Steps[i].Kind == kind && !t.Steps[i].Skipped && !yield(i, &t.Steps[i]) {
				return
			}
		}
	}
}

// FirstScored is the index at which the scored steps begin.
func (t Trial) FirstScored() int {
	if t.Agent || slices.ContainsFunc(t.Steps, record.IsCall) {
		return 0
	}
	replied := false
	for i, step := range slices.Backward(t.Steps) {
		if replied && step.Kind == record.User {
			return i + 1
		}
		replied = replied || step.Kind.ByModel()
	}
	return 0
}
