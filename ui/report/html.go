package report

import (
	_ "embed"
	"html/template"
	"io"
	"sync"

	"examen/ui/safe"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	// The template escapes markup; line and text disarm characters that reorder or hide what follows.
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"line":  safe.Line,
		"text":  safe.Text,
		"style": func() template.CSS { return template.CSS(style) },
	}).Parse(pageSource))
})

func writeHTML(w io.Writer, p page) error { return pageTemplate().Execute(w, p) }
