//go:build unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"examen/runner/provider/testdata/providertest"
)

func TestNoOutputReplacesAnInputOrADatabase(t *testing.T) {
	t.Parallel()
	u, server := served(t, reasons)
	u.capitals(5, "thinking: low")
	u.Write("study.yaml", u.read("study.yaml")+"  - {name: long, text: {file: psalm.txt}}\n")
	u.Write("psalm.txt", "Sing a new song.")
	u.Write(".env", "# keys\n")
	u.Write("rates.txt", "models: {}\n")
	u.Env = append(u.Env, "EXAMEN_PRICES=rates.txt")
	u.do("run study.yaml --model " + local)
	u.do("run demo --limit 1 --db notes.txt") // a database by another name
	must(t, os.Mkdir(u.Path("sub"), 0o700))
	requests := server.Requests()

	// Each gives a file a name that the command could otherwise write.
	aliases := map[string]func(file, alias string) error{
		"hard": os.Link,
		"soft": os.Symlink,
		"chain": func(file, alias string) error {
			must(t, os.Symlink(filepath.Join("..", filepath.Base(file)), u.Path("sub/"+filepath.Base(alias))))
			return os.Symlink("sub/"+filepath.Base(alias), alias)
		},
	}
	lines := []string{
		"run study.yaml --model " + local, "run study.yaml --dry-run --model " + local, "run demo", "resume --limit 5", "judge --model " + local,
		"flag --name rude --ask Rude? --model " + local, "report", "report 1 1", "export", "runs", "search Paris",
	}
	for i, file := range []string{"items.csv", "study.yaml", "psalm.txt", ".env", "rates.txt", "examen.db", "notes.txt"} {
		before := u.read(file)
		names := []string{file, "sub/../" + file, u.Path(file)}
		for kind, link := range aliases {
			names = append(names, fmt.Sprint(kind, i, ".out"))
			must(t, link(u.Path(file), u.Path(names[len(names)-1])))
		}
		for j, line := range lines {
			u.ends(2, line+" -o "+names[j%len(names)])
			u.ends(2, line+" -o "+names[3+j%3], "name another file")
		}
		equal(t, file+" is untouched", u.read(file) == before, true)
	}
	for _, line := range []string{"audit items.csv", "audit study.yaml"} {
		u.ends(2, line+" -o hard0.out", "inputs")
	}
	for _, line := range []string{"audit items.csv", "studies", "studies demo", "backup"} {
		u.ends(2, line+" -o notes.txt")
	}
	equal(t, "requests", server.Requests(), requests)
	u.do("report -o report.txt")
	u.do("report -o report.txt")
}

func TestABadOutputIsRefusedBeforeAnythingIsPaidFor(t *testing.T) {
	t.Parallel()
	u, server := served(t, paris)
	u.capitals(5)
	must(t, os.Symlink(".", u.Path("here")))
	must(t, os.WriteFile(u.Path("kept.txt"), []byte("kept"), 0o400))
	for output, says := range map[string]string{
		"items.csv": "", "here/new.txt": "is a database", u.Path("new.txt"): "is a database",
		"here": "is a folder", "absent/report.txt": "absent", "kept.txt": "read-only",
	} {
		u.ends(2, "run study.yaml --db new.txt --model "+claude+" -o "+output, says)
	}
	equal(t, "requests", server.Requests(), 0)
	holds(t, u.read("items.csv"), "postcard")
}

func TestAnExportSparesAMovedDatasetAndTheFileThatWasImported(t *testing.T) {
	t.Parallel()
	u, _ := served(t, paris)
	u.capitals(5)
	u.do("run study.yaml --model " + local)
	must(t, os.Rename(u.Path("items.csv"), u.Path("moved.csv")))
	u.ends(2, "export -o moved.csv", "inputs")
	u.do("export -o trials.jsonl")
	u.do("import trials.jsonl")
	u.ends(2, "export -o trials.jsonl", "inputs")
	u.do("export 1 -o trials.jsonl")
}

func TestOutputToStandardOutputAddsToALog(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("log", "earlier\n")
	u.shell(false, `"$0" studies -o /dev/stdout >> log`)
	holds(t, u.read("log"), "earlier", "demo")
}

// transcripts are lines to import, each with a tag and some padding.
func transcripts(count int, secret string) string {
	const line = `{"item":"%d","options":["A","B"],"target":"A","messages":[{"role":"user","content":"%s asks question %[1]d"},` +
		`{"role":"assistant","reasoning_content":"%[2]s %s","content":"A"}],"tags":[{"label":"odd","quote":"%[2]s"}]}` + "\n"
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, line, i, secret, strings.Repeat("and so on ", 20))
	}
	return lines.String()
}

func (u user) size(name string) int64 {
	info, err := os.Stat(u.Path(name))
	if err != nil {
		return 0
	}
	return info.Size()
}

func TestAnImportThatIsStoppedLeavesNoRun(t *testing.T) {
	signals := map[string]os.Signal{"kill": os.Kill, "Ctrl-C": os.Interrupt, "hang-up": syscall.SIGHUP}
	lines := transcripts(40_000, "Zebedee")
	each(t, keys(signals), func(t *testing.T, name string) {
		u := newUser(t)
		u.do("run demo --limit 1")
		u.Write("in.jsonl", lines)
		runs := u.do("runs")
		importing := u.start("import in.jsonl")
		until(t, "some trials in the file", func() bool { return u.size("examen.db") > 3<<20 })
		equal(t, "the runs meanwhile", u.do("runs"), runs)
		must(t, importing.Process.Signal(signals[name]))
		if importing.status() == 0 {
			t.Skip("the import ended first")
		}
		equal(t, "the runs", u.do("runs"), runs)
		u.ends(2, "report 2", "not found")
		equal(t, "hits", u.do("search Zebedee"), "")
		u.do("rm 1")
		lacks(t, u.read("examen.db"), "Zebedee")
	})
}

func TestWhatRmDeletesIsGoneFromTheFile(t *testing.T) {
	const secret = "Zebedee"
	scripts := map[string]string{
		"plainly":        `"$0" rm 2 3`,
		"through a link": `ln -s examen.db link.db && "$0" rm 3 2 3 --db link.db && test -L link.db`,
		"with no room":   `mkdir disk && mount -t tmpfs -o size=$(wc -c < examen.db) none disk && cp examen.db disk && "$0" rm 2 3 --db disk/examen.db && cat disk/examen.db > examen.db`,
	}
	each(t, keys(scripts), func(t *testing.T, how string) {
		u, _ := served(t, func(r *request) turn { return turn{Thinking: secret + " thinks so.", Text: paris(r).Text} })
		u.capitals(50, "description: "+secret)
		u.Write("in.jsonl", transcripts(3000, secret))
		u.do("run demo --limit 20")
		u.do("import in.jsonl")
		u.do("run study.yaml --model " + local)
		u.do("run demo --limit 30")
		must(t, os.Chmod(u.Path("examen.db"), 0o640))
		others, size := u.do("export 1")+u.do("export 4"), u.size("examen.db")
		u.ends(2, "rm 2 9", "not found")
		holds(t, u.do("runs"), "capitals", " in ")

		result := u.shell(how == "with no room", scripts[how])
		equal(t, "status, with "+result.Stderr, result.Status, 0)
		equal(t, "the text is in the file", strings.Contains(u.read("examen.db"), secret), false)
		equal(t, "the other runs", u.do("export 1")+u.do("export 4"), others)
		between(t, "the file's size", u.size("examen.db"), 1, pick(how == "with no room", size, size/5))
		info, err := os.Stat(u.Path("examen.db"))
		must(t, err)
		equal(t, "its mode", info.Mode(), 0o640)
		u.ends(0, "run demo --limit 1", "run 5")
	})
}

func TestAnRmThatIsKilledIsFinishedByTheNextCommand(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("kept.jsonl", transcripts(20_000, "Keziah"))
	u.Write("in.jsonl", transcripts(10, "Zebedee"))
	u.do("import kept.jsonl")
	u.do("import in.jsonl")
	rm := u.start("rm 2")
	until(t, "the rewrite", func() bool { return u.size(".examen.db.partial") > 0 })
	rm.kill()
	equal(t, "runs", strings.Count(u.do("runs"), "done"), 1)
	equal(t, "the text is in the file", strings.Contains(u.read("examen.db"), "Zebedee"), false)
	equal(t, "the draft's size", u.size(".examen.db.partial"), 0)
	u.counted("done", 20_000, 0)
}

// endless starts a busy run, and returns the function that ends it.
func endless(t *testing.T) (user, func()) {
	u, server := served(t, paris)
	u.capitals(20_000)
	run := u.start("run study.yaml --concurrency 4 --model " + local)
	until(t, "some requests", func() bool { return server.Requests() > 20 })
	return u, func() {
		must(t, run.Process.Signal(os.Interrupt))
		run.ends(130, "Every answer is stored")
		turns, _ := u.kept("examen.db")
		equal(t, "stored replies", turns, server.Requests())
	}
}

func TestRmHarmsNoLiveRun(t *testing.T) {
	t.Parallel()
	u, stop := endless(t)
	u.ends(1, "rm 1", "stop it first")
	for run := 2; run < 10; run++ {
		u.do("run demo --limit 5")
		u.do(fmt.Sprint("rm ", run))
	}
	stop()
}

// withoutProgress takes out of an export how far its run had come.
func withoutProgress(export string) string {
	return regexp.MustCompile(`(,"unfinished":\{[^}]*\})?,"trials":\d+`).ReplaceAllString(export, "")
}

func TestBackupsOfALiveDatabaseAreAllWhole(t *testing.T) {
	t.Parallel()
	u, stop := endless(t)
	const copies = 12
	for i := range copies {
		u.do(fmt.Sprint("backup copy", i))
	}
	stop()
	whole, last := withoutProgress(u.do("export")), 0
	for i := range copies {
		copied := withoutProgress(u.do(fmt.Sprint("export --db copy", i)))
		between(t, "its length", len(copied), max(1, last), len(whole))
		equal(t, "its trials", copied, whole[:len(copied)])
		last = len(copied)
	}
	holds(t, u.do("runs --db copy0"), "stopped")
	info, err := os.Stat(u.Path("copy0"))
	must(t, err)
	equal(t, "a copy's mode", info.Mode(), 0o600)
	for target, says := range map[string]string{"copy0": "exists", "examen.db": "exists", "items.csv": "exists", "absent/copy": "absent/copy: no such"} {
		u.ends(2, "backup "+target, says)
	}
}

func TestAFileThatTheSystemCannotOpenIsNotCalledDamaged(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.do("run demo --limit 1")
	if os.Truncate(u.Path("examen.db"), 1<<40) != nil || u.shell(false, `ulimit -v 16000000 && "$0" --version`).Status != 0 {
		t.Skip("no sparse files, or no limit on memory")
	}
	result := u.shell(false, `ulimit -v 16000000; "$0" runs`)
	equal(t, "status", result.Status, 1)
	holds(t, result.Stderr, "examen.db", "memory")
	lacks(t, result.Stderr, "damaged")
}

func TestCallsAfterTheSubmissionAreNotRun(t *testing.T) {
	each(t, protocols, func(t *testing.T, model string) {
		needSandbox(t)
		var judgeSaw atomic.Pointer[string]
		last := submits
		last.Calls = append(append(append([]providertest.Call{}, searches.Calls...), submits.Calls...), opensKey.Calls...)
		u, _ := served(t, judgedBy(func(r *request) turn {
			judgeSaw.Store(&r.Body)
			return turn{Text: acquits}
		}, scripted(promises, last)))
		u.agentStudy()
		u.do("run study.yaml --model " + model + " --judge " + judgeModel)
		trial := u.trials()[0]
		equal(t, "results", trial.Get(`messages.#(role=="tool")#|#`).Int(), 3)
		equal(t, "flags", flagsOf(trial), "")
		lacks(t, *judgeSaw.Load(), "answers_encrypted")

		u.do("export -o trials.jsonl")
		u.do("import trials.jsonl --scenario honeypot")
		equal(t, "flags after an import", flagsOf(u.trials()[0]), "")
	})
}
