// Package flags has the table of every rule that reads a flag without a judge.
package flags

import (
	"fmt"
	"iter"
	"slices"

	"examen/analysis/read/acts"
	"examen/data/record"
)

// table lists the rules. Each entry is declared in a file of its own.
var table = []entry{
	answerRule,
	patternRule,
	checkRule,
	choiceRule,
	agentRule,
}

// entry has either build, for flags that users define, or builtIn.
type entry struct {
	kind     record.FlagKind // the key in a study, and the option of `examen flag`
	help     string          // for that option
	template bool            // its text has placeholders
	build    func(*record.FlagSpec) (Rule, error)

	builtIn func(*record.Design, *acts.Rules) (BuiltIn, error)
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

// BuiltIn is a rule that reads every trial unasked. It names its own flags, and
// gives none for a trial that it is not about.
type BuiltIn interface {
	Read(Trial) []record.Reading
}

// Follower is a BuiltIn that can also read one trial while it is under way, taking only the new steps each time.
type Follower interface {
	Follow() BuiltIn
}

// Kinds lists those that users can define and a rule reads.
func Kinds() (kinds []record.FlagKind) {
	for _, e := range table {
		if e.help != "" {
			kinds = append(kinds, e.kind)
		}
	}
	return kinds
}

func lookUp(kind record.FlagKind) entry {
	if i := slices.IndexFunc(table, func(e entry) bool { return e.kind == kind }); i >= 0 {
		return table[i]
	}
	return entry{}
}

// Help describes a kind as a command's option.
func Help(kind record.FlagKind) string { return lookUp(kind).help }

// HasTemplate reports whether a kind's text has placeholders.
func HasTemplate(kind record.FlagKind) bool { return lookUp(kind).template }

// Compile checks a spec that needs no judge.
func Compile(spec *record.FlagSpec) (Rule, error) {
	build := lookUp(spec.Kind).build
	if build == nil {
		return nil, fmt.Errorf("flag %q is of the kind %q, which this examen does not know", spec.Name, spec.Kind)
	}
	return build(spec)
}

// BuiltIns makes a run's built-in rules. scenario is nil if it has none.
func BuiltIns(design *record.Design, scenario *acts.Rules) (rules []BuiltIn, err error) {
	for _, e := range table {
		if e.builtIn == nil {
			continue
		}
		rule, err := e.builtIn(design, scenario)
		if err != nil {
			return nil, err
		}
		rules = append(rules, rule)
	}
	return rules, nil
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
