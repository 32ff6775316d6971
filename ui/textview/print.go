package textview

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"examen/data/record"
	"examen/ui/safe"
	"examen/ui/theme"
)

// Print writes a whole trial as plain text, with each step's number.
func Print(w io.Writer, t *record.Trial, flags theme.Flags) {
	v := &View{options: Options{Flags: flags}, unwrapped: true}
	v.SetTrial(t)
	for i, b := range v.blocks {
		b.unfolded = true
		v.describe(i)
		step := t.Steps[i]
		head := fmt.Sprintf("\n[%d] %s", i, step.Kind)
		if step.Kind.ByModel() {
			head += fmt.Sprintf(", turn %d", step.Turn)
		}
		fmt.Fprintln(w, withDetail(head, strings.TrimSpace(ansi.Strip(b.head))))
		for line := range strings.Lines(safe.Text(cmp.Or(Readable(t.Steps, Whole(t.Steps, i)), step.Text))) {
			fmt.Fprintln(w, "    "+strings.TrimSuffix(line, "\n"))
		}
		for _, note := range b.notes {
			fmt.Fprintln(w, "  "+ansi.Strip(note))
		}
	}
}
