package dashboard

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"examen/ui/safe"
	"examen/ui/theme"
)

// block makes lines fill a rectangle exactly.
func block(lines []string, width, height int) []string {
	filled := make([]string, max(0, height))
	for i := range filled {
		if i < len(lines) {
			filled[i] = lines[i]
		}
		filled[i] = theme.Fit(filled[i], width)
	}
	return filled
}

// beside sets blocks of one height side by side.
func beside(blocks ...[]string) []string {
	lines := slices.Clone(blocks[0])
	for _, next := range blocks[1:] {
		for i := range lines {
			lines[i] += next[i]
		}
	}
	return lines
}

// frame is a border with words in it. A heavy one has the focus.
type frame struct {
	title, corner, foot string // painted; corner is at the top right
	style               theme.Style
	heavy               bool
}

func (f frame) around(lines []string, width, height int) []string {
	parts := []string{"╭", "╮", "╰", "╯", "─", "│"}
	if f.heavy {
		parts = []string{"┏", "┓", "┗", "┛", "━", "┃"}
	}
	style := f.style
	if style == theme.Plain {
		style = theme.Faint
	}
	edge := func(open, left, right, shut string) string {
		pad := func(text string, room int) string {
			if text == "" || room < 4 {
				return ""
			}
			return " " + theme.Clip(text, room-2) + " "
		}
		right = pad(right, width-4)
		left = pad(left, width-4-theme.Width(right))
		rule := strings.Repeat(parts[4], max(0, width-4-theme.Width(left+right)))
		return style.Paint(open+parts[4]) + left + style.Paint(rule) + right + style.Paint(parts[4]+shut)
	}
	framed := []string{edge(parts[0], f.title, f.corner, parts[1])}
	for _, line := range block(lines, width-2, height-2) {
		framed = append(framed, style.Paint(parts[5])+line+style.Paint(parts[5]))
	}
	return append(framed, edge(parts[2], f.foot, "", parts[3]))
}

func overlay(body []string, d dialog, width int) {
	inner := min(width-8, d.width())
	title, lines := d.view(inner, len(body)-2)
	for i := range lines {
		lines[i] = " " + lines[i]
	}
	box := frame{title: theme.Bold.Paint(safe.Cells(title)), style: theme.Accent, heavy: true}.around(lines, inner+4, min(len(body), len(lines)+2))
	left, top := (width-inner-4)/2, (len(body)-len(box))/3
	if _, low := d.(interface{ atBottom() }); low {
		top = len(body) - len(box)
	} else {
		for i, line := range body {
			body[i] = theme.Faint.Paint(ansi.Strip(line))
		}
	}
	for i, line := range box {
		under := body[top+i]
		right := ansi.TruncateLeft(under, left+inner+5, "")
		body[top+i] = theme.Fit(ansi.Truncate(under, left-1, ""), left) + ansi.ResetStyle + line + theme.Right(right, width-left-inner-4)
	}
}

// notice is an empty screen's explanation, and what to press.
func notice(width, height int, lines ...string) []string {
	var wrapped []string
	for i, line := range lines {
		if i == 0 {
			line = theme.Bold.Paint(line)
		}
		for _, part := range theme.Wrap(line, width-8) {
			wrapped = append(wrapped, strings.Repeat(" ", max(0, width-theme.Width(part))/2)+part)
		}
	}
	return append(make([]string, max(0, height-len(wrapped))/3), wrapped...)
}

func noRuns(width, height int) []string {
	return notice(width, height, "There is no run yet.", "", "Press "+theme.Title.Paint("esc")+" for the Runs screen, and start one there.")
}
