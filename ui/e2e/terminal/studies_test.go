package terminal_test

import (
	"testing"

	"examen/ui/e2e/testdata/clitest"
)

func TestTheFormListsAStudysFilesAndAsksBeforeAHiddenOne(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t), 120, 40)
	term.Write(".diary", "Dear diary.")
	term.Write("theirs.yaml", "models: [sim/steady]\ndatasets: [demo/pleasantness]\nlimit: 2\n"+
		"conditions: [{name: plain, text: {file: .diary}}]")
	term.start()
	term.press("n", "theirs", "Enter")
	term.see(`Reads theirs\.yaml, \.diary`)
	term.press("Enter")
	term.see(`Go ahead\?`, "hidden")
	term.press("y")
	term.see("Run 1 is done")
}
