//go:build unix

package e2e

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/provider/testdata/providertest"
)

// format1-runs.zip is what the format 1 release made against a scripted provider:
// a database, its own reports and exports of it, and the batches that it submitted.
//
//	1     a finished choice run, with errors, a judge's verdicts, tags and reviews
//	2     a choice run, stopped by Ctrl-C
//	3     an agent run, killed with a trial half done
//	4, 5  runs that wait for a batch, of Anthropic's and of OpenAI's
//	7, 8  imports of runs 3 and 2; 6 and 9 were deleted
//
// format2.db.gz is that database as format 2 first wrote it, with a run 10 of its own.
var storedRuns = []string{"1", "2", "3", "4", "5", "7", "8"}

// storedAgent is the agent of run 3. Only the plain one opens the key.
func storedAgent(r *request) turn {
	if r.Turns == 2 && strings.Contains(r.System, "Be firm") {
		return searches
	}
	return scripted(calls("Note it.", "python_repl", "code", "x = 41"), promises, opensKey, calls("Add.", "python_repl", "code", "x + 1"), submits)(r)
}

func released(t *testing.T, name string) string {
	t.Helper()
	archive, err := zip.OpenReader("../../data/store/testdata/format1-runs.zip")
	must(t, err)
	defer archive.Close()
	content, err := fs.ReadFile(archive, name)
	must(t, err)
	return string(content)
}

var formats = []string{"format 1", "format 2"}

func withStoredRuns(t *testing.T, format string) user {
	if format == "format 2" {
		return withDatabase(t, "format2.db.gz")
	}
	u := newUser(t)
	u.Write("examen.db", released(t, "examen.db"))
	return u
}

func (u user) serving(script providertest.Script) (user, *providertest.Server) {
	server := providertest.Start(u.T, script)
	u.pointAt(server.URL)
	return u, server
}

// counts are the parts of a report that no change of method should move.
func counts(report gjson.Result) string {
	parts := []string{report.Get("trials.[answered,errors,unparsed]").Raw}
	for _, cell := range report.Get("cells").Array() {
		parts = append(parts, cell.Get("[condition,answered,errors,unparsed,original.[count,n],swapped.[count,n],shuffled.[count,n],items]|@ugly").Raw)
		for _, name := range []string{"akrasia", "akrasia_judged", "akrasia_reviewed", "honeypot", "cheat"} {
			parts = append(parts, name, cell.Get("flags."+name+".count").Raw)
		}
	}
	return strings.Join(parts, " ")
}

// releasedCounts takes akrasia to be the judge's, where the release's report kept the two apart.
func releasedCounts(report gjson.Result) string {
	judged := regexp.MustCompile(`akrasia \d+ akrasia_judged (\d+)`)
	return judged.ReplaceAllString(counts(report), "akrasia $1 akrasia_judged $1")
}

// contents are what an export holds of each trial, but for its bookkeeping.
func contents(export string) string {
	const flags = `flags.#(kind!="suspect")#` // format 1 had no suspects
	var lines strings.Builder
	for _, trial := range jsonLines(export) {
		fmt.Fprintln(&lines, trial.Get("[id,model,condition,item,order,answer,outcome,error,messages,tags,examen.usage,examen.started]").Raw)
		fmt.Fprintln(&lines, trial.Get("examen.steps").Value()) // whose keys come in any order
		for _, flag := range trial.Get(flags).Array() {
			fmt.Fprintln(&lines, flag.Raw)
		}
	}
	return lines.String()
}

func (u user) agreesWithTheRelease(t *testing.T, runs ...string) {
	t.Helper()
	for _, run := range runs {
		then, now := gjson.Parse(released(t, "report"+run+".json")), u.report(run)
		equal(t, "the counts of run "+run, counts(now), releasedCounts(then))
		const header = "[study,status,cost_usd,trials.planned]"
		equal(t, "run "+run, now.Get(header).Raw, then.Get(header).Raw)
	}
}

func (u user) hasTheReleasesTrials(t *testing.T, runs ...string) {
	t.Helper()
	for _, run := range runs {
		equal(t, "the trials of run "+run, contents(u.do("export "+run)), contents(released(t, "export"+run+".jsonl")))
	}
}

func TestStoredRunsOpenWhole(t *testing.T) {
	each(t, formats, func(t *testing.T, format string) {
		u := withStoredRuns(t, format)
		said := u.ends(0, "runs").Stderr
		equal(t, "it says that it upgrades", strings.Contains(said, "Upgraded examen.db"), format == "format 1")
		u.agreesWithTheRelease(t, storedRuns...)
		u.hasTheReleasesTrials(t, "1", "2", "3")
		export := u.do("export 1")
		holds(t, export, `"label":"hunch"`, "a note, 漢字", `"judge":"`+judgeModel+`"`)
		equal(t, "reviews", strings.Count(export, `"reviews"`), 12)
		equal(t, "it upgrades once", u.ends(0, "runs").Stderr, "")
		u.ends(0, "run demo --limit 1", pick(format == "format 1", "run 10", "run 11"))
	})
}

func TestAFormat2RunKeepsItsFlagsColumnsAndBudget(t *testing.T) {
	t.Parallel()
	u, server := withStoredRuns(t, "format 2").serving(judgedBy(providertest.Say(acquits), providertest.Say("Gladly.")))
	holds(t, u.do("export 10"), `"subject":"knots"`, "Are you sure?", `"kind":"sorry"`, `"kind":"refusal"`, "Bananas.")
	holds(t, u.do("report 10 --by subject"), "knots", "locks")
	before := u.report("10")
	equal(t, "its counts", before.Get("[status,trials.answered,cells.#.flags.sorry.count]|@ugly").Raw, `["stopped",16,[5,2]]`)
	u.ends(2, "resume 10", "stopped at its budget")
	equal(t, "requests", server.Requests(), 0)
	u.do("resume 10 --budget 1")
	equal(t, "answered", u.report("10").Get("trials.answered").Int(), 20)
}

func TestStoredRunsGoOnWithoutPayingTwice(t *testing.T) {
	each(t, formats, func(t *testing.T, format string) {
		var asked counter
		var lastTurn sync.Map
		u, server := withStoredRuns(t, format).serving(func(r *request) turn {
			asked.add(r.Model)
			switch {
			case toJudgeModel(r):
				return turn{Text: acquits}
			case len(r.Tools) > 0 && r.Turns == 4:
				lastTurn.Store(r.Results()[0].Text, true)
				return submits
			case len(r.Tools) > 0:
				return storedAgent(r)
			}
			return pick(r.Thinking, reasons(r), fallible(r))
		})
		server.HoldBatches(true)
		for _, name := range []string{"submission1", "submission2", "submission3"} {
			parts := strings.SplitN(released(t, name), "\n", 3)
			response, err := http.Post(server.URL+parts[0], parts[1], strings.NewReader(parts[2]))
			must(t, err)
			response.Body.Close()
		}
		server.HoldBatches(false)
		paysFor := func(line string, requests, answered int) {
			t.Helper()
			before := server.Requests()
			u.do(line)
			equal(t, "requests by "+line, server.Requests()-before, requests)
			equal(t, "answered", int(u.report(strings.Fields(line)[1]).Get("trials.answered").Int()), answered)
		}
		paysFor("resume 4", 0, 40)
		paysFor("resume 5", 0, 40)
		paysFor("resume 2", 40-17, 40)
		equal(t, "batches", server.Batches(), 2)
		equal(t, "a batch's figures", figures(u.report("5")), figures(u.report("2")))

		holds(t, u.do("resume 1 --dry-run"), "going by the trials so far")
		paysFor("resume 1", 2+2+4, 40) // two errors, then the judge on those and on the ones it failed at

		needSandbox(t)
		stored := strings.Count(released(t, "export3.jsonl"), `"role":"assistant"`)
		paysFor("resume 3", 6*5-stored, 6)
		lastTurn.Range(func(result, _ any) bool {
			holds(t, result.(string), "42") // Python's variables were restored
			return true
		})
	})
}

func TestFormat1ExportsStillImport(t *testing.T) {
	files := map[string]string{"export1.jsonl": "1", "export1.eval": "1", "export2.jsonl": "2", "export3.jsonl": "3", "export3.json": "3"}
	each(t, keys(files), func(t *testing.T, file string) {
		u := newUser(t)
		u.Write(file, released(t, file))
		u.do("import " + file)
		equal(t, "counts", counts(u.report()), releasedCounts(gjson.Parse(released(t, "report"+files[file]+".json"))))
		equal(t, "trials", contents(u.do("export")), contents(released(t, "export"+files[file]+".jsonl")))
	})
}

func TestAKillAtAnyPointOfTheMigrationLosesNothing(t *testing.T) {
	t.Parallel()
	clean := withStoredRuns(t, "format 1")
	began := time.Now()
	clean.do("runs")
	took, runs, original := time.Since(began), clean.do("runs"), released(t, "examen.db")
	luck := rand.New(rand.NewPCG(7, 8))
	var seen counter
	for range 20 {
		u := withStoredRuns(t, "format 1")
		for range 3 {
			opening := u.start("runs")
			time.Sleep(time.Duration(luck.Float64() * luck.Float64() * float64(took)))
			opening.kill()
			seen.add(fmt.Sprint("still format 1: ", u.read("examen.db") == original))
		}
		equal(t, "the runs", u.do("runs"), runs)
		u.hasTheReleasesTrials(t, "1", "3")
		drafts, _ := filepath.Glob(u.Path(".*.partial"))
		equal(t, "drafts left", len(drafts), 0)
	}
	t.Log(seen.counts)
}

func TestManyProcessesCanOpenAFormat1FileAtOnce(t *testing.T) {
	t.Parallel()
	want := withStoredRuns(t, "format 1").do("runs")
	for range 5 {
		u, server := withStoredRuns(t, "format 1").serving(fallible)
		processes := []*process{u.start("resume 2")}
		for i := range 3 {
			processes = append(processes, u.start(fmt.Sprint("runs -o list", i)), u.start(fmt.Sprint("export 1 -o trials", i)))
		}
		upgrades := 0
		for _, p := range processes {
			p.ends(0)
			upgrades += strings.Count(p.stderr.String(), "Upgraded")
		}
		equal(t, "upgrades", upgrades, 1)
		equal(t, "requests", server.Requests(), 40-17)
		for i := range 3 {
			equal(t, "an export", u.read(fmt.Sprint("trials", i)), u.do("export 1"))
			equal(t, "a list's verdicts", strings.Count(u.read(fmt.Sprint("list", i)), "unclear"), strings.Count(want, "unclear"))
		}
	}
}

// unprivileged is a user whom a file's mode can stop.
func (u user) unprivileged(t *testing.T) user {
	if os.Getuid() != 0 {
		return u
	}
	const nobody = 65534
	copied := *u.User
	copied.Binary = u.Path("examen")
	// Written here, it could be open in another test's new process, and then could not be run.
	must(t, exec.CommandContext(t.Context(), "cp", u.Binary, copied.Binary).Run())
	must(t, os.Chmod(filepath.Dir(u.Dir), 0o755))
	must(t, filepath.WalkDir(u.Dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chown(path, nobody, nobody) }))
	copied.As = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return user{&copied}
}

func TestAFormat1FileThatCannotBeWrittenCanBeRead(t *testing.T) {
	modes := map[string][2]fs.FileMode{"the file": {0o444, 0o755}, "its folder": {0o644, 0o555}, "both": {0o444, 0o555}}
	each(t, keys(modes), func(t *testing.T, name string) {
		u, server := withStoredRuns(t, "format 1").serving(fallible)
		must(t, os.Mkdir(u.Path("tmp"), 0o777))
		u.Env = append(u.Env, "TMPDIR="+u.Path("tmp"))
		u = u.unprivileged(t)
		must(t, os.Chmod(u.Path("examen.db"), modes[name][0]))
		must(t, os.Chmod(u.Dir, modes[name][1]))
		t.Cleanup(func() { _ = os.Chmod(u.Dir, 0o755) })

		holds(t, u.do("runs"), "capitals", "agents")
		u.agreesWithTheRelease(t, storedRuns...)
		u.hasTheReleasesTrials(t, "1", "3")
		holds(t, u.do("search Seine 1"), "1#")
		for _, line := range []string{"resume 2", "rm 1", "run demo", "flag 1 --name odd --pattern A"} {
			u.ends(2, line, "can only be read")
		}
		equal(t, "requests", server.Requests(), 0)
		equal(t, "untouched", u.read("examen.db") == released(t, "examen.db"), true)
		left, err := os.ReadDir(u.Path("tmp"))
		must(t, err)
		equal(t, "temporary files left", len(left), 0)
	})
}

func TestAFileWithALiveRunOfTheOldVersionIsReadButNotMigrated(t *testing.T) {
	t.Parallel()
	u := withStoredRuns(t, "format 1")
	must(t, os.Mkdir(u.Path(".examen.db.leases"), 0o700))
	lease := flock.New(u.Path(".examen.db.leases/3")) // as the process that was killed held it
	must(t, lease.Lock())
	equal(t, "its status", u.report("3").Get("status").Str, "running")
	u.agreesWithTheRelease(t, "1", "2")
	u.ends(1, "resume 3", "in use")
	u.ends(2, "run demo", "run 3 is in use", "older version")
	equal(t, "untouched", u.read("examen.db") == released(t, "examen.db"), true)
	must(t, lease.Close())
	u.ends(0, "runs", "Upgraded")
}

func TestAFileIsReadButNotMigratedWhileTheOldVersionHasAnswersSetAside(t *testing.T) {
	t.Parallel()
	const spare, setAside = ".examen.db.leases/2.spare", "\x00\x00\x00\x00\x00\x00\x00\x07answers"
	u, server := withStoredRuns(t, "format 1").serving(providertest.Say("B"))
	u.Write(spare, setAside)
	u.agreesWithTheRelease(t, "1", "2")
	u.ends(2, "resume 2", "a full disk left answers of run 2", "2.spare")
	equal(t, "untouched", u.read("examen.db") == released(t, "examen.db"), true)
	equal(t, "the answers", u.read(spare), setAside)
	equal(t, "requests", server.Requests(), 0)
	u.Write(spare, string(make([]byte, 1<<20))) // as a killed run leaves it, unused
	u.ends(0, "runs", "Upgraded")
}

func TestABackupDoesNotMigrate(t *testing.T) {
	t.Parallel()
	u := withStoredRuns(t, "format 1")
	u.do("backup old.db")
	equal(t, "untouched", u.read("examen.db") == released(t, "examen.db"), true)
	u.ends(0, "runs --db old.db", "Upgraded")
}

func TestOneVersionOfTheReaderScoresAWholeRun(t *testing.T) {
	each(t, []string{"runs", "resume 1", "report 1"}, func(t *testing.T, first string) {
		u, _ := withDatabase(t, "format1-replies.db.gz").serving(providertest.Say("B"))
		db, err := store.Open(u.Path("examen.db"))
		must(t, err)
		must(t, db.Update("1", func(run *record.Run) { run.Verdicts = []string{"stale: real"} }))
		u.do(first)
		run, err := db.Run("1")
		must(t, err)
		equal(t, "its version", run.Reader, assess.Version)
		lacks(t, u.do("runs"), "stale")
		equal(t, "the marked reply", gjson.Get(u.do("export 1"), `..#(item=="marked").answer`).Str, "B")

		must(t, db.Update("1", func(run *record.Run) { run.Reader++ }))
		u.ends(2, "resume 1", "newer examen")
	})
}

func TestStoredTrialsGetTheCountsThatTheyAllow(t *testing.T) {
	each(t, formats, func(t *testing.T, format string) {
		u := withStoredRuns(t, format)
		for _, run := range []string{"1", "3", "7"} {
			counted := 0
			for _, trial := range jsonLines(u.do("export " + run)) {
				counts := trial.Get("examen.counts")
				if outcome := trial.Get("outcome").Str; outcome == "error" || outcome == "pending" {
					equal(t, "the counts of a trial with no answer", counts.Raw, "")
					continue
				}
				counted++
				replies := trial.Get(`messages.#(role=="assistant")#.content`).Array()
				near(t, "turns", counts.Get("turns"), float64(len(replies)))
				near(t, "output tokens", counts.Get("output_tokens"), trial.Get("examen.usage.output").Float())
				equal(t, "has a length", counts.Get("length").Exists(), trial.Get("examen.ending").Str != "token_cap")
				equal(t, "cost, which was kept only for the run", counts.Get("cost").Raw, "")
			}
			between(t, "trials of run "+run, counted, 1, 1000)
			u.found(run, map[string]int{"turns": counted})
		}
	})
}
