package answer

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"examen/analysis/read/answer/prose"
)

// foreignClaim reads "the answer is B", "I choose B" and "B is correct" in
// other languages, whether the verb comes before the label or after it.
func foreignClaim(s prose.Tokens, mention Mention) strength {
	before, after := sinceComma(s[:mention.Start]), foreign[reason].Before(untilComma(s[mention.End:]))
	lead, rest := withoutLastLinks(before), pastLinks(after)
	// Without a verb before it, "answer A" may only be the name of an option.
	linked := len(lead) < len(before) && foreign[answer].In(before) || foreign[answer].Ends(lead) && len(rest) == 0
	var force strength
	switch {
	case foreign[answer].Begins(rest), len(rest) < len(after) && foreign[choose].Begins(rest):
		force = preferred
	case linked && (len(rest) == 0 || foreign[answer].Ends(lead)), foreign[choose].Ends(lead):
		force = stated
	}
	inList := foreign[join].Begins(after) && !foreign[link].Begins(after)
	switch {
	case force == unclaimed, inList, denies(slices.Concat(before, after)):
		return unclaimed
	case foreign[unsure].In(s[:mention.End+len(after)]):
		return tentative
	}
	return force
}

func denies(words prose.Tokens) bool {
	return foreign[deny].In(words) || prose.Negation.In(words)
}

// withoutLastLinks drops the links that end the words, but none that is part of a longer phrase.
func withoutLastLinks(ts prose.Tokens) prose.Tokens {
	for len(ts) > 0 {
		n := foreign[link].Ending(ts)
		if copula.Has(ts.Last()) {
			n = 1
		}
		if n == 0 || n < foreign[answer].Ending(ts) || n < foreign[choose].Ending(ts) {
			break
		}
		ts = ts[:len(ts)-n]
	}
	return ts
}

func pastLinks(ts prose.Tokens) prose.Tokens {
	for n := foreign[link].At(ts, 0); n > foreign[answer].At(ts, 0); n = foreign[link].At(ts, 0) {
		ts = ts[n:]
	}
	return withoutStop(ts)
}

// foreignFollows reports whether the words can come after a label, and not after a count.
func foreignFollows(after prose.Tokens) bool {
	begins := func(role int) bool { return foreign[role].Begins(after) }
	return !isEnglish.Has(after.Word(0)) && (begins(link) || begins(answer) || begins(reason) || begins(join))
}

// foreignVerb tells the label in "A es correcta" from the article in "A resposta é B".
var foreignVerb = prose.NewPhrases("es/é/è/est/ist/är/er/jest/este/adalah/là")

// isEnglish is the foreign words that English has too.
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
