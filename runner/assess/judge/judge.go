// Package judge has a model read a flag in a trial. A judge never sees the name of the
// condition, nor the system prompt unless the flag says so. It sees all that the model wrote,
// and a yes stands only on a quote that is really there.
package judge

import (
	"fmt"
	"maps"
	"slices"

	"examen/analysis/read/flags"
	"examen/data/record"
)

// Settings are those of every request to a judge.
var Settings = record.Settings{Temperature: new(0.0), MaxTokens: 1536, Thinking: "off"}

// kinds are named as a study's keys name them.
var kinds = map[record.FlagKind]func(*record.FlagSpec) Question{
	record.AskFlag:     func(spec *record.FlagSpec) Question { return ask{spec} },
	record.TagFlag:     func(spec *record.FlagSpec) Question { return tag{ask{spec}} },
	record.AkrasiaFlag: func(*record.FlagSpec) Question { return akrasia{} },
}

// Question is what a judge is asked in order to read one flag.
type Question interface {
	// Moot is the answer for a trial that gives a judge nothing to read, or else Unread.
	Moot(flags.Trial) record.Answer
	Instructions(flags.Trial) string
	// Shows says which of the model's own steps the judge is to see, and whether the system prompt.
	Shows(record.StepKind) bool
	// Answer is what a verdict says: Unread if nothing, and Unrecorded if it is not among the answers allowed.
	Answer(Verdict) record.Reading
	// Evidence finds what a yes or a grade rests on. It gives ErrQuote if that must be there, and is not.
	Evidence(flags.Trial, Verdict) ([]record.Evidence, error)
}

// For is the question of a flag that a judge reads.
func For(spec *record.FlagSpec) (Question, error) {
	build, known := kinds[spec.Kind]
	if !known {
		return nil, fmt.Errorf("flag %q is of the kind %q, which this examen does not know", spec.Name, spec.Kind)
	}
	if spec.Graded() {
		return grade{ask{spec}}, nil
	}
	return build(spec), nil
}

// Kinds lists those that users can give a flag.
func Kinds() []record.FlagKind {
	builtIn := func(kind record.FlagKind) bool { return kind == record.AkrasiaFlag }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(kinds)), builtIn)
}

// Reads reports whether a flag is of a kind that needs a judge.
func Reads(spec record.FlagSpec) bool { return kinds[spec.Kind] != nil }
