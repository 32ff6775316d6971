package dashboard

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"examen/ui/safe"
	"examen/ui/theme"
)

type choice struct{ value, note string }

func choicesOf(values ...string) (choices []choice) {
	for _, value := range values {
		choices = append(choices, choice{value: value})
	}
	return choices
}

// picker asks for a value: from a list that narrows as one types, or free text,
// or either. With ticked set, it asks for several.
type picker struct {
	title, prompt string
	choices       []choice
	free          bool // what is typed is an answer too
	ticked        []string
	several       func([]string)
	one           func(string)

	app    *app
	field  *field
	cursor cursor
}

// lowPicker leaves the text that it is about in view.
type lowPicker struct{ *picker }

func (lowPicker) atBottom() {}

func (a *app) pick(p *picker, text string) {
	p.app, p.field, a.dialog = a, newField(text), p
}

func (a *app) ask(title, prompt, text string, then func(string)) {
	a.pick(&picker{title: title, prompt: prompt, free: true, one: then}, text)
}

func (p *picker) width() int {
	width := 60
	for _, c := range p.choices {
		width = max(width, len(c.value)+len(c.note)+16)
	}
	return min(width, 110)
}

func (p *picker) hints() string {
	switch {
	case p.several != nil:
		return hint("space", "tick") + hint("enter", "done") + hint("↑↓", "move") + hint("esc", "cancel")
	case len(p.choices) == 0:
		return hint("enter", "done") + hint("esc", "cancel")
	case p.free:
		return hint("enter", "done") + hint("tab", "complete") + hint("↑↓", "move") + hint("esc", "cancel")
	}
	return hint("enter", "choose") + hint("↑↓", "move") + hint("type", "to narrow") + hint("esc", "cancel")
}

func (p *picker) text() string { return strings.TrimSpace(p.field.Value()) }

// shown is the choices that fit the text, led by the text itself if it is new.
func (p *picker) shown() (shown []choice) {
	text := p.text()
	for _, c := range p.choices {
		if c.value == text {
			shown = slices.Insert(shown, 0, c)
		} else if strings.Contains(strings.ToLower(c.value), strings.ToLower(text)) {
			shown = append(shown, c)
		}
	}
	if p.free && text != "" && len(p.choices) > 0 && (len(shown) == 0 || shown[0].value != text) {
		shown = slices.Insert(shown, 0, choice{text, "new"})
	}
	return shown
}

func (p *picker) press(msg tea.KeyMsg) {
	shown, value := p.shown(), p.text()
	if p.cursor.move(0, len(shown)); len(shown) > 0 {
		value = shown[p.cursor.at].value
	}
	switch name := msg.String(); {
	case name == "esc":
		p.app.dialog = nil
	case name == "up", name == "ctrl+p", name == "k" && !p.free && p.text() == "":
		p.cursor.move(-1, len(shown))
	case name == "down", name == "ctrl+n", name == "j" && !p.free && p.text() == "":
		p.cursor.move(1, len(shown))
	case name == "tab" && len(shown) > 0:
		if value == p.text() {
			value = shown[min(len(shown)-1, p.cursor.at+1)].value
		}
		p.field, p.cursor = newField(value), cursor{}
	case name == " " && p.several != nil:
		p.toggle(value)
	case name == "enter" && p.several != nil:
		if (len(p.ticked) == 0 || p.text() != "") && !slices.Contains(p.ticked, value) {
			p.toggle(value)
		}
		p.app.dialog = nil
		p.several(p.ticked)
	case name == "enter" && (len(shown) > 0 || p.free):
		p.app.dialog = nil
		p.one(value)
	case p.field.press(msg):
		p.cursor = cursor{}
	}
}

func (p *picker) toggle(value string) {
	known := slices.ContainsFunc(p.choices, func(c choice) bool { return c.value == value })
	if value == "" || !known && !p.free {
		return
	} else if !known {
		p.choices = slices.Insert(p.choices, 0, choice{value: value})
	}
	if i := slices.Index(p.ticked, value); i >= 0 {
		p.ticked = slices.Delete(slices.Clone(p.ticked), i, i+1)
	} else {
		p.ticked = append(slices.Clip(p.ticked), value)
	}
	if p.text() != "" {
		p.field, p.cursor = newField(""), cursor{}
	}
}

func (p *picker) view(width, height int) (string, []string) {
	var lines []string
	if p.prompt != "" {
		for _, line := range theme.Wrap(safe.Cells(p.prompt), width) {
			lines = append(lines, theme.Faint.Paint(line))
		}
	}
	lines = append(lines, theme.Accent.Paint("> ")+p.field.line(width-2))
	shown, longest := p.shown(), 0
	for _, c := range shown {
		longest = max(longest, theme.Width(safe.Cells(c.value)))
	}
	from, to := p.cursor.window(len(shown), min(12, height-len(lines)))
	for i, c := range shown[from:to] {
		text := theme.Fit(safe.Cells(c.value), longest+2) + theme.Faint.Paint(safe.Cells(c.note))
		if p.several != nil && slices.Contains(p.ticked, c.value) {
			text = "[x] " + text
		} else if p.several != nil {
			text = "[ ] " + text
		}
		lines = append(lines, theme.Clip(listRow(text, from+i == p.cursor.at, width), width))
	}
	return p.title, lines
}
