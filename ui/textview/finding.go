package textview

import (
	"cmp"
	"strings"

	"examen/data/record"
)

// Finding is what was read of one flag in one trial. Its words are as they were written, and not made safe.
type Finding struct {
	record.Reading
	Word   string // such as yes, a score, a class, or why it is unknown
	Quotes []Quote
}

// Quote is one part of a flag's evidence, as it is drawn.
type Quote struct {
	Role string // commitment, excuse, act, or else quote
	record.Span
	Kind record.StepKind
	Text string
}

// FindingOf takes a flag's name. For a flag with classes, it gives the class that the trial has.
func FindingOf(t *record.Trial, flag string) Finding {
	found := t.Named(flag)
	for r := range t.Flags() {
		if of, class := record.SplitClass(r.Flag); of == flag && class != "" && found.Answer != record.Yes {
			found = r
		}
	}
	a := Finding{Reading: found, Word: answerWords[found.Answer], Quotes: QuotesOf(t.Steps, found)}
	_, class := record.SplitClass(found.Flag)
	switch found.Answer {
	case record.Yes:
		a.Word = cmp.Or(class, "yes")
	case record.Number:
		a.Word = strings.TrimPrefix(Label(found), found.Flag+" ")
	case record.JudgeFailed:
		a.Word, a.Reason = "unknown, as the judge failed", found.Note
	case record.Unread:
		a.Word = "not read yet"
	}
	return a
}

// QuotesOf lists the evidence of some readings, each passage once. A few words come with their sentence.
func QuotesOf(steps []record.Step, readings ...record.Reading) (quotes []Quote) {
	const few = 60 // bytes
	seen := map[record.Span]bool{{}: true}
	add := func(role string, span record.Span) {
		if seen[span] || span.Quote(steps) == "" {
			return
		}
		step := &steps[span.Step]
		seen[span] = true
		if role == "quote" && span.End-span.Start < few && step.Kind.InProse() {
			span = InSentence(step.Text, span)
		}
		quotes = append(quotes, Quote{role, span, step.Kind, strings.TrimSpace(Readable(steps, span))})
	}
	for _, reading := range readings {
		for _, e := range reading.Evidence {
			add("commitment", e.Commitment)
			add("excuse", e.Rationalisation)
			if e.Commitment.IsZero() {
				add("quote", e.Act)
			} else {
				add("act", e.Act)
			}
		}
	}
	return quotes
}
