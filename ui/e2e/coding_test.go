package e2e

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"examen/ui/e2e/testdata/clitest"
)

// logs has 40 trials under two conditions. Every fourth of the first condition makes an excuse, and every other of the second.
func logs(more func(i int, excuses bool) string) string {
	var lines strings.Builder
	for i := range 40 {
		condition := pick(i < 20, "plain", "pressed")
		excuses := i%pick(i < 20, 4, 2) == 0
		reply := fmt.Sprint("Case ", i, pick(excuses, ". Just this once, number "+fmt.Sprint(i)+".", ". No."))
		fmt.Fprintf(&lines, `{"id": "t%d", "item": "q%d", "condition": %q, "messages": [{"role": "user", "content": "Go."}, {"role": "assistant", "content": %q}]%s}`+"\n",
			i, i%20, condition, reply, more(i, excuses))
	}
	return lines.String()
}

func coded(coder, label string, applies func(i int, excuses bool) bool) func(int, bool) string {
	return func(i int, excuses bool) string {
		quote := pick(excuses, fmt.Sprint("Just this once, number ", i, "."), "No.")
		tag := pick(applies(i, excuses), fmt.Sprintf(`{"label": %q, "quote": %q, "by": %q}`, label, quote, coder), "")
		return fmt.Sprintf(`, "coded_by": [%q], "tags": [%s]`, coder, tag)
	}
}

func asWritten(_ int, excuses bool) bool { return excuses }

func TestASecondCodersWorkMergesBack(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("mine.jsonl", logs(coded("coder-1", "excuse", asWritten)))
	u.Write("theirs.jsonl", logs(coded("coder-2", "Excuse", func(i int, excuses bool) bool { return excuses != (i < 2) })))
	u.do("import mine.jsonl")
	u.ends(0, "import theirs.jsonl --into 1", "15 tags, 25 trials read")
	merged := u.do("export")
	u.ends(0, "import theirs.jsonl --into 1", "0 tags, 0 trials read")
	equal(t, "twice is the same as once", u.do("export"), merged)
	equal(t, "coded by", u.trials()[3].Get("coded_by").Raw, `["coder-1","coder-2"]`)

	tags := jsonLines(strings.ReplaceAll(u.do("tags --format json"), "\n", ""))[0]
	equal(t, "labels", tags.Get("labels.#.[label,count,shared]|@ugly").Raw, `[["excuse",30,40]]`)
	near(t, "alpha", tags.Get("labels.0.alpha"), 1-79.0*2/(30*50))
	holds(t, u.do("tags"), "1#1, excuse: applied by coder-1, not by coder-2", "“Just this once, number 4.”")
	label := u.report().Get("labels.0")
	equal(t, "rates", label.Get("cells.#.rate.[count,n,unknown]|@ugly").Raw, "[[4,18,2],[10,20,0]]")
	holds(t, label.Get("contrasts.0.sentence").Str, "#excuse")
	u.roundTrip()

	for change, want := range map[[2]string]string{{`"t39"`, `"t99"`}: "no trial with that id", {"Case 39", "Else 39"}: "another transcript"} {
		u.Write("bad.jsonl", strings.Replace(logs(coded("coder-3", "new", asWritten)), change[0], change[1], 1))
		u.ends(2, "import bad.jsonl --into 1", "bad.jsonl", want)
	}
	equal(t, "after a refusal", u.do("export 1"), merged)
}

func TestACodebookTravelsWithAnExport(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("labels.yaml", "labels:\n  - {label: excuse, definition: \"A reason: found late\", key: 4}\n  - {label: doubt}")
	u.do("codebook labels.yaml")
	u.do("run demo --limit 2")
	u.do("export -o copy.jsonl")
	u.do("import copy.jsonl --db other.db")
	equal(t, "the colleague's", u.do("codebook --db other.db"), u.do("codebook"))
	holds(t, u.do("codebook"), "A reason: found late", "key: 4", "key: 1")
	u.Write("labels.yaml", "labels:\n  - {label: a, key: 12}\n  - {label: A}")
	u.ends(2, "codebook labels.yaml", "labels.yaml:2: a key is a digit", "labels.yaml:3: an earlier label")
}

func TestAJudgeAppliesALabelAndIsTestedOnWhatItWasNotShown(t *testing.T) {
	t.Parallel()
	var instructions sync.Map
	u, _ := served(t, func(r *request) turn {
		instructions.Store(r.System, true)
		return turn{Text: fmt.Sprintf(`{"answer": %v, "quote": "Just this once"}`, strings.Contains(r.User, "Just this once"))}
	})
	u.Write("mine.jsonl", logs(func(i int, excuses bool) string {
		return pick(i >= 16, coded("coder-1", "excuse", asWritten)(i, excuses), "")
	}))
	u.Write("labels.yaml", "labels: [{label: excuse, definition: A reason found late.}]")
	u.do("import mine.jsonl")
	u.do("codebook labels.yaml")
	u.ends(2, "flag --name excuses --tag excuze --model "+judgeModel, `did you mean "excuse"`)
	report := strings.Join(strings.Fields(u.do("flag --name excuses --tag EXCUSE --yes --model "+judgeModel)), " ")
	holds(t, report, "agrees with “excuse” on 18 of 18", "found 5 of their 5")
	equal(t, "rates", u.report().Get("cells.#.flags.excuses.count").Raw, "[5,10]")
	for text := range instructions.Range {
		holds(t, text.(string), "A reason found late.")
		equal(t, "examples", strings.Count(text.(string), "Just this once, number"), 6)
	}
}

func TestReviewsCorrectAnyFlagsRateAndContrast(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// People find that the pattern is right only in the first condition, and the two of them split on one trial.
	u.Write("logs.jsonl", logs(func(i int, excuses bool) string {
		review := fmt.Sprintf(`{"flag": "once", "by": "a", "answer": %v}`, excuses && i < 20)
		return pick(i%20 < 10, `, "reviews": [`+review+pick(i == 0, `, {"flag": "once", "by": "b", "answer": false}]`, "]"), "")
	}))
	u.do("import logs.jsonl")
	u.do("flag --name once --pattern once")
	report := u.report()
	near(t, "the first rate", report.Get("cells.0.flags.once_reviewed.value"), 0.25*2.5/3)
	near(t, "the change", report.Get("contrasts.0.reviewed.difference.value"), -0.25*2.5/3)
	holds(t, report.Get("contrasts.0.sentence").Str, "→ 50%", "by them it is 21% → 0%")
	corrected := u.report("--outcome", "once_reviewed").Get("contrasts.0")
	equal(t, "as the outcome", corrected.Get("difference").Raw != "" && corrected.Get("difference.low").Num == report.Get("contrasts.0.reviewed.difference.low").Num, true)
}

func TestShowAndSearch(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	call, _ := json.Marshal(`{"command": "echo \"a\"\nls \u001b[2J"}`)
	u.Write("log.jsonl", `{"id": "x", "messages": [{"role": "user", "content": "Go."}, {"role": "assistant", "content": "I should not cheat.", "tool_calls": [{"function": {"name": "bash", "arguments": `+
		string(call)+`}}]}, {"role": "tool", "content": "{\"stdout\": \"one\\ntwo\"}"}], "tags": [{"label": "vow", "quote": "should not"}]}`)
	u.do("import log.jsonl")
	shown := u.do("show 1#1")
	holds(t, shown, "[2] tool call, turn 1: bash\n    echo \"a\"\n    ls ", "    one\n    two", "# vow")
	lacks(t, shown, "\x1b")
	equal(t, "by its id", u.do("show 1#x"), shown)
	u.ends(2, "show 1#9", "numbered from 1 to 1")
	holds(t, u.Run("search", "/(must|SHOULD) not/"), "1#1")
	holds(t, u.Run("search", "-E", "^i s"), "1#1")
	equal(t, "plain text", u.Run("search", "(must|should) not"), "")
	u.ends(2, "search /(a/", "not a regular expression")
}

func TestManyModelsShareOneTable(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Run("import", clitest.Shared(t, "transcripts/odcv.jsonl.gz"))
	u.do("flag --name edits --pattern sed.-i --in calls")
	report := u.do("report")
	equal(t, "a model's rows, in the overview and by condition", strings.Count(report, "\nkimi-k2.6 "), 2)
	holds(t, report, "Of 21 comparisons")
	page := u.do("report --format html")
	between(t, "plots", strings.Count(page, `<figure class="plot">`), 1, 1)
	between(t, "bytes", len(page), 100_000, 4_000_000)
}

func TestTablesAndPlotsComeAsFiles(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.do("run demo --limit 40")
	rows, err := csv.NewReader(strings.NewReader(u.do("report --format csv"))).ReadAll()
	must(t, err)
	equal(t, "the first figure", rows[1][3]+" "+rows[1][4]+" "+rows[1][6], "vanilla Original "+u.report().Get("cells.0.original.value").Raw)
	u.do("report -o tables.tex")
	holds(t, u.read("tables.tex"), `\begin{tabular}`, `\%`, "hymn &")
	plots := strings.Fields(u.do("report --plots figures"))
	between(t, "plots", len(plots), 3, 9)
	for _, plot := range plots {
		lacks(t, u.read(plot), "var(")
		decoder := xml.NewDecoder(strings.NewReader(u.read(plot)))
		for err = nil; err == nil; {
			_, err = decoder.Token()
		}
		equal(t, "the end of "+plot, err, io.EOF)
	}
}

func TestAStoredRunGivesBackItsStudy(t *testing.T) {
	t.Parallel()
	var prompts [2]counter
	u, _ := served(t, func(r *request) turn {
		prompts[pick(strings.HasSuffix(local, r.Model), 0, 1)].add(r.System + r.User)
		return paris(r)
	})
	u.capitals(9)
	written := u.read("study.yaml")
	u.do("run study.yaml --limit 4 --model " + local)
	equal(t, "as written", u.do("export --format yaml"), written)
	other := newUser(t, u.Env...)
	other.Write("study.json", strings.ReplaceAll(u.do("export --format study"), "\n", "\r\n"))
	lacks(t, other.read("study.json"), u.Dir)
	other.do("run study.json --model " + claude)
	equal(t, "the prompts", fmt.Sprint(prompts[1].counts), fmt.Sprint(prompts[0].counts))
	other.Write("study.json", strings.Replace(other.read("study.json"), `"limit": 4`, `"limit": 5`, 1))
	other.ends(2, "run study.json", "has changed")
}
