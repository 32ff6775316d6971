package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"examen/data/record"
	"examen/data/textfile"
	"examen/runner/transfer"
	"examen/ui/safe"
	"examen/ui/theme"
)

// write sends a result to standard output, or to the file of -o.
func (a *app) write(result func(io.Writer) error) error {
	if a.writesFile() {
		if err := a.checkOutput(); err != nil {
			return err
		}
		return textfile.Write(a.output, func(w io.Writer) error {
			return a.untilInterrupted(func() error { return result(w) })
		})
	}
	out := bufio.NewWriterSize(a.stdout, 64<<10)
	return a.untilInterrupted(func() error { return errors.Join(result(out), out.Flush()) })
}

// untilInterrupted abandons work at a signal, even if it is stuck on a full pipe. The process is about to end.
func (a *app) untilInterrupted(work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-a.interrupted:
		return errInterrupted
	}
}

// writesFile is false for /dev/stdout too, which may be a log that is being added to.
func (a *app) writesFile() bool {
	return a.output != "" && a.output != "-" && a.output != "/dev/stdout"
}

// checkOutput refuses an -o that cannot be written, or that would destroy a database or a run's input.
func (a *app) checkOutput(designs ...*record.Design) error {
	if !a.writesFile() {
		return nil
	}
	if a.opened == nil {
		return cmp.Or(transfer.CheckOutput(a.db, a.output, designs...), textfile.CheckWritable(a.output))
	}
	return cmp.Or(a.opened.CheckOutput(a.output, designs...), textfile.CheckWritable(a.output))
}

func (a *app) width() int {
	if a.output != "" {
		return 0
	}
	return max(0, terminalWidth(a.stdout))
}

// writeTable aligns columns of untrusted text.
func writeTable(w io.Writer, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = safe.Line(row[i])
			widths[i] = max(widths[i], theme.Width(row[i]))
		}
	}
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += theme.Fit(cell, widths[i]+2)
		}
		fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
}

// statusLine is one line that is redrawn on a terminal, and printed now and then
// to a log.
type statusLine struct {
	out   io.Writer
	width int
	shown time.Time
	text  string
}

func newStatusLine(out io.Writer) *statusLine {
	return &statusLine{out: out, width: terminalWidth(out), shown: time.Now()}
}

func (s *statusLine) show(text string) {
	switch {
	case s.width > 0 && time.Since(s.shown) > 50*time.Millisecond:
		fmt.Fprint(s.out, "\r"+theme.Fit(safe.Line(text), s.width-1))
	case s.width <= 0 && time.Since(s.shown) > 2*time.Second && text != s.text:
		fmt.Fprintln(s.out, safe.Line(text))
	default:
		return
	}
	s.shown, s.text = time.Now(), text
}

// say prints a line that stays.
func (s *statusLine) say(text string) {
	s.clear()
	fmt.Fprintln(s.out, safe.Line(text))
}

func (s *statusLine) clear() {
	if s.width > 0 && s.text != "" {
		fmt.Fprint(s.out, "\r"+theme.Fit("", s.width-1)+"\r")
	}
}
