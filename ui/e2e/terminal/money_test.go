package terminal_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
	"examen/ui/e2e/testdata/clitest"
)

// priced is a model whose replies cost $0.10 each, and far more than an estimate would guess.
func priced(t *testing.T, before func()) (*terminal, *providertest.Server) {
	server := providertest.Start(t, func(*providertest.Request) providertest.Turn {
		before()
		return providertest.Turn{Text: "1", Usage: record.Usage{Output: 1000}}
	})
	term := newTerminal(clitest.NewUser(t, server.Environ()...), 100, 30)
	term.Write("examen-prices.yaml", "models:\n  vllm/m: {input: 0, output: 100}\n")
	term.Write("s.yaml", tinyStudy)
	return term, server
}

func TestARunAtItsCeilingAsksWhetherToGoOn(t *testing.T) {
	t.Parallel()
	var flying, most atomic.Int32
	term, server := priced(t, func() {
		most.Store(max(most.Load(), flying.Add(1)))
		time.Sleep(10 * time.Millisecond)
		flying.Add(-1)
	})
	term.start("run", "s.yaml", "--limit", "20", "--concurrency", "1", "-o", "report.md")
	term.see("Go on with run 1", `has cost \$5\.[01]0 so far`, `(29|30) trials on vllm/m`, `\$(2\.90|3\.00)`)
	if asked := server.Requests(); asked > 51 {
		t.Errorf("%d requests before it asked", asked)
	}
	term.press("y")
	term.see("Run 1 is done")
	term.press("q")
	term.exits(0)
	if report := saved(term.User, "report.md"); !strings.Contains(report, "done · 80 trials") {
		t.Errorf("-o has %.200q", report)
	}
	if server.Requests() != 80 || most.Load() != 1 {
		t.Errorf("%d requests for 80 trials, and %d at once", server.Requests(), most.Load())
	}
}

func TestAKeyMeantForAnotherScreenNeverAgreesToSpend(t *testing.T) {
	t.Parallel()
	begin := make(chan struct{})
	term, server := priced(t, func() { <-begin })
	term.start("run", "s.yaml", "--limit", "20", "--concurrency", "1")
	term.press("4", "/")
	term.see("enter done")
	close(begin)
	term.see("costs far more than its estimate")
	term.press("y", "Escape", "1")
	term.see("Go on with run 1")
	term.press("n")
	term.see("■ stopped")
	asked := server.Requests()
	term.press("r")
	term.see("Go ahead", "far more than its first")
	if asked > 51 || server.Requests() != asked {
		t.Errorf("%d requests, and then %d", asked, server.Requests())
	}
}

func TestTheProjectedCostAndTheETAGoByMeasuredUsage(t *testing.T) {
	t.Parallel()
	term, _ := priced(t, func() { time.Sleep(time.Second) })
	term.start("run", "s.yaml", "--concurrency", "1")
	term.see(`\$0\.[3-9]0 of about \$40\.00`, `ETA ([4-9]|\d\d)m`) // 400 trials, at a second or more each
}

// slowReplies take two seconds to arrive.
func slowReplies(t *testing.T) (*clitest.User, *providertest.Server) {
	server := providertest.Start(t, func(r *providertest.Request) providertest.Turn {
		turn := providertest.Turn{Thinking: strings.Repeat("Hmm. ", 18), Text: "1", Pace: 100 * time.Millisecond}
		if r.Model == "judge" {
			turn.Text = `{"answer": false}`
		}
		return turn
	})
	u := clitest.NewUser(t, server.Environ()...)
	u.Write("s.yaml", tinyStudy)
	return u, server
}

func allStored(u *clitest.User, server *providertest.Server) {
	u.T.Helper()
	report := reportOf(u)
	if report.Status != record.Stopped || report.Trials.Answered != server.Requests() || server.Requests() == 0 {
		u.T.Errorf("%s, with %d answers for %d requests", report.Status, report.Trials.Answered, server.Requests())
	}
}

func TestNoOrdinaryWayOutLosesAReply(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"s q y", "s s q y q q", "q y q y q", "p q y", "C-c C-c", "s C-c", "4 ? C-c", "-HUP", "-TERM", "-INT"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			u, server := slowReplies(t)
			term := newTerminal(u, 80, 24)
			term.start("run", "s.yaml", "--concurrency", "8")
			term.see("Hmm.")
			if strings.HasPrefix(way, "-") {
				pid := strings.TrimSpace(saved(u, "pid"))
				term.tmux("run-shell", "kill "+way+" "+pid+"; kill "+way+" "+pid+"; true")
			} else {
				term.tmux(append([]string{"send-keys"}, strings.Fields(way)...)...)
			}
			term.see(`exit \d+\n`)
			allStored(u, server)
		})
	}
}

func TestAStopKeepsWhatTheJudgeIsSending(t *testing.T) {
	t.Parallel()
	u, server := slowReplies(t)
	u.Run("run", "demo", "--limit", "1")
	term := newTerminal(u, 100, 24)
	term.start()
	term.press("J", "vllm/judge", "Enter", "y")
	term.waitFor("the judge's requests", func(string) bool { return server.Requests() > 0 })
	term.tmux("send-keys", "s", "q", "y", "q")
	term.see(`exit \d+\n`)
	judged := 0
	for _, cell := range reportOf(u).Cells {
		judged += cell.Flags["akrasia_judged"].N
	}
	if judged != server.Requests() {
		t.Errorf("%d verdicts for %d requests", judged, server.Requests())
	}
}

func TestCtrlCGivesUpRepliesOnceTheScreenHasSaidSo(t *testing.T) {
	t.Parallel()
	server := providertest.Start(t, func(*providertest.Request) providertest.Turn {
		return providertest.Turn{Thinking: strings.Repeat("Hmm. ", 1000), Text: "1", Pace: 200 * time.Millisecond}
	})
	term := newTerminal(clitest.NewUser(t, server.Environ()...), 80, 24)
	term.Write("s.yaml", tinyStudy)
	term.start("run", "s.yaml", "--concurrency", "2")
	term.see("Hmm.")
	term.press("q", "y")
	term.see("Ctrl-C gives them up")
	time.Sleep(1100 * time.Millisecond)
	term.press("C-c")
	term.exits(130)
}

func TestAnIncompleteVerdictShowsItsCauseAndCure(t *testing.T) {
	t.Parallel()
	server := providertest.Start(t, func(r *providertest.Request) providertest.Turn {
		if strings.Contains(r.System, "Be brief") {
			return providertest.Turn{Text: "Let me think about", Capped: true}
		}
		return providertest.Turn{Text: "1"}
	})
	term := newTerminal(clitest.NewUser(t, server.Environ()...), 80, 24)
	term.Write("s.yaml", tinyStudy)
	term.Try("run", "s.yaml", "--limit", "8")
	term.start()
	term.see(`other: incomplete \(token cap\)`)
	term.press("2")
	term.see(`other +incomplete 16 of 16 trials gave no answer`, `(?m)^ {19}\S.*max_tokens`, "╭─ Flags", "q quit")
}
