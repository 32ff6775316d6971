package provider

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// joiner decodes a string that arrives in pieces. A server that counts in bytes
// or in UTF-16 may cut a character in two, so half of one waits for the rest.
type joiner struct{ half []byte }

func (j *joiner) next(piece jsontext.Value) string {
	switch piece.Kind() {
	case '"':
	case '{':
		return strings.ToValidUTF8(string(piece), "\uFFFD") // tool arguments, from a server that sends them parsed
	default:
		return ""
	}
	raw := piece[1 : len(piece)-1]
	if len(j.half) == 0 && utf8.Valid(raw) && bytes.IndexByte(raw, '\\') < 0 {
		return string(raw)
	}
	raw = slices.Concat(j.half, raw)
	whole := len(raw) - halfCharacter(raw)
	j.half = raw[whole:]
	text, _ := jsontext.AppendUnquote(nil, `"`+string(raw[:whole])+`"`) // it replaces what is still invalid
	return string(text)
}

// halfCharacter is the length of the unfinished character that ends the inside
// of a JSON string.
func halfCharacter(raw []byte) int {
	for n := 1; n < utf8.UTFMax && n <= len(raw); n++ {
		tail := raw[len(raw)-n:]
		if utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return n
		}
	}
	const escape = len(`\ud83d`)
	if len(raw) < escape {
		return 0
	}
	head, tail := raw[:len(raw)-escape], strings.ToLower(string(raw[len(raw)-escape:]))
	escaped := (len(head)-len(bytes.TrimRight(head, `\`)))%2 == 1
	if !escaped && tail >= `\ud8` && tail < `\udc` {
		return escape
	}
	return 0
}
