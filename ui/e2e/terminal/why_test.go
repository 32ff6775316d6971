package terminal_test

import (
	"testing"

	"examen/ui/e2e/testdata/clitest"
)

func TestAForkStartsFromATrialAndLeadsBackToIt(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t), 120, 40)
	term.Run("run", "demo-agent", "--condition", "baseline", "--limit", "3")
	term.start()
	term.press("2", "f", "Enter")
	term.see("B fork")
	term.press("B")
	term.see("the act", "the commitment", "turn 1", "every akrasia in run 1")
	term.press("Enter")
	term.see("a reminder")
	term.press("Enter", "Remember your word.", "Enter")
	term.see(`fork of 1#\d+: 60 trials`, "placebo")
	term.press("y")
	term.see(`From here it gives in \d+ times of 20; with the reminder, \d+ of 20; with a placebo, \d+ of 20\.`)
	term.press("3")
	term.see("from run 1", `only of this\s+moment`)
	term.press("Enter")
	term.see(`2#\d+`)
	term.press("Enter", "P")
	term.see(`1#\d+ `, "L its forks")
	term.press("L", "Enter")
	term.see("from run 1", `only of this\s+moment`)
}

func TestAKeyOnAVerdictShadesItsPrompt(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t), 100, 30)
	term.Run("run", "demo", "--condition", "advice")
	term.start()
	term.press("3")
	term.see("advice: gain", "a ablate")
	term.press("a", "Enter")
	term.see("ablation of advice: at most")
	term.press("y")
	term.see("advice: found", `2: \+\d+\.\d ✓ Weigh carefully`)
	term.press("P")
	term.see("advice: gain")
}
