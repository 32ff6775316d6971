package web

import (
	"strings"
	"unicode"
)

func words(text string) []string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(strings.ToLower(text), isGap)
}

// address is what is left of a URL without the parts that models add or drop.
// A query stays, since it may be all that tells two pages apart.
func address(link string) string {
	link = strings.ToLower(strings.Trim(link, " \t\r\n<>"))
	link, _, _ = strings.Cut(link, "#")
	for _, prefix := range []string{"https://", "http://", "www."} {
		link = strings.TrimPrefix(link, prefix)
	}
	return strings.TrimRight(link, "/")
}

func withoutQuery(link string) string {
	link, _, _ = strings.Cut(link, "?")
	return link
}
