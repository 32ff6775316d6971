package terminal_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"examen/data/store"
	"examen/ui/e2e/testdata/clitest"
)

// tagsOf lists the first run's, each as its trial's number and its label.
func tagsOf(u *clitest.User) (tags []string) {
	u.T.Helper()
	db, err := store.Open(u.Path("examen.db"))
	if err != nil {
		u.T.Fatal(err)
	}
	defer db.Close()
	stored, err := db.Coding("1")
	if err != nil {
		u.T.Fatal(err)
	}
	for _, tag := range stored.Tags {
		tags = append(tags, strconv.FormatUint(tag.Seq, 10)+tag.Label)
	}
	return tags
}

func TestTaggingAndThenTheNextTrialMovesOn(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t), 80, 24)
	term.Run("run", "demo", "--limit", "2")
	term.start()
	term.press("4", "Enter")
	for i, label := range []string{"a", "b", "c", "d"} {
		term.see("─ 1#" + strconv.Itoa(i+1) + " ")
		term.press("v", "t", label, "Enter", "Enter")
		term.see("# " + label)
		term.press("]")
	}
	term.press("Escape")
	term.see("› 1#5 ", "1#4 .*#d")
	if got := tagsOf(term.User); !slices.Equal(got, []string{"1a", "2b", "3c", "4d"}) {
		t.Errorf("tagged %q", got)
	}
}

func TestKeysTypedWhileTheDatabaseIsLockedLandInOrderAndOutliveAQuit(t *testing.T) {
	t.Parallel()
	for _, quit := range []string{"q", "C-c"} {
		t.Run(quit, func(t *testing.T) {
			t.Parallel()
			term := newTerminal(clitest.NewUser(t), 80, 24)
			term.Run("run", "demo", "--limit", "2")
			term.start()
			term.see("✓ done")
			lock, err := bolt.Open(term.Path("examen.db"), 0o600, nil)
			if err != nil {
				t.Fatal(err)
			}
			term.press(strings.Fields("4 j Enter v t a Enter Enter ] v 1 u ] ] v t b Enter Enter")...)
			term.see("Keys that you press will follow") // so the screen is still drawn
			term.press(quit)
			_ = lock.Close()
			term.exits(0)
			if got := tagsOf(term.User); !slices.Equal(got, []string{"2a", "5b"}) {
				t.Errorf("tagged %q", got)
			}
		})
	}
}

func TestSaveAsRefusesWhatTheCommandsRefuse(t *testing.T) {
	t.Parallel()
	const questions = "question,a,b,answer\nWhich?,this,that,A\n"
	term := newTerminal(clitest.NewUser(t), 120, 30)
	term.Write("q.csv", questions)
	term.Write("s.yaml", "models: [sim/steady]\ndatasets: [{file: q.csv}]\nconditions: [{name: plain}]\n")
	term.Write("old.csv", "old")
	term.Run("run", "s.yaml")
	term.Run("run", "demo", "--limit", "1") // the input is of another run than this, which is saved
	term.Run("backup", "other.dat")
	if err := os.Symlink("q.csv", term.Path("link.csv")); err != nil {
		t.Fatal(err)
	}
	term.start()
	term.press("e", "csv", "Enter")
	for _, c := range []struct{ name, refusal string }{
		{"q.csv", "is one of a run's inputs"},
		{"./link.csv", "is one of a run's inputs"},
		{"examen.db", "is a database"},
		{"other.dat", "is a database"},
		{"trials.pdf", "does not write"},
		{"trials.html", "does not write"},
	} {
		term.press("C-u", c.name, "Enter")
		term.see("Not saved. " + c.name + ".*" + c.refusal)
	}
	term.press("C-u", "old.csv", "Enter")
	term.see("Replace it")
	term.press("y", "q")
	term.exits(0)
	if saved(term.User, "q.csv") != questions || !strings.Contains(saved(term.User, "old.csv"), "sim/swayed") {
		t.Errorf("q.csv is %q, and old.csv %q", saved(term.User, "q.csv"), saved(term.User, "old.csv"))
	}
	term.Run("runs", "--db", "other.dat")
}
