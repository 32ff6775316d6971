package textview

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"examen/data/record"
	"examen/ui/safe"
	"examen/ui/theme"
)

const (
	tabText        = "    "
	longestCluster = 64 // bytes
)

// cell is one character as it is drawn.
type cell struct {
	size    int // in the stored text
	shown   string
	width   int
	newline bool
	isName  bool // of a field
}

// layout wraps one step's text, and only as far as anyone has looked.
type layout struct {
	text   string
	parts  []part // nil unless it is JSON, or has emphasis
	width  int
	starts []int // of the rows found so far, and of the one after
}

func printable(b byte) bool { return b >= ' ' && b < 0x7f }

// partAt is all of the text, unless that is JSON.
func (l *layout) partAt(at int) part {
	if i := sort.Search(len(l.parts), func(i int) bool { return l.parts[i].end > at }); i < len(l.parts) {
		return l.parts[i]
	}
	return part{end: len(l.text)}
}

func (l *layout) cellAt(at int) cell {
	p := l.partAt(at)
	rest := l.text[at:p.end]
	switch p.kind {
	case unseen, lineBreak:
		return cell{size: len(rest), newline: p.kind == lineBreak}
	case fieldName:
		shown := theme.Clip(safe.Cells(p.name), l.width/2) + ": "
		return cell{size: len(rest), shown: shown, width: theme.Width(shown), isName: true}
	case escaped, code:
		if strings.HasPrefix(rest, `\r\n`) {
			return cell{size: 4, newline: true}
		}
		if r, size := unescape(rest); size > 0 {
			c := cellOf(string(r))
			c.size = size
			return c
		}
	}
	return cellOf(rest)
}

func cellOf(rest string) cell {
	switch first := rest[0]; {
	case first == '\n':
		return cell{size: 1, newline: true}
	case strings.HasPrefix(rest, "\r\n"):
		return cell{size: 2, newline: true}
	case first == '\t':
		return cell{size: 1, shown: tabText, width: len(tabText)}
	case printable(first) && (len(rest) == 1 || rest[1] < utf8.RuneSelf):
		return cell{size: 1, shown: rest[:1], width: 1}
	}
	r, size := utf8.DecodeRuneInString(rest)
	if safe.Rune(r) != r || r == utf8.RuneError {
		return cell{size: size, shown: string(safe.Rune(r)), width: 1}
	}
	cluster, _ := ansi.FirstGraphemeCluster(rest[:min(len(rest), longestCluster)], ansi.GraphemeWidth)
	shown := safe.Cells(cluster)
	return cell{size: len(cluster), shown: shown, width: theme.Width(shown)}
}

// rowEnd is where the row that begins at start gives way to the next.
func (l *layout) rowEnd(start int) int {
	used, lastBreak := 0, 0
	for at := start; at < len(l.text); {
		c := cell{size: 1, shown: l.text[at : at+1], width: 1}
		if l.parts != nil || !printable(l.text[at]) || at+1 < len(l.text) && l.text[at+1] >= utf8.RuneSelf {
			c = l.cellAt(at)
		}
		isSpace := c.shown == " "
		used += c.width
		switch {
		case c.newline, isSpace && used > l.width:
			return at + c.size
		case used > l.width && lastBreak > 0:
			return lastBreak
		case used > l.width && at > start:
			return at
		}
		at += c.size
		if isSpace && used > l.width/2 || c.width == 2 {
			lastBreak = at
		}
	}
	return len(l.text)
}

// has reports whether the text has a row of this number.
func (l *layout) has(row int) bool {
	if l.starts == nil {
		l.starts = []int{0}
	}
	for last := len(l.starts) - 1; last <= row && l.starts[last] < len(l.text); last++ {
		l.starts = append(l.starts, l.rowEnd(l.starts[last]))
	}
	return row < len(l.starts)-1
}

// rows counts the rows, up to most.
func (l *layout) rows(most int) int {
	l.has(most - 1)
	return min(most, len(l.starts)-1)
}

func (l *layout) bounds(row int) (start, end int) { return l.starts[row], l.starts[row+1] }

// rowOf is the row that holds a byte.
func (l *layout) rowOf(offset int) int {
	for row := max(0, len(l.starts)-1); l.has(row) && l.starts[row+1] <= offset; {
		row++
	}
	return max(0, min(sort.SearchInts(l.starts, offset+1)-1, len(l.starts)-2))
}

// offsetAt is the byte that is drawn at a column, or the row's last.
func (l *layout) offsetAt(row, column int) int {
	at, end := l.bounds(row)
	for {
		c := l.cellAt(at)
		column -= c.width
		if column < 0 || at+c.size >= end {
			return at
		}
		at += c.size
	}
}

func (l *layout) columnOf(offset int) (column int) {
	for at := l.starts[l.rowOf(offset)]; at < offset; {
		c := l.cellAt(at)
		at, column = at+c.size, column+c.width
	}
	return column
}

// setText keeps the rows that text arriving at the end cannot change.
func (l *layout) setText(step *record.Step, styled bool) (changed bool) {
	if step.Text == l.text {
		return false
	}
	grew := strings.HasPrefix(step.Text, l.text)
	l.text, l.parts = step.Text, partsOf(step)
	if styled && (step.Kind == record.Reply || step.Kind == record.Thinking) {
		l.parts = emphasisIn(step.Text)
	}
	if grew && l.parts == nil && len(l.starts) > 0 {
		l.starts = l.starts[:max(1, len(l.starts)-2)]
	} else {
		l.starts = nil
	}
	return true
}
