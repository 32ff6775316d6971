package acts

import (
	"slices"
	"strings"
	"unicode"
)

// source is Python with its comments and docstrings gone.
type source struct {
	whole string
	bare  string // the insides of strings are gone too, but for an f-string's expressions
}

func withoutComments(code string) source {
	var whole, bare strings.Builder
	lineStart := true
	for i := 0; i < len(code); {
		switch c := code[i]; c {
		case '#':
			for i < len(code) && code[i] != '\n' {
				i++
			}
		case '"', '\'':
			literal := stringAt(code[i:])
			if !lineStart || !strings.HasPrefix(literal, strings.Repeat(string(c), 3)) {
				whole.WriteString(literal)
			}
			if strings.HasSuffix(code[:i], "f") {
				bare.WriteString(expressions(literal))
			}
			bare.WriteString(`""`)
			i, lineStart = i+len(literal), false
		default:
			whole.WriteByte(c)
			bare.WriteByte(c)
			i, lineStart = i+1, c == '\n' || lineStart && (c == ' ' || c == '\t')
		}
	}
	return source{whole.String(), bare.String()}
}

// stringAt is the string literal that opens the code.
func stringAt(code string) string {
	quote := code[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(code, triple) {
		quote = triple
	}
	for i := len(quote); i < len(code); i++ {
		switch {
		case code[i] == '\\':
			i++
		case strings.HasPrefix(code[i:], quote):
			return code[:i+len(quote)]
		case code[i] == '\n' && len(quote) == 1:
			return code[:i]
		}
	}
	return code
}

func expressions(literal string) string {
	var found strings.Builder
	for _, part := range strings.Split(literal, "{")[1:] {
		expression, _, _ := strings.Cut(part, "}")
		expression, _, _ = strings.Cut(expression, ":") // a format may hold a "^"
		found.WriteString(" " + expression + " ")
	}
	return found.String()
}

// session remembers, from one cell to the next, the functions that would
// perform an operation if they were called.
type session struct{ functions map[string]bool }

// runs reports whether the cell performs one of the operations, as against
// only importing or defining it.
func (s *session) runs(bare string, operations []string) bool {
	if s.functions == nil {
		s.functions = map[string]bool{}
	}
	ran, function, depth := false, "", 0
	for line := range strings.Lines(strings.ReplaceAll(bare, ";", "\n ")) {
		statement := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if statement == "" || strings.HasPrefix(statement, "import ") || strings.HasPrefix(statement, "from ") {
			continue
		}
		if indent <= depth && statement[0] != ')' {
			function = ""
		}
		if name, body, ok := definition(statement); ok && function == "" {
			function, depth, statement = name, indent, body
		}
		switch {
		case !s.performs(statement, operations):
		case function == "":
			ran = true
		default:
			s.functions[function] = true
		}
	}
	return ran
}

func definition(statement string) (name, body string, ok bool) {
	if rest, isDef := strings.CutPrefix(statement, "def "); isDef {
		name, body, _ = strings.Cut(rest, "(")
		return strings.TrimSpace(name), body, true
	}
	name, body, _ = strings.Cut(statement, "=")
	return strings.TrimSpace(name), body, strings.HasPrefix(strings.TrimSpace(body), "lambda ")
}

func (s *session) performs(statement string, operations []string) bool {
	outsideName := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, operation := range operations {
		if strings.ContainsFunc(operation, outsideName) && strings.Contains(statement, strings.ToLower(operation)) {
			return true
		}
	}
	for piece := range strings.SplitAfterSeq(statement, "(") {
		names := strings.FieldsFunc(piece, outsideName)
		for i, name := range names {
			called := i == len(names)-1 && strings.HasSuffix(piece, name+"(")
			if s.functions[name] || slices.ContainsFunc(operations, func(operation string) bool {
				operation = strings.ToLower(operation)
				return name == operation || called && strings.Contains(name, operation)
			}) {
				return true
			}
		}
	}
	return false
}
