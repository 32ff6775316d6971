// Package widget holds the parts that screens are made of: keys, lists, tables,
// frames and dialogs. They know nothing of runs or trials, and do no I/O.
package widget

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"examen/ui/theme"
)

// Key is a key, its help and its action, so that the three cannot disagree.
type Key struct {
	Label, Help string // with no label, the key is in neither the help nor the footer
	IsMinor     bool   // it is in the help, but not in the footer

	actions []action
	typed   func(tea.KeyMsg)
}

type action struct {
	names []string
	do    func()
}

// Bind makes a key. Its label is its name, unless names are given. A name is as
// Bubble Tea spells it, or "space".
func Bind(label, help string, do func(), names ...string) Key {
	if len(names) == 0 {
		names = []string{label}
	}
	return Key{Label: label, Help: help, actions: []action{{names, do}}}
}

// Unlisted makes a key that needs no help.
func Unlisted(do func(), names ...string) Key { return Bind("", "", do, names...) }

// Pair makes keys that go back (−1) and forward (+1). Each way is a list of
// names, parted by spaces.
func Pair(label, help string, do func(direction int), back, forward string) Key {
	goBack, goForward := func() { do(-1) }, func() { do(+1) }
	return Bind(label, help, goBack, strings.Fields(back)...).Or(goForward, strings.Fields(forward)...)
}

// Sideways is the Pair of left and right.
func Sideways(help string, do func(direction int)) Key {
	return Pair("←→", help, do, "left h", "right l")
}

// Digits binds 1 to count. do is given the place, from 0.
func Digits(help string, count int, do func(place int)) Key {
	key := Key{Label: "1-" + strconv.Itoa(count), Help: help}
	for place := range count {
		key = key.Or(func() { do(place) }, strconv.Itoa(place+1))
	}
	return key
}

// Typing takes every key that no earlier one has.
func Typing(typed func(tea.KeyMsg)) Key { return Key{typed: typed} }

// Or adds other keys under the same help.
func (k Key) Or(do func(), names ...string) Key {
	k.actions = append(slices.Clip(k.actions), action{names, do})
	return k
}

// Minor keeps the key out of the footer.
func (k Key) Minor() Key {
	k.IsMinor = true
	return k
}

// When is the key, or else one that does nothing and is listed nowhere.
func (k Key) When(enabled bool) Key {
	if !enabled {
		return Key{}
	}
	return k
}

// Action finds what the first key that matches would do. It is nil if none does.
func Action(keys []Key, msg tea.KeyMsg) func() {
	name := msg.String()
	if name == " " {
		name = "space"
	}
	for _, key := range keys {
		if key.typed != nil {
			return func() { key.typed(msg) }
		}
		for _, action := range key.actions {
			if slices.Contains(action.names, name) {
				return action.do
			}
		}
	}
	return nil
}

// ToEnd is more rows than any list has.
const ToEnd = 1 << 30

// Motions are the keys that move, on every screen that has rows. The first is the arrows.
func Motions(page int, move func(rows int)) []Key {
	by := func(rows int) func(int) {
		return func(direction int) { move(direction * rows) }
	}
	const pageUp, pageDown = "pgup ctrl+u ctrl+b", "pgdown ctrl+d ctrl+f"
	return []Key{
		Pair("↑↓ jk", "move", by(1), "up k", "down j").Minor(),
		Pair("pgup pgdn", "by a page; also ctrl+u, ctrl+d", by(max(1, page)), pageUp, pageDown).Minor(),
		Pair("g G", "to the start, the end", by(ToEnd), "g home", "G end").Minor(),
	}
}

// Hint is a key and what it does, as the footer shows them.
func Hint(keys, does string) string {
	return theme.Title.Paint(keys) + " " + theme.Faint.Paint(does) + "  "
}

// Clicked reports whether the left button went down.
func Clicked(msg tea.MouseMsg) bool {
	return msg.Action == tea.MouseActionPress && msg.Button == tea.MouseButtonLeft
}

// WheelRows is how far one notch of the wheel scrolls text.
const WheelRows = 3

// Wheel is +1 for a notch down, −1 for one up, and otherwise 0.
func Wheel(msg tea.MouseMsg) int {
	switch msg.Button {
	case tea.MouseButtonWheelUp:
		return -1
	case tea.MouseButtonWheelDown:
		return +1
	}
	return 0
}
