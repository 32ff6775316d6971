package theme

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Width is how many columns text takes. Styles take none. Most terminals give
// each letter of a conjunct such as स्ते its own cell, so text with combining
// marks is measured letter by letter.
func Width(s string) (width int) {
	for width < len(s) && s[width] >= ' ' && s[width] <= '~' {
		width++
	}
	if width == len(s) {
		return width
	}
	if width = 0; !strings.ContainsFunc(s, combines) {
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

// Clip shortens text to a width.
func Clip(text string, width int) string {
	for limit := width; limit > 0; limit-- { // more than once only where Width and Truncate disagree
		clipped := ansi.Truncate(text, limit, "…")
		if Width(clipped) <= width {
			return clipped
		}
	}
	return ""
}

// Fit shortens or pads text to a width.
func Fit(text string, width int) string {
	used := Width(text)
	if used > width {
		text = Clip(text, width)
		used = Width(text)
	}
	return text + strings.Repeat(" ", max(0, width-used))
}

// Right aligns text to the right of a width.
func Right(text string, width int) string {
	return Fit(strings.Repeat(" ", max(0, width-Width(text)))+text, width)
}

// Wrap breaks text into lines no wider than width.
func Wrap(text string, width int) []string {
	return strings.Split(ansi.Wrap(text, max(1, width), ""), "\n")
}
