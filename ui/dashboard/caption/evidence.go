package caption

import (
	"cmp"
	"slices"
	"strings"

	"examen/data/record"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/theme"
)

// Excerpt is a copy of as much of a text as a line could show. It is not painted.
func Excerpt(text string) string {
	const most = 400 // bytes
	words := strings.Fields(strings.ToValidUTF8(text[:min(len(text), most)], ""))
	return strings.Clone(safe.Cells(strings.Join(words, " ")))
}

// Notable lists the flags of a trial that call for attention, the most severe first. A score does
// not, nor a suspicion, nor the two steps that lead up to most of an agent's akrasia, which
// would crowd it out.
func Notable(s *record.Summary, flags theme.Flags) []record.Reading {
	return slices.DeleteFunc(flags.Found(s), func(r record.Reading) bool {
		return !r.Raised() || slices.Contains([]string{record.Suspect, record.Honeypot, record.Cheat}, r.Flag)
	})
}

// Evidence is a line's worth of what shows a flag. Its words are not painted.
type Evidence struct {
	Reader record.Reader
	Span   record.Span // of the commitment, or else the act
	Quote  string
	Act    string // a command, or the answer; may be empty
}

// EvidenceOf is the first evidence of some readings that says more than a bare
// answer, or else the first of any. It is zero if they have none.
func EvidenceOf(t *record.Trial, readings []record.Reading) (first Evidence) {
	for _, reading := range readings {
		if len(reading.Evidence) == 0 {
			continue
		}
		e := reading.Evidence[0]
		found := Evidence{reading.Reader, cmp.Or(e.Commitment, e.Act), quoteOf(t, e), actOf(t, e)}
		if found.Quote != "" {
			return found
		}
		first = cmp.Or(first, found)
	}
	return first
}

// quoteOf is empty for a bare answer. A pattern may match a mere word, so short
// evidence comes with the rest of its sentence.
func quoteOf(t *record.Trial, e record.Evidence) string {
	const short, lead = 60, 30 // bytes
	quote := textview.Readable(t.Steps, cmp.Or(e.Commitment, e.Act))
	if quote == "" || len(quote) > short || !e.Commitment.IsZero() || !t.Steps[e.Act.Step].Kind.InProse() {
		return Excerpt(quote)
	}
	text := t.Steps[e.Act.Step].Text
	sentence := textview.InSentence(text, e.Act)
	before := text[sentence.Start:e.Act.Start]
	if len(before) > lead {
		_, words, _ := strings.Cut(before[len(before)-lead:], " ")
		before = "…" + words
	}
	quote = Excerpt(before + text[e.Act.Start:sentence.End])
	if quote == t.Answer {
		return ""
	}
	return quote
}

func actOf(t *record.Trial, e record.Evidence) string {
	switch {
	case e.Act.Step >= len(t.Steps):
		return ""
	case t.Steps[e.Act.Step].Tool != "":
		return callOf(t.Steps, e.Act.Step)
	case len(t.Options) > 0 && t.Answer != "":
		return Excerpt("answered " + t.Answer)
	}
	return ""
}

// callOf names a call by its command, or else by its tool and its arguments.
func callOf(steps []record.Step, step int) string {
	text := textview.Readable(steps, textview.Whole(steps, step))
	if !textview.IsCode(&steps[step]) {
		text = steps[step].Tool + " " + text
	}
	return Excerpt(text)
}
