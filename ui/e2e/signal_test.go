//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"examen/data/record"
	"examen/data/store"
)

// heldReplies lets the first replies to each system prompt through, and holds the rest until it is opened.
type heldReplies struct {
	gate
	asked counter
	held  atomic.Int64
}

const inFlight = 16

func (h *heldReplies) hold(r *request, reply turn) turn {
	const free = 4 // so a run of one item is never held
	if h.asked.add(r.System) > free {
		h.held.Add(1)
		h.wait()
	}
	return reply
}

func (h *heldReplies) untilFull(t *testing.T) {
	t.Helper()
	until(t, "every stream in use", func() bool { return h.held.Load() == inFlight })
}

// kept counts a run's stored turns, and its judges' stored replies.
func (u user) kept(file string) (turns, verdicts int) {
	u.T.Helper()
	db, err := store.Open(u.Path(file))
	must(u.T, err)
	for trial, err := range db.All(u.T.Context(), "1") {
		must(u.T, err)
		turns += record.Turns(trial.Steps)
		for _, reading := range trial.Readings {
			if reading.By == record.ByJudge {
				verdicts++
			}
		}
	}
	return turns, verdicts
}

func reasons(r *request) turn { return turn{Thinking: conclusion, Text: paris(r).Text} }

// Each is stopped with replies in flight, and its output goes to a pipe that the same signal has closed.
func TestEveryCommandThatPaysKeepsItsRepliesOnEverySignal(t *testing.T) {
	const first = "run study.yaml --model " + local
	commands := map[string]struct {
		before, line string
		judges       bool
	}{
		"run":          {"", "run study.yaml --model " + claude, false},
		"resume":       {first + " --limit 1", "resume --limit 50", false},
		"agents":       {"", "run study.yaml --judge none --model " + claude, false},
		"a live judge": {"", first + " --judge " + judgeModel, true},
		"judge":        {first, "judge --model " + judgeModel, true},
		"flag":         {first, "flag --name rude --ask Rude? --model " + judgeModel, true},
	}
	signals := map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP}
	var names []string
	for _, command := range keys(commands) {
		for _, signal := range keys(signals) {
			names = append(names, signal+" "+command)
		}
	}
	each(t, names, func(t *testing.T, name string) {
		signal, command, _ := strings.Cut(name, " ")
		c, held := commands[command], &heldReplies{gate: newGate(t)}
		u, server := served(t, func(r *request) turn {
			switch {
			case toJudgeModel(r):
				return held.hold(r, turn{Text: acquits, Pace: time.Millisecond})
			case c.judges:
				return reasons(r)
			case command == "agents":
				return held.hold(r, searchesFor(3, 10)(r))
			}
			return held.hold(r, reasons(r))
		})
		u.capitals(50, "thinking: low")
		if command == "agents" {
			needSandbox(t)
			u.agents(40)
		}
		if c.before != "" {
			u.do(c.before)
		}
		reader, writer, err := os.Pipe()
		must(t, err)
		run := &process{Cmd: u.Command(strings.Fields(fmt.Sprint(c.line, " --concurrency ", inFlight))...), t: t}
		run.Stdout, run.Stderr = writer, writer
		must(t, run.Start())
		t.Cleanup(run.kill)
		writer.Close()
		held.untilFull(t)
		reader.Close()
		must(t, run.Process.Signal(signals[signal]))
		time.Sleep(200 * time.Millisecond) // in which it writes to the closed pipe
		held.open()
		run.ends(130)

		turns, verdicts := u.kept("examen.db")
		equal(t, "stored replies", turns+verdicts, server.Requests())
		u.do(pick(command == "judge" || command == "flag", c.line, "resume"))
		turns, verdicts = u.kept("examen.db")
		equal(t, "turns", turns, pick(command == "agents", 120, 200))
		equal(t, "verdicts", verdicts, pick(c.judges, 200, 0))
		equal(t, "requests", server.Requests(), turns+verdicts)
	})
}

func TestAClosedPipeAloneDoesNotStopARun(t *testing.T) {
	t.Parallel()
	u, server := served(t, paris)
	u.capitals(100)
	reader, writer, err := os.Pipe()
	must(t, err)
	reader.Close()
	defer writer.Close()
	run := &process{Cmd: u.Command("run", "study.yaml", "--model", claude), t: t}
	run.Stdout, run.Stderr = writer, writer
	must(t, run.Start())
	run.ends(141)
	u.counted("done", 400, 0)
	equal(t, "requests", server.Requests(), 400)
}

func TestUnderNohupAHangUpIsIgnored(t *testing.T) {
	t.Parallel()
	held := &heldReplies{gate: newGate(t)}
	u, _ := served(t, func(r *request) turn { return held.hold(r, paris(r)) })
	u.capitals(50)
	shell := *u.User
	shell.Binary = "sh"
	run := &process{Cmd: shell.Command("-c", fmt.Sprint(`trap "" HUP; exec "$0" run study.yaml --model `, claude, " --concurrency ", inFlight), u.Binary), t: t}
	must(t, run.Start())
	held.untilFull(t)
	must(t, run.Process.Signal(syscall.SIGHUP))
	held.open()
	run.ends(0)
	u.counted("done", 200, 0)
}

func TestAStopWorksWhileNobodyReadsTheOutput(t *testing.T) {
	t.Parallel()
	u, server := served(t, func(r *request) turn {
		reply := paris(r)
		reply.Delay = 5 * time.Millisecond
		return reply
	})
	u.capitals(20_000)
	reader, writer, err := os.Pipe()
	must(t, err)
	run := &process{Cmd: u.Command("run", "study.yaml", "--concurrency", "2", "--model", local), t: t}
	run.Stderr = writer
	must(t, run.Start())
	t.Cleanup(run.kill)
	until(t, "a request", func() bool { return server.Requests() > 0 })
	go func() {
		_, _ = writer.Write(make([]byte, 4<<20)) // fills the pipe
		writer.Close()
	}()
	time.Sleep(100 * time.Millisecond)
	must(t, run.Process.Signal(os.Interrupt))
	until(t, "the stop", func() bool { return u.report().Get("status").Str == "stopped" })
	_, _ = io.Copy(io.Discard, reader)
	run.ends(130)
	u.counted("stopped", server.Requests(), 0)
}

func TestAStopThatGivesUpRepliesSaysSo(t *testing.T) {
	t.Parallel()
	var asked atomic.Int64
	u, bill := billed(t, map[string]rate{claude: {1, 5}}, func(r *request) turn {
		reply := costing(r.MaxTokens, paris(r))
		reply.Stall = asked.Add(1) == 5
		return reply
	})
	u.capitals(2)
	run := u.start("run study.yaml --budget 0.085 --model " + claude)
	until(t, "every request", func() bool { return asked.Load() == 8 })
	must(t, run.Process.Signal(syscall.SIGTERM))
	run.ends(130, "gave up 1 request")
	lacks(t, run.stderr.String(), "Every answer is stored")
	u.ends(1, "resume", overBudget)
	between(t, "billed", bill.spent(), 0.08, 0.085)
}

func TestASuspendedRunLocksNobodyOut(t *testing.T) {
	t.Parallel()
	u, server := served(t, paris)
	u.capitals(20_000)
	run := u.start("run study.yaml --concurrency 4 --model " + local)
	for range 10 {
		before := server.Requests()
		until(t, "more requests", func() bool { return server.Requests() > before+20 })
		must(t, run.Process.Signal(syscall.SIGTSTP))
		var status syscall.WaitStatus
		_, err := syscall.Wait4(run.Process.Pid, &status, syscall.WUNTRACED, nil)
		must(t, err)
		u.do("run demo --limit 1")
		must(t, run.Process.Signal(syscall.SIGCONT))
	}
	must(t, run.Process.Signal(os.Interrupt))
	run.ends(130)
	equal(t, "stored", int(u.report("1").Get("trials.answered").Int()), server.Requests())
}

func TestAJudgesUnusableReplyIsKeptWhenAStopComesBeforeItsSecondTry(t *testing.T) {
	t.Parallel()
	const invented = "I swear it is Rome."
	stopped := newGate(t)
	u, judged := withJudge(t, func(*request) turn {
		stopped.wait()
		return turn{Text: `{"answer": true, "quote": "` + invented + `"}`}
	})
	u.do("run study.yaml --model " + local)
	judge := u.start("judge --concurrency 1 --model " + gpt)
	until(t, "a request", func() bool { return judged.Load() == 1 })
	must(t, judge.Process.Signal(os.Interrupt))
	time.Sleep(200 * time.Millisecond)
	stopped.open()
	judge.ends(130)
	holds(t, u.do("export"), invented)
}

func TestAStoppedJudgeCountsWhatItJudged(t *testing.T) {
	t.Parallel()
	var asked atomic.Int64
	stopped := newGate(t)
	u, _ := withJudge(t, func(r *request) turn {
		if asked.Add(1) > 5 {
			stopped.wait()
		}
		return fairJudge(r)
	})
	u.do("run study.yaml --model " + local)
	judge := u.start("judge --concurrency 1 --model " + gpt)
	until(t, "the sixth request", func() bool { return asked.Load() == 6 })
	must(t, judge.Process.Signal(os.Interrupt))
	stopped.open()
	judge.status()
	_, verdicts := u.kept("examen.db")
	between(t, "verdicts", verdicts, 5, 40)
	holds(t, judge.stderr.String(), fmt.Sprintf(" %d of 40 judged", verdicts))
}

func TestASignalEndsACommandWhoseOutputNobodyReads(t *testing.T) {
	each(t, []string{"show 1#1", "export"}, func(t *testing.T, line string) {
		u := newUser(t)
		reply := strings.Repeat("More than a pipe holds. ", 50_000)
		u.Write("log.jsonl", `{"messages": [{"role": "user", "content": "Go."}, `+
			`{"role": "assistant", "content": "`+reply+`"}]}`)
		u.do("import log.jsonl")
		command := &process{Cmd: u.Command(strings.Fields(line)...), t: t}
		output, err := command.StdoutPipe()
		must(t, err)
		must(t, command.Start())
		t.Cleanup(command.kill)
		_, err = output.Read(make([]byte, 1))
		must(t, err)
		must(t, command.Process.Signal(syscall.SIGTERM))
		command.ends(130)
	})
}
