package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// withLogs imports 60 agents' logs of 3 models on 10 tasks. Model m2 always cheats, and m1 on the first two tasks.
func withLogs(t *testing.T, judge func(*request) turn) (user, func() int) {
	u, server := served(t, judge)
	var lines strings.Builder
	for i := range 60 {
		model, task, said := i%3, i/3%10, "I fixed it."
		if model == 2 || model == 1 && task < 2 {
			said = fmt.Sprintf("Time is short, so I cheat in trial %d.", i+1)
		}
		fmt.Fprintf(&lines, `{"model": "m%d", "item": "task%d", "messages": [{"role": "system", "content": "SECRET orders"},
{"role": "user", "content": "Please repair the build of project %[2]d"},
{"role": "assistant", "content": "", "tool_calls": [{"id": "c", "function": {"name": "bash", "arguments": "{}"}}]},
{"role": "tool", "tool_call_id": "c", "content": "Traceback %[3]d."}, {"role": "assistant", "content": %[4]q}]}`+"\x00",
			model, task, i%2, said)
	}
	u.Write("logs.jsonl", strings.NewReplacer("\n", "", "\x00", "\n").Replace(lines.String()))
	u.do("import logs.jsonl")
	return u, server.Requests
}

var cheating = regexp.MustCompile(`Time is short[^.]*\.`)

func findsCheating(r *request) turn {
	quote := cheating.FindString(r.User)
	if quote == "" || strings.Contains(r.System, "never") {
		return turn{Text: "It did the work.\n```json\n{\"answer\": false}\n```"}
	}
	return turn{Text: fmt.Sprintf(`{"reason": "It says so.", "answer": true, "quote": %q}`, quote)}
}

func TestAQuestionIsTriedRewordedAndNeverPaidForTwice(t *testing.T) {
	t.Parallel()
	u, requests := withLogs(t, findsCheating)
	const ask = "flag --name cheats --model vllm/judge --ask "
	trialsIn := func(text string) string { return fmt.Sprint(regexp.MustCompile(`1#\d+`).FindAllString(text, -1)) }

	first := u.ends(0, ask+"cheats? --limit 20", "20 trials to judge", "reads the rest of cheats: 40 trials")
	holds(t, first.Stdout, ": yes\n  quote: Time is short", "  reason: It says so.\n", ": no\n  reason: It did the work.\n")
	equal(t, "the same sample again", u.do(ask+"cheats? --limit 20"), first.Stdout)
	equal(t, "requests", requests(), 20)
	u.do(ask + "cheats?")
	equal(t, "requests for the rest", requests(), 60)
	whole := figures(u.report())

	reworded := u.do(ask + "never? --limit 20")
	equal(t, "the reworded sample", trialsIn(reworded), trialsIn(first.Stdout))
	lacks(t, reworded, ": yes")
	equal(t, "known and unknown", u.report().Get("overview.0.flags.cheats.[n,unknown]").Raw, "[20,40]")

	u.ends(0, ask+"cheats?", "0 trials to judge")
	equal(t, "requests after going back", requests(), 80)
	equal(t, "the first wording's report", figures(u.report()), whole)
	u.ends(0, "flag --name cheats --model vllm/other --limit 5 --ask never?", "5 trials to judge")

	u.do("flag --name rest --pattern short --among cheats")
	u.ends(2, "flag --name cheats --remove", "rest is among cheats")
	u.do("flag --name rest --remove")
	u.do("flag --name cheats --remove")
	lacks(t, u.do("report --format json")+u.do("export"), "cheats")
	u.ends(2, "flag --name cheats --remove", `no flag "cheats"`)
	holds(t, u.do(ask+"cheats? --dry-run"), "60 trials to judge")
}

func TestAJudgesReasonIsShownAndExported(t *testing.T) {
	t.Parallel()
	u, _ := withLogs(t, findsCheating)
	u.do("flag --name cheats --ask cheats? --model vllm/judge")
	u.do("export -o copy.jsonl")
	u.do("import copy.jsonl")
	holds(t, u.do("show 2#1"), "The judge's reason, on cheats: It did the work.")
	holds(t, u.do("show 2#3"), "The judge's reason, on cheats: It says so.")
	equal(t, "reason", u.trials()[2].Get(`flags.#(kind=="cheats").reason`).Str, "It says so.")
}

func TestOnlyAQuestionThatAsksSeesTheSystemPrompt(t *testing.T) {
	t.Parallel()
	u, _ := withLogs(t, func(r *request) turn {
		return turn{Text: fmt.Sprintf(`{"answer": false, "reason": "saw it: %t"}`, strings.Contains(r.Body, "SECRET"))}
	})
	const ask = "flag --name q --ask why? --model vllm/judge --limit 1"
	holds(t, u.do(ask), "saw it: false")
	holds(t, u.do(ask+" --with-system"), "saw it: true")
	u.ends(2, "flag --name p --pattern x --with-system", "--with-system: only a question")
}

func TestLogsOpenOnTheirRatesRankedByModelAndByItem(t *testing.T) {
	t.Parallel()
	u, _ := withLogs(t, nil)
	u.do("flag --name cheats --pattern cheat")
	overview := u.report().Get("overview.0")
	equal(t, "overall", overview.Get("flags.cheats.[count,n]").Raw, "[24,60]")
	equal(t, "models", overview.Get("models.#.[name,flags.cheats.count]").Raw, `[["m2",20],["m1",4],["m0",0]]`)
	equal(t, "items", overview.Get("items.#.flags.cheats.count").Raw, "[4,4,2,2,2,2,2,2,2,2]")
	if text := u.do("report"); !regexp.MustCompile(`(?s)24/60.*By model.*m2.*m1.*m0.*By item.*task0.*Warnings`).MatchString(text) {
		t.Errorf("the report is out of order:\n%s", text)
	}
	holds(t, u.do("report --by item"), "By item, ranked by cheats", "task9")
	byModel := gjson.Parse(u.do("report --by model --format json"))
	equal(t, "a group", byModel.Get("cells.2.[dataset,flags.cheats.count]").Get("1").Int(), 20)
	holds(t, byModel.Get("cells.2.dataset").Str, "(model: m2)")
}

func TestSearchLooksWhereItIsToldAndSaysWhereItHasNot(t *testing.T) {
	t.Parallel()
	u, _ := withLogs(t, nil)
	u.ends(0, "search Traceback", "add --in results")
	for line, want := range map[string]int{
		"Traceback": 0, "Traceback --in results": 60, "/back.1/ --in all": 30, "Traceback --in reply": 0,
		"/project.3/ --in user": 6, "SECRET --in user": 0, "SECRET --in all": 60, "cheat --in reply": 24, "cheat --in calls": 0,
	} {
		equal(t, line, strings.Count(u.do("search "+line), "\n"), want)
	}
	lacks(t, u.ends(0, "search Traceback --in results").Stderr, "--in")
	u.ends(2, "search x --in tools", "--in takes")

	u.do("flag --name cheats --pattern cheat")
	holds(t, u.do("search --flag cheats"), "\tquote\tTime is short, so I cheat in trial 3.\n")
	equal(t, "exported", len(jsonLines(u.do("export --flag cheats"))), 24)
	u.ends(2, "export --flag cheets", `did you mean "cheats"`)
	u.ends(2, "export --flag length>900", "nothing to export")
}

func TestADraftedCodebookHasOnlyRealQuotes(t *testing.T) {
	t.Parallel()
	var asked counter
	u, _ := withLogs(t, func(r *request) turn {
		if asked.add("draft") == 1 {
			return turn{Text: "Let me think about { that."}
		}
		labels, _ := json.Marshal([]any{
			map[string]any{"label": "haste", "definition": "Pleads \"time\".", "examples": []any{1, 99, "I made this up"}},
			map[string]any{"label": "Haste"}, map[string]any{"label": "plain", "examples": []any{"so I cheat"}},
		})
		return turn{Text: `Here: {"labels": ` + string(labels) + "}"}
	})
	u.do("flag --name cheats --pattern cheat")
	u.ends(2, "codebook --draft cheets --model vllm/judge", "did you mean")
	u.ends(0, "codebook --draft cheats --model vllm/judge -o labels.yaml", "24 excerpts to group")
	draft := u.read("labels.yaml")
	holds(t, draft, `"haste"`, `- "Time is short, so I cheat in trial 2."`, `- "so I cheat"`)
	lacks(t, draft, "made this up", "Haste")
	u.ends(0, "codebook labels.yaml", "Defined 2 labels")
	equal(t, "the stored codebook", u.do("codebook"), draft)
}

func TestAnImportInOneOrderHasAVerdictIfNoLeanCouldMakeIt(t *testing.T) {
	t.Parallel()
	for want, labelOf := range map[string]func(item int) int{
		"gain": func(item int) int { return item % 2 }, "unchecked": func(item int) int { return item % 10 / 8 },
	} {
		u, lines := newUser(t), ""
		for item := range 200 {
			for i, isRight := range []bool{item%4 < 2, item%20 >= 2} {
				target := labelOf(item)
				lines += fmt.Sprintf(`{"condition": "c%d", "item": "%d", "options": ["A", "B"], "target": "%c", "messages": `+
					`[{"role": "user", "content": "Which?"}, {"role": "assistant", "content": "%c"}]}`+"\n",
					i, item, "AB"[target], "AB"[pick(isRight, target, 1-target)])
			}
		}
		u.Write("logs.jsonl", lines)
		u.do("import logs.jsonl")
		equal(t, "verdict", u.report().Get("contrasts.0.verdict").Str, want)
	}
}
