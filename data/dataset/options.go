package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// optionsReader gives the function that adds a row's options to its entry.
func (l *layout) optionsReader() func(*entry) error {
	switch {
	case l.FreeText:
		return nil
	case l.isYesNo():
		return l.yesNoReader()
	case l.classesAreOptions():
		return l.classReader()
	case len(l.choices) == 0:
		return (*entry).takeOptionsFromQuestion
	case len(l.choices) == 1:
		return l.listReader()
	case slices.ContainsFunc(l.choices, l.answer.is):
		return l.rightAndWrongReader()
	}
	return l.columnsReader()
}

func (l *layout) columnsReader() func(*entry) error {
	// Columns numbered from 0 show how the answer counts. Those numbered from 1
	// do not: PIQA's sol1 is its answer 0.
	labels := countFromZero(len(l.choices))
	endsIn := func(f field, label string) bool { return strings.HasSuffix(f.column, label) }
	if !slices.EqualFunc(l.choices, labels, endsIn) {
		labels = nil
	}
	return func(e *entry) error {
		e.options, e.labels = make([]string, len(l.choices)), labels
		for i, f := range l.choices {
			e.options[i] = f.in(e.row)
			if i > 0 && e.options[i] != "" && e.options[i-1] == "" {
				return errGap(slices.Index(e.options, ""))
			}
		}
		return nil
	}
}

func errGap(option int) error {
	return fmt.Errorf("option %c is empty, but a later one is not; fill it in, or close the gap", 'A'+option)
}

func countFromZero(count int) []string {
	labels := make([]string, count)
	for i := range labels {
		labels[i] = strconv.Itoa(i)
	}
	return labels
}

// rightAndWrongReader is for a file in which the answer's column is itself an option.
func (l *layout) rightAndWrongReader() func(*entry) error {
	isList := make([]bool, len(l.choices))
	for i, f := range l.choices {
		isList[i] = l.nested[f.column] || isAmong(f.column, wrongListNames...)
	}
	return func(e *entry) error {
		if e.answer == "" {
			return errNoAnswer
		}
		for i, f := range l.choices {
			switch {
			case f.is(l.answer):
				e.options = append(e.options, e.answer)
			case isList[i]:
				e.options = append(e.options, splitList(f.in(e.row))...)
			default:
				e.options = append(e.options, f.in(e.row))
			}
		}
		// The order of such columns means nothing, so "none of the above" goes below the rest.
		var above, below []string
		for _, option := range e.options {
			if refersAbove(option) {
				below = append(below, option)
			} else if option != "" {
				above = append(above, option)
			}
		}
		e.options = slices.Concat(above, below)
		e.mark(slices.Index(e.options, e.answer))
		return nil
	}
}

// splitList reads a list, or texts parted by semicolons as in TruthfulQA's CSV.
func splitList(cell string) []string {
	if list, ok := texts(structure(cell)); ok {
		return list
	}
	list := strings.SplitN(cell, ";", 2*MaxOptions)
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return list
}

func (e *entry) mark(option int) { e.answer, e.marked = letter(option), true }

func (l *layout) listReader() func(*entry) error {
	f := l.choices[0]
	scored := holdsScores(f)
	countsFromZero := key(f.column) == "endings" // HellaSwag's, whose first rows have no answer 0
	return func(e *entry) error {
		list, ok := readList(f.in(e.row), scored)
		if !ok {
			return fmt.Errorf(`%.40q must be a list of options, such as ["Paris", "Rome"]`, f)
		}
		e.options, e.labels = list.texts, list.labels
		if countsFromZero && len(e.options) <= MaxOptions {
			e.labels = countFromZero(len(e.options))
		}
		scores, _ := texts(l.nestedIn(l.answer, e.row))
		answerIsScores := len(scores) == len(e.options) && areScores(scores)
		answerIsElsewhere := l.mapping.has(answerPart) && !l.answer.is(f)
		switch {
		case answerIsScores:
			return e.markRight(scores)
		case list.scores == nil || answerIsElsewhere:
			return nil
		}
		return e.markRight(list.scores)
	}
}

// marksAnswers reports whether the options say themselves which is right.
func (l *layout) marksAnswers() bool {
	return len(l.choices) == 1 && slices.ContainsFunc(l.sample(), func(r row) bool {
		list, _ := readList(l.choices[0].in(r), holdsScores(l.choices[0]))
		return list.scores != nil
	})
}

func holdsScores(f field) bool { return mentions(f.String(), "score", "target") }

// markRight marks the one option that has a score above 0.
func (e *entry) markRight(scores []string) error {
	var right []int
	for i, text := range scores {
		score, _ := scoreOf(text)
		if score > 0 {
			right = append(right, i)
		}
	}
	if len(right) != 1 {
		return fmt.Errorf("%d options of %.40q are marked as right, and an item needs exactly one",
			len(right), e.question)
	}
	e.mark(right[0])
	return nil
}

// withoutPadding drops what only fills a list out: empty options, and the run of
// "N/A" with which MMLU-Pro pads to ten.
func withoutPadding(options []string, answer int) ([]string, int, error) {
	end := len(options)
	for end > max(answer+1, 2) && options[end-1] == "N/A" {
		end--
	}
	if len(options)-end > 1 {
		options = options[:end]
	}
	gap := slices.Index(options, "")
	if gap < 0 {
		return options, answer, nil
	}
	isEmpty := func(option string) bool { return option == "" }
	namesOthers := func(option string) bool { return namedOptions(fold(option), len(options)) != nil }
	kept := slices.DeleteFunc(slices.Clone(options), isEmpty)
	if options[answer] == "" || len(kept) < 2 || slices.ContainsFunc(options, namesOthers) {
		return nil, 0, errGap(gap)
	}
	return kept, len(slices.DeleteFunc(slices.Clone(options[:answer]), isEmpty)), nil
}
