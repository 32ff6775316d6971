package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"examen/ui/safe"
)

const widest = 100

type textWriter struct {
	io.Writer
	width int
}

func writeText(out io.Writer, p page, width int) {
	w := textWriter{out, widest}
	if width > 0 {
		w.width = min(max(width, 40), widest)
	}
	for i, part := range p.Parts {
		fmt.Fprint(w, when(i > 0, "\n\n"))
		w.wrap(strings.Join(append([]string{part.Title}, part.Facts...), " · "), "  ")
		for _, s := range part.Sections {
			if !s.Detail {
				w.section(s)
			}
		}
	}
	if slices.ContainsFunc(p.Parts, func(p part) bool { return slices.ContainsFunc(p.Sections, func(s section) bool { return s.Detail }) }) {
		fmt.Fprintln(w)
		w.wrap("examen report --format html (or md) has the rest, with the methods.", "")
	}
}

func (w textWriter) section(s section) {
	blocks := where(s.Blocks, func(b block) bool { return b.Plot == nil })
	if !s.Lead {
		fmt.Fprintf(w, "\n── %s %s\n", s.Title, strings.Repeat("─", max(2, min(w.width, 80)-4-ansi.StringWidth(s.Title))))
	}
	for i, b := range blocks {
		if i == 0 && s.Lead || i > 0 && blocks[i-1].Heading == "" {
			fmt.Fprintln(w)
		}
		switch {
		case b.Table != nil:
			w.table(b.Table)
		case b.Findings != nil:
			for _, f := range b.Findings {
				w.wrap(cmp.Or(when(f.Verdict != "", f.Name+": "+string(f.Verdict)+". "), when(len(b.Findings) > 1, "- "))+f.Text, "  ")
			}
		case b.Facts != nil:
			for _, f := range b.Facts {
				w.wrap(f.Name+": "+f.Value, "  ")
			}
		default:
			w.wrap(b.Heading+b.Note, "")
		}
	}
}

// wrap breaks only at spaces, so that names and figures stay whole.
func (w textWriter) wrap(text, indent string) {
	line, used := "", 0
	for word := range strings.FieldsSeq(safe.Line(text)) {
		size := ansi.StringWidth(word)
		switch {
		case line == "":
			line, used = word, size
		case used+1+size > w.width:
			fmt.Fprintln(w, line)
			line, used = indent+word, len(indent)+size
		default:
			line, used = line+" "+word, used+1+size
		}
	}
	fmt.Fprintln(w, line)
}

func (w textWriter) table(full *table) {
	t := full.only(func(i int) bool { return !full.Columns[i].Extra })
	columns := make([][]string, len(t.Columns))
	for i := range t.Columns {
		columns[i] = t.drawColumn(i)
	}
	// A table that is too wide goes on below, with its first column again.
	for next := 1; next < len(columns); {
		fmt.Fprint(w, when(next > 1, "\n"))
		shown, used := [][]string{columns[0]}, ansi.StringWidth(columns[0][0])
		for ; next < len(columns); next++ {
			if used += 2 + ansi.StringWidth(columns[next][0]); used > w.width && len(shown) > 1 {
				break
			}
			shown = append(shown, columns[next])
		}
		for row := range columns[0] {
			var cells []string
			for _, column := range shown {
				cells = append(cells, column[row])
			}
			if figures := strings.TrimRight(strings.Join(cells[1:], "  "), " "); figures != "" {
				fmt.Fprintln(w, cells[0]+"  "+figures)
			}
		}
	}
}

// drawColumn pads a column's title and values to one width, with the figures
// lined up and their intervals beside them.
func (t *table) drawColumn(i int) []string {
	h := t.Columns[i]
	pad := func(text string, width int) string { return strings.Repeat(" ", max(0, width-ansi.StringWidth(text))) }
	intervals, intervalWidth := make([]string, len(t.Rows)), 0
	for r, row := range t.Rows {
		intervals[r] = when(row[i].Interval != "" && !h.Terse, " ("+row[i].Interval+")")
		intervalWidth = max(intervalWidth, ansi.StringWidth(intervals[r]))
	}
	cells := []string{safe.Line(h.Title)}
	for r, row := range t.Rows {
		cells = append(cells, safe.Line(row[i].Text)+intervals[r]+pad(intervals[r], intervalWidth))
	}
	width := 0
	for _, text := range cells {
		width = max(width, ansi.StringWidth(text))
	}
	for r, text := range cells {
		if h.Words {
			cells[r] = text + pad(text, width)
		} else {
			cells[r] = pad(text, width) + text
		}
	}
	return cells
}
