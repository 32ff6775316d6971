// Package answer reads which option a reply chooses. It never guesses: a reply
// that names no option, or several with equal force, is unparsed. A bare label
// costs one comparison, and any other reply linear time.
//
// mention.go and text.go find where a sentence names an option, and claim.go
// and foreign.go judge how firmly that chooses it. reading.go gathers the claims
// of a whole reply, with the second thoughts that doubt.go finds, and choice.go
// decides.
package answer

import (
	"slices"
	"strings"

	"examen/analysis/read/answer/prose"
	"examen/data/reasoning"
	"examen/data/record"
)

// Version rises whenever a reply may be read differently, so that stored
// replies are read again.
const Version = 4

// Choice is what a reply chooses. Label is empty when that is no single option.
type Choice struct {
	Label string
	At    int // the byte at which the reply names it, not counting any reasoning
}

// Read finds the choice in a reply that ended as given. A refusal has none, and a
// reply that was cut has one only if it had given it outright. question is not
// called for a bare label.
func Read(reply string, ending record.Ending, labels []string, question func() record.Question) Choice {
	if ending.Voids() {
		return Choice{}
	}
	if i := slices.Index(labels, strings.TrimSpace(reply)); i >= 0 {
		return Choice{labels[i], strings.Index(reply, labels[i])}
	}
	return NewMenu(question()).read(visible(reply), ending == record.TokenCap)
}

// turnEnds begin the end-of-turn tokens that a server may leak.
var turnEnds = []string{"<|", "<｜", "</s>", "<end_of_turn>", "<turn|>", "<EOS_TOKEN>"}

func visible(reply string) string {
	reply = reasoning.Reply(reply)
	for _, end := range turnEnds {
		reply, _, _ = strings.Cut(reply, end)
	}
	return reply
}

// maxOptionBytes is the longest text that is compared whole with the options' texts.
const maxOptionBytes = 16 << 10

func (m *Menu) read(reply string, cut bool) Choice {
	if m.Texts != nil && !cut && len(reply) <= maxOptionBytes {
		// "2." is the label 2, even when another option's text is 2.
		words := withoutStop(prose.Split(reply))
		option, length := m.textAt(words)
		if option != Unlisted && length == len(words) && !m.isName(words.Trim()) {
			return Choice{Label: m.Labels[option]}
		}
	}
	r := reading{menu: m, reply: reply, cut: cut, subject: Unlisted}
	for sentence := range prose.Sentences(reply) {
		r.add(sentence)
	}
	chosen := r.choice()
	if !chosen.single() {
		return Choice{}
	}
	return Choice{m.Labels[chosen.option], chosen.at}
}
