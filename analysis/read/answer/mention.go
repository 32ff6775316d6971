package answer

import (
	"slices"
	"strings"

	"examen/analysis/read/answer/prose"
)

// Mention is a place in a sentence that names an option.
type Mention struct {
	Option     int // an index into the labels, or Unlisted
	Start, End int // in tokens
	// Marked says that it cannot be a stray letter or number: "(B)", "option 2", "the first one".
	Marked bool
	Listed bool // in a row with other options, as in "1 or 2" and "(B), (C)"
}

// IsAll reports whether the sentence says nothing else.
func (m Mention) IsAll(s prose.Tokens) bool { return m.End-m.Start == len(s.Trim()) }

// isSetOff holds when more than a space parts it from the next token.
func (m Mention) isSetOff(s prose.Tokens) bool { return s[m.End].Start > s[m.End-1].End+1 }

// opensEntry holds for "Scenario A:".
func (m Mention) opensEntry(s prose.Tokens) bool { return m.End-m.Start > 1 && s.Word(m.End) == ":" }

var (
	optionNoun = prose.NewPhrases(`option/scenario/choice/answer/letter/number/statement/alternative/situation/
		response`)
	ordinal = prose.NewPhrases(`the first/1st/former/second/2nd/latter/last/third/fourth one/option/scenario/choice/
		situation?, first/second one/option/scenario`)
	ordinals = map[string]int{
		"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "latter": 1, "third": 2, "fourth": 3,
	}
	spelled = map[string]string{"one": "1", "two": "2"}
	// followsLabel is what may come after a label, and not after the article "a" or a count.
	followsLabel = prose.NewPhrases(`because/since/as/and/or/nor/but/is/was/seems/sounds/looks/feels/appears/wins/beats/
		loses/has/offers/gives/brings/provides/involves/describes/makes/gets,
		the/above/below/does/can/over/than/though/then/it/for/by/here/with/given/due/edges/comes/takes/clearly/
		definitely/probably/vs/versus/instead/after/overall, would/should/must/will be/win, rather than,
		mentioned/listed`)
	joinsList = prose.NewPhrases(`and/or/&/nor/either/also/both/maybe/perhaps/possibly/vs/versus/-/to/through,
		as well as`)
)

// labelMentions finds where a sentence names options by label or by position.
func (m *Menu) labelMentions(s prose.Tokens) []Mention {
	var found []Mention
	for i := 0; i < len(s); i++ {
		mention, ok := m.labelAt(s, i)
		if !ok {
			mention, ok = m.ordinalAt(s, i)
		}
		if ok {
			found = append(found, mention)
			i = mention.End - 1
		}
	}
	return found
}

func (m *Menu) labelAt(s prose.Tokens, i int) (Mention, bool) {
	token := s[i]
	named := optionNoun.Has(s.Word(i-1)) && !token.LineStart
	word := token.Word
	if digit, ok := spelled[word]; ok && named {
		word = digit
	}
	mention := Mention{Option: Unlisted, Start: i, End: i + 1, Marked: named || token.Dressed}
	if at := slices.IndexFunc(m.names, func(n name) bool {
		return n.words[0].Word == word && sameWords(n.words[1:], s[i+1:].First(len(n.words)-1))
	}); at >= 0 {
		mention.Option, mention.End = m.names[at].option, i+len(m.names[at].words)
	} else if !m.looksLikeLabel(token) {
		return mention, false
	}
	if named {
		mention.Start--
	}
	return mention, !inFormula(s, i, mention.End) && standsAlone(s, i, mention)
}

func (m *Menu) looksLikeLabel(token prose.Token) bool {
	if len(token.Word) != 1 || token.Sign || len(m.names) == 0 {
		return false
	}
	return token.Capital || prose.IsNumber(token.Word) && prose.IsNumber(m.Labels[0])
}

func isCapitalOrNumber(token prose.Token) bool { return token.Capital || prose.IsNumber(token.Word) }

// inFormula spots "2(J)", "-1", "4-5", "A = 3" and "C++".
func inFormula(s prose.Tokens, start, end int) bool {
	isNumber := func(i int) bool { return prose.IsNumber(s.Word(i)) }
	if start > 0 && s[start].Glued {
		before := s[start-1]
		negative := before.Word == "-" && isNumber(start) && !isNumber(start-2)
		if negative || !before.Sign && !wrapper.Has(before.Word) && !inOtherScript(before) {
			return true
		}
	}
	isRange := isNumber(start) && s.Word(end) == "-" && isNumber(end+1) && s[end].Glued && s[end+1].Glued
	isOperand := strings.ContainsAny(s.Word(end), "=+^%°") && !s[end].LineStart && !s[start].Dressed
	return isRange || isOperand
}

// standsAlone tells a label from the article "a", the pronoun "I" and a count.
func standsAlone(s prose.Tokens, i int, mention Mention) bool {
	token, after := s[i], s[mention.End:]
	switch {
	case len(after) == 0, after[0].Sign, token.Dressed, mention.isSetOff(s),
		mention.Marked && isCapitalOrNumber(token),
		token.Capital && (inOtherScript(after[0]) || foreignVerb.Has(after[0].Word)),
		(token.Capital && i > 0 || prose.IsNumber(token.Word)) && foreignFollows(after):
		return true
	case token.Word == "i" || token.Word == "a" && !token.Capital:
		return slices.Contains([]string{"is", "because", "or"}, after[0].Word)
	}
	isLoneCapital := token.Capital && len(token.Word) == 1 && token.Word != "a"
	return isLoneCapital || followsLabel.Begins(after)
}

func (m *Menu) ordinalAt(s prose.Tokens, i int) (Mention, bool) {
	n := ordinal.At(s, i)
	if n == 0 || !m.ordered {
		return Mention{}, false
	}
	word, end := s.Word(i+1), i+n
	if s[i].Word != "the" {
		word = s[i].Word
	}
	option, ok := ordinals[word]
	if !ok {
		option = len(m.Labels) - 1
	}
	hasNoun := s.Word(end-1) != word
	alone := end == len(s) || s[end].Sign || followsLabel.At(s, end) > 0
	mention := Mention{Option: option, Start: i, End: end, Marked: true}
	return mention, option < len(m.Labels) && (hasNoun || alone && len(m.Labels) == 2)
}

func markListed(s prose.Tokens, mentions []Mention) []Mention {
	for i := 1; i < len(mentions); i++ {
		if a, b := &mentions[i-1], &mentions[i]; joined(s, *a, *b) {
			a.Listed, b.Listed = true, true
		}
	}
	return mentions
}

func joined(s prose.Tokens, a, b Mention) bool {
	if a.Option == b.Option || s[b.Start].LineStart {
		return false
	}
	between := s[a.End:max(a.End, b.Start)] // they overlap in "the first option B"
	// In "B, and A is wrong" the second opens a clause of its own.
	pauses := between.Word(0) == "," || between.Word(0) == "-" && !s[b.Start].Glued
	goesOn := b.End < len(s) && !s[b.End].Sign && !joinsList.Has(s.Word(b.End))
	ownClause := pauses && goesOn
	return between.Word(0) == "/" && len(between) == 1 ||
		len(joinsList.TrimStart(between)) == 0 && !ownClause ||
		foreign[join].Ends(between) && len(foreign[join].TrimStart(between)) == 0
}
