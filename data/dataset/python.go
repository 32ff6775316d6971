package dataset

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// pythonToken matches a string, a bracket or a bare value. Commas, colons and
// NumPy's array(…) round a list are passed over.
var pythonToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:[\s,:)]|array\(|dtype=[^)]*)*` +
		`('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[\[\]{}]|-?\d[\d.e+-]*|True|False|None|nan)`)
})

var pythonSymbols = map[string]jsontext.Token{
	"[": jsontext.BeginArray, "]": jsontext.EndArray, "{": jsontext.BeginObject, "}": jsontext.EndObject,
	"None": jsontext.Null, "nan": jsontext.Null,
}

// pythonToJSON rewrites a list or a dict as Python prints it. Any other text gives "".
func pythonToJSON(text string) string {
	var out strings.Builder
	encoder := jsontext.NewEncoder(&out)
	for text != "" {
		match := pythonToken().FindStringSubmatch(text)
		if match == nil || encoder.WriteToken(jsonToken(match[1])) != nil {
			return ""
		}
		text = text[len(match[0]):]
		if encoder.StackDepth() == 0 {
			break
		}
	}
	if text != "" || encoder.StackDepth() > 0 {
		return ""
	}
	return strings.TrimSpace(out.String())
}

// jsonToken keeps a number as text, so that its digits stay as they were written.
func jsonToken(python string) jsontext.Token {
	if symbol, ok := pythonSymbols[python]; ok {
		return symbol
	}
	if python[0] == '\'' || python[0] == '"' {
		python = unescape(python[1 : len(python)-1])
	}
	return jsontext.String(python)
}

func unescape(escaped string) string {
	var text strings.Builder
	for escaped != "" {
		r, _, rest, err := strconv.UnquoteChar(escaped, 0)
		if err != nil {
			r, rest = '\\', escaped[1:]
			if strings.HasPrefix(rest, `'`) || strings.HasPrefix(rest, `"`) {
				r, rest = rune(rest[0]), rest[1:]
			}
		}
		text.WriteRune(r)
		escaped = rest
	}
	return text.String()
}
