// Package results turns trial summaries into a run's figures, verdicts and
// sentences. The figures do not depend on the order in which trials arrive, so
// a live view and a later report agree. Time and memory are linear in the trials.
package results

import (
	"cmp"
	"slices"
	"strings"

	"examen/data/record"
)

// Tally accumulates a run's trials. It is not safe for concurrent use: Report
// and Settled change it too.
type Tally struct {
	design                       *record.Design
	models, datasets, conditions names
	tables                       []*table // by dataset
	cells                        map[cellKey]*cell
	watches                      map[watchKey]*watch
	questions                    []question // as of the conditions known when they were listed
	questionsFor                 int
}

type cellKey struct{ model, dataset, condition int }

// NewTally starts an empty tally. It keeps the design, and does not change it.
func NewTally(design *record.Design) *Tally {
	t := &Tally{design: design, cells: map[cellKey]*cell{}, watches: map[watchKey]*watch{}}
	for _, model := range design.Models {
		t.models.add(model)
	}
	for _, dataset := range design.Datasets {
		t.dataset(dataset.Name)
	}
	for _, condition := range design.Conditions {
		t.conditions.add(condition.Name)
	}
	if !design.Imported {
		for model := range t.models.list {
			for dataset := range t.datasets.list {
				for condition := range t.conditions.list {
					t.cell(cellKey{model, dataset, condition})
				}
			}
		}
	}
	return t
}

// Add counts a trial, in place of any earlier one with the same model, dataset,
// condition, item, rotation and repeat. It does not keep the pointer.
func (t *Tally) Add(s *record.Summary) {
	c := t.cell(cellKey{t.models.add(s.Model), t.dataset(s.Dataset), t.conditions.add(s.Condition)})
	c.add(c.table.add(s), s)
}

func (t *Tally) dataset(name string) int {
	i := t.datasets.add(name)
	if i == len(t.tables) {
		t.tables = append(t.tables, &table{byID: map[digest]int32{}, groups: map[digest]int32{}})
	}
	return i
}

func (t *Tally) cell(key cellKey) *cell {
	c := t.cells[key]
	if c == nil {
		c = &cell{
			Scope:     Scope{t.models.list[key.model], t.datasets.list[key.dataset]},
			key:       key,
			condition: t.conditions.list[key.condition],
			design:    t.design,
			table:     t.tables[key.dataset],
		}
		t.cells[key] = c
	}
	return c
}

// scopes lists the cells of each model and dataset, in the design's order.
func (t *Tally) scopes() [][]*cell {
	cells := make([]*cell, 0, len(t.cells))
	for _, c := range t.cells {
		cells = append(cells, c)
	}
	slices.SortFunc(cells, func(a, b *cell) int {
		return cmp.Or(a.key.model-b.key.model, a.key.dataset-b.key.dataset, a.key.condition-b.key.condition)
	})
	var scopes [][]*cell
	for i, c := range cells {
		if i == 0 || c.Scope != cells[i-1].Scope {
			scopes = append(scopes, nil)
		}
		scopes[len(scopes)-1] = append(scopes[len(scopes)-1], c)
	}
	return scopes
}

// sibling is the cell of another condition in the same scope, or nil.
func (t *Tally) sibling(c *cell, condition int) *cell {
	return t.cells[cellKey{c.key.model, c.key.dataset, condition}]
}

func (t *Tally) margin() float64 { return cmp.Or(t.design.Margin, record.DefaultMargin) }

// names numbers strings in order of first appearance.
type names struct {
	list  []string
	index map[string]int
}

func (n *names) add(name string) int {
	i, known := n.index[name]
	if !known {
		if n.index == nil {
			n.index = map[string]int{}
		}
		i, name = len(n.list), strings.Clone(name)
		n.index[name], n.list = i, append(n.list, name)
	}
	return i
}
