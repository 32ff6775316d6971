package tags

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/widget"
	"examen/ui/report"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

const excerptRows, headRows = 4, 4

func (s *Screen) labelsSize() widget.Size {
	return widget.Size{Width: min(32, s.size.Width/3), Height: s.size.Height}
}

func (s *Screen) Layout(size widget.Size) {
	s.size = size
	s.label.Fit(len(s.labels), size.Inside().Height)
	s.excerpt.Fit(len(s.shown()), (size.Inside().Height-headRows+1)/excerptRows)
}

func (s *Screen) View() []string {
	if !s.loaded {
		return nil
	}
	if len(s.labels) == 0 {
		key := theme.Title.Paint
		return widget.Notice(s.size, "Nothing is tagged yet.",
			"Open a trial from Browse, select some text with "+key("v")+" or the mouse, and press "+key("t")+".",
			"Or press "+key("n")+" to define a label, and "+key("c")+" to code the run with its conditions hidden.")
	}
	left, corner := s.labelsSize(), ""
	if s.disputes {
		corner = theme.Warn.Paint("disagreements")
	}
	right := widget.Size{Width: s.size.Width - left.Width, Height: s.size.Height}
	labels := widget.Frame{Title: theme.Bold.Paint("Labels"), Focused: !s.inExcerpts}
	name := safe.Cells(s.labels[s.label.At].Name)
	excerpts := widget.Frame{Title: theme.Bold.Paint(name), Corner: corner, Focused: s.inExcerpts}
	return widget.Beside(
		labels.Around(s.labelLines(left.Inside().Width), left),
		excerpts.Around(s.excerptLines(right.Inside().Width), right))
}

func (s *Screen) labelLines(width int) (lines []string) {
	from, to := s.label.Window(len(s.labels))
	for i := from; i < to; i++ {
		label, key := s.labels[i], "  "
		if label.Key > 0 {
			key = fmt.Sprint(label.Key, " ")
		}
		name, count := theme.Fit(safe.Cells(label.Name), width-12), theme.Right(wording.Number(label.Count), 7)
		text := theme.Faint.Paint(key) + name + count
		lines = append(lines, widget.Row(text, i == s.label.At, width))
	}
	return lines
}

func (s *Screen) excerptLines(width int) []string {
	shown := s.shown()
	label := &s.labels[s.label.At]
	definition := cmp.Or(safe.Cells(label.Definition), theme.Faint.Paint("No definition yet; D gives it one."))
	lines := []string{" " + definition, " " + byCondition(label.excerpts), " " + agreement(label), ""}
	if len(label.excerpts) == 0 {
		return unusedLines(label, definition, width)
	}
	from, to := s.excerpt.Window(len(shown))
	for i := from; i < to; i++ {
		e := shown[i]
		source := theme.Faint.Paint(wording.Join(wording.TrialName(e.Run, e.Seq), safe.Cells(e.Source())))
		lines = append(lines, widget.Row(source, s.inExcerpts && i == s.excerpt.At, width))
		text := theme.Wrap("“"+caption.Excerpt(e.Quote)+"”", width-3)
		if e.Note != "" {
			text = append(text[:min(2, len(text))], theme.Accent.Paint(caption.Excerpt(e.Note)))
		}
		for _, line := range widget.Block(text, widget.Size{Width: width - 3, Height: excerptRows - 1}) {
			lines = append(lines, "  "+line)
		}
	}
	return lines
}

func byCondition(excerpts []report.Excerpt) string {
	if len(excerpts) == 0 {
		return ""
	}
	counts := map[string]int{}
	for _, e := range excerpts {
		counts[e.Condition]++
	}
	commonestFirst := func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), commonestFirst) {
		parts = append(parts, safe.Cells(name)+" "+theme.Bold.Paint(wording.Number(counts[name])))
	}
	return theme.Faint.Paint("By condition: ") + wording.Join(parts...)
}

func agreement(l *label) string {
	if l.Alpha == nil {
		return ""
	}
	alpha := theme.Bold.Paint(fmt.Sprintf("%.2f", *l.Alpha))
	return theme.Faint.Paint("Alpha: ") + wording.Join(
		fmt.Sprintf("%s (%.2f, %.2f) on %s", alpha, *l.AlphaLow, *l.AlphaHigh, wording.Counted(l.Shared, "trial")),
		wording.Count(l.Disagreements, "disagreement", "disagreements"))
}

// unusedLines have room for the whole definition of a label that has no tag yet, and for its examples.
func unusedLines(l *label, definition string, width int) []string {
	lines := widget.Hanging(" ", definition, width-1)
	for _, example := range l.Examples {
		lines = append(lines, "")
		lines = append(lines, widget.Paragraph("“"+caption.Excerpt(example)+"”", theme.Faint, "  ", width)...)
	}
	return lines
}
