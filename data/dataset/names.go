package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// The names that published benchmarks give to each part of an item, best first.
var (
	questionNames = []string{
		"question.stem", "question", "question_text", "stem", "input", "inputs", "prompt", "query", "problem",
		"goal", "ctx", "startphrase", "behavior", "sentence", "statement", "text",
	}
	instructionNames = []string{taskPrefix, "instruction"}
	contextNames     = []string{
		"context.contexts", "context", "passage", "flores_passage", "article", "paragraph", "premise",
	}
	// A column of one of these names is a context if it holds prose, and may otherwise be a mere label.
	proseContextNames = []string{"story", "narrative", "dialogue", "scenario", "situation", "background", "document"}

	listNames = []string{
		"choices", "options", "question.choices", "choices.text", "endings", "mc1_targets", "target_scores",
		"multiple_choice_targets",
	}
	// optionStems begin the names of options that have a column each, such as option_a or ans0.
	optionStems = []string{"", "option", "choice", "answer", "ans", "op", "opt", "sol", "ending", "mc_answer"}

	answerNames = []string{
		"answer_idx", "answer", "target", "answer_key", "correct_answer", "correct_option", "answer_index", "cop",
		"label", "correct", "gold", "ideal", "targets", "correct_answer_num", "correct_answer_id", "final_decision",
	}

	// Some files have the right option in one column, and the wrong ones in others.
	rightNames     = []string{"correct_answer", "best_answer", "right_answer", "ideal", "answer"}
	wrongStems     = []string{"best_incorrect_answer", "incorrect_answer", "wrong_answer", "distractor"}
	wrongListNames = []string{"incorrect_answers", "wrong_answers", "distractors"}
)

// key is a column's name without case, spaces or punctuation.
func key(name string) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, fold(name))
	if bare == "" {
		return name
	}
	return bare
}

func keys(names []string) []string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = key(name)
	}
	return all
}

func isAmong(name string, names ...string) bool { return slices.Contains(keys(names), key(name)) }

// mentions reports whether a column's name holds one of the words.
func mentions(name string, words ...string) bool {
	name = key(name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

func letter(option int) string { return string(rune('a' + option)) }

// numberings are the ways in which options are numbered: a, b; 0, 1; and 1, 2.
var numberings = []func(option int) string{
	letter, strconv.Itoa, func(option int) string { return strconv.Itoa(option + 1) },
}

// usualParts gives the part that a key usually holds.
var usualParts = sync.OnceValue(func() map[string]part {
	usual := map[string]part{"id": idPart, "group": groupPart}
	add := func(p part, names ...string) {
		for _, name := range names {
			usual[key(name)] = p
		}
	}
	for _, stem := range slices.Concat(optionStems, wrongStems) {
		for option := range 10 {
			add(choicesPart, stem+letter(option))
			if stem != "" {
				add(choicesPart, stem+strconv.Itoa(option))
			}
		}
	}
	add(choicesPart, slices.Concat(listNames, wrongStems, wrongListNames)...)
	add(contextPart, contextNames...)
	add(answerPart, slices.Concat(answerNames, rightNames)...)
	add(questionPart, slices.Concat(questionNames, instructionNames)...)
	return usual
})

func errTwoColumns(name string) error {
	return fmt.Errorf("two columns are called %.40q; rename one", name)
}
