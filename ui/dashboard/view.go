package dashboard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

const (
	leastWidth, leastHeight = 60, 16
	brand                   = " examen  "
)

func (a *app) View() string {
	width := a.size.Width
	if width == 0 {
		return ""
	}
	if width < leastWidth || a.size.Height < leastHeight {
		text := fmt.Sprintf("examen needs a window of %d×%d or more. q quits.", leastWidth, leastHeight)
		return strings.Join(theme.Wrap(text, width), "\n")
	}
	body, status := widget.Block(a.screen().View(), a.body()), a.status()
	if status != "" {
		body[len(body)-1] = theme.Fit(status, width)
	}
	footer := ""
	switch {
	case a.quitting():
	case a.dialog != nil:
		body, footer = a.dialog.Over(body), " "+a.dialog.Hints()
	default:
		footer = a.footer()
	}
	for i, line := range body {
		// Bubble Tea measures some scripts narrower than terminals draw them, and
		// would erase the border to fill the line. These spaces make up its count.
		short := width - ansi.StringWidth(line)
		if short > 0 {
			body[i] = strings.Repeat(" ", short) + "\r" + line
		}
	}
	return strings.Join(slices.Concat([]string{a.tabBar()}, body, []string{theme.Clip(footer, width)}), "\n")
}

// status is the line that covers the screen's last, or empty.
func (a *app) status() string {
	const noticeable = 4 // ticks
	switch {
	case a.quitting() && a.jobs.Count() > 0:
		return theme.Accent.Paint(" » Storing the replies in flight… Ctrl-C gives them up.")
	case a.quitting():
		return theme.Accent.Paint(" » Finishing…")
	case a.heldTicks > noticeable:
		return theme.Accent.Paint(" » One moment… Keys that you press will follow.")
	case a.toast.text != "":
		return a.toast.style.Paint(" » " + a.toast.text)
	}
	return ""
}

func (a *app) tabBar() string {
	bar := theme.Title.Paint(brand)
	for id, tab := range a.tabs {
		if tabID(id) == a.tab {
			bar += theme.Selected.Paint("[" + tab.name + "]")
		} else {
			bar += " " + tab.name + " "
		}
	}
	note, run, jobs := "", a.runs.Current(), a.jobs.Count()
	if run != nil && a.tabs[a.tab].ofRun {
		note = wording.Join("run "+run.ID, safe.Cells(run.Study))
	}
	if jobs > 1 || jobs == 1 && a.tab != liveTab && a.tab != runsTab {
		note = wording.Join(note, fmt.Sprintf("%d live", jobs))
	}
	return bar + theme.Right(theme.Faint.Paint(note+" "), a.size.Width-theme.Width(bar))
}

func (a *app) tabAt(x int) (id tabID, ok bool) {
	x -= len(brand)
	for id, tab := range a.tabs {
		if x >= 0 && x < len(tab.name)+2 {
			return tabID(id), true
		}
		x -= len(tab.name) + 2
	}
	return 0, false
}

// footer has as many of the screen's keys as fit.
func (a *app) footer() string {
	keys, always := a.screen().Keys(), widget.Hint("esc", "back")+widget.Hint("?", "help")
	if len(a.opened) == 0 {
		keys = append(keys, widget.Key{Label: "tab", Help: "next screen"})
		always = widget.Hint("?", "help") + widget.Hint("q", "quit")
	}
	line := " "
	for _, key := range keys {
		hint := widget.Hint(key.Label, key.Help)
		if key.Label != "" && !key.IsMinor && theme.Width(line+hint+always)-2 <= a.size.Width {
			line += hint
		}
	}
	return strings.TrimRight(line+always, " ")
}

const glossary = "Apparent is the change that a benchmark would report, and real the change on a fair test. " +
	"Akrasia is reasoning to one thing, then doing another."

// help lists the keys in two columns, where they fit.
func (a *app) help() {
	const half = 36
	list := func(title string, keys []widget.Key) []string {
		lines := []string{theme.Bold.Paint(title)}
		for _, key := range keys {
			if key.Label != "" {
				lines = append(lines, widget.Hanging(theme.Title.Paint(theme.Fit(key.Label, 10)), key.Help, half-1)...)
			}
		}
		return lines
	}
	here := list("Here", a.screen().Keys())
	words := append([]string{"", theme.Bold.Paint("Words")}, theme.Wrap(glossary, half-2)...)
	everywhere := slices.Concat(list("Everywhere", a.globalKeys()), words)
	a.Ask(&widget.Message{Title: "Keys", Width: 2 * half, Lines: func(width int) []string {
		if width < 2*half {
			return slices.Concat(here, []string{""}, everywhere)
		}
		height := max(len(here), len(everywhere))
		return widget.Beside(
			widget.Block(here, widget.Size{Width: half + 1, Height: height}),
			widget.Block(everywhere, widget.Size{Width: half - 1, Height: height}),
		)
	}})
}
