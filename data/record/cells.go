package record

import (
	"encoding/json"
	"slices"
	"strings"
)

// Cells are a row of a user's file, sorted by column. As JSON they are an object.
// A run keeps a row for every item, and a map would take over twice the memory.
type Cells []Cell

// Cell is a row's text in one column.
type Cell struct{ Column, Text string }

// CellsOf is nil for an empty row.
func CellsOf(row map[string]string) Cells {
	cells := slices.Grow(Cells(nil), len(row))
	for column, text := range row {
		cells = append(cells, Cell{column, text})
	}
	slices.SortFunc(cells, func(a, b Cell) int { return strings.Compare(a.Column, b.Column) })
	return cells
}

func (cells Cells) find(column string) (at int, found bool) {
	return slices.BinarySearchFunc(cells, column, func(c Cell, column string) int {
		return strings.Compare(c.Column, column)
	})
}

// Text is empty for a column that the row lacks.
func (cells Cells) Text(column string) string {
	if at, found := cells.find(column); found {
		return cells[at].Text
	}
	return ""
}

// Set adds a cell, or replaces its text.
func (cells *Cells) Set(column, text string) {
	at, found := cells.find(column)
	if !found {
		*cells = slices.Insert(*cells, at, Cell{Column: column})
	}
	(*cells)[at].Text = text
}

// Map is the inverse of CellsOf.
func (cells Cells) Map() map[string]string {
	if len(cells) == 0 {
		return nil
	}
	row := make(map[string]string, len(cells))
	for _, cell := range cells {
		row[cell.Column] = cell.Text
	}
	return row
}

func (cells Cells) MarshalJSON() ([]byte, error) { return json.Marshal(cells.Map()) }

func (cells *Cells) UnmarshalJSON(data []byte) error {
	var row map[string]string
	err := json.Unmarshal(data, &row)
	*cells = CellsOf(row)
	return err
}
