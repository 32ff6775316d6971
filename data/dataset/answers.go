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
	letterForm = form{"letter", "as a letter", byLetter}
	textForm   = form{"text", "as an option's text", byText}
	fromZero   = form{"from-0", "counting from 0", func(e *entry) int { return byNumber(e, 0) }}
	fromOne    = form{"from-1", "counting from 1", func(e *entry) int { return byNumber(e, 1) }}
	forms      = []form{letterForm, textForm, fromZero, fromOne}
)

// AnswerForms lists the values of Options.Answers.
func AnswerForms() []string {
	var names []string
	for _, f := range forms {
		names = append(names, f.name)
	}
	return append(names, yesNoForm)
}

// readAnswers gives each entry's right option.
func (l *layout) readAnswers(entries []*entry) ([]int, error) {
	named := l.answers
	switch {
	case !slices.ContainsFunc(entries, func(e *entry) bool { return !e.marked }):
		named = letterForm.name
	default:
		if places := l.classPlaces(entries); places != nil {
			entries, named = withPlaces(entries, places), fromZero.name
		}
	}
	answers, err := settleAnswers(entries, named)
	if err != nil && !l.mapping.has(answerPart) && !slices.ContainsFunc(entries, isAnswer) {
		return nil, &columnsError{cause: err, wrongAnswer: true}
	}
	return answers, err
}

// settleAnswers finds the form of the file's answers, unless it is named. The
// file as a whole settles it: one 0 shows that all its numbers count from 0.
func settleAnswers(entries []*entry, named string) ([]int, error) {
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
	// Numbers that are the options' own labels need no counting.
	if len(fitting) > 1 && fitting[0].name == letterForm.name {
		fitting = slices.DeleteFunc(fitting, func(f form) bool { return f.name == fromZero.name || f.name == fromOne.name })
	}
	mixed := form{read: func(e *entry) int { return max(byLetter(e), byText(e)) }}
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

func misses(entries []*entry, f form) int {
	count := 0
	for _, e := range entries {
		if f.read(e) < 0 {
			count++
		}
	}
	return count
}

func noMatch(e *entry, f form, sayHow bool) error {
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

var errAmbiguous = errors.New("ambiguous")

func ambiguity(e *entry, rivals []form) error {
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
	return e.at.Errorf("the answer %.40q is %w; add %s to the dataset in the study", e.answer, errAmbiguous, strings.Join(remedies, " or "))
}

func isAnswer(e *entry) bool {
	return slices.ContainsFunc(forms, func(f form) bool { return f.read(e) >= 0 })
}

func optionsAreLabels(e *entry) bool {
	for _, option := range e.options {
		asAnswer := &entry{options: e.options, answer: option}
		if byLetter(asAnswer) < 0 && byNumber(asAnswer, 1) < 0 {
			return false
		}
	}
	return true
}

// byLetter reads an option's own label, or else the letter of its place.
func byLetter(e *entry) int {
	label := strings.Trim(strings.TrimSuffix(fold(e.answer), ".0"), "().")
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
	number, err := strconv.Atoi(strings.TrimSuffix(fold(e.answer), ".0"))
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
