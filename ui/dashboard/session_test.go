package dashboard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"examen/data/materials"
	"examen/data/record"
	"examen/runner"
	"examen/ui/dashboard/state"
	"examen/ui/e2e/testdata/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// session is the program's loop without a terminal or a clock. The test decides
// when each command runs.
type session struct {
	*app
	t       fataler
	pending []tea.Cmd
}

// open shows a copy of the user's database at 80×24, from a folder of its own. It starts no job.
func open(t fataler, u *clitest.User) *session {
	dir := u.T.TempDir()
	u.T.Chdir(dir)
	pristine, err := os.ReadFile(u.Path("examen.db"))
	must(t, err)
	must(t, os.WriteFile("examen.db", pristine, 0o600))
	database := filepath.Join(dir, "examen.db")
	lab, err := runner.Open(runner.Config{Database: database, Dir: dir, Materials: materials.Source{Dir: dir}})
	must(t, err)
	list, err := state.FirstList(lab.DB)
	must(t, err)
	s := &session{app: newApp(Config{Lab: lab}, list), t: t}
	s.setClipboard = func(string) {}
	s.jobs.StopAll()
	s.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	s.refresh()
	s.send(nil)
	s.settle()
	return s
}

func (s *session) send(msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		s.pending = append(s.pending, batch...)
		return
	}
	_, cmd := s.Update(msg)
	if cmd != nil {
		s.pending = append(s.pending, cmd)
	}
}

// complete runs one of the pending commands.
func (s *session) complete(i int) {
	cmd := s.pending[i]
	s.pending = slices.Delete(s.pending, i, i+1)
	s.send(cmd())
}

func (s *session) settle() {
	for len(s.pending) > 0 {
		s.complete(0)
	}
}

var namedKeys = map[string]tea.KeyType{
	"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "pgdown": tea.KeyPgDown, "space": tea.KeySpace,
}

// typeAhead sends keys, parted by spaces, and runs no command. A word that names no key is typed.
func (s *session) typeAhead(keys string) {
	for _, name := range strings.Fields(keys) {
		if kind, ok := namedKeys[name]; ok {
			s.send(tea.KeyMsg{Type: kind})
		} else {
			s.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)})
		}
	}
}

func (s *session) text() string { return ansi.Strip(s.View()) }

// coded lists the tags and reviews that the database holds.
func (s *session) coded() (lines []string) {
	runs, err := s.db.Runs()
	must(s.t, err)
	for _, run := range runs {
		for t, err := range s.db.All(context.Background(), run.ID) {
			must(s.t, err)
			for _, tag := range t.Tags {
				lines = append(lines, fmt.Sprintf("%s#%d %s %q %s", run.ID, t.Seq, tag.Label, tag.Quote, tag.Note))
			}
			for _, reading := range t.Readings {
				if reading.By == record.ByPerson {
					lines = append(lines, fmt.Sprintf("%s#%d %s", run.ID, t.Seq, reading.Answer))
				}
			}
		}
	}
	return lines
}
