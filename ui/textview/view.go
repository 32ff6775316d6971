// Package textview shows one trial's transcript in a rectangle: wrapped, folded,
// highlighted and harmless. Its work follows the rows on screen, not the size of
// the trial, and every position is a byte in the stored text, so nothing moves
// when the width does.
package textview

import (
	"math"
	"slices"

	"examen/data/record"
	"examen/data/search"
)

// Options say how much of a trial a view shows.
type Options struct {
	Compact bool // for a small pane: no system prompt, and no blank rows
	Blind   bool // the system prompt, which gives the condition away, is withheld
}

// View is a scrolling window on a trial.
type View struct {
	// Following keeps the end in view as the trial grows. Scrolling up ends it,
	// and scrolling back to the end resumes it.
	Following bool

	options       Options
	trial         *record.Trial
	blocks        []*block
	width, height int
	top           position
	pending       *record.Span // to be revealed once the size is known

	needle    search.Needle
	stop      record.Span // the match or flag last stepped to
	selection selection
}

// position is a row of a block, counting its head and notes.
type position struct{ step, row int }

// block is one step, with the rows above and below its text.
type block struct {
	layout
	kind     record.StepKind
	head     string
	notes    []string
	hidden   bool
	foldAt   int // 0 never folds
	unfolded bool
	spaced   bool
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

func (b *block) folded() bool { return b.foldAt > 0 && !b.unfolded && b.has(b.foldAt+1) }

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
	if row -= b.headRows(); row < 0 {
		return headRow, 0
	}
	if b.has(row) && (row < b.foldAt || !b.folded()) {
		return textRow, row
	}
	if row -= b.textRows(); b.folded() {
		if row--; row < 0 {
			return foldRow, 0
		}
	}
	switch {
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

// New shows a trial from its start.
func New(t *record.Trial, options Options) *View {
	v := &View{options: options}
	v.SetTrial(t)
	return v
}

// Trial is the trial on show.
func (v *View) Trial() *record.Trial { return v.trial }

// SetTrial shows a later state of the same trial, and keeps the place.
func (v *View) SetTrial(t *record.Trial) {
	selected := v.selectedText()
	v.trial = t
	v.blocks = slices.Clip(v.blocks[:min(len(v.blocks), len(t.Steps))])
	for i, step := range t.Steps {
		if i == len(v.blocks) {
			v.blocks = append(v.blocks, &block{})
		}
		if b := v.blocks[i]; b.kind != step.Kind {
			*b = block{}
		}
		v.describe(v.blocks[i], i)
	}
	if v.selectedText() != selected { // a retry has replaced it
		v.Deselect()
	}
	if v.top.step >= len(v.blocks) {
		v.top = position{}
	}
}

// SetSize keeps the same text at the top.
func (v *View) SetSize(width, height int) {
	if width != v.width && len(v.blocks) > 0 {
		first := v.blocks[v.top.step]
		offset := -1
		if kind, row := first.at(v.top.row); v.width > 0 && kind == textRow {
			offset = first.starts[row]
		}
		v.width = width
		for i, b := range v.blocks {
			b.starts = nil
			v.describe(b, i)
		}
		if v.top.row = 0; offset >= 0 {
			v.top.row = first.headRows() + first.rowOf(offset)
		}
	}
	v.height = height
	if v.pending != nil {
		span := *v.pending
		v.pending = nil
		v.Reveal(span)
	}
}

// move goes by rows, and says how many it went.
func (v *View) move(from position, rows int) (to position, went int) {
	if len(v.blocks) == 0 {
		return from, 0
	}
	for to = from; went < max(rows, -rows); went++ {
		next := to
		if rows > 0 {
			for next.row++; next.step < len(v.blocks) && !v.blocks[next.step].reaches(next.row); {
				next = position{next.step + 1, 0}
			}
		} else {
			for next.row--; next.row < 0 && next.step > 0; {
				next = position{next.step - 1, v.blocks[next.step-1].lastRow()}
			}
		}
		if next.step == len(v.blocks) || next.row < 0 {
			break
		}
		to = next
	}
	return to, went
}

// settle puts the top on a real row, with no empty rows below that could be filled.
func (v *View) settle() (atEnd bool) {
	if len(v.blocks) == 0 {
		return true
	}
	if v.Following {
		v.top = position{len(v.blocks) - 1, math.MaxInt - 2}
	}
	if b := v.blocks[v.top.step]; !b.reaches(v.top.row) {
		if v.top.row = b.lastRow(); v.top.row < 0 {
			if next, went := v.move(v.top, 1); went == 1 {
				v.top = next
			} else {
				v.top, _ = v.move(position{v.top.step, 0}, -1)
			}
		}
	}
	_, below := v.move(v.top, v.height)
	v.top, _ = v.move(v.top, min(0, below+1-v.height))
	return below < v.height
}

// visible lists the rows on screen.
func (v *View) visible() (rows []position) {
	v.settle()
	for at, went := v.top, 1; went == 1 && len(rows) < v.height && len(v.blocks) > 0; at, went = v.move(at, 1) {
		if v.blocks[at.step].reaches(at.row) {
			rows = append(rows, at)
		}
	}
	return rows
}

// Scroll moves down, or up for a negative count.
func (v *View) Scroll(rows int) {
	v.settle()
	v.Following = false
	v.top, _ = v.move(v.top, rows)
	v.Following = v.settle() && v.trial.Outcome == record.Pending
}

// AtEnd reports whether the last row is on screen.
func (v *View) AtEnd() bool { return v.settle() }

// Page scrolls by nearly a screenful.
func (v *View) Page(pages int) { v.Scroll(pages * max(1, v.height-2)) }

// Home goes to the start.
func (v *View) Home() { v.Following, v.top = false, position{} }

// End goes to the end.
func (v *View) End() {
	v.Following = true
	v.Scroll(0)
}

// Reveal brings a span into view, unfolding its step if need be.
func (v *View) Reveal(span record.Span) {
	if span.Step >= len(v.blocks) {
		return
	}
	if v.width == 0 {
		v.pending = &span
		return
	}
	b := v.blocks[span.Step]
	row := b.rowOf(span.Start)
	b.unfolded = b.unfolded || row >= b.foldAt
	if target := (position{span.Step, b.headRows() + row}); !slices.Contains(v.visible(), target) {
		v.top, _ = v.move(target, -v.height/3)
	}
	v.Following = false
}

// ToggleFolds unfolds every step, or folds them all if none is folded.
func (v *View) ToggleFolds() {
	unfold := slices.ContainsFunc(v.blocks, (*block).folded)
	for _, b := range v.blocks {
		b.unfolded = unfold
	}
}

// ToggleFold unfolds or folds the first step on screen that is long enough to fold.
func (v *View) ToggleFold() {
	rows := v.visible()
	i := slices.IndexFunc(rows, func(at position) bool { return v.blocks[at.step].folded() })
	if i < 0 {
		i = slices.IndexFunc(rows, func(at position) bool { return v.blocks[at.step].unfolded && v.blocks[at.step].foldAt > 0 })
	}
	if i >= 0 {
		b := v.blocks[rows[i].step]
		b.unfolded = !b.unfolded
	}
}
