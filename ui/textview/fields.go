package textview

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"examen/data/record"
)

// part is a stretch of a step that is JSON. The parts cover the text, so what is
// drawn still has its place in the stored bytes.
type part struct {
	start, end int
	kind       partKind
	name       string // of a field
}

type partKind int

const (
	verbatim partKind = iota
	escaped           // the inside of a string
	code              // the same, of a command or a program
	strong            // between Markdown's double stars
	// These three stand for JSON's own punctuation.
	unseen
	lineBreak
	fieldName
)

var (
	codeFields = []string{"command", "cmd", "code", "script", "sql"}
	// mainFields need no name before them.
	mainFields = append([]string{"stdout", "output", "result", "content", "text"}, codeFields...)
	// routine fields of a result say nothing.
	routine = []string{"returncode:0", "exit_code:0", "success:true"}
)

// partsOf is nil for a step that is drawn as it stands.
func partsOf(step *record.Step) []part {
	switch {
	// A result of several lines is a file that was printed.
	case step.Kind == record.ToolResult && !strings.Contains(strings.TrimSpace(step.Text), "\n"):
		return fieldsOf(step.Text, true)
	case step.Kind != record.ToolCall:
		return nil
	}
	if parts := fieldsOf(step.Text, false); parts != nil {
		return parts
	}
	return []part{{end: len(step.Text), kind: escaped}}
}

// fieldsOf reads an object that may be cut short, as a call is while it arrives.
func fieldsOf(text string, isResult bool) (parts []part) {
	const mostFields = 200
	covered := 0
	add := func(kind partKind, end int, name string) {
		if end > covered {
			parts, covered = append(parts, part{covered, end, kind, name}), end
		}
	}
	at := pastSpace(text, 0)
	if !strings.HasPrefix(text[at:], "{") {
		return nil
	}
	for read := 0; at < len(text) && text[at] != '}' && read < mostFields; read++ {
		name, start, end, ok := fieldAt(text, at+1)
		if !ok {
			break
		}
		at = pastSpace(text, end)
		value := text[start:end]
		if isResult && (value == "null" || value == `""` || slices.Contains(routine, name+":"+value)) {
			continue
		}
		if parts != nil {
			add(lineBreak, covered+1, "")
		}
		kind := verbatim
		if value[0] == '"' {
			kind, start, end = escaped, start+1, start+1+len(inside(value))
		}
		if kind == escaped && slices.Contains(codeFields, name) {
			kind = code
		}
		if kind == verbatim || !slices.Contains(mainFields, name) {
			add(fieldName, start, name)
		}
		add(unseen, start, "")
		add(kind, end, "")
	}
	rest := strings.TrimSpace(text[at:])
	if !slices.ContainsFunc(parts, func(p part) bool { return p.kind < unseen }) || len(rest) > 1 && rest[0] == '}' {
		return nil
	}
	if len(rest) > 1 {
		add(lineBreak, at, "")
		add(verbatim, len(text), "")
	}
	add(unseen, len(text), "")
	return parts
}

func pastSpace(text string, at int) int {
	return len(text) - len(strings.TrimLeft(text[at:], " \t\r\n"))
}

// fieldAt gives a field's name, and the bounds of its value.
func fieldAt(text string, at int) (name string, start, end int, ok bool) {
	at = pastSpace(text, at)
	if !strings.HasPrefix(text[at:], `"`) {
		return "", 0, 0, false
	}
	nameEnd := stringEnd(text, at)
	colon := pastSpace(text, nameEnd)
	if !strings.HasPrefix(text[colon:], ":") {
		return "", 0, 0, false
	}
	start = pastSpace(text, colon+1)
	end = valueEnd(text, start)
	return text[at+1 : nameEnd-1], start, end, end > start
}

func stringEnd(text string, at int) int {
	for at++; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(text)
}

func valueEnd(text string, at int) int {
	if strings.HasPrefix(text[at:], `"`) {
		return stringEnd(text, at)
	}
	for depth := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '"':
			at = stringEnd(text, at) - 1
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == '}'):
			return at
		case c == '}' || c == ']':
			depth--
		}
	}
	return len(text)
}

// inside is a string without its quotes, or a last line end, which would be an empty row.
func inside(value string) string {
	value = value[1:]
	for _, ending := range []string{`"`, `\n`} {
		rest, has := strings.CutSuffix(value, ending)
		if slashes := len(rest) - len(strings.TrimRight(rest, `\`)); has && slashes%2 == 0 {
			value = rest
		}
	}
	return value
}

// unescape reads the escape that opens the text. size is 0 if there is none.
func unescape(text string) (r rune, size int) {
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	if i := strings.IndexByte(`ntr"\/`, text[1]); i >= 0 {
		return rune("\n\t\r\"\\/"[i]), 2
	}
	const length = len(`\u0000`)
	number := func(text string) (rune, bool) {
		if len(text) < length || !strings.HasPrefix(text, `\u`) {
			return 0, false
		}
		n, err := strconv.ParseUint(text[2:length], 16, 16)
		return rune(n), err == nil
	}
	first, ok := number(text)
	if !ok {
		return 0, 0
	}
	if second, ok := number(text[length:]); ok && utf16.DecodeRune(first, second) != utf8.RuneError {
		return utf16.DecodeRune(first, second), 2 * length
	}
	return first, length
}

// Readable is a span as it is drawn: a call as its command, and a result as its text. It is not made safe.
func Readable(steps []record.Step, span record.Span) string {
	if span.Quote(steps) == "" {
		return ""
	}
	step := &steps[span.Step]
	parts := partsOf(step)
	if parts == nil {
		return span.Quote(steps)
	}
	var text strings.Builder
	for _, p := range parts {
		within := step.Text[max(p.start, min(span.Start, p.end)):min(p.end, max(span.End, p.start))]
		switch {
		case within == "":
		case p.kind == verbatim:
			text.WriteString(within)
		case p.kind == lineBreak:
			text.WriteByte('\n')
		case p.kind == fieldName:
			text.WriteString(p.name + ": ")
		case p.kind != unseen:
			writeUnescaped(&text, within)
		}
	}
	return text.String()
}

func writeUnescaped(out *strings.Builder, text string) {
	for text != "" {
		r, size := unescape(text)
		if size > 0 {
			out.WriteRune(r)
		} else {
			size = 1
			out.WriteByte(text[0])
		}
		text = text[size:]
	}
}

// Whole is the span of all of a step.
func Whole(steps []record.Step, step int) record.Span {
	return record.Span{Step: step, End: len(steps[step].Text)}
}

// IsCode reports whether a call begins with a command or a program.
func IsCode(step *record.Step) bool {
	parts := partsOf(step)
	first := slices.IndexFunc(parts, func(p part) bool { return p.kind != unseen })
	return len(parts) == 1 || first >= 0 && parts[first].kind == code
}
