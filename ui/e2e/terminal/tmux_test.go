package terminal_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"examen/ui/e2e/testdata/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

const patience = 90 * time.Second // for a busy machine; no test waits this long to pass

// terminal is a shell in a tmux server of its own.
type terminal struct {
	*clitest.User
	socket string
}

func newTerminal(u *clitest.User, width, height int) *terminal {
	u.T.Helper()
	if _, err := exec.LookPath("tmux"); err != nil {
		u.T.Skip("tmux is not installed")
	}
	dir, err := os.MkdirTemp("", "tmux") // a socket's path must be short
	if err != nil {
		u.T.Fatal(err)
	}
	term := &terminal{u, filepath.Join(dir, "socket")}
	u.Write("tmux.conf", "set -g status off\nset -g escape-time 0\nset -g set-clipboard on\n")
	term.tmux("-f", u.Path("tmux.conf"), "new-session", "-d", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "sh")
	u.T.Cleanup(func() {
		term.killExamen()
		term.tmux("kill-server")
		_ = os.RemoveAll(dir)
	})
	return term
}

// killExamen comes first, since a hang-up would leave it storing replies in a folder that is being deleted.
func (term *terminal) killExamen() {
	text, _ := os.ReadFile(term.Path("pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	isOurs := func() bool {
		folder, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", pid))
		return folder == term.Dir
	}
	for ; isOurs(); time.Sleep(5 * time.Millisecond) {
		if process, err := os.FindProcess(pid); err != nil || process.Kill() != nil {
			return
		}
	}
}

func (term *terminal) tmux(args ...string) string {
	term.T.Helper()
	command := exec.Command("tmux", append([]string{"-u", "-S", term.socket}, args...)...)
	command.Dir, command.Env = term.Dir, append(slices.Clone(term.Env), "SHELL=/bin/sh")
	output, err := command.CombinedOutput()
	if err != nil {
		term.T.Fatalf("tmux %q: %v\n%s", args, err, output)
	}
	return string(output)
}

// start runs examen, and waits for the dashboard.
func (term *terminal) start(args ...string) {
	term.T.Helper()
	term.press(fmt.Sprintf(`clear; sh -c 'echo $$ > pid; exec "%s" %s'; echo "exit $?"`, term.Binary, strings.Join(args, " ")), "Enter")
	term.see("Browse")
}

func (term *terminal) press(keys ...string) {
	term.T.Helper()
	for _, key := range keys {
		term.tmux("send-keys", "--", key)
		if key == "Escape" {
			time.Sleep(200 * time.Millisecond) // or the next key would read as Alt
		}
	}
}

// waitFor is the only way to look. One capture may hold parts of two frames, so
// every claim about the screen has to be one that is waited for.
func (term *terminal) waitFor(what string, test func(screen string) bool, options ...string) string {
	term.T.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(30 * time.Millisecond) {
		screen := term.tmux(append([]string{"capture-pane", "-p"}, options...)...)
		if test(screen) {
			return screen
		} else if time.Now().After(deadline) {
			term.T.Fatalf("never saw %s in:\n%s", what, screen)
		}
	}
}

// see waits until every pattern matches the screen at once.
func (term *terminal) see(patterns ...string) string {
	term.T.Helper()
	return term.seeWithout(`$.`, patterns...) // which nothing matches
}

func (term *terminal) seeWithout(unwanted string, patterns ...string) string {
	term.T.Helper()
	return term.waitFor(fmt.Sprintf("%q without %q", patterns, unwanted), func(screen string) bool {
		isMissing := func(pattern string) bool { return !regexp.MustCompile(pattern).MatchString(screen) }
		return isMissing(unwanted) && !slices.ContainsFunc(patterns, isMissing)
	})
}

// drag sweeps the mouse over text on screen, which must follow only narrow characters.
func (term *terminal) drag(text string, columns int) {
	term.T.Helper()
	for y, line := range strings.Split(term.see(text), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			x := len([]rune(before)) + 1
			for _, event := range []string{fmt.Sprintf("0;%d;%dM", x, y+1), fmt.Sprintf("32;%d;%dM", x+columns-1, y+1), fmt.Sprintf("0;%d;%dm", x+columns-1, y+1)} {
				term.tmux("send-keys", "-l", "\x1b[<"+event)
			}
			return
		}
	}
}

// exits checks the status, and that the terminal is as it was.
func (term *terminal) exits(status int) {
	term.T.Helper()
	term.see(fmt.Sprintf(`exit %d\n`, status))
	if modes := term.tmux("display", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{wrap_flag}"); strings.TrimSpace(modes) != "0 0 1 1" {
		term.T.Errorf("the terminal was not restored: alternate screen, mouse, cursor and wrapping are %s", modes)
	}
}
