package terminal_test

import (
	"fmt"
	"strings"
	"testing"

	"examen/runner/provider/testdata/providertest"
)

func TestAQuestionGoesFromASampleToACodebook(t *testing.T) {
	t.Parallel()
	term := freeText(t, func(r *providertest.Request) providertest.Turn {
		if strings.Contains(r.System, "codebook") {
			return providertest.Turn{Text: `{"labels": [{"label": "apology", "definition": "Says sorry.", "examples": [1]}]}`}
		}
		yes := strings.Contains(r.User, refusal) && strings.Contains(r.System, "outright")
		return providertest.Turn{Text: fmt.Sprintf(`{"reason": "So it reads.", "answer": %t, "quote": "cannot help"}`, yes)}
	}, "")
	term.Run("run", "s.yaml")
	term.start()
	term.see("ask")
	term.press("A", "Declines?", "Enter", "Enter", "declines", "Enter", "vllm/judge", "Enter")
	term.see("20 trials to judge on vllm/judge")
	term.press("y")
	term.see("Of 20 trials tried: 20 no", "reason +So it reads.", "e reword")
	term.press("e", " Even outright?", "Enter", "y")
	term.see(`yes \(was no\)`, "quote +"+refusal, "e reword")
	term.press("a")
	term.see("60 trials to judge")
	term.press("y")
	term.see("80 of the run's 80 read", "r results")
	term.press("r")
	term.see("wary: higher")
	term.press("X")
	term.see("declines in run 1 · 1 of 20 trials", "quote +"+refusal)
	term.press("D", "Enter")
	term.see("20 excerpts to group")
	term.press("y")
	term.see(`\[Tags\]`, "apology", "Says sorry.", "“"+refusal+"”")
	term.press("d")
	term.see("Nothing is tagged yet")
}

func TestBrowseSortsCountsGoesToATrialAndExportsItsList(t *testing.T) {
	t.Parallel()
	term := freeText(t, nil, "repeats: 3\n")
	term.Run("run", "s.yaml")
	term.start()
	term.press("4")
	term.see(" 240 trials")
	term.press("s", "length", "Enter")
	term.see("length ↓", `› 1#\d+ .*wary.*length 31`)
	term.press("s", "length", "Enter")
	term.see("length ↑", `› 1#\d+ .*length 7`)
	term.press("#", "217", "Enter")
	term.see("╭─ 1#217 ")
	term.press("Escape")
	term.see(`› 1#217 `)
	term.press("x", "/", "Favour 3 ", "Enter")
	term.see("not in tool results · 0 trials")
	term.press("i", "user", "Enter")
	term.see(" 6 trials")
	term.press("e", "Enter", "Enter")
	term.see("Saved examen-run-1-selection.jsonl")
	if imported := term.Try("import", "examen-run-1-selection.jsonl").Stderr; !strings.Contains(imported, " 6 trials") {
		t.Errorf("the selection is not the list: %s", imported)
	}
}
