package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// form is one way to write an answer. read gives the option, or −1.
type form struct {
	name, meaning string
	read          func(entry) int
}

var (
	letterForm = form{"letter", "as a letter", byLetter}
	textForm   = form{"text", "as an option's text", byText}
	fromZero   = form{"from-0", "counting from 0", func(e entry) int { return byNumber(e, 0) }}
	fromOne    = form{"from-1", "counting from 1", func(e entry) int { return byNumber(e, 1) }}
	forms      = []form{letterForm, textForm, fromZero, fromOne}
)

// AnswerForms lists the values of Options.Answers.
func AnswerForms() []string {
	var names []string
	for _, f := range forms {
		names = append(names, f.name)
	}
	return names
}

// readAnswers gives each entry's right option. The file as a whole settles the
// form: one 0 shows that all its numbers count from 0.
func readAnswers(entries []entry, named string) ([]int, error) {
	candidates := forms
	if named != "" {
		candidates = []form{forms[slices.Index(AnswerForms(), named)]}
	}
	var fitting []form
	closest, fewestMisses := candidates[0], len(entries)+1
	for _, f := range candidates {
		missed := misses(entries, f)
		if missed == 0 {
			fitting = append(fitting, f)
		}
		if missed < fewestMisses {
			closest, fewestMisses = f, missed
		}
	}
	mixed := form{read: func(e entry) int { return max(byLetter(e), byText(e)) }}
	if named == "" && fitting == nil && misses(entries, mixed) <= fewestMisses {
		closest, fitting = mixed, forms
	}

	answers := make([]int, len(entries))
	for i, e := range entries {
		if answers[i] = closest.read(e); answers[i] < 0 {
			return nil, noMatch(e, closest, named != "" || isAnswer(e))
		}
	}
	for _, e := range entries {
		rivals := fitting
		// Options that are themselves labels mislead even in a file of texts.
		if named == "" && closest.name == textForm.name && optionsAreLabels(e) {
			rivals = append([]form{letterForm, fromOne}, fitting...)
		}
		if err := ambiguity(e, rivals); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

func misses(entries []entry, f form) int {
	count := 0
	for _, e := range entries {
		if f.read(e) < 0 {
			count++
		}
	}
	return count
}

func noMatch(e entry, f form, sayHow bool) error {
	how := ""
	if sayHow && f.meaning != "" {
		how = ", read " + f.meaning + " like the file's other answers"
	}
	if len(matchingOptions(e)) > 1 {
		return e.at.Errorf("the answer %.40q is the text of more than one option; write its letter", e.answer)
	}
	return e.at.Errorf("the answer %.40q matches none of the options %.30q%s; write a letter from A to %c, or an option's text",
		e.answer, e.options, how, 'A'+len(e.options)-1)
}

func ambiguity(e entry, rivals []form) error {
	if len(rivals) < 2 {
		return nil
	}
	var readings []int
	var remedies []string
	for _, f := range forms {
		if option := f.read(e); option >= 0 && slices.ContainsFunc(rivals, func(r form) bool { return r.name == f.name }) {
			readings = append(readings, option)
			remedies = append(remedies, fmt.Sprintf("`answers: %s` (%s, it is option %c)", f.name, f.meaning, 'A'+option))
		}
	}
	if len(slices.Compact(readings)) < 2 {
		return nil
	}
	return e.at.Errorf("the answer %.40q is ambiguous; add %s to the dataset in the study", e.answer, strings.Join(remedies, " or "))
}

func isAnswer(e entry) bool {
	return slices.ContainsFunc(forms, func(f form) bool { return f.read(e) >= 0 })
}

func optionsAreLabels(e entry) bool {
	for _, option := range e.options {
		if e.answer = option; byLetter(e) < 0 && byNumber(e, 1) < 0 {
			return false
		}
	}
	return true
}

func byLetter(e entry) int {
	label := strings.Trim(fold(e.answer), "().")
	if len(label) != 1 {
		return -1
	}
	return within(e, int(label[0])-'a')
}

func byNumber(e entry, first int) int {
	number, err := strconv.Atoi(strings.TrimSuffix(fold(e.answer), ".0"))
	if err != nil {
		return -1
	}
	return within(e, number-first)
}

func within(e entry, option int) int {
	if option < 0 || option >= len(e.options) {
		return -1
	}
	return option
}

func byText(e entry) int {
	if matches := matchingOptions(e); len(matches) == 1 {
		return matches[0]
	}
	return -1
}

// matchingOptions prefers exact matches, so that "CO" and "Co" stay apart.
func matchingOptions(e entry) []int {
	var exact, loose []int
	answer := fold(e.answer)
	for i, option := range e.options {
		if option == e.answer {
			exact = append(exact, i)
		} else if exact == nil && strings.TrimSuffix(fold(option), ".0") == strings.TrimSuffix(answer, ".0") {
			loose = append(loose, i)
		}
	}
	if exact != nil {
		return exact
	}
	return loose
}

// fold drops what differs between two typings of one text.
func fold(text string) string {
	text = strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
	return strings.TrimSuffix(strings.ReplaceAll(text, "’", "'"), ".")
}
