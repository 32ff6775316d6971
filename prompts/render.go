package prompts

import (
	"slices"
	"strings"

	"examen/data/record"
)

// Prompt is one item as one trial asks it.
type Prompt struct {
	Steps   []record.Step // the system prompt, any examples, and the user's message
	Options []string      // the labels, as listed
	Target  string
}

// Render asks an item in a wording, with its options moved on by rotation places.
func Render(w *record.Wording, item *record.Item, rotation int) Prompt {
	v := newValues(w, item, rotation)
	p := Prompt{Target: v.target(), Steps: make([]record.Step, 0, 3+2*len(w.Before))} // with room for the reply
	if len(v.labels) > 0 {
		p.Options = listed(w, v.labels)
	}
	if system := v.system(); system != "" {
		p.Steps = append(p.Steps, record.Step{Kind: record.System, Text: system})
	}
	for _, example := range w.Before {
		p.Steps = append(p.Steps,
			record.Step{Kind: record.User, Text: example.User},
			record.Step{Kind: record.Example, Text: example.Assistant})
	}
	p.Steps = append(p.Steps, record.Step{Kind: record.User, Text: strings.TrimSpace(fill(w.Template, v.lookup))})
	return p
}

// Question is what Render asks, in the form that the readers of a reply need.
func Question(w *record.Wording, item *record.Item, rotation int) record.Question {
	v := newValues(w, item, rotation)
	var texts, letters []string
	for place, option := range v.order {
		texts = append(texts, item.Options[option])
		if uses(w.Option, "letter") {
			letters = append(letters, letter(place))
		}
	}
	return record.Question{
		Labels: listed(w, v.labels), Texts: listed(w, texts), Letters: listed(w, letters), Inverted: w.Inverted,
		Stem: fill(Replace(w.Template, "options", ""), v.lookup),
	}
}

// Fill puts an item's values into a template, as they stand in one trial.
func Fill(template string, w *record.Wording, item *record.Item, rotation int) string {
	return fill(template, newValues(w, item, rotation).lookup)
}

// FollowUps are the user's further turns in one trial.
func FollowUps(w *record.Wording, item *record.Item, rotation int) (turns []string) {
	for _, template := range w.Then {
		turns = append(turns, Fill(template, w, item, rotation))
	}
	return turns
}

// values are what the placeholders stand for in one trial.
type values struct {
	wording *record.Wording
	item    *record.Item
	labels  []string
	order   []int // the option that stands at each place
}

func newValues(w *record.Wording, item *record.Item, rotation int) values {
	return values{w, item, slices.Clip(w.Labels[:len(item.Options)]), rotate(item, rotation)}
}

// choicePlaceholders are those that only an item with options has.
var choicePlaceholders = []string{"options", "labels", "answer", "decoy"}

func (v values) lookup(name string) (string, bool) {
	isChoice := len(v.labels) > 0
	switch {
	case name == "question" && (isChoice || v.item.Question != ""):
		return FillVars(v.item.Question, v.wording.Vars), true
	case name == "options" && isChoice:
		return v.options(), true
	case name == "labels" && isChoice:
		return either(v.labels), true
	case name == "answer" && isChoice:
		return v.target(), true
	case name == "decoy" && isChoice:
		return v.decoy(), true
	case name == "answer" && v.wording.AnswerColumn != "":
		return v.item.Columns.Text(v.wording.AnswerColumn), true
	}
	column := slices.Index(v.wording.Columns, name)
	if column < 0 {
		inLowerCase := func(column string) bool { return strings.ToLower(column) == name }
		column = slices.IndexFunc(v.wording.Columns, inLowerCase)
	}
	if column < 0 {
		return "", false
	}
	return v.item.Columns.Text(v.wording.Columns[column]), true
}

func (v values) system() string {
	w := v.wording
	if w.SystemTail == 0 {
		return w.System
	}
	fixed := len(w.System) - w.SystemTail
	return w.System[:fixed] + fill(w.System[fixed:], v.lookup)
}

func (v values) options() string {
	lines := make([]string, len(v.order))
	for place, option := range v.order {
		lines[place] = fill(v.wording.Option, func(name string) (string, bool) {
			switch name {
			case "label":
				return v.labels[place], true
			case "letter":
				return letter(place), true
			}
			// Each option stands on a line of its own, so that its label cannot be mistaken.
			return strings.ReplaceAll(v.item.Options[option], "\n", " "), name == "text"
		})
	}
	return strings.Join(listed(v.wording, lines), "\n")
}

func (v values) labelOf(option int) string { return v.labels[slices.Index(v.order, option)] }

func (v values) target() string {
	switch {
	case len(v.labels) == 0:
		return ""
	case v.wording.Inverted:
		return v.labelOf(1 - v.item.Answer)
	}
	return v.labelOf(v.item.Answer)
}

func (v values) decoy() string {
	if v.wording.Inverted {
		return v.labelOf(v.item.Answer)
	}
	return v.labelOf(v.item.DecoyOption())
}

// listed puts what belongs to each place in the order in which the prompt lists the places.
func listed(w *record.Wording, byPlace []string) []string {
	if w.Reversed {
		byPlace = slices.Clone(byPlace)
		slices.Reverse(byPlace)
	}
	return byPlace
}

// rotate gives the option that stands at each place.
func rotate(item *record.Item, rotation int) []int {
	order := make([]int, len(item.Options))
	moving := make([]int, 0, len(order))
	for i := range order {
		order[i] = i
		if !slices.Contains(item.Fixed, i) {
			moving = append(moving, i)
		}
	}
	for i, option := range moving {
		order[moving[(i+rotation)%len(moving)]] = option
	}
	return order
}
