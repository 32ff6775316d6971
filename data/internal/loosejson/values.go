package loosejson

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Text is a string that may have been written as a number, a boolean or null.
type Text string

func (t *Text) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case '{', '[':
		return errors.New("must be text or a number")
	case 'n':
		*t = ""
	case '0':
		// pandas writes 17 as 17.0 once a column has a gap.
		*t = Text(strings.TrimSuffix(token.String(), ".0"))
	default:
		*t = Text(token.String())
	}
	return nil
}

// Trimmed is the text without the spaces round it.
func (t Text) Trimmed() string { return strings.TrimSpace(string(t)) }

// Limits on a List, which keep a small file from taking a great deal of memory.
const (
	MaxEntries = 100_000
	maxDepth   = 32
)

// ErrTooMany is the error for a list of more than MaxEntries.
var ErrTooMany = fmt.Errorf("more than the limit of %d entries", MaxEntries)

// List is a slice of bounded length.
type List[T any] []T

func (l *List[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*l = nil
	return Each(dec, func(entry T) error {
		if *l = append(*l, entry); len(*l) > MaxEntries {
			return ErrTooMany
		}
		return nil
	})
}

// Each decodes a list one entry at a time. null is an empty list.
func Each[T any](dec *jsontext.Decoder, use func(T) error) error {
	if dec.StackDepth() > maxDepth {
		return fmt.Errorf("nested more than %d deep", maxDepth)
	}
	open, err := dec.ReadToken()
	if err != nil || open.Kind() == 'n' {
		return err
	}
	if open.Kind() != '[' {
		return errors.New("must be a list")
	}
	for dec.PeekKind() != ']' {
		var entry T
		if err := json.UnmarshalDecode(dec, &entry); err != nil {
			return err
		}
		if err := use(entry); err != nil {
			return err
		}
	}
	_, err = dec.ReadToken()
	return err
}

// Any is a string as it is, or any other value as its JSON.
type Any string

func (t *Any) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if kind := dec.PeekKind(); kind != '{' && kind != '[' {
		return json.UnmarshalDecode(dec, (*Text)(t))
	}
	raw, err := dec.ReadValue()
	if err != nil {
		return err
	}
	raw = raw.Clone()
	err = raw.Format(Options)
	*t = Any(raw)
	return err
}

// Failure is an error's message, or empty for any way of writing "no error".
type Failure string

func (f *Failure) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	switch value := gjson.ParseBytes(raw); value.Raw {
	case "false", "0", "{}", "[]":
		*f = ""
	default:
		*f = Failure(value.String())
		if message := value.Get("message"); value.IsObject() && message.Str != "" {
			*f = Failure(message.Str)
		}
	}
	return err
}
