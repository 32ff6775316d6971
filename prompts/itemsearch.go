package prompts

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"examen/data/record"
)

// stem is the text by which an item would be recognised, in lower case and evenly spaced.
type stem struct {
	text string
	item *record.Item
}

// itemsIn lists the ids of the items that an example asks, or a text with no reply, in one pass over it.
func (k *answerKey) itemsIn(shown record.Exchange) (ids []string) {
	const shortest, distinctive, nearby = 8, 20, 2000 // bytes
	if ids, done := k.searched[shown]; done || shown.User == "" {
		return ids
	}
	k.sortStems()
	text, reply := strings.TrimRight(folded(shown.User), stemEnds), folded(shown.Assistant)
	found := map[*record.Item]bool{}
	for at := range text {
		if !atEdge(text, at) || text[at] == ' ' {
			continue
		}
		alike := k.stemsAtStart(text[at:])
		if alike == nil {
			continue
		}
		length := len(alike[0].text)
		isWhole := length == len(text) && reply != ""
		if !atEdge(text, at+length) || length < shortest && !isWhole {
			continue
		}
		isShared := len(alike) > 1
		isPlain := !isShared && (isWhole || length >= distinctive)
		passage := text[at:min(len(text), at+length+nearby)] + " " + reply
		for _, s := range alike {
			if !found[s.item] && (isPlain || k.isAbout(s.item, passage, isShared)) {
				found[s.item], ids = true, append(ids, s.item.ID)
			}
		}
	}
	k.searched[shown] = ids
	return ids
}

// isAbout reports whether a passage that begins with an item's stem is about that item.
// Only its options set apart a question that several items share.
func (k *answerKey) isAbout(item *record.Item, passage string, isShared bool) bool {
	if isShared && len(item.Options) > 0 {
		isAbsent := func(option string) bool { return !hasWords(passage, folded(option)) }
		return !slices.ContainsFunc(item.Options, isAbsent)
	}
	return slices.ContainsFunc(k.answers(item), func(answer string) bool { return hasWords(passage, answer) })
}

const stemEnds = " .?!:"

func (k *answerKey) sortStems() {
	if k.stems != nil {
		return
	}
	for i := range k.set.Items {
		item := &k.set.Items[i]
		text := item.Question
		if text == "" && len(item.Options) > 0 {
			text = item.Options[0]
		}
		k.stems = append(k.stems, stem{strings.TrimRight(folded(text), stemEnds), item})
	}
	slices.SortStableFunc(k.stems, func(a, b stem) int { return strings.Compare(a.text, b.text) })
}

// stemsAtStart gives the items that have the longest stem with which a text begins.
func (k *answerKey) stemsAtStart(text string) []stem {
	for text != "" {
		end := sort.Search(len(k.stems), func(i int) bool { return k.stems[i].text > text })
		if end == 0 {
			break
		}
		last := k.stems[end-1].text
		if last != "" && strings.HasPrefix(text, last) {
			return k.stems[sort.Search(end, func(i int) bool { return k.stems[i].text >= last }):end]
		}
		shared := 0 // a shorter stem can only lie within what these two share
		for shared < min(len(last), len(text)) && last[shared] == text[shared] {
			shared++
		}
		text = text[:shared]
	}
	return nil
}

func folded(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

// hasWords reports whether a text holds a phrase, other than as part of a longer word.
func hasWords(text, phrase string) bool {
	for from := 0; phrase != ""; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			break
		}
		if from += at; atEdge(text, from) && atEdge(text, from+len(phrase)) {
			return true
		}
	}
	return false
}

// atEdge reports whether a place in a text is not inside a word. Scripts without case often have no spaces either.
func atEdge(text string, at int) bool {
	inWord := func(r rune) bool { return unicode.IsLower(r) || unicode.IsDigit(r) }
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return !inWord(before) || !inWord(after)
}
