package report

import (
	"strings"
	"unicode/utf8"

	"examen/ui/safe"
	"examen/ui/theme"
)

// shaded draws the prompt one part under another, each beside its effect.
func (s *screen) shaded(parts []shadedPart) {
	labelWidth := 13
	for _, part := range parts {
		labelWidth = max(labelWidth, utf8.RuneCountInString(part.Label())+2)
	}
	textWidth := min(s.width, widestProse) - labelWidth - 1
	for _, part := range parts {
		label, style := theme.Right(part.Label()+when(!part.Confirmed, "  "), labelWidth), theme.Faint
		if part.Confirmed {
			style = theme.Bold
		}
		for text := range strings.Lines(part.Text) {
			for _, line := range wrapWords(safe.Cells(strings.TrimSpace(text)), "", textWidth) {
				s.add(style.Paint(label) + " " + theme.Shade(part.Depth).Paint(line))
				label = strings.Repeat(" ", labelWidth)
			}
		}
	}
}
