// Package report writes results as text, Markdown, JSON, HTML, LaTeX, CSV or SVG. Each section
// is laid out once, as a page of plain blocks, and each format draws the page.
// Names and text from users and models stay text in all of them.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/safe"
)

// Format is a kind of output.
type Format string

const (
	Text     Format = "text"
	Markdown Format = "md"
	JSON     Format = "json"
	HTML     Format = "html"
	LaTeX    Format = "tex" // only the tables
	CSV      Format = "csv" // the same
)

// Formats lists every format.
var Formats = []Format{Text, Markdown, JSON, HTML, LaTeX, CSV}

// Check refuses a format that is not one of Formats.
func (f Format) Check() error {
	if !slices.Contains(Formats, f) {
		return record.InputErrorf("there is no format %q: use text, md, json, html, tex or csv", string(f))
	}
	return nil
}

// Document is all that a report shows.
type Document struct {
	Runs       []Run
	Comparison *results.Comparison // of several runs
	Version    string              // of examen, for the methods
	Width      int                 // of the terminal; text wraps at 100 columns or this, if it is less
}

// Run is one run's part of a document.
type Run struct {
	Report *results.Report
	Run    *record.Run
	Design *record.Design

	evidence []*evidence
	appendix *appendix
}

// Write writes the document. In JSON, one run is its bare results.Report, and
// several are {"runs", "comparison"}.
func Write(w io.Writer, format Format, doc Document) error {
	if format != JSON {
		return draw(w, format, doc.page(), doc.Width)
	}
	if len(doc.Runs) == 1 {
		return writeJSON(w, doc.Runs[0].Report)
	}
	several := struct {
		Runs       []*results.Report   `json:"runs"`
		Comparison *results.Comparison `json:"comparison,omitempty"`
	}{Comparison: doc.Comparison}
	for _, run := range doc.Runs {
		several.Runs = append(several.Runs, run.Report)
	}
	return writeJSON(w, several)
}

func draw(w io.Writer, format Format, p page, width int) error {
	if err := format.Check(); err != nil {
		return err
	}
	out := bufio.NewWriter(w) // which keeps the first error for Flush
	switch format {
	case HTML:
		if err := writeHTML(out, p); err != nil {
			return err
		}
	case CSV:
		if err := writeCSV(out, p); err != nil {
			return err
		}
	case LaTeX:
		writeLaTeX(out, p)
	case Markdown:
		writeMarkdown(out, p)
	default:
		writeText(out, p, width)
	}
	return out.Flush()
}

func writeJSON(w io.Writer, value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return fmt.Errorf("encoding the report: %w", err)
	}
	// JSON allows some characters that a terminal would obey.
	out := bufio.NewWriter(w)
	for _, r := range string(encoded) + "\n" {
		if r >= utf8.RuneSelf-1 && safe.Rune(r) != r {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			_, _ = out.WriteRune(r) // Flush reports it
		}
	}
	return out.Flush()
}
