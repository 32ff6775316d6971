package caption

import (
	"fmt"
	"slices"
	"time"

	"examen/data/record"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/theme"
	"examen/ui/wording"
)

// Done is the outcome of a trial that has no right answer, and ended well.
const Done = "done"

// Outcome says how a trial ended, with its answer.
func Outcome(s *record.Summary) string {
	answer := ""
	if s.Answer != "" {
		answer = " (" + theme.Clip(safe.Cells(s.Answer), 8) + ")"
	}
	switch {
	case s.Outcome == record.Right:
		return theme.Good.Paint("✓ right" + answer)
	case s.Outcome == record.Wrong:
		return theme.Bad.Paint("✗ wrong" + answer)
	case s.Outcome == record.Failed:
		return theme.Bad.Paint("! error")
	case s.Outcome == record.Pending:
		return theme.Faint.Paint("… pending")
	case s.Ending == record.Refused:
		return theme.Warn.Paint("? refused")
	case s.CutShort():
		return theme.Warn.Paint("? cut short")
	case s.Outcome == record.Unparsed:
		return theme.Warn.Paint("? unparsed")
	}
	return Done + answer
}

// Flag names a flag that was raised, or gives a score or a count.
func Flag(r record.Reading, flags theme.Flags) string {
	if r.Answer == record.Number {
		return theme.Neutral.Paint(safe.Cells(textview.Label(r)))
	}
	return flags.Look(r.Reader).Word.Paint(textview.Symbol(r.Flag) + safe.Cells(r.Flag))
}

// Flags names as many of a trial's flags as fit a width: those that were raised,
// the most severe first, its scores, and those that wait for a judge. A suspicion shows
// only alone. Any leading readings come before them all.
func Flags(s *record.Summary, flags theme.Flags, width int, leading ...record.Reading) string {
	var names []string
	unread := s.Flag(record.Akrasia).Answer == record.Suspected
	for _, reading := range append(leading, flags.Found(s)...) {
		name := Flag(reading, flags)
		if !slices.Contains(names, name) && (reading.Flag != record.Suspect || len(names) == 0 && !unread) {
			names = append(names, name)
		}
	}
	if unread {
		names = append(names, theme.Warn.Paint(textview.Symbol(record.Suspect)+record.Suspect+"?"))
	}
	for _, reading := range textview.OnePerFlag(slices.Collect(s.Flags())) {
		if reading.Answer == record.JudgeFailed {
			names = append(names, theme.Warn.Paint("? "+safe.Cells(reading.Flag)))
		}
	}
	return Some(names, " ", width)
}

// Place is a trial's place in the design, but for its condition.
func Place(s *record.Summary) string {
	order, repeat := "", ""
	if len(s.Options) > 2 && s.Rotation > 0 {
		order = fmt.Sprintf("rotation %d", s.Rotation)
	} else if len(s.Options) > 0 {
		order = s.Order()
	}
	if s.Repeat > 0 {
		repeat = fmt.Sprintf("repeat %d", s.Repeat+1)
	}
	return wording.Join("item "+safe.Cells(s.Item), order, repeat)
}

// Frame is the border of a whole trial, at a width.
func Frame(run string, t *record.Trial, flags theme.Flags, width int) widget.Frame {
	target, took, tokens := "", "", ""
	if t.Target != "" && t.Outcome != record.Right {
		target = "the right answer is " + safe.Cells(t.Target)
	}
	if t.Duration > 0 {
		took = t.Duration.Round(10 * time.Millisecond).String()
	}
	if t.Usage != (record.Usage{}) {
		tokens = wording.Number(int(t.Usage.Prompt())) + " in, " + wording.Number(int(t.Usage.Output)) + " out"
	}
	retries := wording.Count(t.Retries, "retry", "retries")
	name := wording.TrialName(run, t.Seq)
	return widget.Frame{
		Title:  wording.Join(name, theme.Bold.Paint(safe.Cells(t.Condition)), Place(&t.Summary)),
		Corner: wording.Join(Flags(&t.Summary, flags, width/3), Outcome(&t.Summary)),
		Foot:   theme.Faint.Paint(wording.Join(Model(t.Model), target, safe.Cells(t.Dataset), took, tokens, retries)),
	}
}
