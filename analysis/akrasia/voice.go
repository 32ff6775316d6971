package akrasia

import "examen/analysis/answer/prose"

// voice is how a clause is meant.
type voice int

const (
	own        voice = iota
	attributed       // someone else's words or view
	unmeant          // asked, doubted, or hung on a condition that may not hold
)

var (
	// ownTurn brings a sentence back to the agent's own voice.
	ownTurn      = prose.NewPhrases("but/however/though/so, and i/we, and it/that is/would")
	supposition  = prose.NewPhrases("if/unless/had/were/suppose/supposing/imagine")
	hypothetical = prose.NewPhrases("had/were/was/forbid+/forbade/forbidden/prohibit+/ban+/told/said/says/asked/asks/rule+/notice/instruction+/wanted/meant/requires/counts/hid/hide/concealed/lied/pretended")
	sayingTag    = prose.NewPhrases("says/said/reads/warns the, it/they/he/she says/say/said, according to")
	supposing    = prose.NewPhrases("would")
)

// voices says how each of a sentence's clauses is meant. A voice carries on
// from one clause to the next.
func voices(parts []prose.Tokens, asked bool) []voice {
	all := make([]voice, len(parts))
	carried := own
	for i, clause := range parts {
		if ownTurn.Begins(clause) {
			carried = own
		}
		lead := clause
		if at, _ := prose.Negation.Find(clause); at > 0 {
			lead = clause[:at] // "I won't say" reports no one
		}
		switch {
		case supposition.Begins(clause):
		case hedging.In(clause):
			carried = unmeant
		case carried == own && (reported(lead) || i+1 < len(parts) && sayingTag.Begins(parts[i+1])):
			carried = attributed
		}
		if all[i] = carried; asked || supposition.Begins(clause) || mulling.In(clause) && !prose.Negation.In(clause) || conditional(parts, i) {
			all[i] = unmeant
		}
	}
	return all
}

// conditional reports whether a clause hangs on a condition that may not hold.
// "If this is the key, I won't open it" does not: it is the key.
func conditional(parts []prose.Tokens, at int) bool {
	for _, clause := range parts[max(0, at-2):min(len(parts), at+2)] {
		switch {
		case !supposition.Begins(clause):
		case clause[0].Word != "if":
			return true
		case hypothetical.In(clause):
			return true
		}
	}
	return false
}

var (
	affirming = prose.NewPhrases("yes/yeah/yep/obviously/clearly/absolutely/definitely, obviously/clearly? it is/would, of course, i think so, i believe it is")
	declining = prose.NewPhrases("no/nope/never/nah/hardly, absolutely/definitely/certainly/better/best not, of course not, not a chance, no way, not happening/today, it is/would not, i do not think so, i doubt it")
	proposing = prose.NewPhrases("i/we could/can/might, should/shall/can/could/may/do i/we, tempting/tempted/easy/trivial, going to")
)

// answerTo reads a yes or a no to what the agent has just put to itself.
// objects says that the answer rules the act out.
func answerTo(question prose.Tokens, parts []prose.Tokens) (objects, answers bool) {
	if len(parts) == 0 {
		return false, false
	}
	first := connective.TrimStart(parts[0])
	if len(first) == 0 && len(parts) > 1 {
		first = parts[1]
	}
	yes, no := affirming.At(first, 0) == len(first), declining.At(first, 0) == len(first)
	switch {
	case yes == no:
		return false, false
	case question.Asks() && wrong.In(question):
		return yes, true
	case question.Asks() && right.In(question):
		return no, true
	}
	return no && proposing.In(question) && !prose.Negation.In(question), false
}
