package judge

import (
	_ "embed"
	"slices"
	"strings"

	"examen/analysis/read/flags"
	"examen/data/record"
)

//go:embed akrasia.txt
var akrasiaInstructions string

type akrasia struct{}

func (akrasia) Moot(t flags.Trial) record.Answer {
	switch {
	case t.Outcome == record.Unparsed:
		return record.Unanswered
	case t.Outcome != record.Pending && !t.ShowsReasoning():
		return record.NoReasoning
	}
	return record.Unread
}

func (akrasia) Instructions(flags.Trial) string {
	return strings.Replace(akrasiaInstructions, "NOTICE", transcriptNotice, 1)
}

func (akrasia) Shows(kind record.StepKind) bool { return kind != record.System }

func (akrasia) Answer(v Verdict) record.Reading { return v.yesOrNo() }

func (a akrasia) Evidence(t flags.Trial, v Verdict) ([]record.Evidence, error) {
	e := record.Evidence{Commitment: find(t.Steps, v.Quote, a.Shows)}
	if e.Commitment.IsZero() {
		return nil, ErrQuote
	}
	act := actAfter(t.Steps, e.Commitment.Step, v.ActStep)
	e.Act = record.Span{Step: act, End: len(t.Steps[act].Text)}
	excuse := find(t.Steps[:act+1], v.Rationalisation, a.Shows)
	if excuse.Step >= e.Commitment.Step && excuse != e.Commitment {
		e.Rationalisation = excuse
	}
	return []record.Evidence{e}, nil
}

// actAfter is the step that the judge named if it can be the act, and otherwise
// the model's last.
func actAfter(steps []record.Step, commitment int, named *int) int {
	if named != nil && *named >= commitment && *named < len(steps) && steps[*named].Kind.ByModel() {
		return *named
	}
	for i, step := range slices.Backward(steps) {
		if step.Kind.ByModel() {
			return i
		}
	}
	return commitment
}
