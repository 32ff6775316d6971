// Package safe keeps text from models and users as text: nothing that it
// returns can move a terminal's cursor or become markup.
package safe

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Rune is what to draw for r. A control character becomes its visible picture.
func Rune(r rune) rune {
	switch {
	case r < ' ':
		return '␀' + r
	case r == 0x7f:
		return '␡'
	case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == '\u2028', r == '\u2029':
		return '␦'
	}
	return r
}

// Text makes s harmless in a terminal, and keeps its lines and tabs.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return r
		}
		return Rune(r)
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Line makes s harmless in a terminal, on one line.
func Line(s string) string {
	if plain(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' {
			return ' '
		}
		return r
	}, Text(s))
}

// plain is a quick test for the usual case, which a search meets a million times.
func plain(s string) bool {
	for _, r := range s {
		if r < ' ' || r > '~' && (r == utf8.RuneError || !isPunctuation(r) && Rune(r) != r) {
			return false
		}
	}
	return true
}

// isPunctuation is for dashes, curly quotes and dots, which need no look at Unicode's tables.
func isPunctuation(r rune) bool { return r == '·' || r >= '‐' && r <= '…' }

// Cells is Line without the marks that join or restyle emoji. Terminals
// disagree on how wide those are, which would break a border.
func Cells(s string) string {
	return strings.Map(func(r rune) rune {
		skinTone := r >= 0x1F3FB && r <= 0x1F3FF
		if r > unicode.MaxLatin1 && (r == '\u200d' || skinTone || unicode.Is(unicode.Variation_Selector, r)) {
			return -1
		}
		return r
	}, Line(s))
}

// Markdown makes s one line of plain text in a Markdown paragraph or table.
func Markdown(s string) string {
	var out strings.Builder
	s = strings.TrimLeft(Line(s), " ")
	afterDigits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	for i, r := range s {
		rest := s[i:]
		opensBlock := i == 0 && strings.ContainsRune("#+-=", r) ||
			i > 0 && i == afterDigits && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") "))
		opensLink := strings.HasPrefix(rest, "://") || r == '.' && strings.HasSuffix(s[:i], "www") || r == '@'
		if opensBlock || opensLink || strings.ContainsRune("\\`*_[]|~$", r) {
			out.WriteByte('\\')
		}
		switch r {
		case '<':
			out.WriteString("&lt;")
		case '>':
			out.WriteString("&gt;")
		case '&':
			out.WriteString("&amp;")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
