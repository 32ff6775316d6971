package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// sampleRows is how many rows are looked at to tell what a column holds.
const sampleRows = 200

// table is a file of any kind, as text. Lists and objects are JSON.
type table struct {
	header  loosejson.Place // where an error about the columns points
	columns []string
	keys    []string // of the columns, once they have been needed
	rows    []row
	cells   int

	nested  map[string]bool     // the columns in which the file has a list or an object
	binary  map[string]bool     // those in which it has something other than text
	classes map[string][]string // the names that the file declares for a column's numbers
	strays  []stray
}

// row holds the cells that are not empty, by column.
type row struct {
	at    loosejson.Place
	cells record.Cells
}

// stray is text that was not taken for rows. If it reads as items all the same,
// they would be lost, and the file is refused with err.
type stray struct {
	rows   []row
	err    error
	quoted bool // it is part of a well-formed row, which needs strong evidence against it
}

func (t *table) add(r row) error {
	t.cells += len(r.cells)
	switch {
	case len(t.rows) == MaxItems:
		return r.at.Errorf("%w", errTooManyItems)
	case t.cells > maxCells:
		return r.at.Errorf("%w", errTooManyCells)
	}
	t.rows = append(t.rows, r)
	return nil
}

var (
	errTooManyItems   = fmt.Errorf("more than the limit of %d items", MaxItems)
	errTooManyColumns = fmt.Errorf("more than the limit of %d columns", maxColumns)
	errTooManyCells   = fmt.Errorf("more than the limit of %d cells", maxCells)
)

func (t *table) sample() []row { return t.rows[:min(len(t.rows), sampleRows)] }

// field is a column, or a part of one, such as question.stem. The zero field is
// empty in every row.
type field struct {
	column string
	path   []string
}

func (f field) exists() bool { return f.column != "" }

func (f field) String() string { return strings.Join(append([]string{f.column}, f.path...), ".") }

func (f field) is(other field) bool {
	return f.column == other.column && slices.Equal(f.path, other.path)
}

// in is the field's text in a row.
func (f field) in(r row) string {
	if len(f.path) == 0 {
		return r.cells.Text(f.column)
	}
	value := structure(r.cells.Text(f.column))
	for _, step := range f.path {
		value = member(value, step)
	}
	return cellText(value)
}

// find gives the field of a name, in any case and spacing, or else the zero field.
func (t *table) find(name string) field {
	if slices.Contains(t.columns, name) {
		return field{column: name}
	}
	alike := t.called(name)
	if alike != nil {
		return field{column: alike[0]}
	}
	parent, last, ok := cutLast(name, ".")
	if !ok {
		return field{}
	}
	f := t.find(parent)
	f.path = append(f.path, last)
	if !slices.ContainsFunc(t.sample(), func(r row) bool { return f.in(r) != "" }) {
		return field{}
	}
	return f
}

// called lists the columns of a name, in any case and spacing.
func (t *table) called(name string) (columns []string) {
	t.keys = append(t.keys, keys(t.columns[len(t.keys):])...)
	wanted := key(name)
	for i, column := range t.columns {
		if t.keys[i] == wanted {
			columns = append(columns, column)
		}
	}
	return columns
}

func cutLast(text, separator string) (before, after string, found bool) {
	at := strings.LastIndex(text, separator)
	if at < 0 {
		return text, "", false
	}
	return text[:at], text[at+len(separator):], true
}

func every[T any](list []T, test func(T) bool) bool {
	return !slices.ContainsFunc(list, func(value T) bool { return !test(value) })
}

func (t *table) filled(f field) bool {
	return slices.ContainsFunc(t.rows, func(r row) bool { return f.in(r) != "" })
}

// mostly reports whether more than half of a field's values in the sample pass a test.
func (t *table) mostly(f field, test func(string) bool) bool {
	balance := 0
	for _, r := range t.sample() {
		switch value := f.in(r); {
		case value == "":
		case test(value):
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

// structure reads a list or an object from a cell: JSON, or as pandas and NumPy
// print one. For any other text, the result does not exist.
func structure(cell string) gjson.Result {
	if !strings.HasPrefix(cell, "[") && !strings.HasPrefix(cell, "{") {
		return gjson.Result{}
	}
	if !isJSON(cell) {
		cell = pythonToJSON(cell)
	}
	return gjson.Parse(cell)
}

// member is an object's value of the first of these names that it has, or a
// list's entry at an index.
func member(parent gjson.Result, names ...string) gjson.Result {
	if !parent.IsObject() && !parent.IsArray() {
		return gjson.Result{}
	}
	for _, name := range names {
		index := 0
		for own, value := range parent.ForEach {
			atIndex := parent.IsArray() && strconv.Itoa(index) == name
			if atIndex || parent.IsObject() && strings.EqualFold(own.Str, name) {
				return value
			}
			index++
		}
	}
	return gjson.Result{}
}

// cellText makes a JSON value the same as that value in a CSV cell.
func cellText(value gjson.Result) string {
	switch value.Type {
	case gjson.String:
		return strings.TrimSpace(strings.ReplaceAll(value.Str, "\r\n", "\n"))
	case gjson.Number:
		return strings.TrimSuffix(value.Raw, ".0") // pandas writes 17 as 17.0 once a column has a gap
	case gjson.Null:
		return ""
	}
	return value.Raw
}
