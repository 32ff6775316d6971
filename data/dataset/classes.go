package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// classesOf gives the names of each of Hugging Face's ClassLabel columns, whose cells are indexes into them.
func classesOf(file *parquet.File) map[string][]string {
	classes := map[string][]string{}
	metadata, _ := file.Lookup("huggingface")
	for column, feature := range gjson.Get(metadata, "info.features").ForEach {
		if names, _ := texts(feature.Get("names")); names != nil && feature.Get("_type").Str == "ClassLabel" {
			classes[column.Str] = names
		}
	}
	return classes
}

// nameClasses puts the classes' names in place of their indexes.
func (t *table) nameClasses(rows []row, classes map[string][]string) error {
	for column, names := range classes {
		t.classes[column] = names
		for i, r := range rows {
			index, err := strconv.Atoi(r.cells.Text(column))
			switch {
			case err != nil, index == -1: // no class, or a hidden one
			case index < 0 || index >= len(names):
				return r.at.Errorf("%.40q is %d, but the file names only %d classes", column, index, len(names))
			default:
				rows[i].cells.Set(column, names[index])
			}
		}
	}
	return nil
}

// numberedOrder is labelOrder for names that may share a stem, such as choice1 and choice2.
func numberedOrder(names []string) []int {
	bare := keys(names)
	stem := bare[0][:max(0, len(bare[0])-1)]
	for i := range bare {
		bare[i] = strings.TrimPrefix(bare[i], stem)
	}
	return labelOrder(bare)
}

// numberClasses rewrites each answer as a place counted from 0, and reports whether it did. That is
// for classes that only number the options, or when the study says to go by their indexes.
func (l *layout) numberClasses(entries []*entry) bool {
	names := l.classes[l.answer.column]
	hasOneEach := func(e *entry) bool { return len(e.options) == len(names) }
	var byPlace []string
	if l.Answers == fromZero.name {
		byPlace = names
	} else if l.Answers == "" && slices.ContainsFunc(entries, hasOneEach) {
		for _, index := range numberedOrder(names) {
			byPlace = append(byPlace, names[index])
		}
	}
	for _, e := range entries {
		if place := slices.Index(byPlace, e.answer); place >= 0 {
			e.answer = strconv.Itoa(place)
		}
	}
	return byPlace != nil
}

// classesAreOptions reports whether the file has no options but the names of its answers' classes.
func (l *layout) classesAreOptions() bool {
	names := l.classes[l.answer.column]
	if len(l.choices) > 0 || len(names) < 2 || len(names) > MaxOptions || l.listsOptionsInQuestion() {
		return false
	}
	return numberedOrder(names) == nil && (l.usesAll() || l.mapping.has(questionPart))
}

func (l *layout) classReader() func(*entry) error {
	names := l.classes[l.answer.column]
	return func(e *entry) error {
		option := slices.Index(names, e.answer)
		if option < 0 {
			return fmt.Errorf("the answer %.40q is none of the classes %.30q", e.answer, names)
		}
		e.options = names
		e.mark(option)
		return nil
	}
}
