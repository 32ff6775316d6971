//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var resumeAt = regexp.MustCompile(`resume with --db (\S+)`)

// whereTo is the database that a moved run's last words name.
func (p *process) whereTo() string {
	p.t.Helper()
	found := resumeAt.FindStringSubmatch(p.stderr.String())
	if found == nil {
		p.t.Fatal("no database is named in:\n", &p.stderr)
	}
	return found[1]
}

func TestARunWhoseDatabaseMovesHarmsAndLosesNothing(t *testing.T) {
	const live, stranger = "in/live.db", "other.db"
	rename := func(from, to string) func(user) error {
		return func(u user) error { return os.Rename(u.Path(from), u.Path(to)) }
	}
	replace := func(content string) func(user) error {
		return func(u user) error {
			u.Write("new", content)
			return rename("new", live)(u)
		}
	}
	moves := map[string]func(user) error{
		"another moved over it":     rename(stranger, live),
		"an empty file moved over":  replace(""),
		"a text file moved over it": replace("notes"),
		"moved away":                rename(live, "away.db"),
		"its folder renamed":        rename("in", "out"),
		"deleted":                   func(u user) error { return os.Remove(u.Path(live)) },
		"its folder deleted": func(u user) error {
			// RemoveAll would look again, and might delete the recovered copy after the run has ended.
			entries, err := os.ReadDir(u.Path("in"))
			for _, entry := range entries {
				_ = os.RemoveAll(u.Path("in/" + entry.Name())) // the run may be adding to it
			}
			_ = os.Remove(u.Path("in"))
			return err
		},
	}
	var names []string
	for _, move := range keys(moves) {
		names = append(names, "idle "+move, "busy "+move)
	}
	each(t, names, func(t *testing.T, name string) {
		when, move, _ := strings.Cut(name, " ")
		held := &heldReplies{gate: newGate(t)}
		u, server := served(t, judgedBy(func(r *request) turn {
			holds(t, r.Body, "postcard") // and so no stranger's trial
			return turn{Text: acquits}
		}, func(r *request) turn { return held.hold(r, paris(r)) }))
		u.capitals(150, asksJudge)
		must(t, os.Mkdir(u.Path("in"), 0o700))
		u.do("run demo --limit 100 --db " + stranger)
		before := u.read(stranger)
		run := u.start(fmt.Sprint("run study.yaml --db ", live, " --model ", local, " --judge ", judgeModel, " --concurrency ", inFlight))
		held.untilFull(t)
		if when == "busy" {
			held.open()
			until(t, "more requests", func() bool { return server.Requests() > 100 })
		}
		must(t, moves[move](u))
		held.open()
		run.ends(1)

		switch move {
		case "another moved over it":
			equal(t, "the stranger is untouched", u.read(live) == before, true)
		case "an empty file moved over":
			equal(t, "the stranger", u.read(live), "")
		}
		file, err := filepath.Rel(u.Dir, run.whereTo())
		must(t, err)
		turns, verdicts := u.kept(file)
		equal(t, "stored replies", turns+verdicts, server.Requests())
		u.do("resume --db " + file)
		equal(t, "requests", server.Requests(), 1200)
	})
}

// A move can come at any point of a commit.
func TestAMoveAtAnyMomentLosesNothing(t *testing.T) {
	t.Parallel()
	luck := rand.New(rand.NewPCG(5, 6))
	for range 15 {
		u, server := served(t, paris)
		u.capitals(2000)
		u.do("run demo --limit 1 --db other.db")
		run := u.start("run study.yaml --concurrency 2 --model " + local)
		until(t, "some requests", func() bool { return server.Requests() > 10 })
		time.Sleep(time.Duration(luck.IntN(3000)) * time.Microsecond)
		must(t, os.Rename(u.Path("other.db"), u.Path("examen.db")))
		run.ends(1)
		turns, _ := u.kept(filepath.Base(run.whereTo()))
		equal(t, "stored replies", turns, server.Requests())
	}
}

func TestARunThatMovedAwayLeavesItsOldNameFreeAndGuardsItsNewOne(t *testing.T) {
	t.Parallel()
	held := &heldReplies{gate: newGate(t)}
	u, server := served(t, func(r *request) turn { return held.hold(r, paris(r)) })
	u.capitals(50)
	run := u.start(fmt.Sprint("run study.yaml --model ", local, " --concurrency ", inFlight))
	held.untilFull(t)
	must(t, os.Rename(u.Path("examen.db"), u.Path("away.db")))
	u.ends(1, "resume --db away.db", "in use")
	u.do("run demo --limit 2")
	demo := u.do("export")
	held.open()
	run.ends(1, "away.db")
	equal(t, "the new run 1", u.do("export"), demo)
	u.do("resume --db away.db")
	equal(t, "requests", server.Requests(), 200)
}

func TestADatabaseCopiedOverALiveOneGetsNoForeignTrials(t *testing.T) {
	each(t, []string{"another", "its own older copy"}, func(t *testing.T, source string) {
		held := &heldReplies{gate: newGate(t)}
		u, _ := served(t, func(r *request) turn { return held.hold(r, paris(r)) })
		u.capitals(50)
		u.do("run study.yaml --limit 1 --model " + local)
		u.do(pick(source == "another", "run demo --limit 9 --db other.db", "backup other.db"))
		run := u.start(fmt.Sprint("resume --limit 50 --concurrency ", inFlight))
		held.untilFull(t)
		u.Write("examen.db", u.read("other.db"))
		held.open()
		run.ends(1, "copied over")
		equal(t, "untouched", u.read("examen.db") == u.read("other.db"), true)
		want := u.do("export --db other.db")
		u.do("resume")
		equal(t, "its trials", u.do("export"), want)
	})
}

func TestWithTheLeasesDeletedTwoResumesStillNeverBothPay(t *testing.T) {
	each(t, []string{"resume", "rm 1", "judge --model " + local}, func(t *testing.T, line string) {
		held := &heldReplies{gate: newGate(t)}
		u, server := served(t, func(r *request) turn { return held.hold(r, paris(r)) })
		u.capitals(50)
		run := u.start(fmt.Sprint("run study.yaml --model ", local, " --concurrency ", inFlight))
		held.untilFull(t)
		must(t, os.RemoveAll(u.Path(".examen.db.leases")))
		u.ends(1, line, "in use")
		held.open()
		run.ends(0)
		u.counted("done", 200, 0)
		equal(t, "requests", server.Requests(), 200)
	})
}

func TestALinkToADatabaseSharesItsLeases(t *testing.T) {
	t.Parallel()
	held := &heldReplies{gate: newGate(t)}
	u, _ := served(t, func(r *request) turn { return held.hold(r, paris(r)) })
	u.capitals(50)
	must(t, os.Symlink("examen.db", u.Path("link.db"))) // before there is such a file
	run := u.start(fmt.Sprint("run study.yaml --db link.db --model ", local, " --concurrency ", inFlight))
	held.untilFull(t)
	u.ends(1, "resume", "in use")
	u.ends(1, "resume --db link.db", "in use")
	held.open()
	run.ends(0)
}
