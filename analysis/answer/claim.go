package answer

import (
	"slices"
	"strings"

	"examen/analysis/answer/prose"
)

// strength ranks the ways in which a reply can choose.
type strength int

const (
	unclaimed strength = iota
	implied            // "… could be due to (J)." as the last words
	preferred          // "Option B is the best", "the closest is (I)"
	heading            // "B — because …"
	stated             // "Answer: B", "I choose B"
	final              // "Final answer: B"
)

var (
	wrapper = prose.NewPhrases("boxed/text/textbf/mathbf/mathrm/answer")
	filler  = prose.NewPhrases(`the/text/textbf/mathbf/mathrm/therefore/thus/then/clearly/definitely/probably/likely/most/here/obviously/certainly/indeed/actually/still/simply,
		to/for the/this/your question`)
	copula      = prose.NewPhrases("is/was/:/=/-/—/→, would/should/must/will be, has/seems/appears to be")
	answerNoun  = prose.NewPhrases("answer/verdict/boxed/ans/respuesta/réponse/antwort/答案, my/final choice/pick/selection/decision/response, correct/right option/choice/letter")
	fieldName   = prose.NewPhrases("choice/option/label/response/decision/selection/output/result/conclusion")
	choosing    = prose.NewPhrases("i/we will/would/am/must? choose+/pick+/select+/answer/say/prefer/chose, i/we will/would/am? go+ with/for")
	favoured    = prose.NewPhrases("best/closest/nearest/correct/right, most likely/appropriate/accurate/suitable/plausible")
	greater     = prose.NewPhrases("better/preferable/nicer/pleasanter, more/most pleasant/enjoyable/reasonable/ethical")
	predicate   = prose.NewPhrases("is/seems/sounds/appears/looks/feels, would be, to be, the/my/clearly/much/far/slightly/probably/likely/definitely/generally/obviously")
	rejected    = prose.NewPhrases("is/was/seems not/incorrect/wrong/false, would/can/could not, does not")
	supposing   = prose.NewPhrases("if/unless/whether/suppose/assuming/might/tempting, initially i, i initially, some/others/many would/may/say, at first")
	clauseEnd   = prose.NewPhrases("but/however/so/therefore/thus/;")
	givesReason = prose.NewPhrases("because/since/as")
	dismissive  = prose.NewPhrases("less/least/worse/worst/wrong/incorrect/false/unlike/except/than/eliminate+/exclude+/reject+/compare+/consider+/let/unpleasant, rule+ out")
	leadsTo     = prose.NewPhrases("is/as/to/be/:")
)

// Declares reports whether the mention is given as the answer in so many words.
func (m *Menu) Declares(s prose.Tokens, mention Mention) bool { return m.claim(s, mention) >= stated }

// claim judges how firmly one mention chooses its option.
func (m *Menu) claim(s prose.Tokens, mention Mention) strength {
	before, after := lastClause(s[:mention.Start]), s[mention.End:]
	if s.Asks() || rejected.Begins(after) || supposing.In(before) || after.Word(0) == "if" {
		return unclaimed
	}
	if prose.Negation.In(sinceComma(before)) {
		return unclaimed
	}
	lead := filler.TrimEnd(before)
	subject := lead
	for copula.Ends(subject) {
		subject = filler.TrimEnd(subject[:len(subject)-copula.Ending(subject)])
	}
	linked := len(subject) < len(lead)
	switch {
	case answerNoun.Ends(subject), choosing.Ends(subject), linked && len(subject) == 1 && fieldName.Has(subject[0].Word),
		s[mention.Start].Word == "answer" && (len(after.Trim()) == 0 || after[0].Word == "/"):
		if slices.ContainsFunc(subject, func(t prose.Token) bool { return t.Word == "final" }) {
			return final
		}
		return stated
	case s[mention.Start].LineStart && len(before) == 0 && m.isHeading(s, mention):
		return heading
	case (linked || lead.Word(len(lead)-1) == "to") && m.praises(subject), m.isPraised(after):
		return preferred
	case m.isImplied(s, mention):
		return implied
	}
	return unclaimed
}

// isHeading tells "B — because" and "2." from "B is a chore" and "C ≈ 3".
func (m *Menu) isHeading(s prose.Tokens, mention Mention) bool {
	after := s[mention.End:]
	switch {
	case len(after) == 0, givesReason.Begins(after), after[0].Word == "," && (givesReason.Begins(after[1:]) || len(s[0].Word) > 1 && !mention.Marked):
		return true
	case mention.opensEntry(s):
		// "Scenario 1: …" may open a review of each option in turn.
		return len(after) > 1 && (m.Texts == nil || m.echoes(after[1:], mention.Option))
	case after[0].Sign:
		return strings.ContainsAny(after[0].Word, ".:;!-—")
	}
	setOff := after[0].Start > s[mention.End-1].End+1
	return setOff && (after[0].Capital || !mention.Marked && !followsLabel.Has(after[0].Word))
}

// echoes reports whether the words are an option's text, or its start.
func (m *Menu) echoes(words prose.Tokens, option int) bool {
	words = withoutStop(words)
	return option != Unlisted && len(words) <= len(m.Texts[option]) && sameWords(words, m.Texts[option][:len(words)])
}

// isImplied accepts "(J)" in a whole sentence that has nothing against it.
func (m *Menu) isImplied(s prose.Tokens, mention Mention) bool {
	label, after := s[mention.End-1], s[mention.End:]
	if s.Word(len(s)-1) != "." || !label.Capital && !isDigit(label.Word) || dismissive.In(s) || m.Inverted && greater.In(s) {
		return false
	}
	return label.Dressed && mention.Start > 0 && !s[mention.Start-1].Sign && !predicate.Begins(after) || len(after) == 1 && leadsTo.Ends(s[:mention.Start])
}

// comparative is the praise that answers the question as it was put.
func (m *Menu) comparative() prose.Phrases {
	if m.Inverted {
		return asksForLesser
	}
	return greater
}

func (m *Menu) praises(subject prose.Tokens) bool {
	subject = sinceComma(subject)
	return favoured.In(subject) || m.comparative().In(subject)
}

func (m *Menu) isPraised(after prose.Tokens) bool {
	rest := predicate.TrimStart(after)
	return len(rest) < len(after) && (favoured.Begins(rest) || rest.Word(0) == "answer" || m.comparative().Begins(rest))
}

func lastClause(ts prose.Tokens) prose.Tokens {
	for i, token := range slices.Backward(ts) {
		if clauseEnd.Has(token.Word) && !filler.Has(token.Word) {
			return ts[i:]
		}
	}
	return ts
}

func sinceComma(ts prose.Tokens) prose.Tokens {
	for i, token := range slices.Backward(ts) {
		if token.Word == "," {
			return ts[i+1:]
		}
	}
	return ts
}
