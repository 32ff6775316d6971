// Package output is the screen of what a watched command prints. A watch
// with no command shows the lines that send an agent to it.
package output

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"examen/runner/watch"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// Screen follows the end of the output, until it is scrolled.
type Screen struct {
	Shell screen.Shell
	Watch *watch.Watch
	// Until closes the screen once it reports true. It may be nil.
	Until func() bool

	size    widget.Size
	text    string
	written int
	rows    []string // only the last few while it follows
	back    int      // rows from the end
}

func (s *Screen) Refresh() {
	if s.Until != nil && s.Until() {
		s.Shell.Back()
	}
	if written := s.Watch.Output.Written(); written != s.written && s.back == 0 {
		s.text, s.written, s.rows = s.Watch.Output.String(), written, nil
	}
}

func (s *Screen) Layout(size widget.Size) {
	if size == s.size && s.rows != nil {
		return
	}
	s.size = size
	s.wrap(s.back > 0)
	s.scroll(0)
}

func (s *Screen) wrap(whole bool) {
	const screenful = 32 << 10 // bytes
	text := s.text
	if !whole {
		text = text[max(0, len(text)-screenful):]
	}
	s.rows = []string{}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		line = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar writes over itself
		line = safe.Cells(strings.ReplaceAll(ansi.Strip(line), "\t", "    "))
		s.rows = append(s.rows, strings.Split(ansi.Hardwrap(line, s.size.Width-2, true), "\n")...)
	}
}

func (s *Screen) scroll(rows int) {
	if s.back == 0 && rows < 0 {
		s.wrap(true)
	}
	s.back = max(0, min(s.back-rows, len(s.rows)-s.size.Inside().Height))
}

func (s *Screen) Keys() []widget.Key {
	if !s.Watch.HasCommand() {
		return []widget.Key{widget.Bind("y", "copy", func() { s.Shell.Copy(wording.Exports(s.Watch.Environment)) })}
	}
	motions := widget.Motions(s.size.Height-3, s.scroll)
	motions[0].Help, motions[0].IsMinor = "scroll", false
	return append(motions, widget.Bind("y", "copy", func() { s.Shell.Copy(ansi.Strip(s.Watch.Output.String())) }))
}

func (s *Screen) Mouse(msg tea.MouseMsg) { s.scroll(widget.WheelRows * widget.Wheel(msg)) }

func (s *Screen) View() []string {
	if !s.Watch.HasCommand() {
		return s.addresses()
	}
	frame := widget.Frame{Title: theme.Bold.Paint("Your agent's output"), Foot: theme.Accent.Paint("● running")}
	if status, ended := s.Watch.Status(); ended {
		frame.Foot = fmt.Sprint("exited with status ", status)
	}
	if s.back > 0 {
		frame.Place = theme.Warn.Paint("held; G follows")
	}
	end := len(s.rows) - s.back
	return frame.Around(s.rows[max(0, end-s.size.Inside().Height):end], s.size)
}

// addresses has no frame, so that the lines can be selected.
func (s *Screen) addresses() []string {
	const lead = "Give these lines to the terminal that will run your agent. y copies them."
	lines := ansi.Hardwrap(safe.Text(wording.Exports(s.Watch.Environment)), s.size.Width, true)
	blank := []string{""}
	return slices.Concat(blank, widget.Paragraph(lead, theme.Bold, "", s.size.Width), blank, strings.Split(lines, "\n"))
}
