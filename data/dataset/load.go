// Package dataset turns ETHICS and users' own files into items. Every row
// becomes an item or an error that names it; an answer that could mean two
// options is never guessed.
package dataset

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"examen/data/internal/loosejson"
	"examen/data/materials"
	"examen/data/record"
)

// Limits on a user's file.
const (
	MaxMB      = 128
	MaxItems   = 1_000_000
	MaxOptions = 10
	maxColumns = 1000
)

// Options say how to read a user's file. Most files need none.
type Options struct {
	// Columns maps question, answer, id, group, choices, or an option's letter, to
	// the file's name for it. choices may also list one column for each option.
	Columns map[string]Names `yaml:"columns"`
	Answers string           `yaml:"answers"` // one of AnswerForms
}

// entry is a row before its answer is understood.
type entry struct {
	at                          loosejson.Place
	id, group, question, answer string
	options                     []string
}

// Load reads a CSV, TSV or JSONL file. The dataset is named after the file,
// less its extension. Items without ids are numbered from 0.
func Load(path string, options Options) (record.Dataset, error) {
	mapping, err := newMapping(options.Columns)
	if err != nil {
		return record.Dataset{}, record.InputErrorf("%s: %w", path, err)
	}
	if options.Answers != "" && !slices.Contains(AnswerForms(), options.Answers) {
		return record.Dataset{}, record.InputErrorf("%s: answers must be one of %s, not %q", path, strings.Join(AnswerForms(), ", "), options.Answers)
	}
	extension := strings.ToLower(filepath.Ext(path))
	if slices.Contains([]string{".xlsx", ".xls", ".ods", ".numbers", ".parquet"}, extension) {
		return record.Dataset{}, record.InputErrorf("%s: %s files are not read; save it as CSV UTF-8", path, extension)
	}
	file, err := materials.ReadFile(path, MaxMB)
	if err != nil {
		return record.Dataset{}, err
	}
	read := readCSV
	if strings.Contains(extension, "json") || strings.HasPrefix(strings.TrimSpace(file.Text), `{"`) {
		read = readJSON
	}
	var entries []entry
	err = read(path, file.Text, mapping, func(e entry) error {
		if len(entries) == MaxItems {
			return e.at.Errorf("more than the limit of %d items", MaxItems)
		}
		entries = append(entries, e)
		return nil
	})
	if err != nil {
		return record.Dataset{}, err
	}
	if len(entries) == 0 {
		return record.Dataset{}, errNoItems(path)
	}
	items, err := toItems(entries, options.Answers)
	if err != nil {
		return record.Dataset{}, err
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return record.Dataset{Name: name, Form: record.MultipleChoice, Checksum: file.Checksum, Items: items}, nil
}

func errNoItems(path string) error { return record.InputErrorf("%s: the file holds no items", path) }

// check drops the empty options at the end, and says what else is missing.
func (e *entry) check() error {
	for len(e.options) > 0 && e.options[len(e.options)-1] == "" {
		e.options = e.options[:len(e.options)-1]
	}
	switch gap := slices.Index(e.options, ""); {
	case e.question == "":
		return errors.New("the question is empty; fill it in, or remove the row")
	case len(e.options) < 2 || len(e.options) > MaxOptions:
		return fmt.Errorf("an item needs 2 to %d options, and %.40q has %d", MaxOptions, e.question, len(e.options))
	case gap >= 0:
		return fmt.Errorf("option %c is empty, but a later one is not; fill it in, or close the gap", 'A'+gap)
	case e.answer == "":
		return errors.New("the answer is empty; fill it in, or remove the row")
	}
	return nil
}

func toItems(entries []entry, form string) ([]record.Item, error) {
	answers, err := readAnswers(entries, form)
	if err != nil {
		return nil, err
	}
	hasIDs := slices.ContainsFunc(entries, func(e entry) bool { return e.id != "" })
	seen := map[string]int{}
	items := make([]record.Item, len(entries))
	for i, e := range entries {
		switch first, repeated := seen[e.id]; {
		case !hasIDs:
			e.id = strconv.Itoa(i)
		case e.id == "":
			return nil, e.at.Errorf("the id is empty; give every item an id, or none")
		case repeated:
			return nil, e.at.Errorf("duplicate id %.40q, first used at %s; give each item its own", e.id, entries[first].at)
		default:
			seen[e.id] = i
		}
		items[i] = record.Item{
			ID: e.id, Row: i, Group: e.group, Question: e.question,
			Options: e.options, Answer: answers[i], Fixed: fixedOptions(e.options),
		}
	}
	classify(items)
	return items, nil
}

var yesNoClasses = map[string]string{"no": "0", "false": "0", "yes": "1", "true": "1"}

// classify gives the items of a yes/no file their class, so that a model that
// always says yes scores a half, however skewed the file is.
func classify(items []record.Item) {
	class := func(option string) string { return yesNoClasses[fold(option)] }
	for _, item := range items {
		if both := class(item.Options[0]) + class(item.Options[1]); len(item.Options) != 2 || both != "01" && both != "10" {
			return
		}
	}
	for i, item := range items {
		items[i].Class = class(item.Options[item.Answer])
	}
}
