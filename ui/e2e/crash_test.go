//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/ui/e2e/testdata/clitest"
)

func TestAHundredKillsLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	const kills, concurrency, trials = 100, 4, 4000
	u, server := served(t, func(r *request) turn {
		reply := fallible(r)
		reply.Delay = 2 * time.Millisecond
		return reply
	})
	u.capitals(trials / 4)
	u.do("run study.yaml --limit 5 --model " + local)
	db, err := store.Open(u.Path("examen.db"))
	must(t, err)
	luck, stored := rand.New(rand.NewPCG(1, 2)), 0
	for i := range kills {
		before := server.Requests()
		resume := u.start(fmt.Sprintf("resume --limit %d --concurrency %d", trials/4, concurrency))
		if i%4 > 0 { // the rest die as they start
			until(t, "a request", func() bool { return server.Requests() > before })
		}
		must(t, db.PutTags(&record.Tag{Run: "1", Seq: 1, Span: record.Span{Step: 1, End: 5}, Quote: "Which", Label: fmt.Sprint("tag", i)}))
		time.Sleep(time.Duration(luck.IntN(15_000)) * time.Microsecond)
		resume.kill()
		run, err := db.Run("1")
		must(t, err)
		between(t, "stored trials", run.Counts.Stored, stored, trials-1)
		equal(t, "live", run.Status.Live(), false)
		stored = run.Counts.Stored
	}
	u.do(fmt.Sprint("resume --limit ", trials/4))
	killed := u.counted("done", trials, 0)
	between(t, "requests", server.Requests(), trials, trials+kills*concurrency)
	names, tags := map[string]bool{}, 0
	for _, trial := range u.trials() {
		names[trial.Get("[condition,item,order]").Raw] = true
		tags += len(trial.Get("tags").Array())
	}
	equal(t, "distinct trials", len(names), trials)
	equal(t, "tags", tags, kills)
	u.do("run study.yaml --model " + local)
	equal(t, "cells", killed.Get("cells").Raw, u.report().Get("cells").Raw)
}

func TestAResumeThatDiesKeepsTheFirstRun(t *testing.T) {
	t.Parallel()
	var arrived atomic.Int64
	var asked counter
	rest := newGate(t)
	u, _ := served(t, func(r *request) turn {
		if arrived.Add(1) > 40 {
			rest.wait()
		}
		asked.add(r.User + r.System)
		return fallible(r)
	})
	u.capitals(25)
	run := u.start("run study.yaml --concurrency 1 --model " + local)
	until(t, "the 41st request", func() bool { return arrived.Load() == 41 })
	run.kill()
	u.counted("stopped", 40, 0)
	first := withoutProgress(u.do("export"))
	resume := u.start("resume --concurrency 1")
	until(t, "the 42nd request", func() bool { return arrived.Load() == 42 })
	resume.kill()
	rest.open()
	u.do("resume")
	u.counted("done", 100, 0)
	equal(t, "the first 40", withoutProgress(u.do("export"))[:len(first)], first)
	for _, trial := range jsonLines(first) {
		equal(t, "times asked", asked.get(trial.Get("messages.1.content").Str+trial.Get("messages.0.content").Str), 1)
	}
}

func TestTwoResumesNeverBothPay(t *testing.T) {
	t.Parallel()
	u, server := served(t, fallible)
	u.capitals(301)
	u.do("run study.yaml --limit 1 --model " + local)
	for limit := 61; limit <= 301; limit += 60 {
		line := fmt.Sprint("resume --limit ", limit)
		one, other := u.start(line), u.start(line)
		between(t, "the sum of their statuses", one.status()+other.status(), 0, 1)
		equal(t, "requests", server.Requests(), 4*limit)
	}
	u.counted("done", 1204, 0)
}

func TestCtrlCKeepsTheRepliesInFlight(t *testing.T) {
	t.Parallel()
	u, server := served(t, func(r *request) turn {
		reply := paris(r)
		reply.Pace = 30 * time.Millisecond
		return reply
	})
	u.capitals(200)
	run := u.start("run study.yaml --concurrency 8 --model " + local)
	until(t, "some requests", func() bool { return server.Requests() > 30 })
	must(t, run.Process.Signal(os.Interrupt))
	run.ends(130, "examen resume 1")
	u.counted("stopped", server.Requests(), 0)
	u.do("resume --concurrency 400")
	u.counted("done", 800, 0)
	equal(t, "requests", server.Requests(), 800)
}

func TestCtrlCGivesUpOnASilentServer(t *testing.T) {
	t.Parallel()
	u, server := served(t, func(*request) turn { return turn{Text: "A", Stall: true} })
	u.capitals(10)
	run := u.start("run study.yaml --model " + local)
	until(t, "a request", func() bool { return server.Requests() > 0 })
	must(t, run.Process.Signal(os.Interrupt))
	run.ends(130)
	u.counted("stopped", 0, 0)
}

// shell runs a script in which $0 is examen. With mounts, it has a mount
// namespace of its own, or the test is skipped.
func (u user) shell(mounts bool, script string) clitest.Result {
	u.T.Helper()
	program, args := "sh", []string{"-c", script, u.Binary}
	if mounts {
		if exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", u.T.TempDir()).Run() != nil {
			u.T.Skip("no mount namespaces")
		}
		program, args = "unshare", append([]string{"-rm", "sh"}, args...)
	}
	shell := *u.User
	shell.Binary = program
	return shell.Try(args...)
}

func TestAFullDiskStopsTheRunAndLosesNoAnswer(t *testing.T) {
	const run = `"$0" run study.yaml --concurrency 16 --model ` + local
	scripts := map[string]string{
		"tmpfs":  `mkdir disk && mount -t tmpfs -o size=2m none disk && ` + run + ` --db disk/examen.db; status=$?; cp -R disk/. .; exit $status`,
		"ulimit": `ulimit -f 3000; ` + run,
	}
	each(t, []string{"tmpfs", "ulimit"}, func(t *testing.T, how string) {
		u, server := served(t, func(r *request) turn {
			reply := fallible(r)
			reply.Thinking = strings.Repeat("m", 4500)
			return reply
		})
		u.capitals(300)
		result := u.shell(how == "tmpfs", scripts[how])
		equal(t, "status", result.Status, 1)
		holds(t, result.Stderr, "cannot write to the database", "resume")
		stored := int(u.report().Get("trials.answered").Int())
		between(t, "stored", stored, 1, 1100)
		between(t, "requests", server.Requests(), stored, stored+16)
		u.do("resume")
		u.counted("done", 1200, 0)
		equal(t, "requests in all", server.Requests(), 1200)
	})
}

func TestADiskWithNoRoomToBeginSendsNothing(t *testing.T) {
	t.Parallel()
	u, server := served(t, paris)
	u.capitals(5)
	result := u.shell(false, `ulimit -f 800; "$0" run study.yaml --model `+local)
	equal(t, "status and requests", fmt.Sprint(result.Status, server.Requests()), "1 0")
	holds(t, result.Stderr, "no room")
	u.do("resume")
	u.counted("done", 20, 0)
}

func TestWithNoSandboxOnlyASimulatedAgentRuns(t *testing.T) {
	t.Parallel()
	u, server := served(t, scripted(submits))
	u.agentStudy()
	const noPython = `for dir in /usr/bin /usr/local/bin; do [ -e $dir/python3 ] && mount --bind /dev/null $dir/python3; done; PATH=/usr/bin "$0" `
	refused := u.shell(true, noPython+"run study.yaml --model "+local)
	equal(t, "status", refused.Status, 1)
	holds(t, refused.Stderr, "install")
	equal(t, "requests", server.Requests(), 0)

	equal(t, "the demo's status", u.shell(true, noPython+"run demo-agent").Status, 0)
	holds(t, u.do("export"), "unavailable")
}
