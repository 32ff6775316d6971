package trial

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"examen/data/record"
	"examen/runner"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/textview"
	"examen/ui/theme"
)

// Reader is a transcript in a frame, which can be scrolled, searched, selected and tagged.
type Reader struct {
	// ShowsCodebook keeps it in view, and not only during a selection.
	ShowsCodebook bool

	of   *Opener
	run  string
	mask Mask
	text *textview.View
	size widget.Size

	outline   widget.Cursor
	bookRows  int
	finding   *widget.Field
	findFrom  func() // goes back to where the search began, so that what is half typed leads nowhere
	badSearch error
	stamp     state.Stamp // of the run, when the trial was read
	following task.Slot
}

// Mask takes out of a trial what a person must not see. The system prompt goes with it.
type Mask func(*record.Trial)

func reading(at Place, mask Mask) task.Work[*record.Trial] {
	return func(_ context.Context, lab *runner.Lab) (*record.Trial, error) {
		t, err := lab.DB.Trial(at.Run, at.Seq)
		if err == nil && mask != nil {
			mask(t)
		}
		return t, err
	}
}

// Read makes a reader of a stored trial, before the next key. mask may be nil.
func (o *Opener) Read(at Place, mask Mask, then func(*Reader)) {
	r := &Reader{of: o, run: at.Run, mask: mask, stamp: state.StampOf(o.Runs.Find(at.Run))}
	o.Coder.ReadLabels(func() {})
	task.Do(o.Tasks, reading(at, mask), func(t *record.Trial) {
		r.text = at.Show(t, textview.Options{Blind: mask != nil, Flags: o.Runs.Flags(at.Run)})
		then(r)
	})
}

// Trial is the trial on show.
func (r *Reader) Trial() *record.Trial { return r.text.Trial() }

func (r *Reader) reread() task.Work[*record.Trial] {
	return reading(Place{Run: r.run, Seq: r.Trial().Seq}, r.mask)
}

// Refresh follows a trial that goes on, or that a judge has yet to read.
func (r *Reader) Refresh() {
	stamp := state.StampOf(r.of.Runs.Find(r.run))
	if stamp != r.stamp && r.following.Ready() {
		r.stamp = stamp
		task.Load(r.of.Tasks, &r.following, r.reread(), r.text.SetTrial)
	}
}

// reload shows the next key the tags as they now stand.
func (r *Reader) reload() {
	task.Do(r.of.Tasks, r.reread(), func(t *record.Trial) {
		r.following.Cancel()
		r.text.SetTrial(t)
	})
}

// Busy reports whether the person is selecting or finding text, for which the
// reader needs keys that a screen might take.
func (r *Reader) Busy() bool { return r.Modal() || r.text.Searching() }

// Modal reports whether only the reader's keys should work.
func (r *Reader) Modal() bool { return r.finding != nil || r.text.Selecting() }

// Keys lists those that work now.
func (r *Reader) Keys() []widget.Key {
	switch {
	case r.finding != nil:
		return r.findingKeys()
	case r.text.Selecting():
		return r.selectionKeys()
	}
	step := func(next func(int) bool, none string) func(int) {
		return func(direction int) {
			if !next(direction) {
				r.of.Shell.Say(none)
			}
		}
	}
	marks := widget.Pair("f F", "flag", step(r.text.NextMark, "This trial has no flag and no tag."), "F", "f")
	if !r.text.Marked() {
		marks.Label = ""
	}
	nextMatch := step(r.text.NextMatch, "No match in this trial.")
	nextTurn := func(direction int) { r.text.GoToTurn(r.text.CurrentTurn() + direction) }
	return slices.Concat([]widget.Key{
		widget.Pair("n N", "match", nextMatch, "N", "n").When(r.text.Searching()),
		widget.Unlisted(func() { r.find("") }, "esc").When(r.text.Searching()),
		marks,
		widget.Bind("m", "moments", r.showMoments).When(r.text.HasMoments()),
		widget.Bind("v", "select", r.selecting(textview.Sentence), "v", "t"),
		r.unitKey().Minor(),
	}, r.tagKeys(), []widget.Key{
		widget.Bind("/", "find", func() { r.finding, r.findFrom = widget.NewField(""), r.text.Bookmark() }),
		widget.Pair("{ }", "turn", nextTurn, "{", "}").When(r.isLong()),
		widget.Bind("o", "outline", r.pickTurn).When(r.isLong()),
		r.codebookKey().Minor(),
		widget.Bind("z", "unfold", r.text.ToggleFolds),
		widget.Bind("enter", "unfold one step", r.text.ToggleFold).Minor(),
		widget.Unlisted(func() { r.text.Page(1) }, "space"),
	}, widget.Motions(r.size.Inside().Height-2, r.scroll))
}

func (r *Reader) findingKeys() []widget.Key {
	return []widget.Key{
		widget.Bind("enter", "done", func() { r.finding = nil }),
		widget.Bind("esc", "clear", func() {
			r.finding = nil
			r.find("")
		}),
		widget.Typing(func(msg tea.KeyMsg) {
			if r.finding.Press(msg) {
				r.findFrom()
				r.find(r.finding.Text())
				r.text.NextMatch(+1)
			}
		}),
	}
}

func (r *Reader) find(text string) { r.badSearch = r.text.Search(text) }

func (r *Reader) scroll(rows int) {
	switch rows {
	case widget.ToEnd:
		r.text.End()
	case -widget.ToEnd:
		r.text.Home()
	default:
		r.text.Scroll(rows)
	}
}

func (r *Reader) selecting(unit textview.Unit) func() { return func() { r.text.Select(unit) } }

func (r *Reader) unitKey() widget.Key {
	return widget.Bind("w s V", "word/sentence/line", r.selecting(textview.Word), "w").
		Or(r.selecting(textview.Sentence), "s").
		Or(r.selecting(textview.Line), "V")
}

func (r *Reader) tagKeys() []widget.Key {
	coder := r.of.Coder
	tag, atHand := r.text.TagAtHand()
	return []widget.Key{
		widget.Bind("e", "edit tag", func() { coder.Edit(tag, r.reload) }).When(atHand),
		widget.Bind("d", "delete tag", func() { coder.Delete(tag, r.reload) }).When(atHand),
		coder.UndoKey(r.reload),
	}
}

func (r *Reader) selectionKeys() []widget.Key {
	moving := func(move func(int, bool), extend bool) func(int) {
		return func(direction int) { move(direction, extend) }
	}
	return slices.Concat([]widget.Key{
		widget.Bind("t", "tag", func() { r.of.Coder.AskAndTag(r.selectedTag(), r.tagged) }, "t", "enter"),
		widget.Pair("←→↑↓", "move", moving(r.text.MoveUnit, false), "left h", "right l"),
		widget.Pair("", "", moving(r.text.MoveRow, false), "up k", "down j"),
		widget.Pair("shift", "extend", moving(r.text.MoveUnit, true), "shift+left H", "shift+right L"),
		widget.Pair("", "", moving(r.text.MoveRow, true), "shift+up K", "shift+down J"),
		widget.Bind("y", "copy", r.copy),
		r.codebookKey(),
		r.unitKey(),
	}, r.tagKeys(), []widget.Key{
		widget.Bind("esc", "drop the selection", r.text.Deselect, "esc", "v").Minor(),
		widget.Digits("tag with that label", record.LabelKeys, r.tagByNumber).Minor(),
	})
}

func (r *Reader) copy() {
	r.of.Shell.Copy(textview.Readable(r.Trial().Steps, r.text.Selection()))
	r.text.Deselect()
}

func (r *Reader) selectedTag() record.Tag {
	t, span := r.Trial(), r.text.Selection()
	return record.Tag{Run: r.run, Seq: t.Seq, Span: span, Quote: span.Quote(t.Steps)}
}

func (r *Reader) tagByNumber(place int) {
	label, tag := r.of.Coder.Codebook().Keyed(place+1), r.selectedTag()
	if label != nil {
		tag.Label = label.Name
		r.of.Coder.Tag(tag, r.tagged)
	}
}

func (r *Reader) tagged() {
	if r.text.Selecting() {
		r.text.GoTo(r.text.Selection())
		r.text.Deselect()
	}
	r.reload()
}

// Mouse is given a place counted from the frame's corner.
func (r *Reader) Mouse(msg tea.MouseMsg) {
	x, y := msg.X-1, msg.Y-1
	switch {
	case widget.Wheel(msg) != 0:
		r.text.Scroll(widget.WheelRows * widget.Wheel(msg))
	case widget.Clicked(msg) && msg.X >= r.textSize().Width:
		if r.isLong() && y >= 0 && y < r.outline.Rows {
			r.text.GoToTurn(r.outline.Top + y)
		}
	case widget.Clicked(msg):
		r.text.Press(x, y)
	case msg.Action == tea.MouseActionMotion && msg.Button == tea.MouseButtonLeft:
		r.text.Drag(x, y)
	case msg.Action == tea.MouseActionRelease:
		r.text.Release()
	}
}

// Layout is given the size of the frame.
func (r *Reader) Layout(size widget.Size) {
	r.size = size
	r.text.SetSize(r.textSize().Inside().Width, size.Inside().Height)
	if r.sideWidth() > 0 {
		r.layoutSide()
	}
}

func (r *Reader) textSize() widget.Size {
	return widget.Size{Width: r.size.Width - r.sideWidth(), Height: r.size.Height}
}

// Frame names the trial, and all that is known of it.
func (r *Reader) Frame() widget.Frame {
	return caption.Frame(r.run, r.Trial(), r.of.Runs.Flags(r.run), r.textSize().Width)
}

// View draws the transcript in a frame, whose foot gives way to what is being
// typed, or to the labels that the number keys would apply.
func (r *Reader) View(frame widget.Frame) []string {
	frame.Place = theme.Faint.Paint(r.text.Position())
	switch {
	case r.finding != nil:
		frame.Foot = theme.Title.Paint("find ") + r.finding.View(r.textSize().Width/2)
		if r.badSearch != nil {
			frame.Place = theme.Warn.Paint("not a regular expression")
		}
	case r.text.Selecting():
		frame.Foot = cmp.Or(r.labelHints(), frame.Foot)
	}
	lines := frame.Around(r.text.Lines(), r.textSize())
	if r.sideWidth() == 0 {
		return lines
	}
	return widget.Beside(lines, r.viewSide())
}
