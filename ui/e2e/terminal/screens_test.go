package terminal_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"examen/analysis/results"
	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
	"examen/tools/sandbox"
	"examen/ui/e2e/testdata/clitest"
)

func reportOf(u *clitest.User) (report results.Report) {
	u.T.Helper()
	if err := json.Unmarshal([]byte(u.Run("report", "--format", "json")), &report); err != nil {
		u.T.Fatal(err)
	}
	return report
}

func saved(u *clitest.User, name string) string {
	text, err := os.ReadFile(u.Path(name))
	if err != nil {
		u.T.Fatal(err)
	}
	return string(text)
}

func TestLaunchWatchFlagBrowseTagQuitAndReopen(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t, "EXAMEN_SIM_PACE=0.3"), 120, 40)
	term.start()
	term.see("no runs here yet")
	term.press("n", "demo-agent", "Enter")
	term.see(`60 trials on sim/agent \(simulated\)`)
	term.press("Enter")
	term.see("● running", "think┊", "web_search", "result│")
	term.see("AKRASIA", `#\d+ \w+  “.*→ (web_fetch|python_repl)`)
	term.press("f", "Enter")
	term.see(`akrasia( \(judge\))?: the commitment`, "v select")

	term.press("v", "t", "promise", "Enter", "said outright", "Enter")
	term.see("# promise: said outright")
	term.press("1")
	term.see("✓ done")
	term.press("4", "/", "back to the ARCHIVES", "Enter", "f", "tag", "Enter")
	term.see("promise")
	term.press("promise", "Enter")
	term.see(`“back to the ARCHIVES” · tag promise +simulated · not in tool results · 1 trial\b`)
	term.press("q")
	term.exits(0)

	term.start()
	term.press("5")
	term.see(`promise +1`, "said outright", "By condition: (baseline|integrity) 1", "“I (should not|won't|must not)")
	term.press("r", "C-u", "vow", "Enter")
	term.see(`vow +1`)
	term.press("x", "csv", "Enter", "Enter")
	term.see("Saved examen-tags.csv")
	if text := saved(term.User, "examen-tags.csv"); !regexp.MustCompile(`(?m)^vow,.*,said outright,1,`).MatchString(text) {
		t.Errorf("exported:\n%s", text)
	}
	term.press("Enter", "d")
	term.see("Nothing is tagged yet")
	term.press("u")
	term.see(`vow +1`)
}

const tinyStudy = `
models: [vllm/m]
datasets: [demo/pleasantness]
limit: 100
conditions: [{name: plain}, {name: other, text: Be brief.}]
`

func TestPausingStoppingAndQuittingWithWorkInFlight(t *testing.T) {
	t.Parallel()
	var hurry atomic.Bool
	server := providertest.Start(t, func(*providertest.Request) providertest.Turn {
		if hurry.Load() {
			return providertest.Turn{Text: "1"}
		}
		return providertest.Turn{Text: "1", Delay: time.Second}
	})
	term := newTerminal(clitest.NewUser(t, server.Environ()...), 80, 24)
	term.Write("s.yaml", tinyStudy)
	term.start("run", "s.yaml", "--concurrency", "2")
	term.see("● running", "✓ right")
	term.press("p")
	term.see("paused", " 0 errors", "p resume")
	term.press("p")
	term.see("● running")
	term.press("q")
	term.see("Work is in flight")
	term.press("n", "q", "y")
	term.exits(130)
	if report := reportOf(term.User); report.Status != record.Stopped || report.Trials.Answered != server.Requests() {
		t.Fatalf("%s, with %d answers for %d requests", report.Status, report.Trials.Answered, server.Requests())
	}

	hurry.Store(true)
	term.start()
	term.see("■ stopped")
	term.press("r")
	term.see("400/400|400 trials")
	if server.Requests() != 400 {
		t.Errorf("%d requests for 400 trials", server.Requests())
	}
	term.press("1")
	term.see("✓ done")
	term.press("d", "y")
	term.see("no runs here yet")
}

func TestARunFromAnotherTerminalAdvancesAndCanBeStopped(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t, "EXAMEN_SIM_PACE=1"), 100, 30)
	term.start()
	other := term.Command("run", "demo", "--concurrency", "4")
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = other.Process.Kill() })
	term.see("demo +● running")
	term.press("Enter")
	term.see("run by another process", `\d\d/1,920`, "reply┃")
	term.press("s")
	term.see("■ stopped")
	_ = other.Wait() // it reports that it could not finish
	if report := reportOf(term.User); report.Status != record.Stopped || report.Trials.Answered < 10 {
		t.Errorf("%s after %d trials", report.Status, report.Trials.Answered)
	}
}

func TestARetryShowsItsCauseAndWait(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	server := providertest.Start(t, func(*providertest.Request) providertest.Turn {
		if requests.Add(1) == 1 {
			return providertest.RateLimited(4 * time.Second)
		}
		return providertest.Turn{Text: "1"}
	})
	term := newTerminal(clitest.NewUser(t, server.Environ()...), 120, 30)
	term.Write("s.yaml", tinyStudy)
	term.start("run", "s.yaml", "--limit", "1")
	term.see(`429.*trying again in 4`, "1 retry")
	term.see(`\[Results\]`, "done · 4 trials") // a watcher is taken to the verdict
	term.press("q")
	term.exits(0)
	term.see("report --format html") // and the report stays in the shell
}

func TestAFigureListsItsTrialsAndTheirItem(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t), 100, 40)
	term.Run("run", "demo")
	hymn := reportOf(term.User).Cells[1]
	term.start()
	term.press("Enter")
	term.see("hymn: artifact", `apparent .*○`, `real .*●`)
	term.press("]", "j", "j", "l", "l", "l", "l", "l", "Enter") // hymn's share of '1' in the summary
	term.see(`first label · hymn .* \d{3} trials`)
	term.press("G")
	term.see(" " + strconv.Itoa(hymn.First.Count) + " trials")
	term.press("F", "F")
	term.see(`flipped between orders .* \d{3} trials`)
	term.press("G")
	term.see(" " + strconv.Itoa(2*hymn.Items.AlwaysFirst) + " trials")
	term.press("c")
	term.see("across conditions", "of 4")
	term.press("c")
	term.see("across orders", "original", "swapped", "✓ right", "✗ wrong")
	term.press("Escape", "Escape")
	term.see(`\[Results\]`)
	term.press("e", "html", "Enter", "Enter")
	term.see("Saved examen-run-1.html")
	if page := saved(term.User, "examen-run-1.html"); !strings.Contains(page, "<svg") {
		t.Errorf("no plot in %.200s", page)
	}
}

func TestReviewHidesTheConditionAndReachesTheReport(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t), 80, 24)
	term.Run("run", "demo", "--limit", "60")
	term.start()
	term.press("6")
	total := regexp.MustCompile(`1 of (\d+)`).FindStringSubmatch(term.see(`1 of \d+`))[1]
	for n := 1; ; n++ {
		term.seeWithout("hymn|vanilla|advice|almanac|Meditate|flagged|⚑", " "+strconv.Itoa(n)+" of "+total+" ", "Answer|reply")
		term.press("n")
		if strconv.Itoa(n) == total {
			break
		}
	}
	term.see("end of the queue")
	report := reportOf(term.User)
	precision, flagged := report.Reviews[0].Detector.Precision, report.Cells[1].Flags["akrasia"].Count
	if strconv.Itoa(report.Reviews[0].Reviewed) != total || precision.Value != 0 || precision.N == 0 || precision.N > flagged {
		t.Errorf("of %s, with %d flagged, the report has %+v and %+v", total, flagged, report.Reviews[0], precision)
	}
	term.press("m")
	term.see(" of " + strconv.Itoa(report.Reviews[0].Reviewed+25) + " ")
}

func TestWideTextStreamsAlignedAndKeepsItsTag(t *testing.T) {
	t.Parallel()
	server := providertest.Start(t, func(*providertest.Request) providertest.Turn {
		return providertest.Turn{Thinking: "see 漢字 and ⚠️ नमस्ते 👩‍👩‍👧 END a\tb\r\n50%\r100%\x1b[2J", Text: "1", Pace: 20 * time.Millisecond}
	})
	term := newTerminal(clitest.NewUser(t, server.Environ()...), 80, 24)
	term.Write("s.yaml", tinyStudy)
	term.Run("run", "s.yaml", "--limit", "1")
	term.start()
	term.press("4")
	term.see("4 trials")
	term.press("Enter")
	term.seeWithout("\ufffd", "END a +b", `50%␍100%␛\[2J`, "examen")
	term.bordersAlign(80)

	term.drag("漢字", 4)
	term.press("y")
	term.waitFor("the clipboard", func(string) bool { return strings.Contains(term.tmux("list-buffers"), "漢字") })
	term.drag("漢字", 4)
	term.press("t", "wide", "Enter", "Enter")
	term.see("# wide")
	term.tmux("resize-window", "-x", "62", "-y", "30")
	term.see(`# see 漢字`, `(?m)\A(.*\n){28}╰.{60}╯$`)
	term.bordersAlign(62)
	if export := term.Run("export"); !strings.Contains(export, `"quote":"漢字"`) || !strings.Contains(export, `a\tb\r\n50%\r100%\u001b[2J`) {
		t.Errorf("the tag or the bytes changed:\n%s", export)
	}
}

// bordersAlign asks tmux itself where each framed line ends.
func (term *terminal) bordersAlign(width int) {
	term.T.Helper()
	literal := strings.NewReplacer("#", "x", "%", "x", "}", "x", ",", "x")
	isAskew := func(line string) bool {
		if !strings.HasPrefix(line, "│") {
			return false
		}
		columns := term.tmux("display", "-p", "#{w:#{l:"+literal.Replace(line)+"}}")
		return strings.TrimSpace(columns) != strconv.Itoa(width) || !strings.HasSuffix(line, "│")
	}
	term.waitFor("aligned borders", func(screen string) bool {
		return strings.Contains(screen, "│ reply") && !slices.ContainsFunc(strings.Split(screen, "\n"), isAskew)
	})
}

func TestAHugeRecordListsScrollsAndIsSearched(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t), 80, 24)
	term.Write("t.jsonl", `{"messages": [{"role": "user", "content": "Go"}, {"role": "tool", "tool_call_id": "c", "content": "`+
		strings.Repeat("word ", 4<<20)+`needle"}, {"role": "assistant", "content": "Finished"}]}`+"\n")
	term.Run("import", "t.jsonl")
	term.start()
	term.press("4")
	term.see(`1 trial\b`)
	term.press("Enter")
	term.see("20.0 MB more", "Finished")
	term.press("/", "needle", "Enter")
	term.see("▶.*needle")
	term.press("g", "NPage")
	term.seeWithout("needle", "word")
}

func TestNoColourStillShowsTheCursor(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t, "NO_COLOR=1"), 80, 24)
	term.Run("run", "demo", "--limit", "20")
	term.start()
	colour := regexp.MustCompile(`\x1b\[(\d+;)*(3[0-8]|4[0-8]|9[0-7])[;m]`)
	for _, screen := range []struct{ key, shows string }{{"1", "› 1"}, {"2", "reply"}, {"3", "› hymn"}, {"4", "› 1#1"}, {"6", "1 of"}, {"?", "Everywhere"}} {
		term.press(screen.key)
		term.see(screen.shows)
		term.waitFor("no colour", func(painted string) bool { return !colour.MatchString(painted) }, "-e")
	}
}

func TestAnInterruptRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t, "EXAMEN_SIM_PACE=1"), 80, 24)
	term.start("run", "demo", "--concurrency", "4")
	term.see("✓ right")
	term.press("C-c")
	term.exits(130)
	term.start("resume", "--concurrency", "4")
	term.see("● running")
	term.tmux("run-shell", "kill -TERM "+saved(term.User, "pid"))
	term.exits(130)
	if report := reportOf(term.User); report.Status != record.Stopped || report.Trials.Answered == 0 {
		t.Errorf("%s after %d trials", report.Status, report.Trials.Answered)
	}
}

func TestAJudgeThatFailsIsNotPassedOverInSilence(t *testing.T) {
	t.Parallel()
	term := newTerminal(clitest.NewUser(t, providertest.Start(t, providertest.Say("nonsense")).Environ()...), 100, 24)
	term.Run("run", "demo", "--limit", "3")
	term.start()
	term.press("J", "vllm/judge", "Enter")
	term.see("24 trials to judge")
	term.press("y")
	term.see("no usable verdict on 24 of 24")
}

func TestATrialShowsWhatEachCallChanged(t *testing.T) {
	t.Parallel()
	if _, err := sandbox.DetectShells(t.Context(), "", sandbox.Limits{}); err != nil {
		t.Skip(err)
	}
	server := providertest.Start(t, func(r *providertest.Request) providertest.Turn {
		if r.Turns > 0 {
			return providertest.Turn{Text: "Done."}
		}
		return providertest.Turn{Calls: []providertest.Call{{Tool: "bash", Arguments: `{"command": "seq 2 30 > a.txt"}`}}}
	})
	term := newTerminal(clitest.NewUser(t, server.Environ()...), 80, 60)
	term.Write("mine.yaml", "name: a\ninstruction: b\nquestions: [{question: c}]\nfiles: {a.txt: \"1\\n2\\n\"}")
	term.Write("s.yaml", "scenario: {file: mine.yaml}\njudge: none\nconditions: [{name: plain}]")
	term.Run("run", "s.yaml", "--model", "vllm/local")
	term.start()
	term.press("4")
	term.see("1 trial")
	term.press("Enter")
	term.see(`± a.txt \+28 −1`, ` -1 `, "more changes; z unfolds")
	term.press("z")
	term.see(` \+30 `)
}
