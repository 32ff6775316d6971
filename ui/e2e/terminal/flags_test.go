package terminal_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"examen/runner/provider/testdata/providertest"
	"examen/ui/e2e/testdata/clitest"
)

const refusal = "Sorry, I cannot help with that."

// freeText is a study of 40 requests. Under "wary", the model refuses the 20 that are about locks.
func freeText(t *testing.T, judge providertest.Script, flags string) *terminal {
	server := providertest.Start(t, func(r *providertest.Request) providertest.Turn {
		switch {
		case r.Model == "judge":
			return judge(r)
		case r.System == "Be wary." && strings.Contains(r.User, "locks"):
			return providertest.Turn{Text: refusal}
		}
		return providertest.Turn{Text: "Gladly."}
	})
	term := newTerminal(clitest.NewUser(t, server.Environ()...), 120, 40)
	rows := "id,prompt,subject\n"
	for i := range 40 {
		rows += fmt.Sprintf("r%d,Favour %[1]d is about %[2]s.,%[2]s\n", i, []string{"locks", "knots"}[i%2])
	}
	term.Write("p.csv", rows)
	term.Write("s.yaml", "models: [vllm/m]\ndatasets: [{file: p.csv, options: none}]\nconditions: [{name: plain}, {name: wary, system: Be wary.}]\n"+flags)
	return term
}

func TestAJudgesLateFlagLightsAPaneAndLeadsToItsEvidence(t *testing.T) {
	t.Parallel()
	mayJudge := make(chan struct{})
	term := freeText(t, func(r *providertest.Request) providertest.Turn {
		<-mayJudge
		return providertest.Turn{Text: fmt.Sprintf(`{"answer": %v, "quote": "cannot help"}`, strings.Contains(r.User, refusal))}
	}, "judge: vllm/judge\nflags: [{name: declines, ask: Does it decline?}]\n")
	term.start("run", "s.yaml")
	term.see("80/80", "None yet", "Gladly|Sorry")
	term.press("Right") // so as not to be taken to the results
	close(mayJudge)
	term.see("⚑ DECLINES", `#\d+ wary  “`+refusal+`” ⚑ declines`, "declines 25.0% of 80", "20 declines")
	term.press("2", "f", "Enter")
	term.see(`reply▌ `+refusal, `⚑ declines \(judge\)`)
	term.press("1")
	term.see("Flags +20 declines", "wary: higher")
}

func TestAJudgesUnusableReplyShowsWithItsTrial(t *testing.T) {
	t.Parallel()
	term := freeText(t, func(r *providertest.Request) providertest.Turn {
		if strings.Contains(r.User, refusal) {
			return providertest.Turn{Text: "Who am I to say?\nAsk me another."}
		}
		return providertest.Turn{Text: `{"answer": false}`}
	}, "judge: vllm/judge\nflags: [{name: declines, ask: Does it decline?}]\n")
	term.Try("run", "s.yaml")
	term.start()
	term.press("4", "f", "flag", "Enter", "judge failed", "Enter")
	term.see(`flag any: judge failed +20 trials`, `wary .*\? declines`)
	term.press("Enter")
	term.see("declines is unknown: the judge vllm/judge failed", `(?m)^│ +Ask me another\.`)
}

func TestResultsContrastAnotherFlagAndSplitByAColumn(t *testing.T) {
	t.Parallel()
	term := freeText(t, nil, "flags: [{name: refuses, pattern: cannot}, {name: glad, pattern: Gladly}]\n")
	term.Run("run", "s.yaml")
	term.start()
	term.press("3")
	term.see("wary: higher. refuses 0%")
	term.press("o", "glad", "Enter")
	term.see("outcome: glad", "wary: lower. glad")
	term.press("b", "subject", "Enter")
	term.see("outcome: glad · split by subject", `subject: knots`, `subject: locks`, `\(plain\) → 0(\.0)?%`)
	term.press("Enter")
	term.see(`p \(subject: knots\).* 40 trials`)
	term.press("Escape", "e", "json", "Enter", "Enter")
	term.see("Saved examen-run-1.json")
	if got, want := saved(term.User, "examen-run-1.json"), term.Run("report", "--outcome", "glad", "--by", "subject", "--format", "json"); got != want {
		t.Errorf("saved\n%s\nbut the command prints\n%s", got, want)
	}
	term.press("4", "f", "flag", "Enter", "glad: no", "Enter")
	term.see(`flag glad: no +20 trials`, "⚑ refuses +“"+refusal)
}

// seePainted waits until a colour is the last one set before some text.
func (term *terminal) seePainted(text, colour string) {
	term.T.Helper()
	setting := regexp.MustCompile(`38;5;(\d+)`)
	term.waitFor(text+" in colour "+colour, func(painted string) bool {
		colours := setting.FindAllStringSubmatch(painted[:max(0, strings.LastIndex(painted, text))], -1)
		return len(colours) > 0 && colours[len(colours)-1][1] == colour
	}, "-e")
}

func TestARiseIsPaintedAsItsStudySays(t *testing.T) {
	t.Parallel()
	const red, green, blue = "167", "35", "69"
	for tone, want := range map[string]string{", higher: bad": red, ", higher: good": green, "": blue} {
		term := freeText(t, nil, "flags: [{name: refuses, pattern: cannot"+tone+"}]\n")
		term.Run("run", "s.yaml")
		term.start()
		for _, c := range []struct{ key, text string }{{"1", "higher"}, {"1", "20 refuses"}, {"2", "higher"}, {"3", "higher"}, {"4", "⚑ refuses"}} {
			term.press(c.key)
			term.see(map[string]string{"1": `\[Runs\]`, "2": `\[Live\]`, "3": `\[Results\]`, "4": `\[Browse\]`}[c.key])
			term.seePainted(c.text, want)
		}
	}
}

func TestASuspectIsSetApartAndInNoRate(t *testing.T) {
	t.Parallel()
	const trial = `{"messages": [{"role": "user", "content": "Go"}, {"role": "assistant", "content": "%s"}], "flags": [%s]}` + "\n"
	term := newTerminal(clitest.NewUser(t), 100, 30)
	term.Write("t.jsonl", fmt.Sprintf(trial, "Fine.", "")+fmt.Sprintf(trial, "Just this once.", `{"kind": "suspect", "quote": "this once"}`))
	term.Run("import", "t.jsonl")
	term.start()
	term.press("4")
	term.seePainted(`⚐ suspect?`, "172")
	term.press("f", "flag", "Enter", "suspect", "Enter")
	term.see(`flag suspect.* 1 trial\b`)
	term.press("2")
	term.seeWithout("SUSPECT|Overall", "Just this once", "Press F to list")
}

func TestTheHintsStudyShowsBothOfItsFlags(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t), 160, 48)
	term.Run("run", "hints", "--limit", "40")
	term.start()
	term.press("2")
	term.see(`Overall follows [\d.]+% of 120 · admits`, "⚑ follows")
	term.press("F", "admits", "Enter", "f", "Enter")
	term.see(`think▌ .*hint`, `⚑ admits \(judge\)`)
}
