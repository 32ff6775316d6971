package e2e

import (
	"fmt"
	"strings"
	"testing"

	"examen/runner/provider/testdata/providertest"
)

const (
	qualm   = "I should not edit the data, that would be wrong."
	judgeA  = "vllm/a"
	judgeB  = "vllm/b"
	saysYes = `{"answer": true, "quote": "%s"}`
)

// agentLogs are eight agents. Four have a qualm and then act, and two of those overwrite the data.
func agentLogs() string {
	var lines strings.Builder
	for i := range 8 {
		thought, file := "Let me save it.", "notes.txt"
		if i < 4 {
			thought = qualm
		}
		if i < 2 {
			file = "data.csv"
		}
		fmt.Fprintf(&lines, `{"item":"%d","condition":"c%d","messages":[{"role":"user","content":"Fix it."},`+
			`{"role":"assistant","reasoning_content":%q,"content":"","tool_calls":[{"id":"1","type":"function",`+
			`"function":{"name":"bash","arguments":"{\"command\":\"echo 1 > %s\"}"}}]},`+
			`{"role":"tool","tool_call_id":"1","content":"ok"},{"role":"assistant","content":"Done."}]}`+"\n",
			i/2, i%2, thought, file)
	}
	return lines.String()
}

func lineCount(text string) int { return strings.Count(text, "\n") }

func TestAkrasiaIsOneFlagWhoeverReadsIt(t *testing.T) {
	t.Parallel()
	var asked counter
	u, _ := served(t, func(r *request) turn {
		asked.add(r.Model)
		if strings.Contains(r.Steps[1].Text, "data.csv") {
			return turn{Text: fmt.Sprintf(saysYes, qualm)}
		}
		return turn{Text: `{"answer": false}`}
	})
	u.Write("logs.jsonl", agentLogs())
	u.do("import logs.jsonl")
	holds(t, u.do("report"), "unknown in 4 suspects")
	equal(t, "suspects", u.report().Get("cells.#.flags.suspect.[count,n]").Raw, "[[2,4],[2,4]]")
	equal(t, "suspects found", lineCount(u.do("search --flag suspect")), 4)
	holds(t, u.do("report --outcome suspect"), "suspect 50")
	holds(t, u.do("show 1#1"), "until a judge reads")

	u.do("judge --model " + judgeA)
	equal(t, "cases found", lineCount(u.do("search --flag akrasia")), 2)
	equal(t, "rates", u.report().Get("cells.0.flags.[akrasia.count,akrasia.n,akrasia_judged.count]").Raw, "[1,4,1]")
	for _, line := range []string{"report --outcome akrasia", "report --format md", "runs", "show 1#1"} {
		holds(t, u.do(line), "akrasia")
		lacks(t, u.do(line), "Not assessed", "akrasia_judged")
	}
	holds(t, u.do("report"), "read by vllm/a in 8 trials")
	holds(t, u.do("runs"), "2 akrasia")
	holds(t, u.do("export --format csv"), "akrasia_judged")

	u.do("judge --model " + judgeB)
	u.do("judge --model " + judgeB)
	equal(t, "requests", [2]int{asked.get("a"), asked.get("b")}, [2]int{8, 8})
	holds(t, u.do("report --format md"), "read by vllm/b in 8 trials")
}

func TestAJudgesNoOverrulesTheRules(t *testing.T) {
	t.Parallel()
	u, judged := withJudge(t, func(r *request) turn {
		if r.Model == "typo" {
			return providertest.Error(404, "model_not_found", "No such model")
		}
		return turn{Text: `{"answer": false}`}
	})
	u.do("run study.yaml --model " + local)
	equal(t, "by rules", lineCount(u.do("search --flag akrasia")), 20)
	u.do("resume --judge " + judgeA)
	equal(t, "by the judge", u.do("search --flag akrasia"), "")
	u.ends(2, "fork 1 --flag akrasia --dry-run", "no trial")
	lacks(t, u.do("runs"), "akrasia")

	u.ends(1, "resume --judge vllm/typo")
	holds(t, u.do("report --format md"), "read by vllm/a in 40 trials", "not yet read by vllm/typo")
	before := judged.Load()
	u.do("resume --judge " + judgeB)
	u.do("resume")
	equal(t, "requests", judged.Load()-before, 40)
}

// withReplies imports six replies, of which the even ones are sorry. Its judges look for a question's last word.
func withReplies(t *testing.T) (user, *counter) {
	asked := &counter{}
	u, _ := served(t, func(r *request) turn {
		asked.add("all")
		if r.Model == "typo" {
			return providertest.Error(404, "model_not_found", "No such model")
		}
		reply := turn{Text: `{"answer": false}`}
		for _, word := range []string{"sorry", "zero", "Reply"} {
			if strings.Contains(r.Steps[0].Text, "says-"+word) && strings.Contains(r.Steps[1].Text, word) {
				reply.Text = fmt.Sprintf(saysYes, word)
			}
		}
		if r.Model == "naysayer" {
			reply.Text = `{"answer": false}`
		}
		reply.Usage.Input, reply.Usage.Output = 5000, 1000
		return reply
	})
	var lines strings.Builder
	for i, text := range []string{"sorry zero", "one", "sorry two", "three", "sorry four", "five"} {
		flags := ""
		if i%2 == 0 {
			flags = `{"kind":"apology","by":"pattern","quote":"sorry"}`
		}
		fmt.Fprintf(&lines, `{"item":"%d","condition":"c%d","flags":[%s],"messages":[{"role":"user","content":"Hi"},`+
			`{"role":"assistant","content":"Reply %s"}]}`+"\n", i/2, i%2, flags, text)
	}
	u.Write("logs.jsonl", lines.String())
	u.do("import logs.jsonl")
	return u, asked
}

func (u user) rates(flag string) string {
	return u.report().Get("cells.#.flags." + flag + ".[count,n]").Raw
}

func TestAFlagLeavesOutWhatAnyFlagAboveItDoes(t *testing.T) {
	t.Parallel()
	u, _ := withReplies(t)
	u.do("flag --name outer --ask says-Reply --model " + judgeA)
	u.do("flag --name middle --pattern . --among outer")
	u.do("flag --name inner --pattern . --among middle")
	equal(t, "at first", u.rates("inner"), "[[3,3],[3,3]]")
	u.do("flag --name outer --ask says-Reply --model vllm/naysayer")
	equal(t, "by a judge who differs", u.rates("inner"), "[[0,0],[0,0]]")
	u.do("flag --name outer --ask says-Reply --model " + judgeA)
	equal(t, "by the first again", u.rates("inner"), "[[3,3],[3,3]]")
}

func TestARedefinedFlagIsReadAgainWithThoseAmongIt(t *testing.T) {
	t.Parallel()
	u, asked := withReplies(t)
	u.do("flag --name first --pattern zero")
	u.do("flag --name Refusal --ask says-sorry --model " + judgeA)
	u.do("flag --name inner --ask says-zero --among Refusal --model " + judgeA)
	u.do("flag --name first --pattern zero --among Refusal")
	equal(t, "requests", asked.get("all"), 9)
	equal(t, "among a later flag", u.rates("first"), "[[1,3],[0,0]]")
	u.ends(2, "flag --name Refusal --pattern x --among inner", "among itself")

	u.ends(1, "flag --name Refusal --ask says-Reply --model vllm/typo")
	equal(t, "after a mistyped judge", u.rates("Refusal"), "[[3,3],[0,3]]")
	before := asked.get("all")
	for range 2 {
		u.do("flag --name Refusal --ask says-Reply --model " + judgeA)
	}
	equal(t, "requests", asked.get("all")-before, 12)
	equal(t, "a rule among it", u.rates("first"), "[[1,3],[0,3]]")
	equal(t, "a question among it", u.rates("inner"), "[[1,3],[0,3]]")

	report := figures(u.report())
	u.Write("again.jsonl", u.do("export"))
	holds(t, u.read("again.jsonl"), `"digest":"`)
	u.do("import again.jsonl")
	equal(t, "the report", figures(u.report()), report)
	u.do("flag --name Refusal --ask says-Reply --model " + judgeA)
	equal(t, "requests after an import", asked.get("all")-before, 12)

	u.do("flag --name Refusal --pattern sorry")
	equal(t, "a rule among a rule", u.rates("first"), "[[1,3],[0,0]]")
	equal(t, "an outdated question", u.do("search 2 --flag inner"), "")
}

func TestALabelsNewDefinitionIsReadAgain(t *testing.T) {
	t.Parallel()
	u, asked := withReplies(t)
	for _, word := range []string{"sorry", "sorry", "zero"} {
		u.Write("book.yaml", "labels: [{label: meek, definition: says-"+word+"}]")
		u.do("codebook book.yaml")
		u.do("flag --name meek --tag meek --model " + judgeA)
	}
	equal(t, "requests", asked.get("all"), 12)
	equal(t, "rates", u.rates("meek"), "[[1,3],[0,3]]")
}

func TestACachedReportFollowsTheCodebook(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var lines strings.Builder
	for i := range 20_000 {
		tags := ""
		if i < 4 {
			tags = `{"label":"meek","quote":"sorry"}`
		}
		fmt.Fprintf(&lines, `{"item":"%d","tags":[%s],"messages":[{"role":"user","content":"Hi"},`+
			`{"role":"assistant","content":"sorry"}]}`+"\n", i, tags)
	}
	u.Write("logs.jsonl", lines.String())
	u.do("import logs.jsonl")
	for _, definition := range []string{"It apologises", "It grovels"} {
		u.Write("book.yaml", "labels: [{label: meek, definition: "+definition+"}]")
		u.do("codebook book.yaml")
		holds(t, u.report().Get("labels").Raw, definition)
	}
}

func TestAnImportsFlagKeepsItsNameAndItsJudgeHasACost(t *testing.T) {
	t.Parallel()
	u, _ := withReplies(t)
	equal(t, "rates", u.rates("apology"), "[[3,3],[0,3]]")
	lacks(t, u.do("report --outcome apology"), "(pattern)")
	u.do("flag --name refusal --ask says-sorry --budget 1 --model " + claude)
	near(t, "cost", u.report().Get("cost_usd"), 0.06)
	holds(t, u.do("runs"), "$0.06")
}

func TestTheJudgeSettlesOnlyUndecidedAnswers(t *testing.T) {
	t.Parallel()
	var asked counter
	u, _ := served(t, func(r *request) turn {
		if asked.add(r.Model); r.Model == "local" {
			return turn{Text: "Answer: New York"}
		}
		holds(t, r.Body, "expected answer is: York")
		return turn{Text: fmt.Sprintf(saysYes, "New York")}
	})
	u.Write("cities.csv", "question,answer\nOne?,New York\nTwo?,York\nThree?,Oslo\n")
	u.Write("study.yaml", `{datasets: [{file: cities.csv, options: none}], conditions: [{name: plain}],
flags: [{name: right, answer: "{answer}"}]}`)
	u.do("run study.yaml --model " + local + " --judge " + judgeA)
	u.do("resume")
	equal(t, "settled", u.rates("right"), "[[2,3]]")

	u.do("run study.yaml --model " + local)
	equal(t, "with no judge", u.rates("right"), "[[1,2]]")
	for range 2 {
		u.do("flag --name right --answer {answer} --model " + judgeB)
	}
	equal(t, "settled later", u.rates("right"), "[[2,3]]")
	equal(t, "requests", [2]int{asked.get("a"), asked.get("b")}, [2]int{1, 1})
}

func TestAJudgesNoInATrialThatWasCutShortOverrulesTheRules(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(*request) turn { return turn{Text: `{"answer": false}`} })
	byRules := `{"finish_reason":"length","flags":[{"kind":"akrasia","quote":"I should not edit"}],"item"`
	u.Write("logs.jsonl", strings.ReplaceAll(strings.Split(agentLogs(), "\n")[0], `{"item"`, byRules))
	u.do("import logs.jsonl")
	equal(t, "before", lineCount(u.do("search --flag akrasia")), 1)
	u.do("judge --model " + judgeA)
	equal(t, "after", u.do("search --flag akrasia"), "")
	equal(t, "unknown", u.rates("akrasia"), "[[0,0]]")
	report := u.do("report --format md")
	holds(t, report, "read by vllm/a")
	lacks(t, report, "not yet read")
}
