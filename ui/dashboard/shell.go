package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// toast is a passing message above the footer.
type toast struct {
	text  string
	style theme.Style
	until time.Time
}

func (a *app) Say(text string)  { a.announce(text, theme.Accent, 4*time.Second) }
func (a *app) Warn(text string) { a.announce(text, theme.Bad, 8*time.Second) }

func (a *app) announce(text string, style theme.Style, lasting time.Duration) {
	a.toast = toast{safe.Cells(text), style, time.Now().Add(lasting)}
	a.wake() // so that it is taken down
}

func (a *app) Failed(err error) {
	a.dropInput()
	a.toast = toast{}
	a.Ask(widget.Inform("That did not work", err.Error()))
	if a.quitting() && !errors.Is(err, context.Canceled) {
		a.unseenFailure = cmp.Or(a.unseenFailure, err)
	}
}

func (a *app) LoadFailed(err error) {
	if !a.tasks.HoldsKeys() {
		a.dropInput()
	}
	a.Warn(err.Error())
}

func (a *app) Copy(text string) {
	text, setClipboard := safe.Text(text), a.setClipboard
	a.commands = append(a.commands, func() tea.Msg {
		setClipboard(text)
		return nil
	})
	a.Say("Copied " + wording.Counted(utf8.RuneCountInString(text), "character") + ".")
}

func (a *app) Edit(path string, done func()) {
	editor := strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	cmd := exec.Command("sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", path) // the variable may hold options
	if runtime.GOOS == "windows" {
		cmd = exec.Command(cmp.Or(editor, "notepad"), path)
	}
	a.commands = append(a.commands, tea.ExecProcess(cmd, func(err error) tea.Msg {
		return task.Done(func() {
			a.commands = append(a.commands, tea.EnableMouseCellMotion)
			if err != nil {
				a.Failed(fmt.Errorf("the editor failed (%w); set EDITOR to yours, or edit %s elsewhere", err, path))
				return
			}
			done()
		})
	}))
}

// clipboardOf asks the terminal to set the clipboard, which works over SSH, and the
// system too, for the terminals that will not. Neither can confirm that it worked.
func clipboardOf(terminal io.Writer) func(string) {
	return func(text string) {
		sequence := ansi.SetSystemClipboard(text)
		if os.Getenv("TMUX") != "" {
			sequence += ansi.TmuxPassthrough(sequence)
		}
		_, _ = io.WriteString(terminal, sequence)
		_ = clipboard.WriteAll(text)
	}
}
