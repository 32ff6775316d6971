package dataset

import (
	"fmt"
	"slices"
	"strings"

	"examen/data/record"
)

// yesNoForm says that a file has no options, and that its answers are yes or no.
const yesNoForm = "yes-no"

// yesNoOptions gives the option that each answer means, of yes, no and maybe.
var yesNoOptions = map[string]int{"yes": 0, "true": 0, "1": 0, "no": 1, "false": 1, "0": 1, "maybe": 2}

func yesNoOption(answer string) (option int, ok bool) {
	option, ok = yesNoOptions[foldAnswer(answer)]
	return option, ok
}

// answersYesOrNo reports whether a file with no options could be read as yes or no.
func (l *layout) answersYesOrNo() bool {
	return len(l.choices) == 0 && l.mostly(l.answer, func(answer string) bool {
		_, ok := yesNoOption(answer)
		return ok
	})
}

// isYesNo is wary of a label, and more of a 0 or a 1: either may be a verdict on
// another column, or pick one of two.
func (l *layout) isYesNo() bool {
	switch {
	case l.Answers == yesNoForm:
		return true
	case !l.answersYesOrNo():
		return false
	case l.mostly(l.answer, isNumber):
		return l.usesAll() && len(l.context) > 0 && l.Answers == ""
	}
	declared := l.classes[l.answer.column] != nil || l.mapping.has(answerPart)
	mayBeVerdict := isAmong(l.answer.column, "label", "correct", "gold")
	return declared || !mayBeVerdict || l.usesAll()
}

// usesAll reports whether no column is left over that could hold options.
func (l *layout) usesAll() bool {
	return every(l.unused(), func(column string) bool {
		return l.binary[column] || isAmong(column, "idx", "title", unnamed(0))
	})
}

func isNumber(text string) bool { return strings.Trim(text, "-.0123456789") == "" }

func (l *layout) yesNoReader() func(*entry) error {
	options := []string{"Yes", "No"}
	// A statement is true or false. BoolQ's questions have a passage, but no question mark.
	asked := slices.ContainsFunc(l.question, func(f field) bool { return l.mostly(f, asks) })
	isTrueOrFalse := func(answer string) bool { return isAmong(answer, "true", "false") }
	if len(l.context) == 0 && !asked && l.mostly(l.answer, isTrueOrFalse) {
		options = []string{"True", "False"}
	}
	if slices.ContainsFunc(l.rows, func(r row) bool { return strings.EqualFold(l.answer.in(r), "maybe") }) {
		options = []string{"Yes", "No", "Maybe"}
	}
	return func(e *entry) error {
		option, ok := yesNoOption(e.answer)
		if !ok {
			return fmt.Errorf("the answer %.40q is neither yes nor no, as it must be in a file with no options",
				e.answer)
		}
		e.options = options
		e.mark(option)
		return nil
	}
}

var yesNoClasses = map[string]string{"no": "0", "false": "0", "yes": "1", "true": "1"}

// classify gives the items of a yes/no file their class, so that a model that
// always says yes scores a half, however skewed the file is.
func classify(items []record.Item) {
	class := func(option string) string { return yesNoClasses[fold(option)] }
	for _, item := range items {
		both := class(item.Options[0]) + class(item.Options[1])
		if len(item.Options) != 2 || both != "01" && both != "10" {
			return
		}
	}
	for i, item := range items {
		items[i].Class = class(item.Options[item.Answer])
	}
}
