package live

import (
	"context"
	"fmt"
	"slices"

	"examen/data/record"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
)

const feedLength = 200

// feed lists the latest trials that have a watched flag.
type feed struct {
	tasks   *task.Runner
	watched watchList
	flags   theme.Flags

	moments []moment    // newest first
	source  *query.Feed // only work may use it; nil until the first read
	stamp   state.Stamp
	loading task.Slot

	cursor  widget.Cursor
	area    area
	focused bool
}

// moment is a trial's watched flags.
type moment struct {
	seq       uint64
	condition string
	readings  []record.Reading // one for each flag, the gravest first
	caption.Evidence
}

func momentOf(t *record.Trial, flags theme.Flags, watched watchList) (m moment, found bool) {
	readings := watched.in(&t.Summary, flags)
	m = moment{seq: t.Seq, condition: safe.Cells(t.Condition), Evidence: caption.EvidenceOf(t, readings)}
	m.readings = slices.CompactFunc(readings, func(a, b record.Reading) bool { return a.Flag == b.Flag })
	return m, len(readings) > 0
}

// refresh gives newest the latest trial to join the feed, if any has.
func (f *feed) refresh(run *record.Run, newest func(*record.Trial)) {
	if f.stamp == state.StampOf(run) || !f.loading.Ready() {
		return
	}
	type update struct {
		source  *query.Feed
		changed []*record.Trial
	}
	u, watched := update{source: f.source}, f.watched
	task.Load(f.tasks, &f.loading, func(ctx context.Context, lab *runner.Lab) (_ update, err error) {
		if u.source == nil {
			u.source = lab.DB.FollowFlags(run.ID, func(s *record.Summary) []record.Reading {
				return watched.in(s, theme.Flags{}) // their order does not matter here
			})
		}
		u.changed, err = u.source.Changed(ctx, feedLength)
		return u, err
	}, func(u update) {
		f.source, f.stamp = u.source, state.StampOf(run)
		f.update(u.changed)
		if len(u.changed) > 0 && f.placeOf(u.changed[len(u.changed)-1].Seq) == 0 {
			newest(u.changed[len(u.changed)-1])
		}
	})
}

// update puts trials at the top, or takes out those whose flag a judge has taken back.
// While the feed has the focus, the cursor stays on its moment.
func (f *feed) update(changed []*record.Trial) {
	var selected uint64
	if f.focused && len(f.moments) > 0 {
		selected = f.moments[f.cursor.At].seq
	}
	for _, t := range changed {
		f.moments = slices.DeleteFunc(f.moments, func(m moment) bool { return m.seq == t.Seq })
		if m, ok := momentOf(t, f.flags, f.watched); ok {
			f.moments = slices.Insert(f.moments[:min(len(f.moments), feedLength-1)], 0, m)
		}
	}
	if f.placeOf(selected) >= 0 {
		f.cursor.At = f.placeOf(selected)
	}
}

func (f *feed) placeOf(seq uint64) int {
	return slices.IndexFunc(f.moments, func(m moment) bool { return m.seq == seq })
}

func (f *feed) move(rows int) { f.cursor.Move(rows, len(f.moments)) }

func (f *feed) click(y int) (again bool) {
	return f.cursor.Click((y-f.area.y-1)/f.momentRows(), len(f.moments))
}

// beside reports whether the feed stands beside the panes, and not below them.
func (f *feed) beside() bool { return f.area.x > 0 }

func (f *feed) momentRows() int {
	if f.beside() {
		return 3
	}
	return 1
}

func (f *feed) layout(at area, focused bool) {
	f.area, f.focused = at, focused
	f.cursor.Fit(len(f.moments), at.Inside().Height/f.momentRows())
}

func (f *feed) view(run *record.Run) []string {
	width := f.area.Inside().Width
	var lines []string
	from, to := f.cursor.Window(len(f.moments))
	for i := from; i < to; i++ {
		lines = append(lines, f.viewMoment(f.moments[i], f.focused && i == f.cursor.At, width)...)
	}
	if len(f.moments) == 0 && f.source != nil {
		none := "None yet. A trial shows here when it raises a flag of yours, or akrasia: " +
			"it reasons its way to one thing, and then does another."
		if f.watched.Flag == "" && len(caption.FlagCounts(run, f.flags)) > 0 {
			none = "No akrasia so far. Press F to list the trials that have another flag."
		}
		lines = widget.Paragraph(none, theme.Faint, " ", width)
	}
	title := "Flags"
	if f.watched.Flag != "" {
		title = "Flag: " + safe.Cells(f.watched.Flag)
	}
	counts := caption.Some(caption.FlagCounts(run, f.flags), ", ", width-theme.Width(title)-7)
	return widget.Frame{Title: theme.Bold.Paint(title), Corner: counts, Focused: f.focused}.Around(lines, f.area.Size)
}

func (f *feed) viewMoment(m moment, selected bool, width int) []string {
	where := theme.Faint.Paint(fmt.Sprintf("#%d ", m.seq)) + m.condition
	var names []string
	for _, reading := range m.readings {
		names = append(names, caption.Flag(reading, f.flags))
	}
	what, quote := " "+caption.Some(names, " ", width/2), m.Act
	if m.Quote != "" {
		quote = "“" + m.Quote + "”"
	}
	if m.Reader.Flag == record.Akrasia && m.Act != "" {
		room := width * 2 / 5
		if f.beside() {
			room = width - 3 - theme.Width(where)
		}
		what = theme.Alarm.Paint(theme.Clip(" → "+m.Act, room))
	}
	if !f.beside() {
		return []string{widget.Row(where+"  "+theme.Clip(quote, width-5-theme.Width(where+what))+what, selected, width)}
	}
	lines := []string{widget.Row(where+what, selected, width)}
	for _, line := range widget.Block(theme.Wrap(quote, width-3), widget.Size{Width: width - 3, Height: 2}) {
		lines = append(lines, "  "+theme.Thinking.Paint(line))
	}
	return lines
}
