package prompts

import (
	"fmt"
	"slices"
	"strings"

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
	verdicts map[string]bool              // whether each placeholder seen so far gives answers away
	searched map[record.Exchange][]string // the texts that have been searched, and the items in each
	stems    []stem                       // sorted, once they are needed
}

func (s *Study) answerKey(set record.Dataset) *answerKey {
	k := &answerKey{set: set, columns: slices.Clone(set.KeyColumns), verdicts: map[string]bool{},
		searched: map[record.Exchange][]string{}}
	for _, column := range set.Columns {
		expects := func(flag Flag) bool { return flag.answer() != nil && uses(*flag.answer(), spellings(column)...) }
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
			if k.givesAway(&w, p.name) {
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

// givesAway reports whether a placeholder stands for the key, or for text that gives it away in most items.
func (k *answerKey) givesAway(w *record.Wording, name string) bool {
	const sampled = 200
	if verdict, known := k.verdicts[name]; known {
		return verdict
	}
	sample, giving := k.set.Items[:min(len(k.set.Items), sampled)], 0
	isOwn := k.set.Form != record.Task && slices.Contains(choicePlaceholders, name)
	for i := range sample {
		value, _ := newValues(w, &sample[i], 0).lookup(name)
		if !isOwn && k.givenBy(value, &sample[i], name == "question") {
			giving++
		}
	}
	isKey := name == "answer" || !isOwn && slices.Contains(spellings(k.columns...), name)
	inMostItems := 5*giving >= 4*len(sample)
	k.verdicts[name] = isKey || inMostItems
	return k.verdicts[name]
}

// answers are the ways in which an item's right answer is written.
func (k *answerKey) answers(item *record.Item) (answers []string) {
	if len(item.Options) > 0 {
		answers = append(answers, folded(item.Options[item.Answer]))
	}
	for _, column := range k.columns {
		answers = append(answers, folded(item.Columns.Text(column)))
	}
	return slices.DeleteFunc(answers, func(answer string) bool { return answer == "" })
}

// givenBy reports whether a value names the right answer, and no wrong one. A question
// may well do that, so there the answer counts only as a paragraph of its own.
func (k *answerKey) givenBy(value string, item *record.Item, isQuestion bool) bool {
	answers := k.answers(item)
	if isQuestion {
		isAnswer := func(paragraph string) bool { return slices.Contains(answers, folded(paragraph)) }
		return slices.ContainsFunc(strings.Split(value, "\n\n"), isAnswer)
	}
	value = folded(value)
	for i, option := range item.Options {
		if i != item.Answer && hasWords(value, folded(option)) {
			return false
		}
	}
	if len(item.Options) > 0 { // a label such as "a" is in any prose
		return value == folded(letter(item.Answer)) || hasWords(value, folded(item.Options[item.Answer]))
	}
	return slices.ContainsFunc(answers, func(answer string) bool { return hasWords(value, answer) })
}
