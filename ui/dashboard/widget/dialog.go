package widget

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"examen/ui/safe"
	"examen/ui/theme"
)

// Dialog sits on top of a screen, and takes every key.
type Dialog interface {
	Press(tea.KeyMsg) (closed bool)
	// Layout is given the size of the screen below.
	Layout(Size)
	// Over draws the dialog on a screen that fills that size.
	Over(screen []string) []string
	Hints() string
}

// dialogRoom is the most that a dialog's text can take of a screen.
func dialogRoom(screen Size, width int) Size {
	return Size{min(screen.Width-8, width), screen.Height - 2}
}

// overlay draws a box on a screen. One that is low leaves the screen readable.
func overlay(screen []string, title string, lines []string, width int, low bool) []string {
	screen = slices.Clone(screen)
	var padded []string
	for _, line := range lines {
		padded = append(padded, " "+line)
	}
	size := Size{width + 4, min(len(screen), len(lines)+2)}
	box := Frame{Title: theme.Bold.Paint(safe.Cells(title)), Focused: true}.Around(padded, size)
	top := len(screen) - size.Height
	if !low {
		top /= 3
		for i, line := range screen {
			screen[i] = theme.Faint.Paint(ansi.Strip(line))
		}
	}
	across := theme.Width(screen[0])
	margin := (across - size.Width) / 2
	for i, line := range box {
		left := theme.Fit(ansi.Truncate(screen[top+i], margin-1, ""), margin)
		right := theme.Right(ansi.TruncateLeft(screen[top+i], margin+size.Width+1, ""), across-margin-size.Width)
		screen[top+i] = left + ansi.ResetStyle + line + right
	}
	return screen
}

// Message is a dialog to read, or to agree to.
type Message struct {
	Title string
	Width int
	Lines func(width int) []string
	Yes   func() // nil when there is nothing to agree to

	room  Size
	lines []string
	top   int
}

// Inform shows plain text.
func Inform(title, text string) *Message { return Confirm(title, text, nil) }

// Confirm asks a question, to which only y says yes.
func Confirm(title, text string, yes func()) *Message {
	text = strings.ReplaceAll(safe.Text(text), "\t", " ")
	lines := func(width int) []string { return theme.Wrap(text, width) }
	return &Message{Title: title, Width: 64, Yes: yes, Lines: lines}
}

func (m *Message) Hints() string {
	if m.Yes != nil {
		return Hint("y", "yes") + Hint("n", "no")
	}
	return Hint("↑↓", "scroll") + Hint("esc", "close")
}

func (m *Message) Press(msg tea.KeyMsg) (closed bool) {
	switch msg.String() {
	case "down", "j":
		m.top++
	case "up", "k":
		m.top--
	case "y", "Y":
		if m.Yes != nil {
			m.Yes()
		}
		return true
	case "n", "N", "esc", "q", "?", "enter":
		return true
	}
	return false
}

func (m *Message) Layout(screen Size) {
	m.room = dialogRoom(screen, m.Width)
	m.lines = m.Lines(m.room.Width)
	if m.Yes != nil {
		m.lines = append(m.lines, "", m.Hints())
	}
	m.top = max(0, min(m.top, len(m.lines)-m.room.Height))
}

func (m *Message) Over(screen []string) []string {
	lines := m.lines[m.top:]
	if len(lines) > m.room.Height {
		lines = append(slices.Clone(lines[:m.room.Height-1]), theme.Faint.Paint("↓ more"))
	}
	return overlay(screen, m.Title, lines, m.room.Width, false)
}
