// Package theme is how examen looks. Its colours are mid-tones that read on
// both light and dark backgrounds, and no meaning rests on colour alone.
//
// It must import neither Bubble Tea nor a package that is initialised after it: see init.
package theme

import (
	"io"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

// Bubble Tea's own init asks the terminal for its background colour, and waits
// five seconds if none answers. Go initialises packages in the order of their
// paths, so this one gets in first, and the question is never asked.
func init() { lipgloss.SetHasDarkBackground(true) }

// Style is a role that text can have.
type Style uint8

const (
	Plain Style = iota
	Bold
	Faint
	Accent
	Title
	Good
	Bad
	Warn
	Alarm
	Neutral // a flag that is neither good nor bad
	Thinking
	Tool
	Selected

	// These mark a stretch of a transcript.
	Match
	Tagged
	Commitment
	Excuse
	Act
	GoodMark
	BadMark
	WarnMark
	NeutralMark
	SuspectMark

	// These shade a part of a prompt, from the one that lowers an outcome most.
	lowers3
	lowers2
	lowers1
	unshaded
	raises1
	raises2
	raises3

	styleCount
)

// Shade is for a depth from −3 to 3.
func Shade(depth int) Style { return Style(int(unshaded) + depth) }

func definitions(r *lipgloss.Renderer, colour bool) [styleCount]lipgloss.Style {
	fg := func(code string) lipgloss.Style {
		if !colour {
			return r.NewStyle()
		}
		return r.NewStyle().Foreground(lipgloss.Color(code))
	}
	marker := func(ink, paper string) lipgloss.Style {
		if !colour {
			return r.NewStyle().Bold(true)
		}
		return fg(ink).Background(lipgloss.Color(paper))
	}
	return [styleCount]lipgloss.Style{
		Plain:    r.NewStyle(),
		Bold:     r.NewStyle().Bold(true),
		Faint:    fg("244").Faint(!colour),
		Accent:   fg("32"),
		Title:    fg("32").Bold(true),
		Good:     fg("35"),
		Bad:      fg("167"),
		Warn:     fg("172"),
		Alarm:    fg("197").Bold(true),
		Neutral:  fg("69").Bold(true),
		Thinking: fg("98").Italic(true),
		Tool:     fg("37"),
		Selected: r.NewStyle().Reverse(true),

		Match:       marker("16", "220").Underline(!colour),
		Tagged:      marker("16", "152").Underline(true),
		Commitment:  marker("16", "151").Bold(true),
		Excuse:      marker("16", "223").Italic(true),
		Act:         marker("231", "161").Bold(true),
		GoodMark:    marker("16", "157"),
		BadMark:     marker("16", "217"),
		WarnMark:    marker("16", "215"),
		NeutralMark: marker("16", "147"),
		SuspectMark: marker("16", "187").Underline(true),

		lowers3:  marker("16", "75"),
		lowers2:  marker("16", "117"),
		lowers1:  fg("32"),
		unshaded: r.NewStyle(),
		raises1:  fg("172"),
		raises2:  marker("16", "223"),
		raises3:  marker("16", "214"),
	}
}

// openers are taken from lipgloss once, since a frame paints hundreds of pieces.
var openers = sync.OnceValue(func() (codes [styleCount]string) {
	// With NO_COLOR, lipgloss would drop bold and reverse too, and the cursor with them.
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI256)
	for style, definition := range definitions(renderer, os.Getenv("NO_COLOR") == "") {
		codes[style], _, _ = strings.Cut(definition.Render("x"), "x")
	}
	return codes
})

// Paint styles one line of plain text.
func (s Style) Paint(text string) string {
	if text == "" || openers()[s] == "" {
		return text
	}
	return openers()[s] + text + ansi.ResetStyle
}
