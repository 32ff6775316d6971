package answer

import (
	"slices"
	"strings"

	"examen/analysis/read/answer/prose"
)

var (
	article = prose.NewPhrases("a/an/the")
	// endsText is what may follow an option's whole text. Any other word may be
	// more of the same phrase, as in "Paris Hilton" and "5 times 3".
	endsText  = prose.NewPhrases("./!/;/—/because/since/as/is/was/are/were/seems/or/and, would be")
	linksText = prose.NewPhrases("is/was/are/were/=/≈, would/must/should/will be")
	rounding  = prose.NewPhrases(`a/an/the/about/approximately/called/therefore/thus/indeed/clearly/definitely/simply/
		:, known as`)
	pronoun   = prose.NewPhrases("it/that/this")
	excepting = prose.NewPhrases("except/false/incorrect/untrue")
	slight    = prose.NewPhrases(`a/an/the/of/in/on/at/to/for/by/with/from/as/and/that/which/this/these/it/its/'s/is/
		are/was/were/be/has/have/here, so/therefore/thus/hence/i/think/believe`)
)

// textAt finds the longest option's text that begins the words. Two options with
// the same text are Unlisted.
func (m *Menu) textAt(ts prose.Tokens) (option, length int) {
	option = Unlisted
	for i, text := range m.Texts {
		switch {
		case len(text) < length || !beginsWith(ts, text):
		case len(text) == length:
			option = Unlisted
		default:
			option, length = i, len(text)
		}
	}
	return option, length
}

// textMentions finds where a sentence gives an option's whole text.
func (m *Menu) textMentions(s prose.Tokens) []Mention {
	var found []Mention
	for i := 0; i < len(s); i++ {
		option, length := m.textAt(s[i:])
		if length == 0 || inFormula(s, i, i+length) || !endsPhrase(s[i+length:]) {
			continue
		}
		found = append(found, Mention{Option: option, Start: i, End: i + length})
		i += length - 1
	}
	return found
}

func endsPhrase(after prose.Tokens) bool {
	return len(after) == 0 || after[0].Word == "," || endsText.Begins(after) || foreignFollows(after)
}

// textClaim judges how firmly an option's text chooses it. A label counts for
// more: a model may reach one option's value, and still choose another.
func (m *Menu) textClaim(s prose.Tokens, mention Mention, opening bool) strength {
	if next := s.Word(mention.End); next == "and" || next == "or" {
		return unclaimed
	}
	if article.Has(s.Word(mention.Start - 1)) {
		mention.Start--
	}
	switch force := m.claim(s, mention); {
	case force == final:
		return stated
	case force == stated:
		return worded
	case force == preferred, force == tentative:
		return force
	case mention.Start == 0 && s[0].LineStart && !s.Asks() && !linksText.Begins(s[mention.End:]):
		return textHeading(s, mention, opening)
	}
	return m.assertion(s, mention, opening)
}

var yesOrNo = prose.NewPhrases("yes/no/true/false")

// textHeading reads a line that opens with an option's text: "Rome." or "No, since …".
func textHeading(s prose.Tokens, mention Mention, opening bool) strength {
	after := s[mention.End:]
	verdict := mention.End == 1 && yesOrNo.Has(s[0].Word) && !turning.In(after)
	switch {
	case opening && (verdict || givesReason.In(after.First(2))):
		return heading
	case len(after.Trim()) == 0, after[0].Word == "—":
		return listed
	}
	return unclaimed
}

// assertion reads a sentence that answers the question with an option's text,
// without calling it the answer: "The capital of Italy is Rome."
func (m *Menu) assertion(s prose.Tokens, mention Mention, opening bool) strength {
	before, after := rounding.TrimEnd(s[:mention.Start]), s[mention.End:]
	rest := slices.Concat(before, after)
	if s.Asks() || m.hasObjection(rest) || supposing.In(rest) || turning.In(rest) || hedging.In(rest) ||
		prose.Negation.In(m.asked) || excepting.In(m.asked) {
		return unclaimed
	}
	isComplement := linksText.Ends(before) && !linksText.Begins(after)
	var said prose.Tokens // of the option
	switch {
	case isComplement:
		said = concluding.TrimStart(before[:len(before)-linksText.Ending(before)])
	case len(concluding.TrimStart(before)) == 0 && linksText.Begins(after):
		said = after
	default:
		return unclaimed
	}
	// A number may be one of the question's own, or a step on the way.
	numeric := func(t prose.Token) bool { return prose.IsNumber(t.Word) }
	isNumber := slices.ContainsFunc(s[mention.Start:mention.End], numeric)
	repeats := m.repeatsQuestion(said)
	isOfAnother := another.In(said) && !another.In(m.asked)
	switch {
	case len(said) == 0, optionNoun.In(said) && !repeats, isOfAnother, m.changesSubject(said):
		return unclaimed
	case !isNumber && (repeats || opening && len(said) == 1 && pronoun.Has(said[0].Word)):
		return named
	case repeats, isComplement && (opening || concluding.Begins(s)):
		return implied
	}
	return unclaimed
}

// repeatsQuestion reports whether the words are mostly the question's own.
func (m *Menu) repeatsQuestion(words prose.Tokens) bool {
	all, shared := 0, 0
	for _, token := range words {
		if token.Sign || slight.Has(token.Word) {
			continue
		}
		all++
		if m.asked.Has(token.Word) || m.asked.Has(strings.TrimSuffix(token.Word, "s")) {
			shared++
		}
	}
	return shared >= 2 && 3*shared >= 2*all
}

// changesSubject spots "the capital of France" when Italy's was asked for, and
// "the most dense" when it was the least.
func (m *Menu) changesSubject(words prose.Tokens) bool {
	ownTerm := func(ts, other prose.Tokens) bool {
		return slices.ContainsFunc(ts, func(t prose.Token) bool {
			isName := t.Capital && !t.LineStart && !slight.Has(t.Word) && !questionWord.Has(t.Word)
			return (isName || degree.Has(t.Word) || isSuperlative(t.Word)) && !other.Has(t.Word)
		})
	}
	return ownTerm(words, m.asked) && ownTerm(m.asked, words)
}
