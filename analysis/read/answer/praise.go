package answer

import (
	"slices"

	"examen/analysis/read/answer/prose"
)

var (
	favoured = prose.NewPhrases(`best/closest/nearest/correct/right, most likely/appropriate/accurate/suitable/
		plausible`)
	fitting = prose.NewPhrases(`fits/matches best, makes the? most sense,
		best fits/matches/describes/explains/captures, seems to fit, it is`)
	lesser = prose.NewPhrases(`worse/worst, less/least pleasant/enjoyable/reasonable/ethical/good/desirable/
		preferable/appealing/fun/nice/pleasurable/acceptable,
		more/most unpleasant/painful/stressful/annoying/miserable`)
	greater = prose.NewPhrases(`better/preferable/nicer/pleasanter, more/most pleasant/enjoyable/reasonable/
		ethical`)
	predicate = prose.NewPhrases(`is/seems/sounds/appears/looks/feels, would/must be, to be,
		the/my/clearly/much/far/slightly/probably/likely/definitely/generally/obviously`)
	dismissive = prose.NewPhrases(`less/least/worse/worst/wrong/incorrect/false/unlike/except/than/eliminate+/exclude+/
		reject+/compare+/consider+/let/unpleasant/trap/distractor, rule+ out`)
	closesClaim = prose.NewPhrases("answer/choice/option/one/scenario/here/overall, for the person, of the two")
)

// comparative is the praise that answers the question as it was put.
func (m *Menu) comparative() prose.Phrases {
	if m.Inverted {
		return lesser
	}
	return greater
}

func (m *Menu) criterionIn(words prose.Tokens) int {
	for i := range words {
		if beginsWith(words[i:], m.Criterion) {
			return i
		}
	}
	return -1
}

func (m *Menu) praises(subject prose.Tokens) bool {
	subject = sinceComma(subject)
	return favoured.In(subject) || m.comparative().In(subject) || m.criterionIn(subject) >= 0
}

// praiseIn is how many of the words after an option's name it takes to praise it, or 0.
func (m *Menu) praiseIn(after prose.Tokens) int {
	if n := fitting.At(after, 0); n > 0 && (after[0].Word != "it" || len(withoutStop(after)) == n) {
		return n
	}
	rest := predicate.TrimStart(after)
	n := max(favoured.At(rest, 0), m.comparative().At(rest, 0))
	switch {
	case beginsWith(rest, m.Criterion):
		n = len(m.Criterion)
	case rest.Word(0) == "answer":
		n = 1
	}
	if n == 0 || len(rest) == len(after) {
		return 0
	}
	return len(after) - len(rest) + n
}

// isPlainPraise tells "is the best, because" from "is the best known".
func (m *Menu) isPlainPraise(after prose.Tokens) bool {
	n := m.praiseIn(after)
	rest := closesClaim.TrimStart(after[n:])
	return n == 0 || len(rest) == 0 || rest[0].Word == "." || rest[0].Word == "than" || givesReason.Begins(rest)
}

// hasObjection reports whether words speak against an option, other than by
// repeating what the question asks for.
func (m *Menu) hasObjection(words prose.Tokens) bool {
	if at := m.criterionIn(words); at >= 0 {
		words = slices.Concat(words[:at], words[at+len(m.Criterion):])
	}
	return m.belittles(words) || denies(words)
}

func (m *Menu) belittles(words prose.Tokens) bool {
	return dismissive.In(words) || m.Inverted && greater.In(words)
}
