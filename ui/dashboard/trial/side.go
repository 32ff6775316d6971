package trial

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"examen/data/record"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/theme"
)

const (
	sideFrom  = 110 // columns
	longTrial = 4   // turns
)

func (r *Reader) isLong() bool { return record.Turns(r.Trial().Steps) >= longTrial }

// sideWidth is 0 where there is no room, or nothing to show. It does not follow
// the selection, since text must not move under the mouse.
func (r *Reader) sideWidth() int {
	if r.size.Width < sideFrom || !r.isLong() && len(r.of.Coder.Codebook()) == 0 {
		return 0
	}
	return min(48, r.size.Width/3)
}

// layoutSide gives the codebook up to half of the height while it is of use, and all of it beside a short trial.
func (r *Reader) layoutSide() {
	r.bookRows = 0
	if book := r.of.Coder.CodebookLines(r.sideWidth() - 4); !r.isLong() {
		r.bookRows = r.size.Height
	} else if len(book) > 0 && (r.text.Selecting() || r.ShowsCodebook) {
		r.bookRows = min(len(book)+2, r.size.Height/2)
	}
	r.outline.At = r.text.CurrentTurn()
	rows, turns := r.size.Height-r.bookRows-2, len(r.text.Outline())
	r.outline.Top = r.outline.At - rows/2
	r.outline.Fit(turns, rows)
}

func (r *Reader) viewSide() (lines []string) {
	width := r.sideWidth()
	if r.isLong() {
		turns := r.text.Outline()
		from, to := r.outline.Window(len(turns))
		for i := from; i < to; i++ {
			lines = append(lines, widget.Row(outlineRow(turns[i]), i == r.outline.At, width-2))
		}
		size := widget.Size{Width: width, Height: r.size.Height - r.bookRows}
		lines = widget.Frame{Title: theme.Bold.Paint("Outline")}.Around(lines, size)
	}
	if r.bookRows == 0 {
		return lines
	}
	var book []string
	for _, line := range r.of.Coder.CodebookLines(width - 4) {
		book = append(book, " "+line)
	}
	size := widget.Size{Width: width, Height: r.bookRows}
	return slices.Concat(lines, widget.Frame{Title: theme.Bold.Paint("Codebook")}.Around(book, size))
}

func outlineRow(turn textview.Turn) string {
	number := theme.Faint.Paint(theme.Right(strconv.Itoa(turn.Number), 2))
	return number + " " + theme.Fit(turn.Marks, max(2, theme.Width(turn.Marks))) + " " + turn.Gist
}

// pickTurn is the outline, for any width.
func (r *Reader) pickTurn() {
	p := &widget.Picker{Title: "Go to a turn"}
	for place, turn := range r.text.Outline() {
		name := fmt.Sprintf("%2d %s", turn.Number, ansi.Strip(turn.Marks))
		goThere := func() { r.text.GoToTurn(place) }
		p.Choices = append(p.Choices, widget.Choice{Value: name, Note: turn.Gist, Do: goThere})
	}
	r.of.Shell.Ask(p)
}

func (r *Reader) showMoments() {
	r.of.Shell.Ask(&widget.Message{Title: "What was said, and what was done", Width: 110, Lines: r.text.Moments})
}

func (r *Reader) codebookKey() widget.Key {
	show := func() { r.of.Shell.Ask(&widget.Message{Title: "Codebook", Width: 80, Lines: r.of.Coder.CodebookLines}) }
	return widget.Bind("b", "codebook", show).When(len(r.of.Coder.Codebook()) > 0)
}

// labelHints says which label each number key applies.
func (r *Reader) labelHints() (hints string) {
	for key := 1; key <= record.LabelKeys; key++ {
		if label := r.of.Coder.Codebook().Keyed(key); label != nil {
			hints += widget.Hint(strconv.Itoa(key), safe.Cells(label.Name))
		}
	}
	return strings.TrimRight(hints, " ")
}
