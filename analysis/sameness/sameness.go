// Package sameness tells whether the items that two runs call by one id ask the
// same question.
package sameness

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"examen/data/record"
)

// Questions are those of one dataset in one run, by id.
type Questions struct {
	words  map[string][]uint32 // hashed, sorted and distinct
	uses   map[uint32]int
	worded bool // they came in prompts, with a template's words round them
}

var seed = maphash.MakeSeed()

// Has reports whether an id has been added.
func (q *Questions) Has(id string) bool { return q.words[id] != nil }

// AddItem takes a question as its dataset has it.
func (q *Questions) AddItem(item *record.Item) {
	q.add(item.ID, item.Question+"\n"+strings.Join(item.Options, "\n"))
}

// AddPrompt takes a question as it was put to a model, which is all that an import has.
func (q *Questions) AddPrompt(id, prompt string) {
	q.worded = true
	q.add(id, prompt)
}

func (q *Questions) add(id, text string) {
	if q.words == nil {
		q.words, q.uses = map[string][]uint32{}, map[uint32]int{}
	}
	words := []uint32{}
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	for word := range strings.FieldsFuncSeq(text, separates) {
		words = append(words, uint32(maphash.String(seed, word)))
	}
	slices.Sort(words)
	words = slices.Compact(words)
	for _, word := range words {
		q.uses[word]++
	}
	q.words[strings.Clone(id)] = words
}

// own is a question's words without those of the template, which most prompts share.
func (q *Questions) own(id string) []uint32 {
	const fewest = 3 // any fewer could be a mere number, which two templates both hold
	own := slices.DeleteFunc(slices.Clone(q.words[id]), func(word uint32) bool { return 2*q.uses[word] > len(q.words) })
	if !q.worded || len(own) < fewest {
		return q.words[id]
	}
	return own
}

// Unlike lists the ids that both have, but for different questions. Prompts may
// be worded differently, so there it is enough that one holds the other's own words.
func Unlike(a, b *Questions) (ids []string) {
	for id, ours := range a.words {
		theirs, shared := b.words[id]
		if !shared || slices.Equal(ours, theirs) {
			continue
		}
		inOurs, inTheirs := a.worded && holds(ours, b.own(id)), b.worded && holds(theirs, a.own(id))
		if !inOurs && !inTheirs {
			ids = append(ids, id)
		}
	}
	return ids
}

func holds(all, some []uint32) bool {
	return !slices.ContainsFunc(some, func(word uint32) bool {
		_, found := slices.BinarySearch(all, word)
		return !found
	})
}
