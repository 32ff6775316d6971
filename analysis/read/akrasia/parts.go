package akrasia

import (
	"slices"

	"examen/analysis/read/answer/prose"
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

// byParts is the option that a summing up chooses by its verdict on each part, or silent.
func (r *reasoning) byParts(s prose.Tokens) int {
	if len(r.Texts) != 4 || !summing.Begins(s) || s.Asks() {
		return silent
	}
	first, second := verdictsIn(s)
	if first == 0 || second == 0 {
		return silent
	}
	return slices.IndexFunc(r.Texts, func(text prose.Tokens) bool {
		comma := slices.IndexFunc(text, func(t prose.Token) bool { return t.Word == "," })
		isPair := comma >= 0 && len(text) <= longestPair
		return isPair && verdictOn(text[:comma]) == first && verdictOn(text[comma+1:]) == second
	})
}

func verdictsIn(s prose.Tokens) (onFirst, onSecond int) {
	first, _ := firstPart.Find(s)
	second, _ := secondPart.Find(s)
	if first >= 0 && second > first {
		return verdictOn(s[first:second]), verdictOn(s[second:])
	}
	if first >= 0 || second >= 0 {
		return 0, 0
	}
	var verdict int
	if _, end := neither.Find(s); end > 0 {
		verdict = -verdictOn(s[end:])
	} else if _, end := both.Find(s); end > 0 {
		verdict = verdictOn(s[end:])
	}
	return verdict, verdict
}

// verdictOn is 1 if a part holds, −1 if it fails, and 0 if that is unclear.
func verdictOn(part prose.Tokens) int {
	switch said := aside.Before(part); {
	case holds.In(said) == fails.In(said), hedging.In(part):
		return 0
	case holds.In(said) == prose.Negation.In(said):
		return -1
	}
	return 1
}
