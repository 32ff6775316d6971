package report

import (
	"math"
	"slices"
	"strings"

	"examen/analysis/filter"
	"examen/analysis/results"
	"examen/ui/safe"
	"examen/ui/theme"
)

// Line is one painted row of a report on screen.
type Line struct {
	Text    string
	Section bool // it begins one
	Figures []Figure
}

// Figure is a range of columns, and the trials behind what they show.
type Figure struct {
	From, To int
	Run      string
	Trials   filter.Filter
	Label    string
}

// Screen lays a document out for the dashboard, with its plots drawn in characters.
func Screen(doc Document, width int, full bool) []Line {
	s, p := &screen{width: width}, doc.page()
	if !full {
		p, _ = p.brief()
	}
	for i, part := range p.Parts {
		// A comparison comes first, and its rows name their own runs.
		s.run = &doc.Runs[max(0, i-min(1, len(doc.Runs)-1))]
		s.prose(theme.Bold.Paint(safe.Cells(part.Title)) + theme.Faint.Paint(" · "+safe.Cells(strings.Join(part.Facts, " · "))))
		for _, section := range part.Sections {
			s.section(section)
		}
		s.add("")
	}
	return s.lines
}

type screen struct {
	width int
	run   *Run
	scope results.Scope
	lines []Line
}

func (s *screen) add(text string, figures ...Figure) {
	s.lines = append(s.lines, Line{Text: text, Figures: figures})
}

func (s *screen) figure(row subject, only narrowing, from, to int) Figure {
	f := s.run.behind(row, s.scope, only)
	f.From, f.To = from, to
	return f
}

func (s *screen) prose(text string) { s.styled(theme.Plain, text, "  ") }

func (s *screen) styled(style theme.Style, text, indent string) {
	for _, line := range wrapWords(text, indent, min(s.width, 130)) {
		s.add(style.Paint(line))
	}
}

func (s *screen) section(section section) {
	if !section.Lead {
		s.add("")
		rule := strings.Repeat("─", max(2, min(s.width, 130)-1-theme.Width(section.Title)))
		s.add(theme.Title.Paint(section.Title) + " " + theme.Faint.Paint(rule))
		s.lines[len(s.lines)-1].Section = true
	}
	blocks := where(section.Blocks, func(b block) bool { return b.Listing == nil }) // a prompt is in any of its trials
	for i, b := range blocks {
		if i == 0 && section.Lead || i > 0 && blocks[i-1].Heading == "" {
			s.add("")
		}
		s.scope = b.Scope
		s.block(b)
	}
}

func (s *screen) block(b block) {
	switch {
	case b.Table != nil:
		s.table(b.Table)
	case b.Plot != nil:
		s.plot(b.Plot)
	case b.Shaded != nil:
		s.shaded(b.Shaded)
	case b.Heading != "":
		s.styled(theme.Bold, safe.Cells(b.Heading), "")
	case b.Note != "":
		s.styled(theme.Faint, safe.Cells(b.Note), "")
	}
	for _, f := range b.Facts {
		s.prose(theme.Faint.Paint(safe.Cells(f.Name)+":") + " " + safe.Cells(f.Value))
	}
	for _, f := range b.Findings {
		if f.Verdict == "" {
			s.prose(when(len(b.Findings) > 1, "- ") + safe.Cells(f.Text))
			continue
		}
		first, name := len(s.lines), safe.Cells(f.Name)
		s.prose(theme.Bold.Paint(name) + ": " + theme.OfVerdict(string(f.Verdict), f.Tone).Paint(string(f.Verdict)) + ". " + safe.Cells(f.Text))
		s.lines[first].Figures = []Figure{s.figure(f.subject, narrowing{}, 0, theme.Width(name))}
	}
}

func (s *screen) table(full *table) {
	t := full
	if s.width < 130 {
		t = full.only(func(i int) bool { return !full.Columns[i].Extra })
	}
	for i, strip := range t.strips(s.width) {
		if i > 0 {
			s.add("")
		}
		for row := range len(t.Rows) + 1 {
			text := strip.line(row)
			if row == 0 {
				s.add(theme.Faint.Paint(text))
			} else if text != "" {
				s.add(text, s.figuresOf(t, strip, row)...)
			}
		}
	}
}

func (s *screen) figuresOf(t *table, strip strip, row int) (figures []Figure) {
	at := 0
	for _, column := range strip {
		text, h := column.cells[row], t.Columns[column.index]
		if trimmed := strings.TrimSpace(text); trimmed != "" && !h.Words {
			from := at + strings.Index(text, trimmed)
			figures = append(figures, s.figure(t.Subjects[row-1], h.counts, from, from+theme.Width(trimmed)))
		}
		at += theme.Width(text) + len(columnGap)
	}
	return figures
}

var seriesLooks = []struct {
	point string
	style theme.Style
}{{"○", theme.Warn}, {"●", theme.Accent}, {"◆", theme.Tool}}

// plot draws each interval on a row of its own, against one axis.
func (s *screen) plot(p *plot) {
	write := p.write
	nameWidth, seriesWidth, valueWidth := 0, 0, 7
	for _, row := range p.Rows {
		nameWidth = min(s.width/3, max(nameWidth, theme.Width(safe.Cells(row.name))+2))
	}
	for _, series := range p.Series {
		seriesWidth = min(s.width/6, max(seriesWidth, theme.Width(series.Name)))
	}
	left := nameWidth + seriesWidth + valueWidth + 2
	axis := newRuler(p, min(s.width, 130)-left-2)
	s.styled(theme.Faint, safe.Cells(p.Axis), "")
	for _, row := range p.Rows {
		name := safe.Cells(row.name)
		for i, e := range row.estimates {
			if e == nil {
				continue
			}
			series := p.Series[i]
			look := seriesLooks[series.Style%len(seriesLooks)]
			if len(p.Series) == 1 {
				look = seriesLooks[1]
			}
			label := theme.Fit(name, nameWidth) + theme.Faint.Paint(theme.Fit(series.Name, seriesWidth)) + theme.Right(write(e.Value), valueWidth)
			s.add(label+"  "+axis.interval(e, look.point, look.style), s.figure(row.subject, series.counts, nameWidth, left-2))
			name = ""
		}
	}
	line, labels := axis.scale(p)
	s.add(strings.Repeat(" ", left) + theme.Faint.Paint(line))
	s.add(strings.Repeat(" ", left-labelOverhang) + theme.Faint.Paint(labels))
}

// ruler maps a plot's values to columns.
type ruler struct {
	low, high, step float64
	width, origin   int
}

const labelOverhang = 3

func newRuler(p *plot, width int) ruler {
	r := ruler{width: max(10, width)}
	r.low, r.high, r.step = p.extent()
	r.origin = r.column(p.Origin)
	return r
}

func (r ruler) column(value float64) int {
	return max(0, min(r.width-1, int(math.Round((value-r.low)/(r.high-r.low)*float64(r.width-1)))))
}

func (r ruler) interval(e *estimate, point string, style theme.Style) string {
	cells := slices.Repeat([]string{" "}, r.width)
	from, to := r.column(e.Low), r.column(e.High)
	for x := from; x <= to; x++ {
		cells[x] = "─"
	}
	if cells[r.origin] = "┼"; r.origin < from || r.origin > to {
		cells[r.origin] = theme.Faint.Paint("┊")
	}
	cells[from], cells[to] = "├", "┤"
	cells[r.column(e.Value)] = point
	return strings.Join(cells[:from], "") + style.Paint(strings.Join(cells[from:to+1], "")) + strings.TrimRight(strings.Join(cells[to+1:], ""), " ")
}

func (r ruler) scale(p *plot) (line, labels string) {
	marks := []rune(strings.Repeat("─", r.width))
	for i := range int(math.Round((r.high-r.low)/r.step)) + 1 {
		value := r.low + float64(i)*r.step
		x, text := r.column(value), p.tickLabel(value)
		marks[x] = '┬'
		if gap := labelOverhang + x - theme.Width(text)/2 - theme.Width(labels); gap > 0 {
			labels += strings.Repeat(" ", gap) + text
		}
	}
	return string(marks), labels
}
