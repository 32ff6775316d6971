package textview

import (
	"regexp"
	"sync"

	"examen/data/record"
	"examen/ui/theme"
)

// syntax finds a comment, a string, or a keyword or an operator, in shell or Python that is
// inside a JSON string. It is given one row at a time, so a slip never spreads.
var syntax = sync.OnceValue(func() *regexp.Regexp {
	const (
		comment = `(?:^|\s)#.*`
		quoted  = `'[^']*'|\\"(?:[^\\]|\\[^"])*\\"`
		shell   = `if|then|elif|else|fi|for|while|do|done|in|case|esac|sudo|cd|export`
		python  = `def|class|return|import|from|with|as|try|except`
		keyword = `\b(?:` + shell + `|` + python + `)\b|&&|\|\|?|<<|>>?`
	)
	return regexp.MustCompile(`(` + comment + `)|(` + quoted + `)|(` + keyword + `)`)
})

var syntaxStyles = []theme.Style{theme.Faint, theme.Good, theme.Title}

func (l *layout) syntaxOf(row record.Span) (found []highlight) {
	for _, p := range l.parts {
		start, end := max(p.start, row.Start), min(p.end, row.End)
		if p.kind == strong && start < end {
			span := record.Span{Step: row.Step, Start: start, End: end}
			found = append(found, highlight{Span: span, style: theme.Bold})
		}
		if p.kind != code || start >= end {
			continue
		}
		for _, groups := range syntax().FindAllStringSubmatchIndex(l.text[start:end], -1) {
			for i, style := range syntaxStyles {
				if groups[2*i+2] >= 0 {
					span := record.Span{Step: row.Step, Start: start + groups[0], End: start + groups[1]}
					found = append(found, highlight{Span: span, style: style})
				}
			}
		}
	}
	return found
}
