package foreign

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
)

type text = loosejson.Text

// Record is an object of a log, or a bare list of messages.
type Record struct {
	whole  gjson.Result
	place  string                  // within a larger record
	fields map[string]gjson.Result // by their keys in lower case, so that a look-up does not scan the messages
}

// Parse may overwrite raw, and does not keep it.
func Parse(raw []byte) (Record, error) {
	valid, err := loosejson.Decode[jsontext.Value](raw)
	if err != nil {
		return Record{}, err
	}
	whole := gjson.Parse(string(*valid))
	if whole.Type != gjson.JSON {
		return Record{}, errors.New("the record must be an object, in braces")
	}
	return recordOf("", whole), nil
}

// ListOf is the record that some messages make together.
func ListOf(messages []Record) Record {
	entries := make([]string, len(messages))
	for i, message := range messages {
		entries[i] = message.whole.Raw
	}
	return recordOf("", gjson.Parse("["+strings.Join(entries, ",")+"]"))
}

func recordOf(place string, whole gjson.Result) Record {
	r := Record{whole: whole, place: place, fields: map[string]gjson.Result{}}
	if whole.IsObject() {
		for key, value := range whole.ForEach {
			r.fields[strings.ToLower(key.Str)] = value
		}
	}
	return r
}

// get follows a dotted path, even into JSON that is kept in a string.
func (r Record) get(path string) gjson.Result {
	key, rest, nested := strings.Cut(path, ".")
	field := r.fields[key]
	if !nested || !field.Exists() {
		return field
	}
	return gjson.Get(field.String(), rest)
}

// first is the first of some paths, parted by spaces, that leads to a value that fits.
func (r Record) first(paths string, fits func(gjson.Result) bool) (place string, value gjson.Result) {
	for path := range strings.FieldsSeq(paths) {
		if value := r.get(path); value.Exists() && fits(value) {
			return within(r.place, strings.ReplaceAll(path, ".", "/")), value
		}
	}
	return "", gjson.Result{}
}

// plain is the first text, number or boolean at some paths.
func (r Record) plain(paths string) string {
	_, value := r.first(paths, isPlain)
	return cell(value)
}

func isPlain(value gjson.Result) bool { return value.Type != gjson.JSON && value.String() != "" }

func cell(value gjson.Result) string {
	if value.Type == gjson.Number {
		return strings.TrimSuffix(value.Raw, ".0")
	}
	return strings.Clone(value.String()) // or it would hold the whole record in memory
}

// asText makes a string of a list or an object.
func asText(value gjson.Result) gjson.Result {
	return gjson.Result{Type: gjson.String, Str: value.Get("@ugly").String()}
}

// Has reports whether the record has a key, given in lower case.
func (r Record) Has(key string) bool { return r.fields[key].Exists() }

// IsMessage tells one entry of a conversation from a whole trial.
func (r Record) IsMessage() bool {
	kind := keyword(r.get("type").Str)
	hasSpeaker := r.Has("role") || r.Has("from") || speakerOf(kind) != ""
	hasText := slices.ContainsFunc([]string{"content", "value", "text", "data", "tool_calls"}, r.Has)
	isItem := kind == "reasoning" || strings.Contains(kind, "_call") || strings.HasPrefix(kind, "mcp_")
	return (hasSpeaker && hasText || isItem || r.Has("lc") || r.isEvent()) && !r.IsLog()
}
