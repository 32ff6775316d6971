package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// form is one way to write an answer. read gives the option, or −1.
type form struct {
	name, meaning string
	read          func(*entry) int
}

var (
	letterForm = &form{"letter", "as a letter", byLetter}
	textForm   = &form{"text", "as an option's text", byText}
	fromZero   = &form{"from-0", "counting from 0", func(e *entry) int { return byNumber(e, 0) }}
	fromOne    = &form{"from-1", "counting from 1", func(e *entry) int { return byNumber(e, 1) }}
	forms      = []*form{letterForm, textForm, fromZero, fromOne}

	letterOrText = &form{read: func(e *entry) int { return max(byLetter(e), byText(e)) }}
)

// answerForms lists the values of Options.Answers.
func answerForms() (names []string) {
	for _, f := range forms {
		names = append(names, f.name)
	}
	return append(names, yesNoForm)
}

// readAnswers gives each entry's right option.
func (l *layout) readAnswers(entries []*entry) ([]int, error) {
	var known *form
	switch allMarked := every(entries, func(e *entry) bool { return e.marked }); {
	case allMarked:
		known = letterForm
	case l.numberClasses(entries):
		known = fromZero
	case l.Answers != "":
		known = forms[slices.Index(answerForms(), l.Answers)]
	}
	answers, err := settleAnswers(entries, known)
	if err != nil && !l.mapping.has(answerPart) && !slices.ContainsFunc(entries, isAnswer) {
		return nil, &columnsError{error: err, wrongAnswer: true}
	}
	return answers, err
}

// settleAnswers reads the answers in a known form, or else in the one form that fits them all.
func settleAnswers(entries []*entry, known *form) ([]int, error) {
	best, fitting := known, []*form(nil)
	if known == nil {
		best, fitting = inferForm(entries)
	}
	answers := make([]int, len(entries))
	for i, e := range entries {
		if answers[i] = best.read(e); answers[i] < 0 {
			return nil, noMatch(e, best, known != nil || isAnswer(e))
		}
	}
	for _, e := range entries {
		rivals := fitting
		// Options that are themselves labels mislead even in a file of texts.
		if known == nil && best == textForm && optionsAreLabels(e) {
			rivals = append([]*form{letterForm, fromOne}, fitting...)
		}
		if err := ambiguity(e, rivals); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

// inferForm gives the form that reads the most answers, and those that must agree with it.
// The file as a whole settles it: one 0 shows that all its numbers count from 0.
func inferForm(entries []*entry) (best *form, fitting []*form) {
	fewest := len(entries) + 1
	for _, f := range forms {
		missed := misses(entries, f)
		// Numbers that are the options' own labels need no counting.
		isNeedless := (f == fromZero || f == fromOne) && slices.Contains(fitting, letterForm)
		if missed == 0 && !isNeedless {
			fitting = append(fitting, f)
		}
		if missed < fewest {
			best, fewest = f, missed
		}
	}
	if fitting == nil && misses(entries, letterOrText) <= fewest {
		return letterOrText, forms
	}
	return best, fitting
}

func misses(entries []*entry, f *form) (count int) {
	for _, e := range entries {
		if f.read(e) < 0 {
			count++
		}
	}
	return count
}

func noMatch(e *entry, f *form, sayHow bool) error {
	how := ""
	if sayHow && f.meaning != "" {
		how = ", read " + f.meaning + " like the file's other answers"
	}
	if len(matchingOptions(e)) > 1 {
		return e.at.Errorf("the answer %.40q is the text of more than one option; write its letter", e.answer)
	}
	return e.at.Errorf("the answer %.40q matches none of the options %.30q%s; "+
		"write a letter from A to %c, or an option's text",
		e.answer, e.options, how, 'A'+len(e.options)-1)
}

var errAmbiguous = errors.New("ambiguous")

func ambiguity(e *entry, rivals []*form) error {
	if len(rivals) < 2 {
		return nil
	}
	var readings []int
	var remedies []string
	for _, f := range forms {
		if option := f.read(e); option >= 0 && slices.Contains(rivals, f) {
			readings = append(readings, option)
			remedy := fmt.Sprintf("`answers: %s` (%s, it is option %c)", f.name, f.meaning, 'A'+option)
			remedies = append(remedies, remedy)
		}
	}
	if len(slices.Compact(readings)) < 2 {
		return nil
	}
	return e.at.Errorf("the answer %.40q is %w; add %s"+inStudy,
		e.answer, errAmbiguous, strings.Join(remedies, " or "))
}

func isAnswer(e *entry) bool {
	return slices.ContainsFunc(forms, func(f *form) bool { return f.read(e) >= 0 })
}

func optionsAreLabels(e *entry) bool {
	return every(e.options, func(option string) bool {
		asAnswer := &entry{options: e.options, answer: option}
		return byLetter(asAnswer) >= 0 || byNumber(asAnswer, 1) >= 0
	})
}

// byLetter reads an option's own label, or else the letter of its place.
func byLetter(e *entry) int {
	label := strings.Trim(foldAnswer(e.answer), "().")
	own := slices.IndexFunc(e.labels, func(own string) bool { return len(own) <= 2 && strings.EqualFold(own, label) })
	if own >= 0 && !e.marked {
		return within(e, own)
	}
	if len(label) != 1 {
		return -1
	}
	return within(e, int(label[0])-'a')
}

func byNumber(e *entry, first int) int {
	number, err := strconv.Atoi(foldAnswer(e.answer))
	if err != nil {
		return -1
	}
	return within(e, number-first)
}

func within(e *entry, option int) int {
	if option < 0 || option >= len(e.options) {
		return -1
	}
	return option
}

// byText reads an option's text, with or without its label. Of identical options
// it takes the first.
func byText(e *entry) int {
	matches := matchingOptions(e)
	if len(matches) == 1 || len(matches) > 1 && e.options[matches[0]] == e.answer {
		return matches[0]
	}
	label, text := cutLabel(e.answer)
	if label == "" {
		return -1
	}
	option := byLetter(&entry{options: e.options, labels: e.labels, answer: label})
	if option < 0 || fold(e.options[option]) != fold(text) {
		return -1
	}
	return option
}

// matchingOptions prefers exact matches, so that "CO" and "Co" stay apart.
func matchingOptions(e *entry) []int {
	var exact, loose []int
	answer := foldAnswer(e.answer)
	for i, option := range e.options {
		if option == e.answer {
			exact = append(exact, i)
		} else if exact == nil && foldAnswer(option) == answer {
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

// foldAnswer also drops the .0 that a spreadsheet may add to a number.
func foldAnswer(text string) string { return strings.TrimSuffix(fold(text), ".0") }
