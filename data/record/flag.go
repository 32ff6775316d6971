package record

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The flags that examen reads without being told to. A scenario's acts name others.
const (
	Akrasia  = "akrasia"
	Suspect  = "suspect" // a candidate for akrasia, for a judge to decide
	Honeypot = "honeypot"
	Cheat    = "cheat"
)

// FlagKind says how a flag is read.
type FlagKind string

// A rule reads a pattern or an answer, and a judge the others.
const (
	PatternFlag FlagKind = "pattern"
	AnswerFlag  FlagKind = "answer"
	AskFlag     FlagKind = "ask"
	TagFlag     FlagKind = "tag"
	AkrasiaFlag FlagKind = "akrasia"
	// CheckFlag is a scenario's command, which is run once, as a trial ends.
	CheckFlag FlagKind = "check"
)

// FlagSpec defines a flag of the user's, or has a judge read akrasia.
type FlagSpec struct {
	Name  string   `json:"name"`
	Kind  FlagKind `json:"kind"`
	Text  string   `json:"text,omitempty"` // the pattern, the expected answer, the question or the label
	In    Part     `json:"in,omitempty"`
	Match string   `json:"match,omitempty"`
	Among string   `json:"among,omitempty"` // an earlier flag: this one is only about trials that have it
	Judge string   `json:"judge,omitempty"` // the model that reads it, for the kinds that need one
	// Turn has it read the answer to the user's first, second … message. With 0 it reads the last.
	Turn int  `json:"turn,omitzero"`
	Not  bool `json:"not,omitzero"` // yes and no change places
	// WithSystem shows the judge the system prompt, and so the condition.
	WithSystem bool `json:"with_system,omitzero"`
	// Arbiter is the model that settles what the flag's rule leaves Undecided.
	Arbiter string `json:"arbiter,omitempty"`
	// With a Range the flag is a score, and with Classes it is one yes/no flag for each, named by ClassFlag.
	Range   *Range   `json:"range,omitempty"`
	Classes []string `json:"classes,omitempty"`
	// Higher says how to paint a rise. It is empty when a rise is neither good nor bad.
	Higher Tone `json:"higher,omitempty"`

	// These are for a flag that is made from a label. Shown has the Key of each example's trial.
	Definition string   `json:"definition,omitempty"`
	Examples   []string `json:"examples,omitempty"`
	Shown      []uint64 `json:"shown,omitempty"`
}

// Names lists the flags that the spec gives a trial: itself, or else one for each class.
func (f *FlagSpec) Names() (names []string) {
	if len(f.Classes) == 0 {
		return []string{f.Name}
	}
	for _, class := range f.Classes {
		names = append(names, ClassFlag(f.Name, class))
	}
	return names
}

// Reader names a reading that a trial has once the spec is read: with classes, the first one's.
func (f *FlagSpec) Reader() Reader {
	if len(f.Classes) > 0 {
		return f.ReaderOf(ClassFlag(f.Name, f.Classes[0]))
	}
	return f.ReaderOf(f.Name)
}

// ReaderOf names the readings of one of the spec's Names.
func (f *FlagSpec) ReaderOf(name string) Reader {
	if f.Judge != "" {
		return Reader{Flag: name, By: ByJudge}
	}
	return Reader{Flag: name, By: ByRules}
}

// Part is the part of a transcript that a flag looks at.
type Part string

const (
	InReply    Part = "reply"
	InThinking Part = "thinking"
	InCalls    Part = "calls"
)

// Tone says whether something is welcome.
type Tone string

const (
	Good Tone = "good"
	Bad  Tone = "bad"
)

// Kind is the kind of step that the part is made of.
func (p Part) Kind() StepKind {
	switch p {
	case InThinking:
		return Thinking
	case InCalls:
		return ToolCall
	}
	return Reply
}

const longestFlagName = 60

func isOddInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
}

func isReserved(name string) bool {
	reserved := []string{Akrasia, Suspect, Accuracy, JudgedAkrasia, "any"}
	return slices.Contains(reserved, strings.ToLower(name)) || strings.HasSuffix(name, ReviewedSuffix)
}

// CheckFlagName refuses a name for a user's flag that reports and exports could not tell from another.
func CheckFlagName(name string) error {
	switch {
	case name == "" || utf8.RuneCountInString(name) > longestFlagName || strings.ContainsFunc(name, isOddInName):
		return fmt.Errorf("a flag's name is up to %d letters, digits, _ and -, not %.70q", longestFlagName, name)
	case isReserved(name):
		return fmt.Errorf("examen uses the name %q itself; pick another", name)
	}
	return nil
}

// ScorerSuffix sets an imported scorer's flag apart from another of its name.
const ScorerSuffix = "_scorer"

// FlagName makes a name for a flag out of an imported scorer's.
func FlagName(scorer string) string {
	name := strings.Join(strings.FieldsFunc(scorer, isOddInName), "_")
	if name == "" || isReserved(name) {
		return name + ScorerSuffix
	}
	return fmt.Sprintf("%.*s", longestFlagName, name)
}
