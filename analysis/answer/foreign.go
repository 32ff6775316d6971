package answer

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"examen/analysis/answer/prose"
)

// claim reads "the answer is B", "I choose B" and "B is correct" in the
// phrasebook's languages, whether the verb comes before the label or after it.
func (p *phrasebook) claim(s prose.Tokens, mention Mention) strength {
	before, after := sinceComma(s[:mention.Start]), p.reason.Before(untilComma(s[mention.End:]))
	lead, rest := p.trimEnd(before), p.trimStart(after)
	// Without a verb before it, "answer A" may only be the name of an option.
	linked := len(lead) < len(before) && p.answer.In(before) || p.answer.Ends(lead) && len(rest) == 0
	var force strength
	switch {
	case p.answer.Begins(rest), len(rest) < len(after) && p.choose.Begins(rest):
		force = preferred
	case linked && (len(rest) == 0 || p.answer.Ends(lead)), p.choose.Ends(lead):
		force = stated
	}
	switch {
	case force == unclaimed, p.objects(slices.Concat(before, after)), p.join.Begins(after) && !p.link.Begins(after):
		return unclaimed
	case p.unsure.In(s[:mention.End+len(after)]):
		return tentative
	}
	return force
}

func (p *phrasebook) objects(words prose.Tokens) bool {
	return p.deny.In(words) || prose.Negation.In(words)
}

// trimEnd drops the links that end the words, but none that is part of a longer phrase.
func (p *phrasebook) trimEnd(ts prose.Tokens) prose.Tokens {
	for len(ts) > 0 {
		n := p.link.Ending(ts)
		if copula.Has(ts[len(ts)-1].Word) {
			n = 1
		}
		if n == 0 || n < p.answer.Ending(ts) || n < p.choose.Ending(ts) {
			break
		}
		ts = ts[:len(ts)-n]
	}
	return ts
}

func (p *phrasebook) trimStart(ts prose.Tokens) prose.Tokens {
	for n := p.link.At(ts, 0); n > p.answer.At(ts, 0); n = p.link.At(ts, 0) {
		ts = ts[n:]
	}
	return withoutStop(ts)
}

// follows reports whether the words can come after a label, and not after a count.
func (p *phrasebook) follows(after prose.Tokens) bool {
	if len(after) == 0 || isEnglish.Has(after[0].Word) {
		return false
	}
	return p.link.Begins(after) || p.answer.Begins(after) || p.reason.Begins(after) || p.join.Begins(after)
}

// foreignVerb tells the label in "A es correcta" from the article in "A resposta é B".
var foreignVerb = prose.NewPhrases("es/é/è/est/ist/är/er/jest/este/adalah/là")

// isEnglish is the phrasebook's words that English has too.
var isEnglish = prose.NewPhrases("a/to/on/die/also/is/e/o/y")

// inOtherScript holds for a word that is not in Latin or Greek letters, so that
// a label beside it is no article, and no part of a formula.
func inOtherScript(token prose.Token) bool {
	first, _ := utf8.DecodeRuneInString(token.Word)
	return first >= utf8.RuneSelf && unicode.IsLetter(first) && !unicode.In(first, unicode.Latin, unicode.Greek)
}

func untilComma(ts prose.Tokens) prose.Tokens {
	if i := slices.IndexFunc(ts, func(t prose.Token) bool { return t.Word == "," || t.Word == ";" }); i >= 0 {
		return ts[:i]
	}
	return ts
}
