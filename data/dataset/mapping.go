package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"examen/data/yamlfile"
)

// part is a key of `columns:`: one of these, or an option's letter.
type part string

const (
	contextPart  part = "context"
	questionPart part = "question"
	choicesPart  part = "choices"
	answerPart   part = "answer"
	idPart       part = "id"
	groupPart    part = "group"
)

// parts are in the order in which people write them.
var parts = func() []part {
	all := []part{contextPart, questionPart, choicesPart, answerPart, idPart, groupPart}
	for option := range MaxOptions {
		all = append(all, part(letter(option)))
	}
	return all
}()

// mapping is the study's names for the parts of an item. A part that is there
// with no names has no column.
type mapping map[part][]string

// synonyms are Inspect's names, and other usual ones, as keys of `columns:`.
var synonyms = map[string]part{
	"input": questionPart, "passage": contextPart, "options": choicesPart,
	"target": answerPart, "answerkey": answerPart, "correctanswer": answerPart,
}

func newMapping(columns map[string]yamlfile.Strings) (mapping, error) {
	m := mapping{}
	for _, given := range slices.Sorted(maps.Keys(columns)) {
		p := cmp.Or(synonyms[key(given)], part(key(given)))
		names := slices.DeleteFunc(slices.Clone(columns[given]), func(name string) bool { return name == "" })
		takesSeveral := p == questionPart || p == contextPart || p == choicesPart
		switch {
		case !slices.Contains(parts, p):
			return nil, fmt.Errorf("columns has the key %q; "+
				"the keys are question, context, choices, a to z, answer, id and group, "+
				"and the values are the file's names, as in `columns: {question: %s}`", given, given)
		case len(names) > 1 && !takesSeveral:
			return nil, fmt.Errorf("columns must give one name for %s", given)
		}
		m[p] = names
	}
	return m, nil
}

func (m mapping) has(p part) bool {
	_, given := m[p]
	return given
}

// partOf is the part that a column of this name would hold, or "".
func (m mapping) partOf(name string) part {
	const longestName = 200
	if name == "" || len(name) > longestName {
		return ""
	}
	for _, p := range parts {
		if m.has(p) && isAmong(name, m[p]...) {
			return p
		}
	}
	return usualParts()[key(name)]
}

// String is the mapping as a line of a study.
func (m mapping) String() string {
	var pairs []string
	for _, p := range parts {
		if !m.has(p) {
			continue
		}
		var names []string
		for _, name := range m[p] {
			names = append(names, yamlText(name))
		}
		value := cmp.Or(strings.Join(names, ", "), `""`)
		if len(names) > 1 {
			value = "[" + value + "]"
		}
		pairs = append(pairs, string(p)+": "+value)
	}
	return "columns: {" + strings.Join(pairs, ", ") + "}"
}

func yamlText(name string) string {
	plain := regexp.MustCompile(`^\pL[\pL\d_.]*$`).MatchString(name)
	if plain && !isAmong(name, "true", "false", "null") {
		return name
	}
	return strconv.Quote(name)
}
