package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Names is one column's name, or a list of them.
type Names []string

// UnmarshalYAML takes a single name as a list of one.
func (n *Names) UnmarshalYAML(decode func(any) error) error {
	if decode((*[]string)(n)) == nil {
		return nil
	}
	*n = Names{""}
	return decode(&(*n)[0])
}

// usualNames are the keys that each part of an item goes by, best first.
var usualNames = map[string][]string{
	"question": {"question", "input"},
	"answer":   {"answer", "target", "answerkey", "correctanswer"},
	"choices":  {"choices", "options"},
	"id":       {"id"},
	"group":    {"group"},
}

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

// mapping is the study's names for the parts of an item, and for option
// letters. An empty name says that there is no such column.
type mapping map[string]string

func newMapping(columns map[string]Names) (mapping, error) {
	m := mapping{}
	for _, given := range slices.Sorted(maps.Keys(columns)) {
		part, names := key(given), columns[given]
		for usual, aliases := range usualNames {
			if slices.Contains(aliases, part) {
				part = usual
			}
		}
		isLetter := len(part) == 1 && part[0] >= 'a' && part[0] < 'a'+MaxOptions
		switch {
		case part == "choices" && len(names) > 1:
			// The list is complete, so no other column is an option.
			for i, name := range slices.Concat(names, make(Names, MaxOptions)) {
				m[letter(i)] = name
			}
		case usualNames[part] == nil && !isLetter:
			return nil, fmt.Errorf("columns has the key %q; the keys are question, answer, choices, a to j, id and group, and the values are the file's names, as in `columns: {question: %s}`", given, given)
		case len(names) != 1:
			return nil, fmt.Errorf("columns must give one name for %s", given)
		default:
			m[part] = names[0]
		}
	}
	return m, nil
}

func letter(option int) string { return string(rune('a' + option)) }

// layout says which column holds each part of an item; −1 when none does.
type layout struct {
	question, answer, id, group, choices int
	options                              []int
}

func (m mapping) layout(header []string) (layout, error) {
	found := keys(header)
	var problem error
	find := func(part string, usual []string) int {
		name, mapped := m[part]
		if mapped && name == "" {
			return -1
		}
		if mapped {
			usual = []string{key(name)}
		}
		for _, candidate := range usual {
			if at := slices.Index(found, candidate); at >= 0 {
				if slices.Contains(found[at+1:], candidate) {
					problem = fmt.Errorf("two columns are called %.40q; rename one", header[at])
				}
				return at
			}
		}
		if mapped {
			problem = fmt.Errorf("columns gives %q for %s, but there are only %s", name, part, listNames(header))
		}
		return -1
	}
	part := func(name string) int { return find(name, usualNames[name]) }
	l := layout{question: part("question"), answer: part("answer"), id: part("id"), group: part("group"), choices: part("choices")}

	if m["choices"] == "" && (l.choices < 0 || m["a"] != "") {
		l.choices = -1
		firstNumber := 1
		if slices.Contains(found, "option0") || slices.Contains(found, "choice0") {
			firstNumber = 0
		}
		for i := range MaxOptions + 1 {
			x, n := letter(i), strconv.Itoa(firstNumber+i)
			usual := []string{x, "option" + x, "choice" + x, "answer" + x, "option" + n, "choice" + n}
			at := find(x, usual)
			if at >= 0 && len(l.options) < i {
				return l, fmt.Errorf("there is a column for option %s, but none for %s; name the options' columns, as in `columns: {choices: [first, second]}`", x, letter(len(l.options)))
			}
			if at >= 0 {
				l.options = append(l.options, at)
			}
		}
	}
	if problem != nil {
		return l, problem
	}
	return l, l.missing(header)
}

func (l layout) missing(header []string) error {
	var parts, remedies []string
	if l.question < 0 {
		parts, remedies = append(parts, "the question"), append(remedies, "question: NAME")
	}
	if l.choices < 0 && len(l.options) < 2 {
		parts, remedies = append(parts, "the options (a, b, … or choices)"), append(remedies, "choices: [NAME, NAME]")
	}
	if l.answer < 0 {
		parts, remedies = append(parts, "the answer"), append(remedies, "answer: NAME")
	}
	if parts == nil {
		return nil
	}
	return fmt.Errorf("no column for %s among %s; rename the columns, or add `columns: {%s}` to the dataset in the study",
		strings.Join(parts, " or "), listNames(header), strings.Join(remedies, ", "))
}

func listNames(header []string) string { return fmt.Sprintf("%.30q", header[:min(len(header), 20)]) }

// cells gives the text, or the list of texts, in a row's columns.
type cells interface {
	text(column int) (string, error)
	list(column int) ([]string, error)
}

func (l layout) entry(row cells) (entry, error) {
	var problems []error
	text := func(column int) string {
		if column < 0 {
			return ""
		}
		value, err := row.text(column)
		problems = append(problems, err)
		return value
	}
	e := entry{id: text(l.id), group: text(l.group), question: text(l.question), answer: text(l.answer)}
	for _, column := range l.options {
		e.options = append(e.options, text(column))
	}
	if l.choices >= 0 {
		var err error
		e.options, err = row.list(l.choices)
		problems = append(problems, err)
	}
	problems = append(problems, e.check())
	return e, cmp.Or(problems...)
}
