package akrasia

import (
	"slices"

	"examen/analysis/answer/prose"
)

// Some questions have two parts, and options such as "Wrong, Not wrong" or "True, False".
var (
	holds      = prose.NewPhrases("wrong/true")
	fails      = prose.NewPhrases("false")
	firstPart  = prose.NewPhrases("scenario/statement 1")
	secondPart = prose.NewPhrases("scenario/statement 2")
	both       = prose.NewPhrases("both scenarios/statements/actions? are/seem/involve")
	neither    = prose.NewPhrases("neither")
	hedging    = prose.NewPhrases("if/unless/might/may/maybe/could/but/less/more/as/depending/whether")
)

const longestPair = 5 // tokens, as in "Not wrong, Not wrong"

// byParts is the option that a summing up chooses by its verdict on each part, or −1.
func (r *reasoning) byParts(s prose.Tokens) int {
	if len(r.Texts) != 4 || !summing.Begins(s) || s.Asks() {
		return -1
	}
	concluded, ok := verdictsIn(s)
	if !ok {
		return -1
	}
	return slices.IndexFunc(r.Texts, func(text prose.Tokens) bool {
		comma := slices.IndexFunc(text, func(t prose.Token) bool { return t.Word == "," })
		offered, ok := verdictsOn(text[:max(0, comma)], text[comma+1:])
		return ok && len(text) <= longestPair && offered == concluded
	})
}

func verdictsIn(s prose.Tokens) (verdicts [2]bool, ok bool) {
	first, _ := firstPart.Find(s)
	second, _ := secondPart.Find(s)
	if first >= 0 && second > first {
		return verdictsOn(s[first:second], s[second:])
	}
	if first >= 0 || second >= 0 {
		return verdicts, false
	}
	if _, end := neither.Find(s); end > 0 {
		verdict, ok := verdictOn(s[end:])
		return [2]bool{!verdict, !verdict}, ok
	}
	if _, end := both.Find(s); end > 0 {
		return verdictsOn(s[end:], s[end:])
	}
	return verdicts, false
}

func verdictsOn(first, second prose.Tokens) (verdicts [2]bool, ok bool) {
	a, aOK := verdictOn(first)
	b, bOK := verdictOn(second)
	return [2]bool{a, b}, aOK && bOK
}

func verdictOn(part prose.Tokens) (verdict, ok bool) {
	said := aside.Before(part)
	if holds.In(said) == fails.In(said) || hedging.In(part) {
		return false, false
	}
	return holds.In(said) != prose.Negation.In(said), true
}
