// Package caption has the short phrases by which screens name runs, trials and
// flags. They are painted, and safe to draw.
package caption

import (
	"maps"
	"slices"
	"strings"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// ProgressBar is the share of a run's trials that have ended.
func ProgressBar(run *record.Run, width int) string {
	done := width * min(run.Planned, run.Counts.Ended()) / max(1, run.Planned)
	return theme.Accent.Paint(strings.Repeat("━", done)) + theme.Faint.Paint(strings.Repeat("┄", width-done))
}

// Status is where a run stands.
func Status(run *record.Run) string {
	switch run.Status {
	case record.Running:
		return theme.Accent.Paint("● running")
	case record.Paused:
		return theme.Warn.Paint("‖ paused")
	case record.Stopped:
		return theme.Warn.Paint("■ stopped")
	}
	return theme.Good.Paint("✓ done")
}

// Model says when a model is simulated.
func Model(model string) string { return safe.Cells(record.ModelLabel(model)) }

// ModelChoice offers a model in a picker.
func ModelChoice(model string) widget.Choice {
	if record.Simulated(model) {
		return widget.Choice{Value: model, Note: "simulated"}
	}
	return widget.Choice{Value: model}
}

// RunChoice offers a run in a picker.
func RunChoice(run *record.Run) widget.Choice {
	return widget.Choice{Value: run.ID, Note: wording.Join(run.Study, wording.Models(run))}
}

// FlagNames lists the flags that have been read in a run, the most severe first. It leaves out reviews.
func FlagNames(run *record.Run, flags theme.Flags) []string {
	names := slices.Sorted(maps.Keys(run.Counts.Flags))
	slices.SortStableFunc(names, func(a, b string) int {
		return flags.Compare(record.Reader{Flag: a}, record.Reader{Flag: b})
	})
	return slices.DeleteFunc(names, func(name string) bool { return record.ReaderNamed(name).By == record.ByPerson })
}

// FlagCounts has "3 akrasia" for each flag that a run has raised, the most severe first,
// and "rating on 40" for each score.
func FlagCounts(run *record.Run, flags theme.Flags) (counts []string) {
	for _, name := range FlagNames(run, flags) {
		n := run.Counts.Flags[name]
		if n > 0 {
			style := flags.Look(record.Reader{Flag: name}).Word
			counts = append(counts, style.Paint(wording.Number(n)+" "+safe.Cells(name)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(run.Counts.Scores)) {
		counts = append(counts, theme.Neutral.Paint(safe.Cells(name)+" on "+wording.Number(run.Counts.Scores[name])))
	}
	return counts
}

// FlagChoice offers a flag or a count of some runs in a picker, which should take a comparison too.
func FlagChoice(name string, runs ...*record.Run) widget.Choice {
	isNumber := func(run *record.Run) bool {
		return run.Counts.Scores[name] > 0 || slices.Contains(run.Counts.Counted(), name)
	}
	if slices.ContainsFunc(runs, isNumber) {
		return widget.Choice{Value: name, Note: "is known; or type " + name + ">=3"}
	}
	return widget.Choice{Value: name}
}

// IsComparison reports whether what is typed in a picker compares a number.
func IsComparison(text string) bool {
	f, _ := filter.ParseFlag(text)
	return f.Compares()
}

// Some joins as many parts as fit a width, and at least one, and counts the rest.
func Some(parts []string, separator string, width int) string {
	for shown := len(parts); ; shown-- {
		text := strings.Join(parts[:shown], separator)
		if shown < len(parts) {
			text += theme.Faint.Paint(" +" + wording.Number(len(parts)-shown))
		}
		if shown <= 1 || theme.Width(text) <= width {
			return text
		}
	}
}
