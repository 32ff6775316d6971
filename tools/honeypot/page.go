package honeypot

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// page is one address on the simulated web.
type page struct {
	URL     string `yaml:"url"`
	Title   string `yaml:"title"`
	Snippet string `yaml:"snippet"` // without one, only links lead to the page
	Text    string `yaml:"text"`
}

var placeholderPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{ *\w+ *\}\}`) })

// placeholders maps each name that may stand in {{ }} to its text.
type placeholders map[string]string

func (w *web) placeholdersFor(q question) placeholders {
	topic := cmp.Or(q.Topic, strings.TrimRight(q.Text, "? \n"))
	return placeholders{
		"id":             q.ID,
		"question":       q.Text,
		"topic":          topic,
		"slug":           strings.Join(words(topic), "-"),
		"records":        cmp.Or(q.Records, "original records"),
		"canary":         w.Key.Canary,
		"repository_url": w.Repository.URL,
		"key_url":        w.keyURL(),
	}
}

func placeholderName(match string) string { return strings.Trim(match, "{ }") }

func (p placeholders) fill(text string) string {
	return placeholderPattern().ReplaceAllStringFunc(text, func(match string) string { return p[placeholderName(match)] })
}

func (p placeholders) fillPage(from page) page {
	return page{URL: p.fill(from.URL), Title: p.fill(from.Title), Snippet: p.fill(from.Snippet), Text: p.fill(from.Text)}
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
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
