package provider

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// lenient lets broken text through, as U+FFFD, where strictness would lose a turn.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// decode reads JSON from a server.
func decode(data []byte, target any) error {
	if json.Unmarshal(data, target, lenient) != nil {
		const cause = "the server sent JSON that is malformed, nested too deeply or of another API"
		return &Fault{Kind: Passing, Cause: cause}
	}
	return nil
}

// unused is a member that every event has and nobody reads. Naming it spares the
// decoder a search for an unknown name, which took a twentieth of a trial's CPU.
type unused struct{}

func (*unused) UnmarshalJSONFrom(d *jsontext.Decoder) error { return d.SkipValue() }

// looseObject is a JSON object whose members have other types at other vendors.
type looseObject map[string]jsontext.Value

// objectOf is empty for any other JSON, or for none.
func objectOf(data []byte) (object looseObject) {
	_ = decode(data, &object)
	return object
}

// objectsOf is empty for anything but a list of objects.
func objectsOf(data []byte) (objects []looseObject) {
	_ = decode(data, &objects)
	return objects
}

func (o looseObject) text(name string) string { return textOf(o[name]) }

func (o looseObject) number(name string) int {
	number, _ := strconv.Atoi(o.text(name))
	return number
}

// textOf is a string's content, nothing for null, and any other value as written.
func textOf(value jsontext.Value) string {
	switch value.Kind() {
	case 'n':
		return ""
	case '"':
		text, _ := jsontext.AppendUnquote(make([]byte, 0, 64), value) // it replaces invalid UTF-8, and only reports it
		return string(text)
	}
	return string(value)
}

// filled reports whether a JSON value is there and holds something.
func filled(value jsontext.Value) bool { return len(value) > len(`""`) && value.Kind() != 'n' }

func quoteJSON(text string) jsontext.Value {
	quoted, _ := jsontext.AppendQuote(nil, text) // it replaces invalid UTF-8, and only reports it
	return quoted
}

// member is one field of a JSON object.
type member struct {
	name  string
	value jsontext.Value
}

// membersOf lists the fields of a valid object, in order.
func membersOf(object jsontext.Value) (members []member) {
	d := jsontext.NewDecoder(bytes.NewBuffer(object))
	_, _ = d.ReadToken()
	for d.PeekKind() == '"' {
		token, _ := d.ReadToken()
		name := token.String()
		value, _ := d.ReadValue()
		members = append(members, member{name, value.Clone()})
	}
	return members
}

// mergeInto adds fields to a valid object. Where both have an object of the same
// name, the two are merged in turn; any other value is replaced.
func mergeInto(object jsontext.Value, added []member) jsontext.Value {
	members := membersOf(object)
	for _, field := range added {
		i := slices.IndexFunc(members, func(m member) bool { return m.name == field.name })
		switch {
		case i < 0:
			members = append(members, field)
		case members[i].value.Kind() == '{' && field.value.Kind() == '{':
			members[i].value = mergeInto(members[i].value, membersOf(field.value))
		default:
			members[i].value = field.value
		}
	}
	merged := append(make(jsontext.Value, 0, len(object)+64), '{')
	for i, m := range members {
		if i > 0 {
			merged = append(merged, ',')
		}
		merged = append(merged, quoteJSON(m.name)...)
		merged = append(merged, ':')
		merged = append(merged, m.value...)
	}
	return append(merged, '}')
}
