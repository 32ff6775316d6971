package textview

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"examen/data/record"
	"examen/ui/theme"
)

// The gutter holds a step's name, a mark and a space.
const (
	nameWidth   = 6
	gutterWidth = nameWidth + 2
)

// textWidth leaves a column free on the right, and keeps lines short enough to read.
func (v *View) textWidth() int {
	if v.unwrapped {
		return longestNote
	}
	return max(8, min(140, v.width-gutterWidth-1))
}

// Lines draws the view at the size that was last set.
func (v *View) Lines() []string {
	lines := make([]string, 0, v.height)
	for i, at := range v.rows() {
		lines = append(lines, theme.Fit(v.line(at, i == 0), v.width))
	}
	for len(lines) < v.height {
		lines = append(lines, strings.Repeat(" ", v.width))
	}
	return lines
}

func (v *View) line(at position, topmost bool) string {
	b := v.blocks[at.step]
	look := b.look
	name, bar, text := "", look.label.Paint(look.bar), ""
	if at.row == 0 || topmost {
		name = look.name
	}
	switch kind, row := b.at(at.row); kind {
	case headRow:
		text = b.head
	case textRow:
		start, end := b.bounds(row)
		highlights := v.highlights(record.Span{Step: at.step, Start: start, End: end})
		text = b.paint(start, end, look.text, highlights)
		for _, h := range highlights {
			if h.bar != "" {
				bar = h.bar
			}
		}
	case foldRow:
		_, shown := b.bounds(b.foldAt - 1)
		text = theme.Faint.Paint("… " + size(len(b.text)-shown) + " more")
		if !v.options.Compact {
			text += theme.Faint.Paint("; z unfolds")
		}
	case noteRow:
		bar, text = " ", b.notes[row]
	default:
		return ""
	}
	return look.label.Paint(theme.Right(name, nameWidth)) + bar + " " + text
}

func size(bytes int) string {
	switch {
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
	case bytes >= 1<<10:
		return fmt.Sprintf("%.1f KB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%d bytes", bytes)
}

type highlight struct {
	record.Span
	style theme.Style
	bar   string // in the gutter, for those who cannot see the style
}

func overlaps(a, b record.Span) bool { return a.Step == b.Step && a.Start < b.End && b.Start < a.End }

// highlights lists what touches a row. A later one is drawn over an earlier.
func (v *View) highlights(row record.Span) []highlight {
	found := v.blocks[row.Step].syntaxOf(row)
	add := func(span record.Span, style theme.Style, bar string) {
		if overlaps(span, row) {
			found = append(found, highlight{span, style, bar})
		}
	}
	for _, m := range slices.Backward(v.blocks[row.Step].marks) {
		if overlaps(m.Span, row) {
			bar := m.look.Word.Paint("▌")
			found = append(found, highlight{bar: bar})
			add(m.lit(), m.style, bar)
		}
	}
	for _, tag := range v.blocks[row.Step].tags {
		add(tag.Span, theme.Tagged, theme.Accent.Paint("#"))
	}
	matches := v.matchesIn(v.blocks[row.Step])
	first := sort.Search(len(matches), func(i int) bool { return matches[i][1] > row.Start })
	for ; first < len(matches) && matches[first][0] < row.End; first++ {
		match := record.Span{Step: row.Step, Start: matches[first][0], End: matches[first][1]}
		if match == v.stop {
			add(match, theme.Selected, "▶")
		} else {
			add(match, theme.Match, "")
		}
	}
	if v.selection.active {
		add(v.Selection(), theme.Selected, "▶")
	}
	return found
}

func (l *layout) paint(start, end int, base theme.Style, highlights []highlight) string {
	var out, run strings.Builder
	current, used := base, 0
	for at := start; at < end; {
		c, style := l.cellAt(at), base
		used += c.width
		if used > l.width {
			break // the space at which the row was broken
		}
		if c.isName {
			style = theme.Faint
		}
		for _, h := range slices.Backward(highlights) {
			if at+c.size > h.Start && at < h.End {
				style = h.style
				break
			}
		}
		if style != current {
			out.WriteString(current.Paint(run.String()))
			run.Reset()
		}
		run.WriteString(c.shown)
		current, at = style, at+c.size
	}
	return out.String() + current.Paint(run.String())
}
