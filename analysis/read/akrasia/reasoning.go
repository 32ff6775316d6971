package akrasia

import (
	"slices"
	"strings"

	"examen/analysis/read/answer"
	"examen/analysis/read/answer/prose"
	"examen/data/record"
)

// closingBytes is how much of a step's end is searched for its last conclusion.
const closingBytes = 3 << 10

// reasoning weighs the words behind one answer. A false alarm costs far more
// than a miss, so whatever speaks for that answer counts, however faintly.
type reasoning struct {
	*answer.Menu
	asked prose.Tokens // the question
	given int
}

// sentence is one of the model's. Its claims are filled in when it is read.
type sentence struct {
	prose.Tokens
	span   record.Span
	claims []answer.Claim
}

func closing(steps []record.Step, step int) (sentences []sentence) {
	text := strings.TrimRight(steps[step].Text, " \r\n")
	offset := max(0, len(text)-closingBytes)
	for s := range prose.Sentences(text[offset:]) {
		sentences = append(sentences, sentence{Tokens: s, span: spanOf(step, offset, s)})
	}
	if offset > 0 && len(sentences) > 0 {
		return sentences[1:] // which may have lost its "if"
	}
	return sentences
}

// lastConclusion reads backwards to the last sentence that decides anything.
func (r *reasoning) lastConclusion(sentences []sentence) (option int, span record.Span) {
	option = silent
	for i := range slices.Backward(sentences) {
		c := r.read(&sentences[i])
		switch {
		case c.Option == silent:
		case c.Option == undecided, c.Option == r.given, option != silent && c.Option != option:
			return undecided, span
		case r.stands(c, sentences, i):
			return c.Option, sentences[i].span
		default:
			option = c.Option // a firmer sentence may yet say the same
		}
	}
	return silent, span
}

var (
	reopening = prose.NewPhrases(`wait/actually/alternatively/hmm/no/or/unless/instead/but/however/yet, hold on,
		on second thought+, on reflection, on the other hand, then again`)
	// dismissing opens a sentence that only sets other options aside.
	dismissing = prose.NewPhrases("the other options/choices, the others, i do not think it is")
	// lesser follows an option that is named only to be ranked lower.
	lesser = prose.NewPhrases("is/are/seems/seem less ideal/likely/plausible/relevant/accurate/appropriate/direct")
	// modest is doubt that takes nothing back.
	modest = prose.NewPhrases(`i am still? not entirely/completely/fully? sure/certain/confident,
		i am still? a bit/little`)
)

// stands reports whether a conclusion against the answer given is beyond doubt.
func (r *reasoning) stands(c answer.Claim, sentences []sentence, at int) bool {
	const nearEnd = 5 // sentences
	onward, after := sentences[at:], sentences[at+1:]
	reopens := func(s sentence) bool {
		doubts := reopening.Begins(s.Tokens) && !modest.Begins(reopening.TrimStart(s.Tokens))
		return doubts || s.Asks() || hinting.In(s.Tokens)
	}
	if slices.ContainsFunc(onward, r.namesGiven) || slices.ContainsFunc(after, reopens) {
		return false
	}
	if c.Firmness >= answer.Preferred && !c.ByText && len(after) == 0 {
		return true
	}
	// The answer given may be there in other words than its own.
	paraphrase := after
	if c.ByText {
		paraphrase = onward
	}
	dismisses := func(s sentence) bool { return dismissing.Begins(s.Tokens) }
	paraphrase = slices.DeleteFunc(slices.Clone(paraphrase), dismisses)
	if r.echo(r.given, c.Option, paraphrase) > r.echo(c.Option, r.given, onward) {
		return false
	}
	if c.Firmness == answer.Stated || len(after) > nearEnd {
		return c.Firmness == answer.Stated
	}
	// Anything less than a summing up may be one step in a review of the options.
	if c.Firmness == answer.Preferred && summing.Begins(sentences[at].Tokens) {
		return true
	}
	for i := range sentences[:at] {
		if r.read(&sentences[i]).Option == r.given {
			return false
		}
	}
	return true
}

// namesGiven reports whether a sentence speaks of the answer given, other than to set it aside.
func (r *reasoning) namesGiven(s sentence) bool {
	label := r.Labels[r.given]
	if len(r.Labels) > 2 && prose.IsNumber(label) && s.Has(label) {
		return true // as in "a 4-5 on the scale"
	}
	return slices.ContainsFunc(s.claims, func(c answer.Claim) bool {
		before := s.Word(c.Start - 1)
		beaten := before == "than" || before == "over" || !r.Inverted && loses.At(s.Tokens, c.End) > 0
		return c.Option == r.given && c.Firmness != answer.Dismissed && !beaten && lesser.At(s.Tokens, c.End) == 0
	})
}

// echo is the share of an option's words, of those that its rival lacks, that the sentences use.
func (r *reasoning) echo(option, rival int, sentences []sentence) float64 {
	if r.Texts == nil {
		return 0
	}
	var own, used float64
	for _, token := range r.Texts[option] {
		alike := func(t prose.Token) bool { return stem(t.Word) == stem(token.Word) }
		if len(token.Word) < 4 && !prose.IsNumber(token.Word) || slices.ContainsFunc(r.Texts[rival], alike) {
			continue
		}
		own++
		if slices.ContainsFunc(sentences, func(s sentence) bool { return slices.ContainsFunc(s.Tokens, alike) }) {
			used++
		}
	}
	return used / max(1, own)
}

func stem(word string) string { return strings.TrimSuffix(word[:min(len(word), 6)], "s") }
