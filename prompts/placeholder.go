package prompts

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// placeholder is a name in braces, and where it stands in its template.
type placeholder struct {
	name       string
	start, end int
}

// placeholders yields what may be one: {name}, or {{name}} as other tools write it.
// The braces of a LaTeX command, as in \boxed{answer}, are only text.
func placeholders(template string) iter.Seq[placeholder] {
	return func(yield func(placeholder) bool) {
		open := -1
		for i := range len(template) {
			switch {
			case template[i] == '{':
				open = i
			case template[i] == '}' && open >= 0:
				p := placeholder{template[open+1 : i], open, i + 1}
				open = -1
				if endsInCommand(template[:p.start]) {
					continue
				}
				if !yield(p.widened(template)) {
					return
				}
			}
		}
	}
}

func (p placeholder) widened(template string) placeholder {
	before, doubled := strings.CutSuffix(template[:p.start], "{")
	if doubled && strings.HasPrefix(template[p.end:], "}") && !endsInCommand(before) {
		return placeholder{strings.TrimSpace(p.name), p.start - 1, p.end + 1}
	}
	return p
}

// endsInCommand takes a lone letter, as in \n, for an escape that YAML was not asked to read.
func endsInCommand(text string) bool {
	rest := strings.TrimRightFunc(text, unicode.IsLetter)
	return len(text)-len(rest) != 1 && strings.HasSuffix(rest, `\`)
}

// fill replaces the placeholders that have a value. It makes one pass, so braces in a value stay text.
func fill(template string, valueOf func(name string) (string, bool)) string {
	var few [12]string
	parts, done := few[:0], 0
	for p := range placeholders(template) {
		if value, known := valueOf(p.name); known {
			parts = append(parts, template[done:p.start], value)
			done = p.end
		}
	}
	return strings.Join(append(parts, template[done:]), "")
}

// Replace fills in one placeholder, and leaves the others.
func Replace(template, name, value string) string {
	return fill(template, func(found string) (string, bool) { return value, found == name })
}

// uses reports whether a template has any of the placeholders.
func uses(template string, names ...string) bool {
	for p := range placeholders(template) {
		if slices.Contains(names, p.name) {
			return true
		}
	}
	return false
}

// unknownPlaceholder finds a mistyped one.
// Other text in braces, such as JSON or {LETTER}, is meant for the model.
func unknownPlaceholder(template string, known []string) string {
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}
	for p := range placeholders(template) {
		isName := !strings.ContainsFunc(p.name, isOdd) && strings.ContainsFunc(p.name, unicode.IsLower)
		inAnyCase := func(name string) bool { return strings.EqualFold(name, p.name) }
		miscased := len(p.name) > 1 && slices.ContainsFunc(known, inAnyCase)
		if (isName || miscased) && !slices.Contains(known, p.name) {
			return p.name
		}
	}
	return ""
}
