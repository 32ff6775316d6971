package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/internal/loosejson"
	"examen/data/record"
	"examen/data/transcript"
)

// jsonRow is one object's keys and values.
type jsonRow struct {
	names  []string
	values map[string]jsontext.Value
}

func readJSON(path, text string, m mapping, add func(entry) error) error {
	var names []string
	var l layout
	return loosejson.Records(path, strings.NewReader(text), func(raw []byte, at loosejson.Place) error {
		values, err := loosejson.Decode[map[string]jsontext.Value](raw)
		if err != nil {
			return at.Errorf("%w", err)
		}
		row := jsonRow{slices.Sorted(maps.Keys(*values)), *values}
		if names == nil || !slices.Equal(names, row.names) {
			if l, err = m.layout(row.names); err != nil {
				return at.Errorf("%w", err)
			}
			names = row.names
		}
		e, err := l.entry(row)
		if err != nil {
			return at.Errorf("%w", err)
		}
		e.at = at
		return add(e)
	})
}

func (r jsonRow) text(column int) (string, error) {
	raw := r.values[r.names[column]]
	if text, err := loosejson.Decode[loosejson.Text](raw); err == nil {
		return clean(string(*text)), nil
	}
	// Inspect allows a list of targets, and chat messages as the input.
	if list, err := jsonList(raw); err == nil && len(list) == 1 {
		return list[0], nil
	}
	if chat, err := loosejson.Decode[transcript.Messages](raw); err == nil && len(chat.Steps) == 1 && chat.Steps[0].Kind == record.User {
		return clean(chat.Steps[0].Text), nil
	}
	return "", fmt.Errorf("%.40q must be one text or number, or a single user message", r.names[column])
}

func (r jsonRow) list(column int) ([]string, error) {
	raw := r.values[r.names[column]]
	switch raw.Kind() {
	case '"':
		text, _ := r.text(column)
		return parseList(text)
	case '{':
		return labelledList(raw)
	}
	return jsonList(raw)
}

// labelledList reads ARC's {"text": [...]}, and {"A": ..., "B": ...}.
func labelledList(raw []byte) ([]string, error) {
	if arc, err := loosejson.Decode[struct{ Text jsontext.Value }](raw); err == nil && arc.Text != nil {
		return jsonList(arc.Text)
	}
	byLabel, err := loosejson.Decode[map[string]loosejson.Text](raw)
	if err != nil {
		return nil, errNotAList
	}
	var options []string
	for i, label := range slices.Sorted(maps.Keys(*byLabel)) {
		if key(label) != letter(i) {
			return nil, errNotAList
		}
		options = append(options, clean(string((*byLabel)[label])))
	}
	return options, nil
}

func jsonList(raw []byte) ([]string, error) {
	list, err := loosejson.Decode[loosejson.List[loosejson.Text]](raw)
	if err != nil {
		return nil, errNotAList
	}
	options := make([]string, len(*list))
	for i, option := range *list {
		options[i] = clean(string(option))
	}
	return options, nil
}

// clean makes a JSON string the same as that text in a CSV cell.
func clean(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
