// Package screen is the contract between the dashboard and its screens.
package screen

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"examen/ui/dashboard/widget"
	"examen/ui/theme"
)

// Screen fills the space between the tabs and the footer. None of its methods
// does I/O, which is for package task.
type Screen interface {
	// Refresh catches up with the runs, and asks for what is missing. It is called
	// when the screen appears, and often while it shows and anything is changing.
	Refresh()
	// Layout fits the screen to a size. It is called after every change.
	Layout(widget.Size)
	// Keys lists those that work now, the most useful first. It changes nothing.
	Keys() []widget.Key
	// Mouse is given a place counted from the screen's own corner.
	Mouse(tea.MouseMsg)
	// View draws what Layout left. It changes nothing.
	View() []string
}

// Loader is a screen whose keys can depend on a slow read.
type Loader interface {
	// Loading reports whether keys must wait. Those that leave the screen never do.
	Loading() bool
}

// Shell is what a screen can ask of the dashboard.
type Shell interface {
	// Say and Warn show a line of plain text for a moment.
	Say(text string)
	Warn(text string)
	// Ask shows a dialog.
	Ask(widget.Dialog)
	// Open shows a screen on top of this one, until Esc or Back.
	Open(Screen)
	Back()
	// Copy sets the clipboard.
	Copy(text string)
	// Edit hands the terminal to the user's editor, and calls done when that has ended well.
	Edit(path string, done func())
}

// NoRuns is what a screen shows of an empty database.
func NoRuns(size widget.Size) []string {
	next := "Press " + theme.Title.Paint("esc") + " for the Runs screen, and start one there."
	return widget.Notice(size, "There is no run yet.", next)
}

// AskNumber asks for a number of 0 or more. 0 stands for none, and is shown as nothing.
func AskNumber(shell Shell, title, prompt string, now float64, then func(float64)) {
	p := &widget.Picker{Title: title, Prompt: prompt, Free: true}
	if now > 0 {
		p.Text = strconv.FormatFloat(now, 'f', -1, 64)
	}
	p.One = func(text string) {
		number, err := strconv.ParseFloat(cmp.Or(strings.TrimPrefix(text, "$"), "0"), 64)
		if err != nil || !(number >= 0 && number < 1e9) {
			shell.Warn(fmt.Sprintf("%q is not a number of 0 or more.", text))
			return
		}
		then(number)
	}
	shell.Ask(p)
}
