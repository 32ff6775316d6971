package widget

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"examen/ui/safe"
	"examen/ui/theme"
)

// Choice is one answer that a picker offers.
type Choice struct {
	Value, Note string
	Do          func() // in place of the picker's One
}

// Choices offers plain values.
func Choices(values ...string) (choices []Choice) {
	for _, value := range values {
		choices = append(choices, Choice{Value: value})
	}
	return choices
}

// Picker is a dialog that asks for a value: from a list that narrows as one
// types, or as free text, or either.
type Picker struct {
	Title, Prompt string
	Text          string // what is typed to begin with
	Choices       []Choice
	Free          bool              // what is typed is an answer too
	Accepts       func(string) bool // without Free, which typed text is an answer; may be nil
	Low           bool              // it leaves the text that it is about in view

	One     func(string)
	Several func([]string) // in place of One
	Ticked  []string

	field  *Field
	cursor Cursor
	room   Size
}

func (p *Picker) Hints() string {
	move, cancel := Hint("↑↓", "move"), Hint("esc", "cancel")
	switch {
	case p.Several != nil:
		return Hint("space", "tick") + Hint("enter", "done") + move + cancel
	case len(p.Choices) == 0:
		return Hint("enter", "done") + cancel
	case p.Free:
		return Hint("enter", "done") + Hint("tab", "complete") + move + cancel
	}
	return Hint("enter", "choose") + move + Hint("type", "to narrow") + cancel
}

func (p *Picker) typed() string { return strings.TrimSpace(p.field.Text()) }

func (p *Picker) retype(text string) { p.field, p.cursor = NewField(text), Cursor{} }

// shown is the choices that fit the text, led by the text itself if it is new.
func (p *Picker) shown() (shown []Choice) {
	text := p.typed()
	for _, c := range p.Choices {
		if strings.EqualFold(c.Value, text) {
			shown = slices.Insert(shown, 0, c)
		} else if strings.Contains(strings.ToLower(c.Value), strings.ToLower(text)) {
			shown = append(shown, c)
		}
	}
	isNew := text != "" && (len(shown) == 0 || shown[0].Value != text)
	if p.Free && isNew && len(p.Choices) > 0 {
		shown = slices.Insert(shown, 0, Choice{Value: text, Note: "new"})
	} else if isNew && p.Accepts != nil && p.Accepts(text) {
		shown = append(shown, Choice{Value: text})
	}
	return shown
}

func (p *Picker) Press(msg tea.KeyMsg) (closed bool) {
	shown, chosen := p.shown(), Choice{Value: p.typed()}
	if len(shown) > 0 {
		chosen = shown[p.cursor.At]
	}
	lettersMove := !p.Free && p.typed() == ""
	switch name := msg.String(); {
	case name == "esc":
		return true
	case name == "up", name == "ctrl+p", name == "k" && lettersMove:
		p.cursor.Move(-1, len(shown))
	case name == "down", name == "ctrl+n", name == "j" && lettersMove:
		p.cursor.Move(+1, len(shown))
	case name == "tab" && len(shown) > 0:
		p.complete(shown)
	case name == " " && p.Several != nil:
		p.toggle(chosen.Value)
	case name == "enter" && (len(shown) > 0 || p.Free || p.Several != nil):
		p.answer(chosen)
		return true
	case p.field.Press(msg):
		p.cursor = Cursor{}
	}
	return false
}

// complete types the choice under the cursor, or the next if that is typed already.
func (p *Picker) complete(shown []Choice) {
	if shown[p.cursor.At].Value == p.typed() {
		p.cursor.Move(+1, len(shown))
	}
	p.retype(shown[p.cursor.At].Value)
}

func (p *Picker) answer(chosen Choice) {
	switch {
	case chosen.Do != nil:
		chosen.Do()
	case p.Several == nil:
		p.One(chosen.Value)
	default:
		meant := len(p.Ticked) == 0 || p.typed() != ""
		if meant && !slices.Contains(p.Ticked, chosen.Value) {
			p.toggle(chosen.Value)
		}
		p.Several(p.Ticked)
	}
}

func (p *Picker) toggle(value string) {
	known := slices.ContainsFunc(p.Choices, func(c Choice) bool { return c.Value == value })
	if value == "" || !known && !p.Free {
		return
	}
	if !known {
		p.Choices = slices.Insert(p.Choices, 0, Choice{Value: value})
	}
	if slices.Contains(p.Ticked, value) {
		p.Ticked = slices.DeleteFunc(slices.Clone(p.Ticked), func(other string) bool { return other == value })
	} else {
		p.Ticked = append(slices.Clip(p.Ticked), value)
	}
	if p.typed() != "" {
		p.retype("")
	}
}

func (p *Picker) Layout(screen Size) {
	const narrowest, widest, mostRows = 60, 110, 12
	if p.field == nil {
		p.retype(p.Text)
	}
	width := narrowest
	for _, c := range p.Choices {
		width = max(width, len(c.Value)+len(c.Note)+16)
	}
	p.room = dialogRoom(screen, min(width, widest))
	p.cursor.Fit(len(p.shown()), min(mostRows, p.room.Height-len(p.head())))
}

func (p *Picker) head() []string {
	prompt := Paragraph(safe.Cells(p.Prompt), theme.Faint, "", p.room.Width)
	return append(prompt, theme.Accent.Paint("> ")+p.field.View(p.room.Width-2))
}

func (p *Picker) Over(screen []string) []string {
	lines, shown, longest := p.head(), p.shown(), 0
	for _, c := range shown {
		longest = max(longest, theme.Width(safe.Cells(c.Value)))
	}
	from, to := p.cursor.Window(len(shown))
	for i, c := range shown[from:to] {
		text := p.tick(c) + theme.Fit(safe.Cells(c.Value), longest+2) + theme.Faint.Paint(safe.Cells(c.Note))
		lines = append(lines, theme.Clip(Row(text, from+i == p.cursor.At, p.room.Width), p.room.Width))
	}
	return overlay(screen, p.Title, lines, p.room.Width, p.Low)
}

func (p *Picker) tick(c Choice) string {
	switch {
	case p.Several == nil:
		return ""
	case slices.Contains(p.Ticked, c.Value):
		return "[x] "
	}
	return "[ ] "
}
