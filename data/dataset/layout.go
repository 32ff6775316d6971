package dataset

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// layout says which of a table's fields hold each part of an item.
type layout struct {
	*table
	Options
	mapping mapping // Options.Columns, checked
	// The texts of context and then of question are joined, and sent.
	context, question []field
	// choices is one field that lists the options, or a field for each. With
	// none, they are listed in the question, or are yes and no.
	choices           []field
	answer, id, group field
	fault             error // the first in the columns' names
}

func newLayout(t *table, options Options, m mapping) (*layout, error) {
	l := &layout{table: t, Options: options, mapping: m}
	l.id, l.group = only(l.given(idPart, l.first("id"))), only(l.given(groupPart, l.first("group")))
	if l.FreeText {
		l.answer = only(l.given(answerPart, l.first(answerNames...)))
	} else {
		l.findChoices()
	}
	if !l.ColumnsOnly || !l.FreeText {
		l.findText()
	}
	if l.fault != nil {
		return nil, t.header.Errorf("%w", l.fault)
	}
	return l, nil
}

func (l *layout) fail(err error) {
	if l.fault == nil {
		l.fault = err
	}
}

// given is the fields that the study names for a part, or else the usual ones.
func (l *layout) given(p part, usual []field) []field {
	if !l.mapping.has(p) {
		return usual
	}
	var fields []field
	for _, name := range l.mapping[p] {
		f := l.find(name)
		if !f.exists() {
			l.fail(fmt.Errorf("columns gives %q for %s, but there are only %s", name, p, l.listColumns()))
		}
		fields = append(fields, f)
	}
	return fields
}

func (t *table) listColumns() string {
	return fmt.Sprintf("%.30q", t.columns[:min(len(t.columns), 20)])
}

// all finds the names that hold something, each in a column of its own.
func (l *layout) all(names ...string) (fields []field) {
	for _, name := range names {
		f := l.find(name)
		if f.exists() && l.filled(f) && !inColumn(fields, f.column) {
			fields = append(fields, f)
		}
	}
	return fields
}

// first is all, cut to one field.
func (l *layout) first(names ...string) []field {
	fields := l.all(names...)
	return fields[:min(len(fields), 1)]
}

func only(fields []field) field {
	if len(fields) == 0 {
		return field{}
	}
	return fields[0]
}

func inColumn(fields []field, column string) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return f.column == column })
}

func (l *layout) findChoices() {
	usual := l.first(listNames...)
	mayBeColumns := len(usual) == 0 || l.mapping.has("a")
	if mayBeColumns && !l.mapping.has(choicesPart) {
		usual = l.optionColumns()
	}
	l.choices = l.given(choicesPart, usual)
	answers := l.all(answerNames...)
	right := l.given(answerPart, l.first(rightNames...))
	wrong := l.wrongColumns()
	if len(l.choices) == 0 && len(right) > 0 && len(wrong) > 0 {
		l.choices, answers = slices.Concat(right, wrong), right
	}
	l.answer = only(l.given(answerPart, answers))
}

// optionColumns finds options that have a column each.
func (l *layout) optionColumns() []field {
	for _, stem := range optionStems {
		usable := numberings
		if stem == "" { // a bare number is too common a name
			usable = numberings[:1]
		}
		for _, number := range usable {
			series := l.series(stem, number)
			if len(series) >= 2 {
				return series
			}
		}
	}
	return nil
}

// series finds the columns whose names are the stem and a number, from the first on.
func (l *layout) series(stem string, number func(int) string) (fields []field) {
	const likely = 10 // past this, a lone letter is the name of something else
	for option := range MaxOptions + 1 {
		f := only(l.given(part(letter(option)), []field{l.find(stem + number(option))}))
		switch {
		case !f.exists():
		case len(fields) == option:
			fields = append(fields, f)
		case len(fields) > 0 && option < likely, stem == "" && option == 1:
			l.fail(fmt.Errorf("there is a column for option %s, but none for %s; "+
				"name the options' columns, as in `columns: {choices: [first, second]}`",
				letter(option), letter(len(fields))))
		}
	}
	return fields
}

func (l *layout) wrongColumns() []field {
	for _, stem := range wrongStems {
		names := []string{stem}
		for option := range MaxOptions {
			names = append(names, stem+letter(option), fmt.Sprint(stem, option))
		}
		// The stem and an s is the name of a list.
		fields := slices.DeleteFunc(l.all(names...), func(f field) bool { return isAmong(f.column, wrongListNames...) })
		if len(fields) > 0 {
			return fields
		}
	}
	return l.first(wrongListNames...)
}

func (l *layout) findText() {
	l.context = l.given(contextPart, nil) // so that it is not taken for the question
	instructions := slices.DeleteFunc(l.all(instructionNames...), l.takes)
	questions := slices.DeleteFunc(l.all(questionNames...), l.takes)
	l.question = l.given(questionPart, append(instructions, questions[:min(len(questions), 1)]...))

	prose := slices.DeleteFunc(l.all(proseContextNames...), func(f field) bool { return !l.mostly(f, isProse) })
	context := slices.DeleteFunc(append(l.all(contextNames...), prose...), l.takes)
	slices.SortStableFunc(context, func(a, b field) int { return l.place(a) - l.place(b) })
	l.context = l.given(contextPart, context)
}

// place is where a field's column stands in the file.
func (t *table) place(f field) int { return slices.Index(t.columns, f.column) }

func (l *layout) fields() []field {
	return slices.Concat(l.context, l.question, l.choices, []field{l.answer, l.id, l.group})
}

// takes reports whether a field already holds a part of the item.
func (l *layout) takes(f field) bool { return slices.ContainsFunc(l.fields(), f.is) }

// unused lists the columns that hold something, and give the items nothing.
func (l *layout) unused() (columns []string) {
	for _, column := range l.columns {
		if !inColumn(l.fields(), column) && l.filled(field{column: column}) {
			columns = append(columns, column)
		}
	}
	return columns
}

// isProse tells sentences from labels, file names and numbers.
func isProse(text string) bool {
	unspaced := func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai) }
	return strings.Count(text, " ") >= 2 || len(text) > 20 && strings.ContainsFunc(text, unspaced)
}
