package dashboard

import (
	"slices"
	"strings"

	bubblecursor "github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"examen/ui/safe"
	"examen/ui/theme"
)

// dialog sits on top of the screen, and takes every key.
type dialog interface {
	press(tea.KeyMsg)
	view(width, height int) (title string, lines []string)
	width() int
	hints() string
}

// message is something to read, or to agree to if there is a yes.
type message struct {
	app   *app
	title string
	lines func(width int) []string
	wide  int
	yes   func()
	top   int
}

func (a *app) inform(title, text string) { a.confirm(title, text, nil) }

func (a *app) confirm(title, text string, yes func()) {
	a.dialog = &message{app: a, title: title, wide: 64, yes: yes, lines: func(width int) []string {
		return theme.Wrap(strings.ReplaceAll(safe.Text(text), "\t", " "), width)
	}}
}

// failed shows an error, if there is one.
func (a *app) failed(err error) bool {
	if err != nil {
		a.toast = toast{}
		a.inform("That did not work", err.Error())
	}
	return err != nil
}

func (m *message) width() int { return m.wide }

func (m *message) hints() string {
	if m.yes != nil {
		return hint("y", "yes") + hint("n", "no")
	}
	return hint("↑↓", "scroll") + hint("esc", "close")
}

func (m *message) press(msg tea.KeyMsg) {
	switch msg.String() {
	case "down", "j":
		m.top++
	case "up", "k":
		m.top--
	case "y", "Y":
		if m.app.dialog = nil; m.yes != nil {
			m.yes()
		}
	case "n", "N", "esc", "q", "?", "enter":
		m.app.dialog = nil
	}
}

func (m *message) view(width, height int) (string, []string) {
	lines := m.lines(width)
	if m.yes != nil {
		lines = append(lines, "", m.hints())
	}
	if m.top = max(0, min(m.top, len(lines)-height)); m.top+height < len(lines) {
		lines[m.top+height-1] = theme.Faint.Paint("↓ more")
	}
	return m.title, lines[m.top:]
}

func (a *app) help() {
	const half = 36
	list := func(title string, keys []binding) []string {
		lines := []string{theme.Bold.Paint(title)}
		for _, b := range keys {
			if help := b.Help(); help.Key != "" && b.Enabled() {
				for i, line := range theme.Wrap(help.Desc, half-11) {
					lines = append(lines, theme.Title.Paint(theme.Fit([]string{help.Key, ""}[min(i, 1)], 10))+line)
				}
			}
		}
		return lines
	}
	here, everywhere := list("Here", a.showing().keys()), list("Everywhere", a.globalKeys())
	everywhere = append(everywhere, "", theme.Bold.Paint("Words"))
	everywhere = append(everywhere, theme.Wrap("Apparent is the change that a benchmark would report, and real the change on a fair test. Akrasia is reasoning to one thing, then doing another.", half-2)...)
	a.dialog = &message{app: a, title: "Keys", wide: 2 * half, lines: func(width int) []string {
		if width < 2*half {
			return slices.Concat(here, []string{""}, everywhere)
		}
		height := max(len(here), len(everywhere))
		return beside(block(here, half+1, height), block(everywhere, half-1, height))
	}}
}

// field is one line of typing.
type field struct{ textinput.Model }

func newField(text string) *field {
	f := &field{textinput.New()}
	f.Cursor.SetMode(bubblecursor.CursorStatic)
	f.Focus()
	f.SetValue(text)
	return f
}

func (f *field) press(msg tea.KeyMsg) (changed bool) {
	before := f.Value()
	f.Model, _ = f.Update(msg)
	return f.Value() != before
}

// line draws its own cursor, which must show under NO_COLOR too.
func (f *field) line(width int) string {
	runes, at := []rune(f.Value()+" "), f.Position()
	before := runes[:at]
	for theme.Width(string(before)) > width-2 {
		before = before[1:]
	}
	return safe.Cells(string(before)) + theme.Selected.Paint(safe.Cells(string(runes[at]))) + safe.Cells(string(runes[at+1:]))
}
