package results

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"examen/analysis/results"
	"examen/runner/query"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/widget"
	"examen/ui/report"
	"examen/ui/theme"
)

// page is a report on screen, with a cursor that goes from figure to figure.
type page struct {
	browse func(query.Query)
	doc    report.Document

	full   bool
	lines  []report.Line
	drawn  *results.Report // what lines were made from
	size   widget.Size
	cursor widget.Cursor
	figure int // within the cursor's line
}

// Comparison is a screen for a document about several runs. browse lists a figure's trials.
func Comparison(doc report.Document, browse func(query.Query)) screen.Screen {
	return &page{doc: doc, browse: browse}
}

func (p *page) Refresh() {}

func (p *page) figures() []report.Figure {
	if len(p.lines) == 0 {
		return nil
	}
	return p.lines[p.cursor.At].Figures
}

func (p *page) onFigure() bool { return len(p.figures()) > 0 }

func (p *page) selected() report.Figure { return p.figures()[min(p.figure, len(p.figures())-1)] }

func (p *page) listTrials() {
	figure := p.selected()
	p.browse(query.Query{Run: figure.Run, Filter: figure.Trials, Tag: figure.Label, By: p.doc.Runs[0].Report.By})
}

// move stops only at lines with figures, unless that would skip half a screen.
func (p *page) move(rows int) {
	p.cursor.Move(rows, len(p.lines))
	if rows == widget.ToEnd || rows == -widget.ToEnd {
		return
	}
	for skipped := 0; skipped < p.cursor.Rows/2 && !p.onFigure(); skipped++ {
		p.cursor.Move(max(-1, min(1, rows)), len(p.lines))
	}
}

func (p *page) along(direction int) {
	last := len(p.figures()) - 1
	p.figure = max(0, min(min(p.figure, last)+direction, last))
}

func (p *page) section(direction int) {
	for at := p.cursor.At + direction; at >= 0 && at < len(p.lines); at += direction {
		if p.lines[at].Section {
			p.cursor.At, p.cursor.Top = at, at
			return
		}
	}
}

func (p *page) toggleFull() { p.full, p.drawn = !p.full, nil }

func (p *page) Keys() []widget.Key {
	return append([]widget.Key{
		widget.Bind("enter", "its trials", p.listTrials).When(p.onFigure()),
		widget.Sideways("along a row", p.along).Minor().When(p.onFigure()),
		widget.Bind("m", map[bool]string{false: "full report", true: "brief report"}[p.full], p.toggleFull),
		widget.Pair("[ ]", "section", p.section, "[", "]"),
	}, widget.Motions(p.cursor.Rows-2, p.move)...)
}

func (p *page) Mouse(msg tea.MouseMsg) {
	c := &p.cursor
	if widget.Wheel(msg) != 0 {
		c.Top = max(0, min(c.Top+widget.WheelRows*widget.Wheel(msg), len(p.lines)-c.Rows))
		c.At = max(c.Top, min(c.At, c.Top+c.Rows-1))
	}
	if !widget.Clicked(msg) {
		return
	}
	again := c.Click(msg.Y, len(p.lines))
	p.figure = max(0, slices.IndexFunc(p.figures(), func(f report.Figure) bool { return msg.X-len(margin) < f.To }))
	if again && p.onFigure() {
		p.listTrials()
	}
}

const margin = "  "

func (p *page) Layout(size widget.Size) {
	first := p.doc.Runs[0].Report
	if first != p.drawn || size.Width != p.size.Width {
		p.lines, p.drawn = report.Screen(p.doc, size.Width-len(margin)-1, p.full), first
		p.cursor.Move(0, len(p.lines))
		if !p.onFigure() && p.cursor.Top == 0 {
			hasFigures := func(line report.Line) bool { return len(line.Figures) > 0 }
			p.cursor.At = max(0, slices.IndexFunc(p.lines, hasFigures))
		}
	}
	p.size = size
	p.cursor.Fit(len(p.lines), size.Height)
}

func (p *page) View() (lines []string) {
	from, to := p.cursor.Window(len(p.lines))
	for i := from; i < to; i++ {
		if i == p.cursor.At {
			lines = append(lines, theme.Title.Paint("› ")+p.cursorLine())
		} else {
			lines = append(lines, margin+p.lines[i].Text)
		}
	}
	if to < len(p.lines) {
		lines[len(lines)-1] = theme.Fit(lines[len(lines)-1], p.size.Width-1) + theme.Faint.Paint("↓")
	}
	return lines
}

func (p *page) cursorLine() string {
	text := p.lines[p.cursor.At].Text
	if !p.onFigure() {
		return text
	}
	f := p.selected()
	figure := theme.Selected.Paint(ansi.Strip(ansi.Cut(text, f.From, f.To)))
	return ansi.Truncate(text, f.From, "") + figure + ansi.TruncateLeft(text, f.To, "")
}
