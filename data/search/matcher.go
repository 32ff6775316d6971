package search

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"examen/data/record"
)

// Matcher finds text or a pattern.
type Matcher interface {
	// MayMatch is a quick test, which holds for any text that contains a matching one.
	MayMatch(s string) bool
	// Find gives the first match.
	Find(s string) (start, end int, found bool)
	// FindAll gives the start and the end of each match, up to most of them.
	FindAll(s string, most int) [][]int
}

// Parse reads what a person is looking for, in any letter case: text, or a /regular expression/.
func Parse(text string) (Matcher, error) {
	if len(text) < 3 || !strings.HasPrefix(text, "/") || !strings.HasSuffix(text, "/") {
		if strings.ContainsAny(text, apostrophes) && len(text) < MaxPattern/2 && utf8.ValidString(text) {
			return Compile("(?i)" + regexp.QuoteMeta(text))
		}
		return New(text), nil
	}
	expression := text[1 : len(text)-1]
	pattern, err := Compile("(?im)" + expression)
	if err != nil {
		return New(""), record.InputErrorf("%s", strings.Replace(err.Error(), "(?im)", "", 1))
	}
	return pattern, nil
}

func (n Needle) MayMatch(s string) bool { return n.Index(s) >= 0 }

func (n Needle) Find(s string) (start, end int, found bool) {
	at := n.Index(s)
	return at, at + n.Len(), at >= 0
}

func (n Needle) FindAll(s string, most int) (matches [][]int) {
	for from := 0; len(matches) < most; {
		at := n.Index(s[from:])
		if at < 0 {
			break
		}
		matches = append(matches, []int{from + at, from + at + n.Len()})
		from += at + n.Len()
	}
	return matches
}

func (p *Pattern) FindAll(s string, most int) (matches [][]int) {
	if !p.MayMatch(s) {
		return nil
	}
	if !p.needsWide(s) {
		return p.expression.FindAllStringIndex(s, most)
	}
	for from := 0; from < len(s) && len(matches) != most; {
		at := findWide(p.wide, s, from)
		if at == nil {
			break
		}
		_, size := utf8.DecodeRuneInString(s[at[0]:])
		matches, from = append(matches, at[:2]), max(at[1], at[0]+max(1, size))
	}
	return matches
}
