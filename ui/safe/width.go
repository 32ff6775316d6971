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

// Width is how many columns text takes. Styles take none.
func Width(s string) int { return ansi.StringWidth(s) }
