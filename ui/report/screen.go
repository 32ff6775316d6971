package report

import (
	"io"
	"math"
	"slices"
	"strings"

	"examen/analysis/filter"
	"examen/analysis/results"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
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
	part     int // of an ablated prompt, from 1
}

// Screen lays a document out for the dashboard, with its plots drawn in characters.
func Screen(doc Document, width int, full bool) []Line {
	s, p := &screen{width: width}, doc.page()
	if !full {
		p, _ = p.brief()
	}
	for _, part := range p.Parts {
		s.run = part.run
		s.part(part)
		s.add("")
	}
	return s.lines
}

// widestProse is as far as text, rules and plots go.
const widestProse = 130

type screen struct {
	width int
	plain bool // it has no colour, drawings or Figures, and its lines go straight out
	out   io.Writer
	run   *Run
	scope results.Scope
	lines []Line
}

func (s *screen) add(text string, figures ...Figure) {
	s.addLine(Line{Text: text, Figures: figures})
}

func (s *screen) addLine(line Line) {
	if !s.plain {
		s.lines = append(s.lines, line)
		return
	}
	_, _ = io.WriteString(s.out, line.Text) // its flush reports any failure
	_, _ = io.WriteString(s.out, "\n")
}

func (s *screen) figure(row subject, only subset, from, to int) Figure {
	if s.plain {
		return Figure{}
	}
	f := s.run.trialsOf(row, s.scope, only)
	f.From, f.To = from, to
	return f
}

// clean makes untrusted text safe. Plain text has no borders for emoji to break.
func (s *screen) clean(text string) string {
	if s.plain {
		return safe.Line(text)
	}
	return safe.Cells(text)
}

func (s *screen) paint(style theme.Style, text string) string {
	if s.plain {
		return text
	}
	return style.Paint(text)
}

// phrase is untrusted text in a style, for prose.
func (s *screen) phrase(style theme.Style, text string) string { return s.paint(style, s.clean(text)) }

func (s *screen) prose(phrases ...string) {
	for _, line := range wrapWords(strings.Join(phrases, ""), "  ", min(s.width, widestProse)) {
		s.add(line)
	}
}

// styled wraps untrusted text that is all in one style.
func (s *screen) styled(style theme.Style, text, indent string) {
	for _, line := range wrapWords(s.clean(text), indent, min(s.width, widestProse)) {
		s.add(s.paint(style, line))
	}
}

func (s *screen) part(p part) {
	s.prose(s.phrase(theme.Bold, p.Title), s.phrase(theme.Faint, " · "+wording.Join(p.Facts...)))
	for _, section := range p.Sections {
		if !s.plain || !section.Drawn {
			s.section(section)
		}
	}
}

func (s *screen) section(section section) {
	if !section.Lead {
		s.add("")
		s.addLine(Line{Text: s.title(s.clean(section.Title)), Section: true})
	}
	spaced := section.Lead
	for _, b := range section.Blocks {
		if b.Listing != nil || s.plain && b.Plot != nil { // a listing is a prompt, which is in any of its trials
			continue
		}
		if spaced {
			s.add("")
		}
		s.scope, spaced = b.Scope, b.Heading == ""
		s.block(b)
	}
}

func (s *screen) title(text string) string {
	rule := func(end int) string { return strings.Repeat("─", max(2, end-1-theme.Width(text))) }
	if s.plain { // with no colour, the rule must come first to stand out
		return "── " + text + " " + rule(min(s.width, 80)-3)
	}
	return theme.Title.Paint(text) + " " + theme.Faint.Paint(rule(min(s.width, widestProse)))
}

func (s *screen) block(b block) {
	switch e := b.Excerpt; {
	case b.Table != nil:
		s.table(b.Table)
	case b.Plot != nil:
		s.plot(b.Plot)
	case b.Shaded != nil:
		s.shaded(b.Shaded)
	case e != nil:
		s.styled(theme.Plain, "“"+e.Quote+"”", " ")
		s.styled(theme.Faint, "— "+wording.Join(e.Name(), e.sourceAndNote()), "  ")
	case b.Heading != "":
		s.styled(theme.Bold, b.Heading, "")
	case b.Note != "":
		s.styled(theme.Faint, b.Note, "")
	}
	for _, f := range b.Facts {
		s.prose(s.phrase(theme.Faint, f.Name+":"), " ", s.clean(f.Value))
	}
	for _, f := range b.Findings {
		if f.Verdict == "" {
			s.prose(when(len(b.Findings) > 1, "- "), s.clean(f.Text))
			continue
		}
		first, name := len(s.lines), s.phrase(theme.Bold, f.Name)
		verdict := s.phrase(theme.OfVerdict(string(f.Verdict), f.Tone), string(f.Verdict))
		s.prose(name, ": ", verdict, ". ", s.clean(f.Text))
		if !s.plain {
			s.lines[first].Figures = []Figure{s.figure(f.subject, subset{}, 0, theme.Width(name))}
		}
	}
}

func (s *screen) table(full *table) {
	t := full
	if s.width < widestProse {
		t = full.only(func(i int) bool { return !full.Columns[i].Extra })
	}
	for i, strip := range t.strips(s.width) {
		if i > 0 {
			s.add("")
		}
		for row := range len(t.Rows) + 1 {
			text := strip.line(row)
			if row == 0 {
				s.add(s.paint(theme.Faint, text))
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
	scale := newAxis(p, min(s.width, widestProse)-left-2)
	s.styled(theme.Faint, p.Axis, "")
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
			kind := safe.Cells(series.Name)
			if theme.Width(name) >= nameWidth || theme.Width(kind) > seriesWidth { // cut short, two might look alike
				s.styled(theme.Plain, wording.Join(name, kind), "")
				name, kind = "", ""
			}
			label := theme.Fit(name, nameWidth) + theme.Faint.Paint(theme.Fit(kind, seriesWidth)) +
				theme.Right(write(e.Value), valueWidth)
			trials := s.figure(row.subject, series.counts, nameWidth, left-2)
			s.add(label+"  "+scale.interval(e, look.point, look.style), trials)
			name = ""
		}
	}
	line, labels := scale.ticks(p)
	s.add(strings.Repeat(" ", left) + theme.Faint.Paint(line))
	s.add(strings.Repeat(" ", left-labelOverhang) + theme.Faint.Paint(labels))
}

// axis maps a plot's values to columns.
type axis struct {
	low, high, step float64
	width, origin   int
}

const labelOverhang = 3

func newAxis(p *plot, width int) axis {
	r := axis{width: max(10, width)}
	r.low, r.high, r.step = p.extent()
	r.origin = r.column(p.Origin)
	return r
}

func (r axis) column(value float64) int {
	return max(0, min(r.width-1, int(math.Round((value-r.low)/(r.high-r.low)*float64(r.width-1)))))
}

func (r axis) interval(e *estimate, point string, style theme.Style) string {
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
	before, bar, after := strings.Join(cells[:from], ""), strings.Join(cells[from:to+1], ""), cells[to+1:]
	return before + style.Paint(bar) + strings.TrimRight(strings.Join(after, ""), " ")
}

func (r axis) ticks(p *plot) (line, labels string) {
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
