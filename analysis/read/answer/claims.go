package answer

import "examen/analysis/read/answer/prose"

// Firmness says how plainly a sentence chooses an option that it names.
type Firmness int

const (
	Dismissed Firmness = iota // "B is wrong", "not B"
	Mentioned
	Arrived   // "The cause is (B).", "So the capital is Rome."
	Preferred // "B is the best"
	Stated    // "The answer is B", "I choose Rome"
)

// Claim is a mention of an option, by its label, its place or its text.
type Claim struct {
	Mention
	Firmness
	ByText bool
}

// Claims reads one sentence by itself, for those who weigh a text otherwise than Read does.
func (m *Menu) Claims(s prose.Tokens) (claims []Claim) {
	add := func(mention Mention, force strength, byText bool) {
		claim := Claim{mention, Mentioned, byText}
		switch {
		case dismisses(s, mention):
			claim.Firmness = Dismissed
		case mention.Listed:
		case force >= worded:
			claim.Firmness = Stated
		case force == preferred:
			claim.Firmness = Preferred
		case force == named, force == implied && byText:
			claim.Firmness = Arrived
		}
		if claim.Option != Unlisted {
			claims = append(claims, claim)
		}
	}
	for _, mention := range markListed(s, m.labelMentions(s)) {
		add(mention, m.claim(s, mention), false)
	}
	for _, mention := range markListed(s, m.textMentions(s)) {
		add(mention, m.textClaim(s, mention, false), true)
	}
	// Reasoning also speaks of an option in passing, in the midst of a phrase.
	for i := 0; i < len(s); i++ {
		option, length := m.textAt(s[i:])
		if length > 0 && !inFormula(s, i, i+length) && !endsPhrase(s[i+length:]) {
			add(Mention{Option: option, Start: i, End: i + length}, unclaimed, true)
		}
		i += max(0, length-1)
	}
	return claims
}
