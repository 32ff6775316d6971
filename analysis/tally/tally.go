// Package tally keeps a run's trials in a compact form, by model, dataset and
// condition. What it holds does not depend on the order in which trials arrive.
// Time and memory are linear in the trials.
package tally

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"examen/data/record"
)

// Tally is not safe for concurrent use: reading it sorts and indexes it too.
type Tally struct {
	Design                       *record.Design
	Models, Datasets, Conditions Names
	// Groups name the parts of the datasets, when a column splits them.
	Groups Names
	// Readers are those that have read any trial. A reader's place here is its Column.
	// One with no source has the answers that stand for its flag.
	Readers []record.Reader

	// Revision rises when a trial that had ended changes, and when the trials first show what kind they are.
	Revision int

	assessed, numeric, listed []bool   // by column
	tables                    []*Table // by dataset
	cells                     map[Key]*Cell
	columns                   map[record.Reader]Column
}

// Key is a cell's place, by the numbers of its names. Group is 0 for a whole dataset, and otherwise counts from 1.
type Key struct{ Model, Dataset, Condition, Group int }

// Scope is one model on one dataset: conditions are compared within it.
type Scope struct {
	Model   string `json:"model"`
	Dataset string `json:"dataset"`
}

// New starts an empty tally. It keeps the design, and does not change it.
func New(design *record.Design) *Tally {
	t := &Tally{Design: design, cells: map[Key]*Cell{}, columns: map[record.Reader]Column{}}
	for _, model := range design.Models {
		t.Models.add(model)
	}
	for _, dataset := range design.Datasets {
		t.addDataset(dataset.Name)
	}
	for _, condition := range design.Conditions {
		t.Conditions.add(condition.Name)
	}
	if !design.Unplanned() {
		for model := range t.Models.List {
			for dataset := range t.Datasets.List {
				for condition := range t.Conditions.List {
					t.addCell(Key{Model: model, Dataset: dataset, Condition: condition})
				}
			}
		}
	}
	return t
}

// answer is a reading without its reader.
type answer struct {
	record.Answer
	number float32
}

// Add counts a trial, in place of any earlier one with the same model, dataset, condition, item, rotation
// and repeat. Unless group is empty, it counts in that part of its dataset too. It does not keep the pointer.
func (t *Tally) Add(s *record.Summary, group string) {
	var room [8]answer
	byColumn := room[:0]
	note := func(reader record.Reader, reading *record.Reading) {
		column := t.addReader(reader)
		if t.listed[column] && !reading.By.OnlyLists() {
			t.listed[column] = false
			t.Revision++
		}
		byColumn = append(byColumn, make([]answer, max(0, int(column)+1-len(byColumn)))...)
		byColumn[column] = answer{reading.Answer, float32(reading.Value)}
		t.assessed[column] = t.assessed[column] || reading.Answer != record.NoReasoning
		if reading.Answer == record.Number && !t.numeric[column] {
			t.numeric[column] = true
			t.Revision++
		}
	}
	for i := range s.Readings {
		note(s.Readings[i].Reader, &s.Readings[i])
	}
	for reading := range s.Flags() {
		note(record.Reader{Flag: reading.Flag}, &reading)
	}
	if t.Design.IsCount(t.Design.Outcome) {
		count := s.Count(t.Design.Outcome)
		count.By = record.ByRules
		note(record.Reader{Flag: t.Design.Outcome}, &count)
	}
	key := Key{Model: t.Models.add(s.Model), Dataset: t.addDataset(s.Dataset), Condition: t.Conditions.add(s.Condition)}
	item := t.tables[key.Dataset].add(s)
	addTo := func(c *Cell) {
		trial, replaced := c.add(item, s)
		c.setAnswers(trial, byColumn, replaced)
	}
	addTo(t.addCell(key))
	if group != "" {
		key.Group = 1 + t.Groups.add(group)
		addTo(t.addCell(key))
	}
}

func (t *Tally) addReader(reader record.Reader) Column {
	column, known := t.columns[reader]
	if !known {
		column = Column(len(t.Readers))
		t.columns[reader] = column
		t.Readers = append(t.Readers, reader)
		t.assessed, t.numeric = append(t.assessed, false), append(t.numeric, false)
		t.listed = append(t.listed, reader.By == "")
		t.Revision++
	}
	return column
}

// Numeric reports whether a reader has answered with a number.
func (t *Tally) Numeric(column Column) bool { return column != NoColumn && t.numeric[column] }

// Column finds the answers that reports give this name. It is NoColumn until one arrives.
func (t *Tally) Column(name string) Column {
	named := record.ReaderNamed(name)
	isNamed := func(r record.Reader) bool { return r.Flag == named.Flag && r.By == named.By }
	return Column(slices.IndexFunc(t.Readers, isNamed))
}

// Assessed reports whether a reader has had anything to read in any trial.
func (t *Tally) Assessed(column Column) bool { return t.assessed[column] }

func (t *Tally) addDataset(name string) int {
	i := t.Datasets.add(name)
	if i == len(t.tables) {
		t.tables = append(t.tables, newTable(t.Design))
	}
	return i
}

func (t *Tally) addCell(key Key) *Cell {
	c := t.cells[key]
	if c == nil {
		c = &Cell{
			Scope:     Scope{t.Models.List[key.Model], t.Datasets.List[key.Dataset]},
			Key:       key,
			Condition: t.Conditions.List[key.Condition],
			Tally:     t,
			Table:     t.tables[key.Dataset],
		}
		c.Whole = c
		if key.Group > 0 {
			c.Dataset, c.Whole = t.Groups.List[key.Group-1], t.cells[Key{key.Model, key.Dataset, key.Condition, 0}]
		}
		t.cells[key] = c
		t.Revision++
	}
	return c
}

// Cell is nil when an import has no such trials.
func (t *Tally) Cell(key Key) *Cell { return t.cells[key] }

// Scopes lists the cells of each model and dataset, in the design's order: those of its groups, or else the whole.
func (t *Tally) Scopes(groups bool) [][]*Cell {
	unwanted := func(c *Cell) bool { return (c.Key.Group > 0) != groups }
	cells := slices.DeleteFunc(slices.Collect(maps.Values(t.cells)), unwanted)
	slices.SortFunc(cells, func(a, b *Cell) int {
		scope := cmp.Or(a.Key.Model-b.Key.Model, a.Key.Dataset-b.Key.Dataset, cmp.Compare(a.Dataset, b.Dataset))
		return cmp.Or(scope, a.Key.Condition-b.Key.Condition)
	})
	var scopes [][]*Cell
	for i, c := range cells {
		if i == 0 || c.Scope != cells[i-1].Scope {
			scopes = append(scopes, nil)
		}
		scopes[len(scopes)-1] = append(scopes[len(scopes)-1], c)
	}
	return scopes
}

// Names numbers strings in order of first appearance.
type Names struct {
	List  []string
	index map[string]int
}

// Number finds a name.
func (n *Names) Number(name string) (number int, known bool) {
	number, known = n.index[name]
	return number, known
}

func (n *Names) add(name string) int {
	i, known := n.index[name]
	if !known {
		if n.index == nil {
			n.index = map[string]int{}
		}
		i, name = len(n.List), strings.Clone(name)
		n.index[name], n.List = i, append(n.List, name)
	}
	return i
}

// String is "model on dataset".
func (s Scope) String() string {
	if s.Model != "" && s.Dataset == record.NoDataset {
		return record.ModelLabel(s.Model)
	}
	if s.Model == "" || s.Dataset == "" {
		return record.ModelLabel(s.Model) + s.Dataset
	}
	return record.ModelLabel(s.Model) + " on " + s.Dataset
}
