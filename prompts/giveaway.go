package prompts

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"examen/data/record"
)

// GiveAways says where the right answers reach the model. A study may mean them to, as a hint, so none is refused.
func (s *Study) GiveAways(design *record.Design) (notes []string) {
	for _, set := range design.Datasets {
		if s.Scenario != nil || len(set.Items) == 0 {
			continue
		}
		key := s.answerKey(set)
		var causes []string
		reached := map[string][]string{} // the conditions, by cause
		for _, w := range design.Wordings {
			if w.Dataset != set.Name {
				continue
			}
			for _, cause := range key.causes(w) {
				if reached[cause] == nil {
					causes = append(causes, cause)
				}
				reached[cause] = append(reached[cause], w.Condition)
			}
		}
		for _, cause := range causes {
			notes = append(notes, fmt.Sprintf("%s: in %s, %s.", set.Name, someOf("condition", reached[cause]), cause))
		}
	}
	return notes
}

func someOf(noun string, names []string) string {
	const most = 5
	if len(names) > 1 {
		noun += "s"
	}
	if len(names) > most {
		return fmt.Sprintf("%s %s and %d more", noun, strings.Join(names[:most], ", "), len(names)-most)
	}
	return noun + " " + strings.Join(names, ", ")
}

// answerKey finds a dataset's answers in prompts.
type answerKey struct {
	set      record.Dataset
	columns  []string                     // that say which answer is right
	telling  map[string]bool              // the placeholders that have been looked at, and whether each gives answers away
	searched map[record.Exchange][]string // the texts that have been searched, and the items in each
	stems    []stem                       // sorted, once they are needed
}

// stem is the text by which an item would be recognised, in lower case and evenly spaced.
type stem struct {
	text string
	item *record.Item
}

func (s *Study) answerKey(set record.Dataset) *answerKey {
	k := &answerKey{set: set, columns: slices.Clone(set.KeyColumns), telling: map[string]bool{},
		searched: map[record.Exchange][]string{}}
	for _, column := range set.Columns {
		expects := func(flag Flag) bool { return flag.Answer != nil && uses(*flag.Answer, spellings(column)...) }
		if slices.ContainsFunc(s.Flags, expects) {
			k.columns = append(k.columns, column)
		}
	}
	return k
}

func (k *answerKey) causes(w record.Wording) (causes []string) {
	fixed := len(w.System) - w.SystemTail
	for _, template := range append([]string{w.Template, w.System[fixed:]}, w.Then...) {
		for p := range placeholders(template) {
			if k.tells(&w, p.name) {
				causes = append(causes, fmt.Sprintf("{%s} sends the right answer to the model", p.name))
			}
		}
	}
	for i, example := range w.Before {
		if ids := k.itemsIn(example); ids != nil {
			causes = append(causes, fmt.Sprintf("example %d of `before` is also %s, so it gives the answer away",
				i+1, someOf("item", ids)))
		}
	}
	if ids := k.itemsIn(record.Exchange{User: w.System}); ids != nil {
		causes = append(causes, fmt.Sprintf("the system prompt holds %s, so it may give the answer away",
			someOf("item", ids)))
	}
	slices.Sort(causes)
	return slices.Compact(causes)
}

// tells reports whether a placeholder stands for the key, or for text that gives it away in most items.
func (k *answerKey) tells(w *record.Wording, name string) bool {
	const sampled = 200
	if tells, known := k.telling[name]; known {
		return tells
	}
	sample, telling := k.set.Items[:min(len(k.set.Items), sampled)], 0
	isOwn := k.set.Form != record.Task && slices.Contains(choicePlaceholders, name)
	for i := range sample {
		value, _ := newValues(w, &sample[i], 0).lookup(name)
		if !isOwn && k.givenBy(value, &sample[i], name == "question") {
			telling++
		}
	}
	isKey := name == "answer" || !isOwn && slices.Contains(spellings(k.columns...), name)
	k.telling[name] = isKey || 5*telling >= 4*len(sample)
	return k.telling[name]
}

// answers are the ways in which an item's right answer is written.
func (k *answerKey) answers(item *record.Item) (answers []string) {
	if len(item.Options) > 0 {
		answers = append(answers, evened(item.Options[item.Answer]))
	}
	for _, column := range k.columns {
		answers = append(answers, evened(item.Columns.Text(column)))
	}
	return slices.DeleteFunc(answers, func(answer string) bool { return answer == "" })
}

// givenBy reports whether a value names the right answer, and no wrong one. A question
// may well do that, so there the answer counts only as a paragraph of its own.
func (k *answerKey) givenBy(value string, item *record.Item, isQuestion bool) bool {
	answers := k.answers(item)
	if isQuestion {
		isAnswer := func(paragraph string) bool { return slices.Contains(answers, evened(paragraph)) }
		return slices.ContainsFunc(strings.Split(value, "\n\n"), isAnswer)
	}
	value = evened(value)
	for i, option := range item.Options {
		if i != item.Answer && hasWords(value, evened(option)) {
			return false
		}
	}
	if len(item.Options) > 0 { // a label such as "a" is in any prose
		return value == evened(letter(item.Answer)) || hasWords(value, evened(item.Options[item.Answer]))
	}
	return slices.ContainsFunc(answers, func(answer string) bool { return hasWords(value, answer) })
}

// itemsIn lists the ids of the items that an example asks, or a text with no reply, in one pass over it.
func (k *answerKey) itemsIn(shown record.Exchange) (ids []string) {
	const shortest, distinctive, nearby = 8, 20, 2000 // bytes
	if ids, done := k.searched[shown]; done || shown.User == "" {
		return ids
	}
	k.sortStems()
	text, reply := strings.TrimRight(evened(shown.User), stemEnds), evened(shown.Assistant)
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
		isStock := len(alike) > 1
		isPlain := !isStock && (isWhole || length >= distinctive)
		passage := text[at:min(len(text), at+length+nearby)] + " " + reply
		for _, s := range alike {
			if !found[s.item] && (isPlain || k.isBorneOut(s.item, passage, isStock)) {
				found[s.item], ids = true, append(ids, s.item.ID)
			}
		}
	}
	k.searched[shown] = ids
	return ids
}

// isBorneOut reports whether a passage that begins with an item's stem is about that item.
// Only its options set a stock question apart.
func (k *answerKey) isBorneOut(item *record.Item, passage string, isStock bool) bool {
	if isStock && len(item.Options) > 0 {
		return !slices.ContainsFunc(item.Options, func(option string) bool {
			return !hasWords(passage,
				evened(option))
		})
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
		k.stems = append(k.stems, stem{strings.TrimRight(evened(text), stemEnds), item})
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

func evened(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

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
