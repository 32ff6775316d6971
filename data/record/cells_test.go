package record

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestCellsAreStoredAsAnObject(t *testing.T) {
	const stored = `{"id":"1","columns":{"a":"x","b":"\u003cy\u003e","c":"z"}}`
	item := Item{ID: "1", Columns: CellsOf(map[string]string{"c": "z", "a": "old"})}
	item.Columns.Set("b", "<y>")
	item.Columns.Set("a", "x")
	if written, err := json.Marshal(item); err != nil || string(written) != stored {
		t.Errorf("%s, %v", written, err)
	}
	var read Item
	if err := json.Unmarshal([]byte(stored), &read); err != nil || !slices.Equal(read.Columns, item.Columns) {
		t.Errorf("%+v, %v", read, err)
	}
	if read.Columns.Text("c") != "z" || read.Columns.Text("d") != "" {
		t.Errorf("%+v", read.Columns)
	}
}
