package textview

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"examen/data/record"
)

// Unit is what a selection moves by.
type Unit int

const (
	Word Unit = iota
	Sentence
	Line // as drawn
)

// longestUnit bounds the scan for a unit's ends, in text that has none.
const longestUnit = 2000

// selection runs from its anchor to its cursor, within one step.
type selection struct {
	active         bool
	unit           Unit
	anchor, cursor record.Span
}

// Selection is the selected span, or the zero span.
func (v *View) Selection() record.Span {
	s := v.selection
	start, end := min(s.anchor.Start, s.cursor.Start), max(s.anchor.End, s.cursor.End)
	return record.Span{Step: s.cursor.Step, Start: start, End: end}
}

func (v *View) selectedText() string {
	if !v.selection.active {
		return ""
	}
	span := v.Selection()
	if span.Step >= len(v.blocks) || span.End > len(v.blocks[span.Step].text) || v.blocks[span.Step].hidden {
		return ""
	}
	return v.blocks[span.Step].text[span.Start:span.End]
}

// Selecting reports whether there is a selection.
func (v *View) Selecting() bool { return v.selection.active }

// Deselect ends the selection.
func (v *View) Deselect() { v.selection = selection{} }

// Select selects the unit at the selection, or at the last stop if that is on
// screen, or else at the model's first words on screen.
func (v *View) Select(unit Unit) {
	from, ok := v.Selection(), v.selection.active
	if !ok {
		from, ok = v.startingPoint()
	}
	if ok {
		v.selection.unit = unit
		b := v.blocks[from.Step]
		start := max(min(from.Start, len(b.text)-1), b.pastBlanks(from.Start, +1))
		v.moveTo(v.unitAt(from.Step, start), false)
	}
}

func (v *View) startingPoint() (from record.Span, ok bool) {
	rows := v.textOf(v.visible())
	if len(rows) == 0 {
		return from, false
	}
	if v.Shows(v.stop) {
		return v.stop, true
	}
	byModel := func(row record.Span) bool { return v.blocks[row.Step].kind.ByModel() }
	return rows[max(0, slices.IndexFunc(rows, byModel))], true
}

func (v *View) moveTo(cursor record.Span, extend bool) {
	s := &v.selection
	if extend && s.active && cursor.Step != s.anchor.Step {
		return
	}
	s.cursor = cursor
	if !extend || !s.active {
		s.anchor = cursor
	}
	s.active = true
	v.Reveal(cursor)
}

// MoveUnit goes to the next unit or the one before, into other steps too.
func (v *View) MoveUnit(direction int, extend bool) {
	cursor := v.selection.cursor
	for step := cursor.Step; step >= 0 && step < len(v.blocks); step += direction {
		b := v.blocks[step]
		if step != cursor.Step {
			cursor = record.Span{Start: len(b.text)}
		}
		at := b.pastBlanks(cursor.End, +1)
		if direction < 0 {
			at = b.pastBlanks(cursor.Start-1, -1)
		}
		if at >= 0 && !b.hidden {
			v.moveTo(v.unitAt(step, at), extend)
			return
		}
		cursor.Step = -1
	}
}

// MoveRow goes to the nearest row above or below that has other text, in the
// same column.
func (v *View) MoveRow(direction int, extend bool) {
	cursor := v.selection.cursor
	column := v.blocks[cursor.Step].columnOf(cursor.Start)
	for at, went := v.move(v.positionOf(cursor), direction); went == 1; at, went = v.move(at, direction) {
		kind, row := v.blocks[at.step].at(at.row)
		if kind != textRow {
			continue
		}
		unit := v.unitAt(at.step, v.blocks[at.step].offsetAt(row, column))
		if direction*before(unit, cursor) > 0 && strings.TrimSpace(unit.Quote(v.trial.Steps)) != "" {
			v.moveTo(unit, extend)
			return
		}
	}
}

// Press starts a selection at a point in the view, or unfolds the step there.
func (v *View) Press(x, y int) {
	v.Deselect()
	rows := v.visible()
	if y < 0 || y >= len(rows) {
		return
	}
	b := v.blocks[rows[y].step]
	switch kind, row := b.at(rows[y].row); kind {
	case foldRow:
		b.unfolded = true
	case textRow:
		at := b.offsetAt(row, x-gutterWidth)
		v.selection.anchor = record.Span{Step: rows[y].step, Start: at, End: at + b.cellAt(at).size}
		v.selection.cursor, v.selection.active, v.Following = v.selection.anchor, true, false
	}
}

// Drag extends the selection to a point, character by character.
func (v *View) Drag(x, y int) {
	if y < 0 || y >= v.height {
		v.Scroll(max(-1, min(1, y)))
	}
	rows := v.visible()
	if !v.selection.active || len(rows) == 0 {
		return
	}
	point := rows[max(0, min(y, len(rows)-1))]
	b := v.blocks[point.step]
	kind, row := b.at(point.row)
	if kind == textRow && point.step == v.selection.anchor.Step {
		at := b.offsetAt(row, x-gutterWidth)
		v.selection.cursor = record.Span{Step: point.step, Start: at, End: at + b.cellAt(at).size}
	}
}

// Release ends a drag. A click with no drag selects the word.
func (v *View) Release() {
	if v.selection.active && v.selection.anchor == v.selection.cursor {
		v.Select(Word)
	}
}

// unitAt is the word, sentence or line that holds a byte, without the space
// around it. In JSON it stays within one value, and one of that value's lines.
func (v *View) unitAt(step, at int) record.Span {
	b := v.blocks[step]
	at = b.inValue(at)
	for at > 0 && !utf8.RuneStart(b.text[at]) {
		at--
	}
	from, to := b.lineAround(at)
	if from == to { // an escaped line end
		return record.Span{Step: step, Start: from, End: min(from+len(`\n`), len(b.text))}
	}
	start, end := b.bounds(b.rowOf(at))
	start, end = max(start, from)-from, min(end, to)-from
	switch v.selection.unit {
	case Word:
		start, end = stretch(b.text[from:to], at-from, betweenWords)
	case Sentence:
		start, end = stretch(b.text[from:to], at-from, betweenSentences)
	}
	start, end = from+start, from+end
	trimmed := strings.TrimSpace(b.text[start:end])
	if trimmed != "" {
		start += strings.Index(b.text[start:end], trimmed)
		end = start + len(trimmed)
	}
	return record.Span{Step: step, Start: start, End: end}
}

// inValue moves a byte of JSON's punctuation to the value after it, or else the one before.
func (l *layout) inValue(at int) int {
	inside := at
	for _, p := range l.parts {
		if p.kind < unseen {
			inside = min(max(at, p.start), p.end-1)
		}
		if p.kind < unseen && at < p.end {
			break
		}
	}
	return inside
}

// lineAround is all of a plain text. It is empty for a byte of an escaped line end.
func (l *layout) lineAround(at int) (from, to int) {
	p := l.partAt(at)
	if p.kind != escaped && p.kind != code {
		return p.start, p.end
	}
	from = p.start
	for to = from; to < p.end; {
		r, size := unescape(l.text[to:p.end])
		switch {
		case r != '\n':
		case at < to:
			return from, to
		case at < to+size:
			return to, to
		default:
			from = to + size
		}
		to += max(1, size)
	}
	return from, p.end
}

// isBlank reports whether a byte is drawn as nothing, or as space.
func (l *layout) isBlank(at int) bool {
	if l.partAt(at).kind >= unseen {
		return true
	}
	if l.text[at] == '\\' || at > 0 && l.text[at-1] == '\\' {
		from, to := l.lineAround(at)
		return from == to
	}
	for at > 0 && !utf8.RuneStart(l.text[at]) {
		at--
	}
	r, _ := utf8.DecodeRuneInString(l.text[at:])
	return unicode.IsSpace(r)
}

// pastBlanks is the first byte from at on, in a direction, that is not blank. It is −1 if there is none.
func (l *layout) pastBlanks(at, direction int) int {
	for ; at >= 0 && at < len(l.text); at += direction {
		if !l.isBlank(at) {
			return at
		}
	}
	return -1
}

// InSentence widens a span of text to the ends of its sentences.
func InSentence(text string, span record.Span) record.Span {
	span.Start, _ = stretch(text, span.Start, betweenSentences)
	_, span.End = stretch(text, span.End-1, betweenSentences)
	return span
}

// stretch widens a character to the boundaries on each side of it.
func stretch(text string, at int, boundary func(before, after string) bool) (start, end int) {
	stops := func(i int) bool {
		return utf8.RuneStart(text[i]) && (max(i-at, at-i) >= longestUnit || boundary(text[:i], text[i:]))
	}
	for start = at; start > 0 && !stops(start); {
		start--
	}
	for end = at + 1; end < len(text) && !stops(end); {
		end++
	}
	return start, end
}

func betweenWords(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	parts := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("、。，！？", r) }
	return parts(last) || parts(next)
}

func betweenSentences(before, after string) bool {
	if strings.HasSuffix(before, "\n") || strings.HasPrefix(after, "\n") {
		return true
	}
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before[max(0, len(before)-12):], `"')”’*`))
	return strings.ContainsRune("。！？", last) || strings.ContainsRune(".!?", last) && strings.HasPrefix(after, " ")
}
