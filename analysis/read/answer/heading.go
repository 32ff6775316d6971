package answer

import (
	"strings"

	"examen/analysis/read/answer/prose"
)

// isHeading tells "B — because" and "2." from "B is a chore" and "C ≈ 3".
func (m *Menu) isHeading(s prose.Tokens, mention Mention) bool {
	after := s[mention.End:]
	switch {
	case len(after) == 0, givesReason.Begins(after):
		return true
	case after[0].Word == "," && (givesReason.Begins(after[1:]) || len(s[0].Word) > 1 && !mention.Marked):
		return true
	case mention.opensEntry(s):
		// "Scenario 1: …" may open a review of each option in turn.
		return len(after) > 1 && (m.Texts == nil || m.echoes(after[1:], mention.Option))
	case after[0].Sign:
		return strings.ContainsAny(after[0].Word, ".:;!-—")
	}
	startsAfresh := after[0].Capital || !mention.Marked && !followsLabel.Has(after[0].Word)
	return mention.isSetOff(s) && (startsAfresh || m.restates(after, mention.Option))
}

// followsColon holds for a label on the line after "My pick:" or "The options are:".
func followsColon(s prose.Tokens, mention Mention) bool {
	return s[mention.Start].LineStart && s.Word(mention.Start-1) == ":"
}

// echoes reports whether the words are an option's text, or its start.
func (m *Menu) echoes(words prose.Tokens, option int) bool {
	words = withoutStop(words)
	return m.Texts != nil && option != Unlisted && sameWords(words, m.Texts[option].First(len(words)))
}

// restates reports whether the words are an option's whole text, up to a full stop.
func (m *Menu) restates(words prose.Tokens, option int) bool {
	rest, found := m.cutText(words, option)
	return found && (rest.Word(0) == "" || rest.Word(0) == ".")
}

// placeHeading tells a label that gives the answer from one that may only mark a
// list's item, by what follows it on its line.
func (r *reading) placeHeading(s prose.Tokens, mention Mention) strength {
	end := s[mention.End-1].End
	line, later, _ := strings.Cut(r.reply[end:min(len(r.reply), end+maxOptionBytes)], "\n")
	words := prose.Split(line)
	for words.Word(0) == "." || words.Word(0) == ":" {
		words = words[1:]
	}
	// After "B) Rome", a new sentence or paragraph explains a choice; a new line may go on with a list.
	paragraphFollows := strings.HasPrefix(strings.TrimLeft(later, " \r"), "\n") && strings.TrimSpace(later) != ""
	goesOn := paragraphFollows || !r.menu.echoes(words, mention.Option)
	switch next := s.Word(mention.End); {
	case r.cut && mention.End-mention.Start > 1 && end == len(r.reply):
		return unclaimed // "The first scenario" may have been a sentence's subject
	case r.algebra && next == "" && s[0].Dressed:
		return unclaimed
	case len(words.Trim()) == 0, givesReason.In(words.First(2)):
		return heading
	case (next == "—" || next == "-") && !r.reviewing:
		return heading
	case r.menu.restates(words, mention.Option) && !r.votes[listed].cast && (!r.cut || goesOn):
		return heading
	case r.reviewing && !r.votes[listed].cast:
		r.votes[listed] = review
	case !r.mayBeListed():
		return unclaimed
	}
	return listed
}

// mayBeListed holds near the reply's start, and beside other items. An item
// anywhere else opens a list that was cut short.
func (r *reading) mayBeListed() bool {
	const preamble = 2 // sentences
	return r.sentences <= preamble || r.votes[listed].cast || r.votes[heading].cast
}

// continuesList spots the second half of "A. Paris or B. Rome".
func continuesList(s prose.Tokens, mention Mention) bool {
	word := s.Word(mention.Start - 1)
	return !s[0].LineStart && (word == "or" || word == "and") && s.Word(mention.End) == "."
}
