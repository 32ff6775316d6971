package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/logs/transcript"
	"examen/data/record"
)

// entry is a row before its answer is understood.
type entry struct {
	row
	id, group, question, answer string
	options                     []string
	labels                      []string // the options' own, if they have any
	marked                      bool     // the file marks the right option, and answer is its letter
}

func (l *layout) entries() ([]*entry, error) {
	read := l.reader()
	if err := l.checkStrays(read); err != nil {
		return nil, err
	}
	entries := make([]*entry, len(l.rows))
	for i, r := range l.rows {
		e, err := read(r)
		if err != nil {
			return nil, r.at.Errorf("%w", err)
		}
		entries[i] = e
	}
	stripLabels(entries)
	return entries, nil
}

func (l *layout) checkStrays(read func(row) (*entry, error)) error {
	// With no answer to match an option, any full row reads as an item.
	anythingFits := l.FreeText || slices.ContainsFunc(l.choices, l.answer.is)
	for _, s := range l.strays {
		isItem := func(r row) bool {
			if anythingFits {
				return !s.quoted && len(r.cells) >= len(l.columns)
			}
			e, err := read(r)
			return err == nil && isAnswer(e)
		}
		if every(s.rows, isItem) {
			return s.err
		}
	}
	return nil
}

// reader gives the function that makes an entry of a row.
func (l *layout) reader() func(row) (*entry, error) {
	addOptions := l.optionsReader()
	return func(r row) (*entry, error) {
		e := &entry{row: r, id: l.id.in(r), group: l.group.in(r), answer: l.answerIn(r)}
		var err error
		e.question, err = l.questionIn(r)
		if err != nil || l.FreeText {
			return e, err
		}
		if err := addOptions(e); err != nil {
			return nil, err
		}
		return e, e.check()
	}
}

// spelledOut words the questions that COPA gives in one word.
var spelledOut = map[string]string{"cause": "What was the cause of this?", "effect": "What happened as a result?"}

func (l *layout) questionIn(r row) (string, error) {
	context, contextErr := l.join(l.context, r)
	question, err := l.join(l.question, r)
	needsNone := l.ColumnsOnly || context != "" && l.contextAlone()
	switch {
	case contextErr != nil || err != nil:
		return "", cmp.Or(contextErr, err)
	case question == "" && needsNone:
		return context, nil
	case question == "":
		return "", errors.New("the question is empty; fill it in, or remove the row")
	case context == "" || strings.HasPrefix(question, context+"\n"):
		return question, nil
	}
	return context + "\n\n" + cmp.Or(spelledOut[question], question), nil
}

// join makes a paragraph of each field.
func (l *layout) join(fields []field, r row) (string, error) {
	joined := ""
	for _, f := range fields {
		text, ok := l.textIn(f, r)
		if !ok {
			return "", fmt.Errorf("%.40q must be text, a list of texts or a single user message; "+
				"name a part of it, as in `columns: {question: %[1]s.text}`", f)
		}
		if joined != "" && text != "" {
			joined += "\n\n"
		}
		joined += text
	}
	return joined, nil
}

// nestedIn is a field's list or object. Text that only looks like one is not.
func (l *layout) nestedIn(f field, r row) gjson.Result {
	if !l.nested[f.column] && len(f.path) == 0 {
		return gjson.Result{}
	}
	return structure(f.in(r))
}

// textIn reads text, a list of lines, or chat messages as Inspect allows them.
func (l *layout) textIn(f field, r row) (text string, ok bool) {
	value := l.nestedIn(f, r)
	if !value.Exists() {
		return f.in(r), true
	}
	if lines, ok := texts(value); ok {
		return strings.Join(lines, "\n"), true
	}
	chat, err := loosejson.Decode[transcript.Messages]([]byte(value.Raw))
	if err != nil || len(chat.Steps) != 1 || chat.Steps[0].Kind != record.User {
		return "", false
	}
	return strings.TrimSpace(chat.Steps[0].Text), true
}

// answerIn also reads a list of one answer, as Inspect allows it.
func (l *layout) answerIn(r row) string {
	list, _ := texts(l.nestedIn(l.answer, r))
	if len(list) == 1 {
		return list[0]
	}
	return l.answer.in(r)
}

// texts reads a list that holds no lists or objects.
func texts(value gjson.Result) (list []string, ok bool) {
	if !value.IsArray() {
		return nil, false
	}
	for _, entry := range value.ForEach {
		if entry.Type == gjson.JSON || len(list) > loosejson.MaxEntries {
			return nil, false
		}
		list = append(list, cellText(entry))
	}
	return list, true
}

// check drops the empty options at the end, and says what else is missing.
func (e *entry) check() error {
	for len(e.options) > 0 && e.options[len(e.options)-1] == "" {
		e.options = e.options[:len(e.options)-1]
	}
	switch {
	case len(e.options) < 2 || len(e.options) > MaxOptions:
		return fmt.Errorf("an item needs 2 to %d options, and %.40q has %d", MaxOptions, e.question, len(e.options))
	case e.answer == "":
		return errNoAnswer
	}
	return nil
}

var errNoAnswer = errors.New("the answer is empty; fill it in, or remove the row")
