package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// wrapperNames are the keys under which one object holds all of a file's items.
var wrapperNames = []string{"examples", "data", "items", "questions", "rows", "samples"}

// taskPrefix is BIG-bench's instruction, which stands once beside the items.
const taskPrefix = "task_prefix"

// objects makes a table of JSON objects, whose keys may differ from row to row.
type objects struct {
	*table
	spellings map[string]string // the column of each key
}

func newObjects() objects {
	return objects{&table{nested: map[string]bool{}}, map[string]string{}}
}

func readJSON(path, text string) (*table, error) {
	o := newObjects()
	err := loosejson.Records(path, strings.NewReader(text), func(raw []byte, at loosejson.Place) error {
		value, err := loosejson.Decode[jsontext.Value](raw)
		if err == nil {
			err = value.Compact(loosejson.Options)
		}
		if err != nil {
			return at.Errorf("%w", err)
		}
		return o.addObject(gjson.ParseBytes(*value), at)
	})
	if err != nil || len(o.rows) != 1 {
		return o.table, err
	}
	return o.unwrap()
}

// unwrap gives the items that the table's one row holds, if it is such a wrapper.
func (o objects) unwrap() (*table, error) {
	wrapper := o.rows[0]
	for _, name := range wrapperNames {
		list := structure(o.find(name).in(wrapper))
		if !member(list, "0").IsObject() {
			continue
		}
		inner := newObjects()
		at := loosejson.Place{Path: wrapper.at.Path, Unit: "entry"}
		for _, object := range list.ForEach {
			at.Number++
			if err := inner.addObject(object, at); err != nil {
				return nil, err
			}
		}
		prefix := wrapper.cells.Text(taskPrefix)
		if prefix != "" {
			inner.columns = append(inner.columns, taskPrefix)
			for i := range inner.rows {
				inner.rows[i].cells.Set(taskPrefix, prefix)
			}
		}
		return inner.table, nil
	}
	return o.table, nil
}

func (o objects) addObject(object gjson.Result, at loosejson.Place) error {
	if len(o.rows) == 0 {
		o.header = at
	}
	cells, err := o.cellsOf(object)
	if err != nil {
		return at.Errorf("%w", err)
	}
	return o.add(row{at, record.CellsOf(cells)})
}

func (o objects) cellsOf(object gjson.Result) (map[string]string, error) {
	if !object.IsObject() {
		return nil, errors.New("an item must be an object, in braces")
	}
	cells := map[string]string{}
	for name, value := range object.ForEach {
		column := o.column(name.Str)
		text := cellText(value)
		switch earlier := cells[column]; {
		case len(o.columns) > maxColumns:
			return nil, errTooManyColumns
		case text == "":
			continue
		case earlier != "" && earlier != text:
			return nil, fmt.Errorf("two keys are called %.40q; rename one", column)
		}
		cells[column] = text
		if value.Type == gjson.JSON {
			o.nested[column] = true
		}
	}
	return cells, nil
}

// column is the one that a key belongs to. After the first row, a key in
// another case or spacing is the same key.
func (o objects) column(name string) string {
	if column, ok := o.spellings[name]; ok {
		return column
	}
	column := cmp.Or(name, unnamed(len(o.columns)))
	alike := o.called(name)
	if alike != nil && len(o.rows) > 0 {
		column = alike[0]
	} else {
		o.columns = append(o.columns, column)
	}
	o.spellings[name] = column
	return column
}

func isJSON(text string) bool { return jsontext.Value(text).IsValid(loosejson.Options) }
