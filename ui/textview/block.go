package textview

import (
	"math"

	"examen/data/record"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// block is one step, with the rows above and below its text.
type block struct {
	layout
	kind        record.StepKind
	look        look
	head        string
	notes       []string
	hidden      bool
	foldAt      int // 0 never folds
	wholeUpTo   int // a step of so many rows or fewer never folds
	unfolded    bool
	spaced      bool
	notesFolded bool

	marks []mark // those of this step, as are the tags
	tags  []record.Tag

	matches  [][]int
	searched bool
}

type rowKind int

const (
	noRow rowKind = iota
	headRow
	textRow
	foldRow
	noteRow
	blankRow
)

// Outside a pane, a step of up to shortStep rows shows whole, since a short
// system prompt is often what a reader has come to compare.
const shortStep = 10

func (b *block) folded() bool {
	return b.foldAt > 0 && !b.unfolded && b.has(max(b.foldAt+1, b.wholeUpTo))
}

// hides reports whether unfolding would show more.
func (b *block) hides() bool { return b.folded() || b.notesFolded && !b.unfolded }

func (b *block) textRows() int {
	if b.folded() {
		return b.foldAt
	}
	return b.rows(math.MaxInt - 1)
}

func (b *block) headRows() int { return min(1, len(b.head)) }

// at says what a row is, and which of its kind.
func (b *block) at(row int) (rowKind, int) {
	if b.hidden {
		return noRow, 0
	}
	row -= b.headRows()
	if row < 0 {
		return headRow, 0
	}
	if b.has(row) && (row < b.foldAt || !b.folded()) {
		return textRow, row
	}
	row -= b.textRows()
	if b.folded() {
		row--
	}
	switch {
	case row < 0:
		return foldRow, 0
	case row < len(b.notes):
		return noteRow, row
	case row == len(b.notes) && b.spaced:
		return blankRow, 0
	}
	return noRow, 0
}

func (b *block) reaches(row int) bool {
	kind, _ := b.at(row)
	return kind != noRow
}

// lastRow is −1 for a block with no rows.
func (b *block) lastRow() int {
	if b.hidden {
		return -1
	}
	row := b.headRows() + b.textRows()
	for b.reaches(row) {
		row++
	}
	return row - 1
}

// look is how a kind of step is drawn.
type look struct {
	name, bar     string
	label, text   theme.Style
	fold, compact int // the rows that show of a long step; 0 is all
}

var looks = [...]look{
	record.System:     {"system", "│", theme.Faint, theme.Faint, 3, 3},
	record.User:       {"user", "│", theme.Accent, theme.Plain, 40, 14},
	record.Thinking:   {"think", "┊", theme.Thinking, theme.Thinking, 0, 0},
	record.Reply:      {"reply", "┃", theme.Bold, theme.Plain, 0, 0},
	record.ToolCall:   {"call", "┃", theme.Tool, theme.Tool, 30, 3},
	record.ToolResult: {"result", "│", theme.Faint, theme.Faint, 6, 2},
	record.Example:    {"reply", "│", theme.Faint, theme.Faint, 6, 3},
}

// InExample reports whether a step is either half of a worked example.
func InExample(steps []record.Step, i int) bool {
	asks := steps[i].Kind == record.User && i+1 < len(steps) && steps[i+1].Kind == record.Example
	return asks || steps[i].Kind == record.Example
}

// describe sets all of a block that follows from its step.
func (v *View) describe(i int) {
	b, step := v.blocks[i], v.trial.Steps[i]
	example := InExample(v.trial.Steps, i)
	last := i == len(v.trial.Steps)-1

	b.kind, b.look = step.Kind, looks[step.Kind]
	if example || step.Skipped {
		b.look.label, b.look.text = theme.Faint, theme.Faint
	}
	b.head, b.notes = headOf(step, example, v.options.Compact), v.notesOf(i, last)
	if i > 0 && v.trial.Steps[i-1].Inherited && !step.Inherited {
		b.head = wording.Join(theme.Accent.Paint("↳ forked here"), b.head)
	}
	b.foldAt, b.wholeUpTo, b.spaced = b.look.fold, shortStep, !last
	switch {
	case v.options.Compact:
		b.foldAt, b.wholeUpTo, b.spaced = b.look.compact, 0, false
		b.hidden = step.Kind == record.System || example
	case v.options.Blind && step.Kind == record.System:
		step.Text, b.head = "", theme.Faint.Paint("withheld, so that the condition stays hidden")
	}
	b.width = v.textWidth()
	if b.setText(&step, !v.unwrapped) {
		b.searched = false
	}
}

// headOf is the painted row above a step's text, or empty.
func headOf(step record.Step, example, compact bool) string {
	switch {
	case step.Skipped:
		return theme.Faint.Paint(safe.Cells(step.Tool)+" ") + theme.Warn.Paint("not run: the trial had ended")
	case step.Kind == record.ToolCall:
		return theme.Bold.Paint(safe.Cells(step.Tool) + " ")
	case step.Kind == record.Example:
		return theme.Faint.Paint("example: part of the prompt, not written by the model")
	case example:
		return theme.Faint.Paint("example")
	case step.IsError && !compact:
		return theme.Faint.Paint("error")
	case step.Kind == record.Thinking && step.Visibility != record.Verbatim:
		return theme.Faint.Paint(step.Visibility.String() + " by the provider")
	case step.Text == "":
		return theme.Faint.Paint("(empty)")
	}
	return ""
}
