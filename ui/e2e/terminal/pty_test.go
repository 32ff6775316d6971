//go:build unix

package terminal_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/creack/pty"

	"examen/ui/e2e/testdata/clitest"
)

// silentTerminal runs examen on a terminal that answers no question.
type silentTerminal struct {
	t       testing.TB
	command *exec.Cmd
	tty     *os.File
	output  []byte
}

func startSilent(u *clitest.User, args ...string) *silentTerminal {
	command := u.Command(args...)
	command.Env = append(slices.Clone(command.Env), "TERM=xterm-256color")
	tty, err := pty.StartWithSize(command, &pty.Winsize{Cols: 200, Rows: 50})
	if err != nil {
		u.T.Fatal(err)
	}
	return &silentTerminal{t: u.T, command: command, tty: tty}
}

func (s *silentTerminal) await(text string) {
	buffer := make([]byte, 64<<10)
	defer time.AfterFunc(patience, func() { _ = s.command.Process.Kill() }).Stop()
	for from := len(s.output); !bytes.Contains(s.output[from:], []byte(text)); {
		n, err := s.tty.Read(buffer)
		s.output = append(s.output, buffer[:n]...)
		if err != nil {
			s.t.Fatalf("never saw %q: %v", text, err)
		}
	}
}

func (s *silentTerminal) press(keys string) {
	if _, err := s.tty.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
}

// quit returns the CPU time that the process used.
func (s *silentTerminal) quit() time.Duration {
	s.press("q")
	_, _ = io.Copy(io.Discard, s.tty) // ends with an error once the other side closes
	if err := s.command.Wait(); err != nil {
		s.t.Fatal(err)
	}
	_ = s.tty.Close()
	return s.command.ProcessState.UserTime() + s.command.ProcessState.SystemTime()
}

// Bubble Tea would ask for the background colour and wait five seconds, were it
// not for the order in which packages are initialised. See package theme.
func TestStartUpAsksTheTerminalNothing(t *testing.T) {
	t.Parallel()
	term := startSilent(clitest.NewUser(t))
	term.await("no runs here yet")
	term.quit()
	if bytes.Contains(term.output, []byte("\x1b]11;?")) || bytes.Contains(term.output, []byte("\x1b[6n")) {
		t.Errorf("a query went out: %.100q", term.output)
	}
}

func TestAClosedTerminalLosesNoReply(t *testing.T) {
	t.Parallel()
	u, server := slowReplies(t)
	term := startSilent(u, "run", "s.yaml", "--concurrency", "8")
	term.await("Hmm.")
	_ = term.tty.Close()
	defer time.AfterFunc(patience, func() { _ = term.command.Process.Kill() }).Stop()
	_ = term.command.Wait() // it reports that it was interrupted
	allStored(u, server)
}
