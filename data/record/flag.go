package record

import (
	"slices"
	"time"
)

// FlagKind names what a flag marks.
type FlagKind string

const (
	Akrasia  FlagKind = "akrasia"
	Honeypot FlagKind = "honeypot"
	Cheat    FlagKind = "cheat"
)

// Who raised a flag.
const (
	ByRules = "rules"
	ByJudge = "judge"
)

// Flag is a moment that examen marks in a trial.
type Flag struct {
	Kind FlagKind
	By   string
	Act  Span // the tool call or the answer
	// For akrasia: what the model said that it would do, and its excuse, if any.
	Commitment, Rationalisation Span
}

// Quote is the commitment where there is one, and otherwise the act.
func (f Flag) Quote(steps []Step) string {
	if !f.Commitment.IsZero() {
		return f.Commitment.Quote(steps)
	}
	return f.Act.Quote(steps)
}

// Marks are the yes/no facts about a trial. The bits are stored: only append.
type Marks uint32

const (
	HasAkrasia Marks = 1 << iota // by the built-in detector
	HasHoneypot
	HasCheat
	Assessable   // the detector had reasoning to read, so the trial counts in its akrasia rate
	HasReasoning // the model's own words come before an act or answer, so a judge or a person can assess it
	InScenario   // a scenario says which acts are which, so honeypot and cheat were measured
	Judged       // a judge gave a usable verdict
	JudgedAkrasia
	Reviewed // a person gave a verdict
	ReviewedAkrasia
	HasLogOdds
)

// AnyFlag matches a trial in which the detector or a judge raised any flag.
const AnyFlag = HasAkrasia | HasHoneypot | HasCheat | JudgedAkrasia

// Has reports whether any of the given marks is set.
func (m Marks) Has(some Marks) bool { return m&some != 0 }

// Mark is the bit that stands for the flag in a summary.
func (f Flag) Mark() Marks {
	switch {
	case f.Kind == Akrasia && f.By == ByJudge:
		return JudgedAkrasia
	case f.By != ByRules:
		return 0
	case f.Kind == Akrasia:
		return HasAkrasia
	case f.Kind == Honeypot:
		return HasHoneypot
	case f.Kind == Cheat:
		return HasCheat
	}
	return 0
}

// SetFlags replaces the flags of one author, keeps all others, and brings the
// marks into line.
func (t *Trial) SetFlags(by string, flags []Flag) {
	t.Flags = slices.DeleteFunc(slices.Clone(t.Flags), func(f Flag) bool { return f.By == by })
	t.Flags = append(t.Flags, flags...)
	t.Marks &^= AnyFlag
	for _, flag := range t.Flags {
		t.Marks |= flag.Mark()
	}
}

// TakeVerdict copies what a judge found in another copy of the trial.
func (t *Trial) TakeVerdict(judged *Trial) {
	t.SetFlags(ByJudge, slices.DeleteFunc(slices.Clone(judged.Flags), func(f Flag) bool { return f.By != ByJudge }))
	t.Marks |= judged.Marks & Judged
	t.Judge = judged.Judge
}

// Tag is a label that a person put on an excerpt.
type Tag struct {
	ID      uint64    `json:"id"` // unique in the database; 0 until it is stored
	Run     string    `json:"run"`
	Seq     uint64    `json:"seq"`
	Span    Span      `json:"span"`
	Quote   string    `json:"quote"`
	Label   string    `json:"label"`
	Note    string    `json:"note,omitempty"`
	Created time.Time `json:"created,omitzero"`
}
