package safe

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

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

// Width is how many columns text takes. Styles take none. Most terminals give
// each letter of a conjunct such as स्ते its own cell, so text with combining
// marks is measured letter by letter.
func Width(s string) (width int) {
	if !strings.ContainsFunc(s, combines) {
		return ansi.StringWidth(s)
	}
	for _, r := range ansi.Strip(s) {
		if unicode.Is(unicode.Mc, r) {
			width++
		} else if !combines(r) {
			width += ansi.StringWidth(string(r))
		}
	}
	return width
}

func combines(r rune) bool {
	const firstMark, firstSymbol, lastSymbol = 0x300, 0x2100, 0x2bff // the borders and bars lie among the symbols
	return r >= firstMark && (r < firstSymbol || r > lastSymbol) && unicode.IsMark(r)
}
