package ask

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"examen/data/record"
	"examen/runner"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/trial"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/theme"
	"examen/ui/wording"
)

// list is some trials' answers to one flag, each with its quotes. It reads only those near the cursor.
type list struct {
	*Asker
	run, flag string
	seqs      []uint64
	// digest hides the answers to any other wording. It may be empty.
	digest string
	// before has the answers to the last wording.
	before map[uint64]string

	entries map[uint64]entry
	stamp   state.Stamp // of the run, when they were read
	reading task.Slot
	at, top int
	size    widget.Size
	rows    []string
	rowsOf  []int // the place in seqs of each row
}

type entry struct {
	textview.Finding
	source string
}

// nearby is how many entries are read on each side of the cursor.
const nearby = 40

func (l *list) Refresh() {
	stamp := state.StampOf(l.Runs.Find(l.run))
	near := l.seqs[max(0, l.at-nearby):min(len(l.seqs), l.at+nearby)]
	shown := l.seqs[max(0, l.at-nearby/2):min(len(l.seqs), l.at+nearby/2)]
	isUnread := func(seq uint64) bool { return l.entries[seq].source == "" }
	if !l.reading.Ready() || stamp == l.stamp && !slices.ContainsFunc(shown, isUnread) {
		return
	}
	run, flag, digest := l.run, l.flag, l.digest
	task.Load(l.Tasks, &l.reading, func(_ context.Context, lab *runner.Lab) (map[uint64]entry, error) {
		trials, err := lab.DB.Trials(run, near)
		entries := map[uint64]entry{}
		for _, t := range trials {
			answer := textview.FindingOf(t, flag)
			if digest != "" && answer.Digest != "" && answer.Digest != digest {
				answer = textview.FindingOf(&record.Trial{}, flag)
			}
			source := wording.Join(wording.TrialName(run, t.Seq), record.ModelLabel(t.Model), t.Condition, t.Item)
			entries[t.Seq] = entry{answer, safe.Cells(source)}
		}
		return entries, err
	}, func(entries map[uint64]entry) {
		l.entries, l.stamp = entries, stamp
		l.Refresh()
	})
}

func (l *list) Loading() bool { return false }

func (l *list) move(by int) {
	l.at = max(0, min(l.at+by, len(l.seqs)-1))
	l.Refresh()
}

func (l *list) place() trial.Place {
	return trial.Place{Run: l.run, Seq: l.seqs[l.at], Flag: cmp.Or(l.entries[l.seqs[l.at]].Flag, l.flag)}
}

// Step is for the screen of a trial that was opened from the list.
func (l *list) Step(direction int, arrived func(trial.Place)) {
	from := l.at
	if l.move(direction); l.at == from {
		l.Shell.Say("The list ends here.")
		return
	}
	arrived(l.place())
}

func (l *list) open() { l.Open(l.place(), l) }

func (l *list) keys(own ...widget.Key) []widget.Key {
	const page = 4
	open := widget.Bind("enter", "open", l.open).When(len(l.seqs) > 0)
	return slices.Concat(own, []widget.Key{open}, widget.Motions(page, l.move))
}

// mouse is given a row counted from the list's own top.
func (l *list) mouse(msg tea.MouseMsg) {
	switch onRow := widget.Clicked(msg) && msg.Y >= 0 && msg.Y < len(l.rowsOf); {
	case onRow && l.rowsOf[msg.Y] == l.at:
		l.open()
	case onRow:
		l.move(l.rowsOf[msg.Y] - l.at)
	default:
		l.move(widget.Wheel(msg))
	}
}

// layout scrolls until the whole of the cursor's entry shows.
func (l *list) layout(size widget.Size) {
	l.size, l.rows, l.rowsOf = size, nil, nil
	if len(l.seqs) == 0 {
		return
	}
	first, height := l.at, len(l.draw(l.at))
	for first > l.top && height+len(l.draw(first-1)) <= size.Height+1 {
		first--
		height += len(l.draw(first))
	}
	l.top = first
	for i := l.top; i < len(l.seqs) && len(l.rows) < size.Height; i++ {
		for _, row := range l.draw(i) {
			l.rows, l.rowsOf = append(l.rows, row), append(l.rowsOf, i)
		}
	}
}

var roleStyles = map[string]theme.Style{"excuse": theme.Warn, "act": theme.Tool}

// draw gives an entry's rows, and an empty one after them.
func (l *list) draw(i int) []string {
	const mostQuotes, roleWidth = 4, 12
	e := l.entries[l.seqs[i]]
	head := theme.Faint.Paint(e.source)
	if l.digest != "" || e.Answer == record.Number {
		head = l.word(l.seqs[i]) + "  " + head
	}
	rows := []string{widget.Row(theme.Clip(head, l.size.Width-2), i == l.at, l.size.Width)}
	add := func(role, text string, style theme.Style, mostRows int) {
		width := l.size.Width - roleWidth - 5
		words := strings.Fields(strings.ToValidUTF8(text[:min(len(text), 4*mostRows*width)], ""))
		lines := theme.Wrap(safe.Cells(strings.Join(words, " ")), width)
		if len(lines) > mostRows {
			lines = lines[:mostRows]
			lines[mostRows-1] = theme.Clip(lines[mostRows-1]+" …", width)
		}
		for _, line := range lines {
			rows, role = append(rows, "    "+theme.Faint.Paint(theme.Fit(role, roleWidth))+style.Paint(line)), ""
		}
	}
	for _, quote := range e.Quotes[:min(len(e.Quotes), mostQuotes)] {
		add(quote.Role, quote.Text, roleStyles[quote.Role], map[bool]int{false: 3, true: 2}[quote.Role == "act"])
	}
	// Beside a commitment and its act, a judge's notes would only repeat them.
	if e.Reason != "" && (l.digest != "" || len(e.Quotes) < 2) {
		add("reason", e.Reason, theme.Faint, 4)
	}
	return append(rows, "")
}

func (l *list) word(seq uint64) string {
	e, style := l.entries[seq], theme.Bold
	switch {
	case e.Found():
		style = l.Runs.Flags(l.run).Look(e.Reader).Word
	case e.Answer == record.Unread:
		return theme.Faint.Paint(e.Word)
	case !e.Answer.Known():
		style = theme.Warn
	}
	word := style.Paint(safe.Cells(e.Word))
	if was := l.before[seq]; was != "" && was != e.Word {
		word += theme.Accent.Paint(" (was " + safe.Cells(was) + ")")
	}
	return word
}
