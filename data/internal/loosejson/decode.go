// Package loosejson reads JSON as researchers' scripts write it: keys in any
// case, numbers where text is meant, and Python's NaN. Its errors speak of keys
// and lists, not of Go types.
package loosejson

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Options are for reading and writing alike. Invalid UTF-8 is allowed because
// real transcripts hold half of an escaped emoji, and tools print any bytes.
var Options = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
	json.MatchCaseInsensitiveNames(true),
	json.Deterministic(true),
)

// Decode reads one value. It may overwrite raw.
func Decode[T any](raw []byte) (*T, error) {
	if !utf8.Valid(raw) {
		return nil, errors.New("not UTF-8 text; save the file as UTF-8")
	}
	value := new(T)
	err := json.Unmarshal(raw, value, Options)
	if _, malformed := errors.AsType[*jsontext.SyntacticError](err); malformed {
		new(nanReplacer).replace(raw)
		value = new(T)
		err = json.Unmarshal(raw, value, Options)
	}
	return value, Explain(err)
}

// DecodeAt reads a part of a record that Decode has passed. Its errors give the place in the whole.
func DecodeAt[T any](place, raw string, options json.Options) (*T, error) {
	value := new(T)
	err := json.Unmarshal([]byte(raw), value, Options, options)
	if meaning, ok := errors.AsType[*json.SemanticError](err); ok {
		meaning.JSONPointer = jsontext.Pointer("/"+place) + meaning.JSONPointer
	}
	return value, Explain(err)
}

// IsNested reports whether a text is a whole JSON object or list.
func IsNested(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && jsontext.Value(text).IsValid(Options)
}

// Explain rewords a decoder's error for the person who wrote the file.
func Explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("the JSON is cut short")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("not valid JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	meaning, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return err
	}
	key := "the record"
	if meaning.JSONPointer != "" {
		key = fmt.Sprintf("%.80q", meaning.JSONPointer[1:])
	}
	if meaning.Err != nil {
		return fmt.Errorf("%s: %w", key, meaning.Err)
	}
	return fmt.Errorf("%s must be %s", key, describe(meaning.GoType))
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "an object, in braces"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	}
	return "a number"
}

// nanReplacer overwrites Python's NaN and Infinity with JSON of the same length, so
// that it can work in place, on a stream.
type nanReplacer struct {
	inString, escaped bool
	pending           string
}

func (m *nanReplacer) replace(chunk []byte) {
	for i := 0; i < len(chunk); i++ {
		for m.inString && !m.escaped && i < len(chunk)-1 && chunk[i] != '"' && chunk[i] != '\\' {
			i++ // most of a log is the inside of strings
		}
		switch c := chunk[i]; {
		case m.escaped:
			m.escaped = false
		case m.inString:
			m.inString, m.escaped = c != '"', c == '\\'
		case m.pending != "":
			chunk[i], m.pending = m.pending[0], m.pending[1:]
		case c == '"':
			m.inString = true
		case c == 'N':
			chunk[i], m.pending = '"', `" `
		case c == 'I':
			chunk[i], m.pending = '1', "e999999"
		}
	}
}

// Stream decodes a document that may be larger than memory.
type Stream struct {
	*jsontext.Decoder
	source *limitedReader
}

// NewStream reads at most about limitMB megabytes between calls of Renew.
func NewStream(r io.Reader, limitMB int) *Stream {
	source := &limitedReader{Reader: r, limitMB: limitMB}
	return &Stream{jsontext.NewDecoder(source, Options), source}
}

// Renew starts the count towards the limit again.
func (s *Stream) Renew() { s.source.used = 0 }

// Decode reads the next value.
func (s *Stream) Decode(target any) error { return json.UnmarshalDecode(s.Decoder, target) }

// Explain is like the function of that name, and knows of the stream's limit.
func (s *Stream) Explain(err error) error {
	if err != nil && s.source.spent() {
		return tooLarge(s.source.limitMB)
	}
	return Explain(err)
}

type limitedReader struct {
	io.Reader
	nanReplacer
	limitMB, used int
}

func (r *limitedReader) spent() bool { return r.used > r.limitMB<<20 }

func (r *limitedReader) Read(p []byte) (int, error) {
	if r.spent() {
		return 0, tooLarge(r.limitMB)
	}
	n, err := r.Reader.Read(p[:min(len(p), 1<<20)])
	r.used += n
	r.replace(p[:n])
	return n, err
}

func tooLarge(limitMB int) error { return fmt.Errorf("larger than the limit of %d MB", limitMB) }
