package dashboard

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"examen/ui/theme"
)

// cursor is a place in a list, and the part of the list that is on screen.
type cursor struct {
	at, top, height int
	widths          []int // of a table's columns, which only grow, so that they hold still
}

func (c *cursor) move(by, count int) { c.at = max(0, min(c.at+by, count-1)) }

// window is the rows to draw.
func (c *cursor) window(count, height int) (from, to int) {
	c.move(0, count)
	c.height, c.top = height, max(0, min(c.top, c.at, count-height), c.at-height+1)
	return c.top, min(count, c.top+height)
}

// click moves to a row on screen, and reports whether the cursor was there already.
func (c *cursor) click(row, count int) (again bool) {
	if row < 0 || row >= c.height || c.top+row >= count {
		return false
	}
	again, c.at = c.at == c.top+row, c.top+row
	return again
}

const farAway = 1 << 30

// motionKeys are the same on every screen that has rows.
func motionKeys(page int, move func(rows int)) []binding {
	by := func(rows int) func() { return func() { move(rows) } }
	return []binding{
		bind("↑↓ jk", "move", by(1), "down", "j").asMinor(),
		bind("", "", by(-1), "up", "k"),
		bind("pgup pgdn", "by a page; also ctrl+u, ctrl+d", by(max(1, page)), "pgdown", "ctrl+d", "ctrl+f").asMinor(),
		bind("", "", by(-max(1, page)), "pgup", "ctrl+u", "ctrl+b"),
		bind("g G", "to the start, the end", by(-farAway), "g", "home").asMinor(),
		bind("", "", by(farAway), "G", "end"),
	}
}

// column is one of a table's. It shows once the table is at least from wide.
type column struct {
	title       string
	width, from int // the last column takes what is left
}

type table []column

func (t table) line(cells []string, width int) string {
	var line strings.Builder
	for i, c := range t {
		if i == len(t)-1 {
			line.WriteString(cells[i])
		} else if width >= c.from && c.width > 0 {
			line.WriteString(theme.Fit(cells[i], c.width) + "  ")
		}
	}
	return line.String()
}

// draw is the heading, and the rows around the cursor. Columns shrink to their text.
func (t table) draw(c *cursor, count, width, height int, cells func(row int) []string) []string {
	from, to := c.window(count, height-1)
	var titles []string
	var rows [][]string
	for row := from; row < to; row++ {
		rows = append(rows, cells(row))
	}
	fitted := slices.Clone(t)
	if c.widths == nil {
		c.widths = make([]int, len(t))
	}
	for i, col := range t {
		needed := c.widths[i]
		for _, row := range rows {
			needed = max(needed, theme.Width(row[i]))
		}
		if titles = append(titles, col.title); needed > 0 {
			needed = max(needed, len(col.title))
		}
		c.widths[i], fitted[i].width = needed, min(col.width, needed, width/4)
	}
	lines := []string{theme.Faint.Paint("  " + fitted.line(titles, width))}
	for i, row := range rows {
		lines = append(lines, listRow(fitted.line(row, width), from+i == c.at, width))
	}
	return lines
}

func listRow(text string, selected bool, width int) string {
	if selected {
		return theme.Selected.Paint(theme.Fit("› "+ansi.Strip(text), width))
	}
	return "  " + text
}
