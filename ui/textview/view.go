// Package textview shows one trial's transcript in a rectangle: wrapped, folded,
// highlighted and harmless. Its work follows the rows on screen, not the size of
// the trial, and every position is a byte in the stored text, so nothing moves
// when the width does.
//
// After any change, call SetSize and then Lines. Lines only draws.
package textview

import (
	"math"
	"slices"

	"examen/data/record"
	"examen/data/search"
	"examen/ui/theme"
)

// Options say how much of a trial a view shows, and how.
type Options struct {
	Compact bool // for a small pane: no system prompt, worked examples or blank rows
	Blind   bool // the system prompt, which gives the condition away, is withheld
	Flags   theme.Flags
}

// View is a scrolling window on a trial.
type View struct {
	// Following keeps the end in view as the trial grows. Scrolling up ends it,
	// and scrolling back to the end resumes it.
	Following bool

	options       Options
	trial         *record.Trial
	blocks        []*block
	marks         []mark
	width, height int
	top           position
	pending       *record.Span // to be revealed once the size is known

	unwrapped bool
	outline   []Turn // nil until it is asked for

	wanted    search.Matcher // may be nil
	stop      record.Span    // the match or flag last stepped to
	atStop    bool           // nothing has scrolled since
	selection selection
}

// position is a row of a block, counting its head and notes.
type position struct{ step, row int }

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
	v.trial, v.marks, v.outline = t, marksOf(t, v.options.Flags), nil
	v.blocks = slices.Clip(v.blocks[:min(len(v.blocks), len(t.Steps))])
	for i, step := range t.Steps {
		if i == len(v.blocks) {
			v.blocks = append(v.blocks, &block{})
		}
		if v.blocks[i].kind != step.Kind {
			v.blocks[i] = &block{}
		}
		v.blocks[i].marks, v.blocks[i].tags = nil, nil
	}
	v.placeMarks()
	for i := range v.blocks {
		v.describe(i)
	}
	if v.selectedText() != selected { // a retry has replaced it
		v.Deselect()
	}
	if v.top.step >= len(v.blocks) {
		v.top = position{}
	}
}

// SetSize lays the view out. It keeps the same text at the top.
func (v *View) SetSize(width, height int) {
	if width != v.width {
		v.rewrap(width)
	}
	v.height = height
	if v.pending != nil {
		span := *v.pending
		v.pending = nil
		v.Reveal(span)
	}
	v.settle()
}

func (v *View) rewrap(width int) {
	first, onText := v.spanAt(v.top)
	wasWrapped := v.width > 0
	v.width, v.top.row = width, 0
	for i, b := range v.blocks {
		b.starts = nil
		v.describe(i)
	}
	if onText && wasWrapped {
		v.top = v.positionOf(first)
	}
}

// spanAt is the text on a row, if the row is one of text.
func (v *View) spanAt(at position) (span record.Span, ok bool) {
	if at.step >= len(v.blocks) {
		return span, false
	}
	kind, row := v.blocks[at.step].at(at.row)
	if kind != textRow {
		return span, false
	}
	start, end := v.blocks[at.step].bounds(row)
	return record.Span{Step: at.step, Start: start, End: end}, true
}

// positionOf is the row on which a span begins.
func (v *View) positionOf(span record.Span) position {
	b := v.blocks[span.Step]
	return position{span.Step, b.headRows() + b.rowOf(span.Start)}
}

// move goes by rows, and says how many it went.
func (v *View) move(from position, rows int) (to position, went int) {
	if len(v.blocks) == 0 {
		return from, 0
	}
	neighbour := v.below
	if rows < 0 {
		neighbour, rows = v.above, -rows
	}
	for to = from; went < rows; went++ {
		next, exists := neighbour(to)
		if !exists {
			break
		}
		to = next
	}
	return to, went
}

func (v *View) below(at position) (next position, exists bool) {
	next = position{at.step, at.row + 1}
	for next.step < len(v.blocks) && !v.blocks[next.step].reaches(next.row) {
		next = position{next.step + 1, 0}
	}
	return next, next.step < len(v.blocks)
}

func (v *View) above(at position) (next position, exists bool) {
	next = position{at.step, at.row - 1}
	for next.row < 0 && next.step > 0 {
		next = position{next.step - 1, v.blocks[next.step-1].lastRow()}
	}
	return next, next.row >= 0
}

// settle puts the top on a real row, with no empty rows below that could be filled.
func (v *View) settle() (atEnd bool) {
	if len(v.blocks) == 0 {
		return true
	}
	if v.Following {
		v.top = position{len(v.blocks) - 1, math.MaxInt - 2}
	}
	if !v.blocks[v.top.step].reaches(v.top.row) {
		v.top = v.nearestRow(v.top.step)
	}
	_, below := v.move(v.top, v.height)
	v.top, _ = v.move(v.top, min(0, below+1-v.height))
	return below < v.height
}

// nearestRow is a step's last row, or a neighbour's if it has none.
func (v *View) nearestRow(step int) position {
	last := position{step, v.blocks[step].lastRow()}
	if last.row >= 0 {
		return last
	}
	if next, ok := v.below(last); ok {
		return next
	}
	previous, _ := v.move(position{step, 0}, -1)
	return previous
}

// rows lists the rows from the top down, as far as they fit.
func (v *View) rows() (rows []position) {
	for at, exists := v.top, len(v.blocks) > 0; exists && len(rows) < v.height; at, exists = v.below(at) {
		if v.blocks[at.step].reaches(at.row) {
			rows = append(rows, at)
		}
	}
	return rows
}

// visible lists the rows that will be on screen after the changes so far.
func (v *View) visible() []position {
	v.settle()
	return v.rows()
}

// textOf lists the text on each row that has some.
func (v *View) textOf(rows []position) (spans []record.Span) {
	for _, at := range rows {
		if span, ok := v.spanAt(at); ok {
			spans = append(spans, span)
		}
	}
	return spans
}

// Shows reports whether some of a span is on screen.
func (v *View) Shows(span record.Span) bool {
	return slices.ContainsFunc(v.textOf(v.rows()), func(row record.Span) bool { return overlaps(row, span) })
}

// Scroll moves down, or up for a negative count.
func (v *View) Scroll(rows int) {
	v.settle()
	v.Following, v.atStop = false, false
	v.top, _ = v.move(v.top, rows)
	v.Following = v.settle() && v.trial.Outcome == record.Pending
}

// AtEnd reports whether the last row is on screen.
func (v *View) AtEnd() bool { return v.settle() }

// Page scrolls by nearly a screenful.
func (v *View) Page(pages int) { v.Scroll(pages * max(1, v.height-2)) }

// Home goes to the start.
func (v *View) Home() { v.Following, v.atStop, v.top = false, false, position{} }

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
	b.unfolded = b.unfolded || b.rowOf(span.Start) >= b.foldAt
	target := v.positionOf(span)
	if span == v.end() || !slices.Contains(v.visible(), target) { // the notes below the end must show too
		v.top, _ = v.move(target, -v.height/3)
	}
	v.Following = false
}

// ToggleFolds unfolds every step, or folds them all if none is folded.
func (v *View) ToggleFolds() {
	unfold := slices.ContainsFunc(v.blocks, (*block).hides)
	for i, b := range v.blocks {
		b.unfolded = unfold
		v.describe(i)
	}
}

// ToggleFold unfolds or folds the first step on screen that is long enough to fold.
func (v *View) ToggleFold() {
	rows := v.visible()
	i := slices.IndexFunc(rows, func(at position) bool { return v.blocks[at.step].hides() })
	if i < 0 {
		canFold := func(at position) bool { return v.blocks[at.step].unfolded && v.blocks[at.step].foldAt > 0 }
		i = slices.IndexFunc(rows, canFold)
	}
	if i >= 0 {
		b := v.blocks[rows[i].step]
		b.unfolded = !b.unfolded
		v.describe(rows[i].step)
	}
}
