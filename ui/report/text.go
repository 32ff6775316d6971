package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"examen/ui/safe"
	"examen/ui/theme"
)

const widest = 100

// writeText is the screen's layout of the brief report, without colour or drawings.
func writeText(w io.Writer, p page, width int) {
	s := &screen{width: min(max(cmp.Or(width, widest), 40), widest), plain: true, out: w}
	p, shortened := p.brief()
	for i, part := range p.Parts {
		if i > 0 {
			s.add("")
			s.add("")
		}
		s.part(part)
	}
	if shortened {
		s.add("")
		s.styled(theme.Plain, "examen report --format html (or md) has the rest, with the methods.", "")
	}
}

// wrapWords breaks only at spaces, so that names and figures stay whole.
func wrapWords(text, indent string, width int) (lines []string) {
	if len(text) <= width && !strings.Contains(text, "  ") {
		return []string{strings.TrimSpace(text)}
	}
	line, used := make([]byte, 0, 256), 0
	for word := range strings.FieldsSeq(text) {
		size := theme.Width(word)
		switch {
		case len(line) == 0:
			used = size
		case used+1+size > width:
			lines = append(lines, string(line))
			line, used = append(line[:0], indent...), len(indent)+size
		default:
			line, used = append(line, ' '), used+1+size
		}
		line = append(line, word...)
	}
	return append(lines, string(line))
}

const columnGap = "  "

// strip is as many of a table's columns as fit side by side.
type strip []drawnColumn

type drawnColumn struct {
	index  int
	cells  []string // the title, and then each row's, all of one width
	isName bool
}

// strips lets a table that is too wide go on below, with the names of its rows again.
func (t *table) strips(width int) (strips []strip) {
	names, namesWidth := strip{}, -len(columnGap)
	for i := 0; i == 0 || i < len(t.Columns)-1 && t.Columns[i].Words; i++ {
		names = append(names, drawnColumn{i, t.drawColumn(i), true})
		namesWidth += len(columnGap) + theme.Width(names[i].cells[0])
	}
	used := 0
	for i := len(names); i < len(t.Columns); i++ {
		next := drawnColumn{i, t.drawColumn(i), false}
		size := len(columnGap) + theme.Width(next.cells[0])
		if used += size; i == len(names) || used > width {
			strips, used = append(strips, slices.Clone(names)), namesWidth+size
		}
		strips[len(strips)-1] = append(strips[len(strips)-1], next)
	}
	return strips
}

// line is empty for a row that has nothing in the strip but its name.
func (s strip) line(row int) string {
	var cells []string
	for _, column := range s {
		cells = append(cells, column.cells[row])
	}
	if !slices.ContainsFunc(s, func(c drawnColumn) bool { return !c.isName && strings.TrimSpace(c.cells[row]) != "" }) {
		return ""
	}
	return strings.TrimRight(strings.Join(cells, columnGap), " ")
}

// drawColumn pads a column's title and values to one width, with the figures
// lined up and their intervals beside them.
func (t *table) drawColumn(i int) []string {
	h := t.Columns[i]
	intervals, intervalWidth := make([]string, len(t.Rows)), 0
	for r, row := range t.Rows {
		intervals[r] = when(row[i].Interval != "" && (!h.Terse || row[i].NeedsInterval), " ("+row[i].Interval+")")
		intervalWidth = max(intervalWidth, theme.Width(intervals[r]))
	}
	cells := []string{safe.Line(h.Title)}
	for r, row := range t.Rows {
		cells = append(cells, safe.Line(row[i].Text)+theme.Fit(intervals[r], intervalWidth))
	}
	width := 0
	for _, text := range cells {
		width = max(width, theme.Width(text))
	}
	align := theme.Right
	if h.Words {
		align = theme.Fit
	}
	for r, text := range cells {
		cells[r] = align(text, width)
	}
	return cells
}
