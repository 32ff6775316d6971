package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"regexp"
	"strings"
	"sync"

	"examen/ui/safe"
	"examen/ui/theme"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string
	//go:embed plot.css
	plotRules string
	//go:embed page.js
	script string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	script := strings.ReplaceAll(script, "\r", "") // as a browser does before it checks the hash
	// The template escapes markup; line and text disarm characters that reorder or hide what follows.
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"line":   safe.Line,
		"text":   safe.Text,
		"script": func() template.JS { return template.JS(script) },
		"scriptHash": func() string {
			hash := sha256.Sum256([]byte(script))
			return base64.StdEncoding.EncodeToString(hash[:])
		},
		"plotStyle": func() template.CSS { return template.CSS(plotStyle()) },
		"style":     func() template.CSS { return template.CSS(style + plotRules) },
	}).Parse(pageSource))
})

func writeHTML(w io.Writer, p page) error {
	shared := &appendix{}
	for i := range p.Parts {
		if r := p.Parts[i].run; r != nil {
			p.Parts[i].define()
			shared = cmp.Or(r.appendix, shared)
		}
	}
	if shared.Panels != nil {
		shared.link(p)
	}
	return pageTemplate().Execute(w, struct {
		Parts    []part
		Appendix *appendix
	}{p.Parts, shared})
}

// Letters is about the least width in which the table's columns stand side by side.
func (t *table) Letters() (sum int) {
	const gap, longestWord = 2, 16
	for i, h := range t.Columns {
		widest := 0
		measure := func(text string) {
			for word := range strings.FieldsSeq(text) {
				widest = max(widest, theme.Width(word))
			}
		}
		for _, row := range t.Rows {
			measure(row[i].Text)
			widest = max(min(longestWord, widest), theme.Width(row[i].Interval))
		}
		measure(h.Title)
		sum += widest + gap
	}
	return sum
}

// plotStyle spells out the light colours, since drawing programs know no variables.
func plotStyle() string {
	rules := plotRules
	for _, colour := range regexp.MustCompile(`(--\w+): (#\w+)`).FindAllStringSubmatch(style, -1) {
		rules = strings.ReplaceAll(rules, "var("+colour[1]+")", colour[2])
	}
	return rules
}
