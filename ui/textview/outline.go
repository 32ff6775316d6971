package textview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"examen/data/record"
	"examen/ui/safe"
	"examen/ui/theme"
)

// Turn is one line of a trial's outline.
type Turn struct {
	Number int
	Step   int    // its first
	Marks  string // painted: its flags, tags, matches and changes
	Gist   string // safe
}

// Outline has the opening, and then each of the model's turns.
func (v *View) Outline() []Turn {
	if v.outline != nil {
		return v.outline
	}
	steps := v.trial.Steps
	for first, end := 0, 0; first < len(steps); first = end {
		for end < len(steps) && steps[end].Turn == steps[first].Turn {
			end++
		}
		v.outline = append(v.outline, Turn{steps[first].Turn, first, v.marksIn(first, end), gistOf(steps, first, end)})
	}
	return v.outline
}

func (v *View) marksIn(first, end int) (marks string) {
	var gravest *mark
	for _, b := range v.blocks[first:end] {
		if len(b.marks) > 0 && (gravest == nil || b.marks[0].rank < gravest.rank) {
			gravest = &b.marks[0]
		}
	}
	if gravest != nil {
		marks += gravest.look.Word.Paint(strings.TrimSpace(Symbol(gravest.reader.Flag)))
	}
	if slices.ContainsFunc(v.blocks[first:end], func(b *block) bool { return len(b.tags) > 0 }) {
		marks += theme.Accent.Paint("#")
	}
	if slices.ContainsFunc(v.blocks[first:end], func(b *block) bool { return len(v.matchesIn(b)) > 0 }) {
		marks += theme.Match.Paint("/")
	}
	matters := func(change record.FileChange) bool { return !change.Incidental }
	changesFiles := func(step record.Step) bool { return slices.ContainsFunc(step.Changes, matters) }
	if slices.ContainsFunc(v.trial.Steps[first:end], changesFiles) {
		marks += theme.Warn.Paint("±")
	}
	return marks
}

// gistOf is the start of a turn's first call, or else of its last words.
func gistOf(steps []record.Step, first, end int) string {
	const most = 200 // bytes
	at := end - 1
	if call := slices.IndexFunc(steps[first:end], record.IsCall); call >= 0 {
		at = first + call
	}
	text := Readable(steps, record.Span{Step: at, End: min(most, len(steps[at].Text))})
	if tool := steps[at].Tool; tool != "bash" {
		text = tool + " " + text
	}
	return safe.Cells(strings.Join(strings.Fields(text), " "))
}

// CurrentTurn is the place in the outline of the turn at the top of the screen, or of the place just stepped to.
func (v *View) CurrentTurn() int {
	step := v.top.step
	if v.atStop {
		step = v.stop.Step
	}
	byStep := func(t Turn, step int) int { return cmp.Compare(t.Step, step) }
	at, exact := slices.BinarySearchFunc(v.Outline(), step, byStep)
	if !exact {
		at--
	}
	return max(0, at)
}

// GoToTurn puts the turn at a place in the outline at the top.
func (v *View) GoToTurn(place int) {
	if turns := v.Outline(); len(turns) > 0 {
		step := turns[max(0, min(place, len(turns)-1))].Step
		v.Following, v.top = false, position{step, 0}
		v.stop, v.atStop = record.Span{Step: step}, true
	}
}

// Position is such as "turn 12 of 40 · 31%". The share is of the steps that have come into view.
func (v *View) Position() string {
	rows := v.rows()
	if len(rows) == 0 {
		return ""
	}
	last := rows[len(rows)-1]
	share := "end"
	if _, more := v.below(last); more {
		within := 0.0
		if span, onText := v.spanAt(last); onText {
			within = float64(span.Start) / float64(len(v.blocks[last.step].text))
		}
		share = fmt.Sprintf("%.0f%%", min(99, 100*(float64(last.step)+within)/float64(len(v.blocks))))
	}
	turns := record.Turns(v.trial.Steps)
	if turns < 2 {
		return share
	}
	return fmt.Sprintf("turn %d of %d · %s", v.Outline()[v.CurrentTurn()].Number, turns, share)
}
