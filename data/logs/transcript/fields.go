package transcript

import (
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// fieldWriter writes the fields of a T that are not zero, under their names in snake case. Records can
// have no JSON tags for this, since the store keeps some of them as JSON. Reading needs none either,
// as keys match whatever their case and underscores. Of two fields of one name, the outer counts.
func fieldWriter[T any]() func(*jsontext.Encoder, *T) error {
	visible := sync.OnceValue(func() (fields []reflect.StructField) {
		wordBreak := regexp.MustCompile("([a-z])([A-Z])")
		for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
			if field.IsExported() && !field.Anonymous {
				field.Name = strings.ToLower(wordBreak.ReplaceAllString(field.Name, "${1}_$2"))
				fields = append(fields, field)
			}
		}
		return fields
	})
	return func(enc *jsontext.Encoder, value *T) error {
		whole, fields := reflect.ValueOf(value).Elem(), visible()
		err := enc.WriteToken(jsontext.BeginObject)
		for i := 0; err == nil && i < len(fields); i++ {
			field := whole.FieldByIndex(fields[i].Index)
			if field.IsZero() {
				continue
			}
			if err = enc.WriteToken(jsontext.String(fields[i].Name)); err == nil {
				err = json.MarshalEncode(enc, field.Addr().Interface())
			}
		}
		if err != nil {
			return err
		}
		return enc.WriteToken(jsontext.EndObject)
	}
}

var writeExtras, writeStep, writeReading = fieldWriter[extras](), fieldWriter[stepNote](), fieldWriter[reading]()

func (e *extras) MarshalJSONTo(enc *jsontext.Encoder) error   { return writeExtras(enc, e) }
func (n *stepNote) MarshalJSONTo(enc *jsontext.Encoder) error { return writeStep(enc, n) }
func (r *reading) MarshalJSONTo(enc *jsontext.Encoder) error  { return writeReading(enc, r) }
