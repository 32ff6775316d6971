package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/theme"
	"examen/ui/wording"
)

// sideBySide shows one item across conditions, or across orders.
type sideBySide struct {
	of      *Opener
	run     string
	all     []*record.Trial // of the item, in the design's order
	byOrder bool
	loading task.Slot

	columns []*textview.View
	cursor  widget.Cursor // over columns
	size    widget.Size
}

// SideBySide shows the trials of a trial's item, on top of the screen.
func (o *Opener) SideBySide(run string, of record.Summary) {
	s := &sideBySide{of: o, run: run}
	o.Shell.Open(s)
	task.Load(o.Tasks, &s.loading, func(ctx context.Context, lab *runner.Lab) ([]*record.Trial, error) {
		return siblings(ctx, lab.DB, run, of)
	}, func(all []*record.Trial) {
		s.all = all
		s.arrange(of)
		if len(s.columns) == 1 && len(of.Options) > 0 {
			s.turn()
		}
	})
}

func siblings(ctx context.Context, db *query.DB, run string, of record.Summary) ([]*record.Trial, error) {
	design, err := db.Design(run)
	if err != nil {
		return nil, err
	}
	var seqs []uint64
	wanted := query.Query{Run: run, Filter: filter.Filter{Model: of.Model, Dataset: of.Dataset, Item: of.Item}}
	_, err = db.Find(wanted).Each(ctx, func(_ string, hit *search.Hit) bool {
		if hit.Repeat == of.Repeat {
			seqs = append(seqs, hit.Seq)
		}
		return of.Orders == 0 || len(seqs) < of.Orders*len(design.Conditions)
	})
	if err != nil {
		return nil, err
	}
	trials, err := db.Trials(run, seqs)
	place := func(t *record.Trial) int {
		return slices.IndexFunc(design.Conditions, func(c record.Condition) bool { return c.Name == t.Condition })
	}
	slices.SortFunc(trials, func(a, b *record.Trial) int { return cmp.Or(place(a)-place(b), a.Rotation-b.Rotation) })
	return trials, err
}

// arrange picks the columns that differ from a trial in the one respect.
func (s *sideBySide) arrange(of record.Summary) {
	const roomy = 30 // rows
	s.columns, s.cursor = nil, widget.Cursor{}
	for _, t := range s.all {
		if s.byOrder && t.Condition != of.Condition || !s.byOrder && t.Rotation != of.Rotation {
			continue
		}
		if t.Seq == of.Seq {
			s.cursor.At = len(s.columns)
		}
		view := textview.New(t, textview.Options{Compact: s.size.Height < roomy, Flags: s.of.Runs.Flags(s.run)})
		view.Following = len(t.Options) > 0 // the answer is what differs
		s.columns = append(s.columns, view)
	}
}

func (s *sideBySide) focused() *record.Trial { return s.columns[s.cursor.At].Trial() }

// turn goes from conditions to orders, or back.
func (s *sideBySide) turn() {
	s.byOrder = !s.byOrder
	s.arrange(s.focused().Summary)
}

func across(byOrder bool) string {
	if byOrder {
		return "across orders"
	}
	return "across conditions"
}

func (s *sideBySide) Refresh() {}

func (s *sideBySide) Loading() bool { return s.loading.Busy() }

func (s *sideBySide) Keys() []widget.Key {
	if len(s.columns) == 0 {
		return nil
	}
	return append([]widget.Key{
		widget.Bind("c", across(!s.byOrder), s.turn, "c", "o").When(s.byOrder || len(s.focused().Options) > 0),
		widget.Sideways("column", func(direction int) { s.cursor.Move(direction, len(s.columns)) }),
		widget.Bind("z", "unfold", s.toggleFolds),
		widget.Bind("enter", "open", func() { s.of.Open(Place{Run: s.run, Seq: s.focused().Seq}, nil) }),
	}, widget.Motions(s.size.Height-5, s.scroll)...)
}

func (s *sideBySide) toggleFolds() {
	for _, view := range s.columns {
		view.ToggleFolds()
	}
}

func (s *sideBySide) scroll(rows int) {
	for _, view := range s.columns {
		view.Scroll(rows)
	}
}

func (s *sideBySide) Mouse(msg tea.MouseMsg) {
	if widget.Clicked(msg) {
		s.cursor.Click(msg.X*s.cursor.Rows/s.size.Width, len(s.columns))
	} else if widget.Wheel(msg) != 0 {
		s.scroll(widget.WheelRows * widget.Wheel(msg))
	}
}

func (s *sideBySide) Layout(size widget.Size) {
	const narrowest = 38
	s.size = size
	s.cursor.Fit(len(s.columns), min(len(s.columns), size.Width/narrowest))
	for i, view := range s.columns {
		inside := s.sizeOf(i).Inside()
		view.SetSize(inside.Width, inside.Height)
	}
}

// sizeOf is a column's frame. The last on screen takes what the division leaves.
func (s *sideBySide) sizeOf(column int) widget.Size {
	width := s.size.Width / s.cursor.Rows
	if column == s.cursor.Top+s.cursor.Rows-1 {
		width += s.size.Width % s.cursor.Rows
	}
	return widget.Size{Width: width, Height: s.size.Height - 1}
}

func (s *sideBySide) View() []string {
	if len(s.columns) == 0 {
		return widget.Notice(s.size, "Gathering the item's trials…")
	}
	from, to := s.cursor.Window(len(s.columns))
	var blocks [][]string
	for i := from; i < to; i++ {
		t, size := s.columns[i].Trial(), s.sizeOf(i)
		flags := caption.Flags(&t.Summary, s.of.Runs.Flags(s.run), size.Width/2)
		frame := widget.Frame{
			Title:   theme.Bold.Paint(safe.Cells(t.Condition)),
			Corner:  caption.Outcome(&t.Summary),
			Foot:    wording.Join(flags, caption.Place(&t.Summary)),
			Focused: i == s.cursor.At,
		}
		blocks = append(blocks, frame.Around(s.columns[i].Lines(), size))
	}
	item := theme.Bold.Paint("Item " + safe.Cells(s.focused().Item) + " " + across(s.byOrder))
	shown := fmt.Sprintf("%d–%d of %d", from+1, to, len(s.columns))
	title := wording.Join(item, shown, caption.Model(s.focused().Model))
	return append([]string{" " + title}, widget.Beside(blocks...)...)
}
