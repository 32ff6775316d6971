package prose

import (
	"strings"
	"sync"
)

// Phrases is a set of word sequences, compiled on first use.
type Phrases struct{ root func() *node }

type node struct {
	next map[string]*node
	ends bool
}

// NewPhrases reads phrases parted by commas. Within one, "a/b" is either word,
// "a?" is optional, and "open+" stands for opens, opened and opening too. A
// word that is only a sign stands for itself. A line may break after a slash.
func NewPhrases(list string) Phrases {
	return Phrases{sync.OnceValue(func() *node {
		root := &node{}
		unbroken := strings.ReplaceAll(strings.ReplaceAll(list, "\t", ""), "/\n", "/")
		for phrase := range strings.SplitSeq(unbroken, ",") {
			root.add(strings.Fields(phrase))
		}
		root.ends = false
		return root
	})}
}

// Inflected is the set of plain phrases, such as users write, in any inflection.
func Inflected(phrases []string) Phrases {
	var list strings.Builder
	for _, phrase := range phrases {
		words := Split(phrase)
		for i, token := range words {
			if token.Sign {
				continue
			}
			list.WriteString(" " + token.Word)
			if i == 0 || i == len(words)-1 {
				list.WriteString("+")
			}
		}
		list.WriteString(",")
	}
	return NewPhrases(list.String())
}

func (n *node) add(slots []string) {
	if len(slots) == 0 {
		n.ends = true
		return
	}
	slot, optional := strings.CutSuffix(slots[0], "?")
	if optional {
		n.add(slots[1:])
	}
	for choice := range strings.SplitSeq(slot, "/") {
		for _, word := range forms(choice) {
			n.after(word).add(slots[1:])
		}
	}
}

func (n *node) after(word string) *node {
	for _, unit := range units(word) {
		if n.next == nil {
			n.next = map[string]*node{}
		}
		if n.next[unit] == nil {
			n.next[unit] = &node{}
		}
		n = n.next[unit]
	}
	return n
}

// forms spells each ending in every regular way; the wrong spellings never occur.
func forms(choice string) []string {
	word, inflects := strings.CutSuffix(choice, "+")
	if !inflects || word == "" {
		return []string{choice}
	}
	stem, last := word[:len(word)-1], word[len(word)-1:]
	switch last {
	case "e":
		return []string{word, word + "s", word + "d", stem + "ing", word + "ing"}
	case "y":
		return []string{word, word + "s", word + "ed", word + "ing", stem + "ies", stem + "ied"}
	}
	return []string{word, word + "s", word + "es", word + "ed", word + "ing", word + last + "ed", word + last + "ing"}
}

// Has reports whether one word is a whole phrase.
func (p Phrases) Has(word string) bool {
	n := p.root().next[word]
	return n != nil && n.ends
}

// At is the length of the longest phrase that begins at ts[i], or 0.
func (p Phrases) At(ts Tokens, i int) int {
	longest := 0
	for n, j := p.root(), i; j >= 0 && j < len(ts); j++ {
		if n = n.next[ts[j].Word]; n == nil {
			break
		}
		if n.ends {
			longest = j + 1 - i
		}
	}
	return longest
}

// Find locates the first phrase; start is −1 when there is none.
func (p Phrases) Find(ts Tokens) (start, end int) {
	for i := range ts {
		if n := p.At(ts, i); n > 0 {
			return i, i + n
		}
	}
	return -1, -1
}

// In reports whether any phrase occurs.
func (p Phrases) In(ts Tokens) bool {
	start, _ := p.Find(ts)
	return start >= 0
}

// Before is the tokens up to the first phrase, or all of them.
func (p Phrases) Before(ts Tokens) Tokens {
	if start, _ := p.Find(ts); start >= 0 {
		return ts[:start]
	}
	return ts
}

// FromLast is the tokens from the last one-word phrase on, or all of them.
func (p Phrases) FromLast(ts Tokens) Tokens {
	for i := len(ts) - 1; i > 0; i-- {
		if p.Has(ts[i].Word) {
			return ts[i:]
		}
	}
	return ts
}

// Begins reports whether the tokens start with a phrase.
func (p Phrases) Begins(ts Tokens) bool { return p.At(ts, 0) > 0 }

// Ending is the length of the longest phrase that ends the tokens, or 0.
func (p Phrases) Ending(ts Tokens) int {
	const longestPhrase = 10
	for i := max(0, len(ts)-longestPhrase); i < len(ts); i++ {
		if p.At(ts, i) == len(ts)-i {
			return len(ts) - i
		}
	}
	return 0
}

// Ends reports whether the tokens finish with a phrase.
func (p Phrases) Ends(ts Tokens) bool { return p.Ending(ts) > 0 }

// TrimStart drops every leading phrase and comma.
func (p Phrases) TrimStart(ts Tokens) Tokens {
	for {
		n := p.At(ts, 0)
		if ts.Word(0) == "," {
			n = 1
		}
		if n == 0 {
			return ts
		}
		ts = ts[n:]
	}
}

// TrimEnd drops every trailing phrase and comma.
func (p Phrases) TrimEnd(ts Tokens) Tokens {
	for {
		n := p.Ending(ts)
		if ts.Last() == "," {
			n = 1
		}
		if n == 0 {
			return ts
		}
		ts = ts[:len(ts)-n]
	}
}

// Negation is the words that deny.
var Negation = NewPhrases("not/never/no/neither/nor/none/nothing/hardly/nobody")
