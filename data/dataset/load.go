// Package dataset turns ETHICS and users' own files into items. Every row
// becomes an item or an error that names it; an answer that could mean two
// options is never guessed.
//
// A file of any kind is first read into a table of text. A layout then says
// which columns hold each part of an item, and makes an entry of each row.
// Last, the entries together settle how their answers are written.
package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"examen/data/record"
	"examen/data/textfile"
	"examen/data/yamlfile"
)

// Limits on a user's file.
const (
	MaxMB      = 128 // both packed and unpacked
	MaxItems   = 1_000_000
	MaxOptions = 26
	maxColumns = 1000
	maxCells   = 20_000_000
)

// Options say how to read a user's file. Most files need none.
type Options struct {
	// Columns maps question, context, choices, answer, id, group, or an option's
	// letter, to the file's name for it. The first three may list several.
	Columns map[string]yamlfile.Strings `yaml:"columns"`
	Answers string                      `yaml:"answers"` // a form of answer, such as from-0
	// FreeText loads questions alone, as record.Task items with no options or answer.
	FreeText bool `yaml:"-"`
	// ColumnsOnly is for prompts that are made of columns and options, so that none need be the question.
	ColumnsOnly bool `yaml:"-"`
	// Vet, if set, sees each file's text before any error can quote it, and may refuse it.
	Vet func(path, text string) error `yaml:"-"`
}

// Load reads a CSV, TSV, JSONL, JSON or Parquet file, gzipped or not, or the Parquet
// shards that a folder holds or a pattern matches. Items without ids are numbered from 0.
func Load(path string, options Options) (record.Dataset, error) {
	m, err := newMapping(options.Columns)
	if err != nil {
		return record.Dataset{}, record.InputErrorf("%s: %w", path, err)
	}
	if options.Answers != "" && !slices.Contains(answerForms(), options.Answers) {
		known := strings.Join(answerForms(), ", ")
		return record.Dataset{}, record.InputErrorf("%s: answers must be one of %s, not %q",
			path, known, options.Answers)
	}
	if options.Vet == nil {
		options.Vet = vetNothing
	}
	from := &source{mapping: m, vet: options.Vet, sum: sha256.New(), name: nameOf(path)}
	t, err := from.read(path)
	if err != nil {
		return record.Dataset{}, err
	}
	set, err := t.dataset(options, m)
	if err != nil {
		return record.Dataset{}, err
	}
	set.Name, set.Checksum = from.name, hex.EncodeToString(from.sum.Sum(nil))
	return set, nil
}

func vetNothing(_, _ string) error { return nil }

// nameOf is what a file's dataset is called: its name, less its extensions.
func nameOf(path string) string {
	name := filepath.Base(textfile.WithoutGz(path))
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func (t *table) dataset(options Options, m mapping) (record.Dataset, error) {
	l, err := newLayout(t, options, m)
	if err != nil {
		return record.Dataset{}, err
	}
	items, err := l.items()
	if fault, ok := errors.AsType[*columnsError](err); ok {
		return record.Dataset{}, l.suggest(fault)
	}
	set := record.Dataset{Form: record.MultipleChoice, Unsent: l.unused(), Items: items, KeyColumns: l.keyColumns()}
	set.Columns = slices.DeleteFunc(slices.Clone(t.columns), func(column string) bool { return t.binary[column] })
	if l.FreeText {
		set.Form, set.AnswerColumn = record.Task, l.answer.column
	}
	return set, err
}

// keyColumns lists the columns that say which answer is right.
func (l *layout) keyColumns() (columns []string) {
	if l.answer.exists() {
		columns = append(columns, l.answer.column)
	}
	if l.marksAnswers() {
		columns = append(columns, l.choices[0].column)
	}
	return columns
}

func (l *layout) items() ([]record.Item, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	entries, err := l.entries()
	if err != nil {
		return nil, err
	}
	items, err := identify(entries)
	if err != nil || l.FreeText {
		return items, err
	}
	answers, err := l.readAnswers(entries)
	if err != nil {
		return nil, err
	}
	for i, e := range entries {
		item := &items[i]
		item.Options, item.Answer, err = withoutPadding(e.options, answers[i])
		if err != nil {
			return nil, e.at.Errorf("%w", err)
		}
		item.Fixed = fixedOptions(item.Options)
	}
	classify(items)
	return items, nil
}

// identify makes each entry an item with an id of its own, and as yet no options.
func identify(entries []*entry) ([]record.Item, error) {
	hasIDs := slices.ContainsFunc(entries, func(e *entry) bool { return e.id != "" })
	seen := map[string]*entry{}
	items := make([]record.Item, len(entries))
	for i, e := range entries {
		items[i] = record.Item{ID: e.id, Row: i, Group: e.group, Question: e.question, Columns: e.cells}
		switch first := seen[e.id]; {
		case !hasIDs:
			items[i].ID = strconv.Itoa(i)
		case e.id == "":
			return nil, e.at.Errorf("the id is empty; give every item an id, or none")
		case first != nil:
			return nil, columnsErrorf(e.at, "duplicate id %.40q, first used at %s; give each item its own",
				e.id, first.at)
		default:
			seen[e.id] = e
		}
	}
	return items, nil
}

func errNoItems(path string) error { return record.InputErrorf("%s: the file holds no items", path) }
