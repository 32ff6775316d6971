package runs

import (
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

func (f *form) Layout(size widget.Size) {
	f.size = widget.Size{Width: min(size.Width, 110), Height: size.Height}
}

// lines also says on which of them each row is.
func (f *form) lines() (lines []string, rowLines []int) {
	width := f.size.Inside().Width
	say := func(style theme.Style, text string) {
		lines = append(lines, widget.Paragraph(safe.Cells(text), style, "  ", width)...)
	}
	if f.study != nil {
		say(theme.Faint, f.study.Headline())
	}
	lines = append(lines, "")
	rows := f.rows()
	for i, row := range rows {
		text := theme.Bold.Paint(theme.Fit(row.name, 13)) + row.value
		if i == len(rows)-1 {
			lines = append(lines, "")
			text = theme.Title.Paint("[ " + row.name + " ]")
		}
		rowLines = append(rowLines, len(lines))
		lines = append(lines, widget.Row(text, i == f.cursor.At, width))
	}
	lines = append(lines, "")
	plan, fault := f.planned.plan, f.planned.fault
	if plan != nil {
		say(theme.Bold, wording.Estimate(plan)+".")
	}
	switch {
	case f.planning.Busy():
		say(theme.Faint, f.doing)
	case fault != nil:
		say(theme.Bad, "✗ "+fault.Error())
	case plan != nil:
		for _, note := range append([]string{wording.Saving(plan), wording.Power(plan.Power())}, plan.Warnings...) {
			say(theme.Faint, note)
		}
		if note := plan.FilesNote(); note != "" {
			say(theme.Faint, note)
		}
	}
	return lines, rowLines
}

func (f *form) View() []string {
	lines, _ := f.lines()
	size := widget.Size{Width: f.size.Width, Height: min(f.size.Height, max(len(lines)+2, 20))}
	return widget.Frame{Title: theme.Bold.Paint("New run")}.Around(lines, size)
}
