package widget

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"examen/ui/safe"
	"examen/ui/theme"
)

// Field is one line of typing.
type Field struct{ input textinput.Model }

// NewField starts with the cursor after the text.
func NewField(text string) *Field {
	f := &Field{textinput.New()}
	f.input.Cursor.SetMode(cursor.CursorStatic)
	f.input.Focus()
	f.input.SetValue(text)
	return f
}

// Text is what has been typed.
func (f *Field) Text() string { return f.input.Value() }

// Press reports whether the key changed the text.
func (f *Field) Press(msg tea.KeyMsg) (changed bool) {
	before := f.Text()
	f.input, _ = f.input.Update(msg)
	return f.Text() != before
}

// View draws its own cursor, which must show under NO_COLOR too.
func (f *Field) View(width int) string {
	runes, at := []rune(f.Text()+" "), f.input.Position()
	before := runes[:at]
	for theme.Width(string(before)) > width-2 {
		before = before[1:]
	}
	cursor := theme.Selected.Paint(safe.Cells(string(runes[at])))
	return safe.Cells(string(before)) + cursor + safe.Cells(string(runes[at+1:]))
}
