package dashboard

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

const (
	leastWidth, leastHeight = 60, 16
	brand                   = " examen  "
	toastTime               = 4 * time.Second
)

// toast is a passing message above the footer.
type toast struct {
	text  string
	style theme.Style
	until time.Time
}

func (a *app) say(text string)  { a.announce(text, theme.Accent, toastTime) }
func (a *app) warn(text string) { a.announce(text, theme.Bad, 2*toastTime) }

func (a *app) announce(text string, style theme.Style, lasting time.Duration) {
	a.toast = toast{text, style, time.Now().Add(lasting)}
	a.stir() // so that it is taken down
}

func (a *app) View() string {
	if a.width == 0 {
		return ""
	} else if a.width < leastWidth || a.height < leastHeight {
		return strings.Join(theme.Wrap(fmt.Sprintf("examen needs a window of %d×%d or more. q quits.", leastWidth, leastHeight), a.width), "\n")
	}
	height := a.height - 2
	body := block(a.showing().view(a.width, height), a.width, height)
	if a.quitting {
		body[height-1] = theme.Fit(theme.Accent.Paint(" » Storing the replies in flight… q again gives them up."), a.width)
	} else if time.Now().Before(a.toast.until) {
		body[height-1] = theme.Fit(a.toast.style.Paint(" » "+safe.Cells(a.toast.text)), a.width)
	}
	footer := a.footer()
	if a.dialog != nil {
		overlay(body, a.dialog, a.width)
		footer = " " + a.dialog.hints()
	}
	for i, line := range body {
		// Bubble Tea measures some scripts narrower than terminals draw them, and
		// would erase the border to fill the line. These spaces make up its count.
		if short := a.width - ansi.StringWidth(line); short > 0 {
			body[i] = strings.Repeat(" ", short) + "\r" + line
		}
	}
	return strings.Join(slices.Concat([]string{a.tabBar()}, body, []string{theme.Clip(footer, a.width)}), "\n")
}

func (a *app) tabBar() string {
	bar := theme.Title.Paint(brand)
	for t, name := range tabNames {
		if tab(t) == a.tab {
			bar += theme.Selected.Paint("[" + name + "]")
		} else {
			bar += " " + name + " "
		}
	}
	note := ""
	if run := a.currentRun(); run != nil && a.tab != browseTab && a.tab != tagsTab {
		note = wording.Join("run "+run.ID, safe.Cells(run.Study))
	}
	if len(a.jobs) > 1 || len(a.jobs) == 1 && a.tab != liveTab && a.tab != runsTab {
		note = wording.Join(note, fmt.Sprintf("%d live", len(a.jobs)))
	}
	return bar + theme.Right(theme.Faint.Paint(note+" "), a.width-theme.Width(bar))
}

func tabAt(x int) (tab, bool) {
	x -= len(brand)
	for t, name := range tabNames {
		if x >= 0 && x < len(name)+2 {
			return tab(t), true
		}
		x -= len(name) + 2
	}
	return 0, false
}

func hint(keys, does string) string {
	return theme.Title.Paint(keys) + " " + theme.Faint.Paint(does) + "  "
}

// footer has as many of the screen's keys as fit.
func (a *app) footer() string {
	always := hint("?", "help") + hint("q", "quit")
	if len(a.opened) > 0 {
		always = hint("esc", "back") + hint("?", "help")
	}
	line := " "
	for _, b := range append(a.showing().keys(), bind("tab", "next screen", nil).when(len(a.opened) == 0)) {
		next := hint(b.Help().Key, b.Help().Desc)
		if b.Enabled() && !b.minor && b.Help().Key != "" && theme.Width(line+next+always)-2 <= a.width {
			line += next
		}
	}
	return strings.TrimRight(line+always, " ")
}
