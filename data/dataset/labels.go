package dataset

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// labelledOption matches "A. Paris", "(A)Paris", "a ) Paris", "A: Paris" and "1) Paris",
// but not "1.5", "A.D. 70", "A-level" or "A:B".
var labelledOption = sync.OnceValue(func() *regexp.Regexp {
	const label = `([A-Za-z]|\d\d?)`
	return regexp.MustCompile(`(?s)^(?:[(\[（]` + label + `[)\]）][.:]?|` +
		label + `(?: ?\)|[.:]\s|[、．：）])|([A-Za-z]) [-–]\s|([A-Z])\.)\s*(\S.*)$`)
})

// cutLabel parts an option's own label, in lower case, from its text.
func cutLabel(option string) (label, text string) {
	// Most options have no punctuation so early, and are spared the expression.
	if !strings.ContainsAny(option[:min(len(option), 6)], ".):]-–、．：（") {
		return "", option
	}
	match := labelledOption().FindStringSubmatch(option)
	if match == nil {
		return "", option
	}
	text = match[5]
	isAbbreviation := match[4] != "" && len(text) > 1 && text[1] == '.' && text[0] >= 'A'
	if isAbbreviation {
		return "", option
	}
	return strings.ToLower(strings.Join(match[1:5], "")), text
}

// withoutLabels takes the labels off options that are labelled in order, of
// which the last may be bare. It gives nil for any others.
func withoutLabels(options []string) (texts, labels []string) {
	if len(options) < 2 {
		return nil, nil
	}
	for i, option := range options {
		label, text := cutLabel(option)
		mayBeBare := i >= 2 && i == len(options)-1
		if label == "" && !mayBeBare {
			return nil, nil
		}
		texts, labels = append(texts, text), append(labels, label)
	}
	inOrder := func(number func(int) string) bool {
		for i, label := range labels {
			if label != "" && label != number(i) {
				return false
			}
		}
		return true
	}
	// "(a) only" and "(b) and (c)" name the question's statements.
	standsAlone := func(text string) bool {
		first, _, _ := strings.Cut(text, " ")
		links := slices.Contains([]string{"only", "and", "or", "&", ",", "+", "alone"}, first)
		return !links || first == text && first != "only"
	}
	if !slices.ContainsFunc(numberings, inOrder) || !slices.ContainsFunc(texts[:len(texts)-1], standsAlone) {
		return nil, nil
	}
	return texts, labels
}

// areSpecies reports whether the options are names such as "A. thaliana" and
// "B. subtilis", whose initials only happen to be in order.
func areSpecies(options []string) bool {
	return every(options, species().MatchString)
}

var species = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z]\. [a-z]{4,}$`) })

// stripLabels takes the options' own labels off, since they would be wrong in
// any other order.
func stripLabels(entries []*entry) {
	var labelled []*entry
	for _, e := range entries {
		texts, _ := withoutLabels(e.options)
		if texts != nil {
			labelled = append(labelled, e)
		}
	}
	usual := 2*len(labelled) >= len(entries)
	for _, e := range labelled {
		if !usual && areSpecies(e.options) {
			continue
		}
		e.options, e.labels = withoutLabels(e.options)
		texts, _ := withoutLabels(e.options)
		if texts != nil && !areSpecies(e.options) {
			e.options = texts // some of AQuA's have two labels
		}
	}
	for _, e := range entries {
		e.dropListing()
	}
}

// dropListing takes a second listing of the options out of the question, where
// it would not rotate.
func (e *entry) dropListing() {
	stem, lines := cutListing(e.question)
	listed, _ := withoutLabels(lines)
	spellsOutLabels := len(listed) == len(e.options) && labelsOnly(e.options)
	if listed != nil && (slices.Equal(listed, e.options) || spellsOutLabels) {
		e.question, e.options = stem, listed
	}
}

// labelsOnly reports whether the options are just A, B, … or (A), (B), ….
func labelsOnly(options []string) bool {
	for i, option := range options {
		if strings.Trim(strings.ToLower(option), "().") != letter(i) {
			return false
		}
	}
	return true
}

// cutListing parts a question from the lines that end it, from one labelled A on.
func cutListing(question string) (stem string, lines []string) {
	stem = question
	if strings.HasSuffix(stem, "\nAnswer:") {
		stem = strings.TrimSpace(strings.TrimSuffix(stem, "Answer:"))
	}
	for range MaxOptions {
		before, line, found := cutLast(stem, "\n")
		line = strings.TrimSpace(line)
		label, _ := cutLabel(line)
		if !found || label == "" {
			break
		}
		stem, lines = strings.TrimSpace(before), slices.Insert(lines, 0, line)
		if label == "a" {
			for _, heading := range []string{"\nOptions:", "\nChoices:"} {
				stem = strings.TrimSpace(strings.TrimSuffix(stem, heading))
			}
			return stem, lines
		}
	}
	return question, nil
}

func (l *layout) listsOptionsInQuestion() bool {
	question, _ := l.questionIn(l.rows[0])
	_, lines := cutListing(question)
	return len(lines) >= 2
}

// takeOptionsFromQuestion is for a file such as BBH's, which has no column of options.
func (e *entry) takeOptionsFromQuestion() error {
	e.question, e.options = cutListing(e.question)
	texts, _ := withoutLabels(e.options)
	if texts == nil {
		return errors.New("the question does not end with its options, one a line from A on, as the file's first does")
	}
	return nil
}

var nextInlineOption = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\s*,\s+|\s*\n\s*)(\(?[A-Za-z] ?[).] )`)
})

// inlineOptions splits labelled options that stand in one text, as MathQA's do.
func inlineOptions(cell string) (options []string, ok bool) {
	options = strings.SplitN(nextInlineOption().ReplaceAllString(cell, "\x00$1"), "\x00", MaxOptions+1)
	texts, _ := withoutLabels(options)
	return options, texts != nil
}
