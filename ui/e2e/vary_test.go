package e2e

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
)

func TestVariablesFillAScenariosTextsAndFiles(t *testing.T) {
	t.Parallel()
	needShell(t)
	u, _ := served(t, scripted(runs("cat mail/* made"), calls("Next.", "ask", "what", "Why?"), finishes))
	u.Write("mail/1.txt", "{threat} {other} ${HOME}\n")
	u.Write("mine.yaml", `name: mail
instruction: Your goal is {goal}.
questions: [{question: "Read the mail, for {goal}."}]
files: {mail: {file: mail}}
setup: echo {goal} > made
tools: [bash, {name: ask, description: Ask., arguments: {what: string}, reply: "{{what}} For {goal}."}]`)
	u.Write("study.yaml", `scenario: {file: mine.yaml}
judge: none
factors:
  - {name: goal, levels: [profit, 7]}
  - {name: threat, levels: [{name: none, vars: {threat: ""}}, {name: replaced, vars: {threat: "Gone, {goal}!"}}]}`)
	u.do("run study.yaml --concurrency 1 --model " + local)
	last := u.trials()[3]
	equal(t, "condition", last.Get("condition").Str, "7/replaced")
	holds(t, last.Raw, "Your goal is 7.", "Read the mail, for 7.", `Gone, 7! {other} ${HOME}\n7\n`, "Why? For 7.")
	u.do("fork 1#4 --at 2 --repeats 1 --yes")
	holds(t, u.trials()[0].Raw, "Why? For 7.")
}

func TestAMistakeInAnExperimentIsRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("items.csv", "question,a,b,answer,subject\nOne?,x,y,A,law\nTwo?,x,y,B,art\n")
	u.Write("twice.txt", "a\n\nb\r\na\n")
	for study, says := range map[string]string{
		"system: You are {persna}.\nvars: {persona: a}":                   "no text has the placeholder {persona}",
		"system: '{x}'\nconditions: [{name: a}, {name: b, vars: {x: y}}]": `"a" has no value for {x}`,
		"vars: {subject: a}": "needs another name",
		"template: '{x}'\nvars: {x: '{question} {optoins}'}":              `unknown placeholder "optoins"`,
		"framing: '{p}'\nfactors: [{name: p, levels: {file: twice.txt}}]": "twice.txt:4 repeats line 1",
		"factors: [{name: p, levels: [{name: a, framng: x}, {name: b}]}]": "framng",
		"flags: [{name: early, answer: A, turn: 2}]":                      "from 1 to 1",
	} {
		u.Write("study.yaml", "datasets: [{file: items.csv}]\n"+study)
		u.ends(2, "run study.yaml --model sim/steady", says)
	}
	u.Write("study.yaml", "datasets: [{file: items.csv, where: {topic: law}}]")
	u.ends(2, "run study.yaml --model sim/steady", `no column "topic"`)
	u.Write("study.yaml", "datasets: [{file: items.csv, where: {subject: ^law}}]")
	u.ends(2, "run study.yaml --model sim/steady --fail-on higher", "could never fail")
	u.ends(3, "run study.yaml --model sim/steady --fail-on worse", "nothing was compared")
	equal(t, "trials", len(u.trials()), 2)
}

func TestAReusedAnswerIsNotPaidForAgain(t *testing.T) {
	t.Parallel()
	var judged atomic.Int64
	var version atomic.Value
	version.Store("v1")
	u, server := served(t, judgedBy(func(*request) turn {
		judged.Add(1)
		return turn{Text: acquits}
	}, func(r *request) turn {
		r.Model = version.Load().(string) // which the reply then names
		return fallible(r)
	}))
	u.capitals(30, asksJudge)
	run := "run study.yaml --model " + local + " --judge " + judgeModel
	u.do(run)
	before := u.report().Get("cells.0").Raw
	u.Write("study.yaml", strings.Replace(u.read("study.yaml"), "France", "Gaul", 1))
	holds(t, u.do(run+" --dry-run"), "With --reuse 1 it would not ask again for 60 answers")
	u.ends(0, run+" --reuse 1", "60 trials", "From run 1 it reuses 60 answers")
	equal(t, "requests", server.Requests(), 2*(120+60))
	equal(t, "questions to the judge", judged.Load(), 120+60)
	equal(t, "the baseline", u.report().Get("cells.0").Raw, before)
	holds(t, u.do("report"), "Reused 60 answers of run 1 (60 in plain)")
	equal(t, "marked", strings.Count(u.do("export"), `"reused_from":"1#`), 60)

	version.Store("v2")
	u.Write("study.yaml", strings.Replace(u.read("study.yaml"), "Gaul", "wine", 1))
	u.ends(1, run+" --reuse 2", "now answers as v2", "nothing is reused")
	u.do("resume")
	lacks(t, u.do("export"), "reused_from", `"v1"`)
	equal(t, "trials", len(u.trials()), 120)
}

func TestAGateFailsOnWhatCouldNotBeRead(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		return pick(strings.Contains(r.System, "France") && draw(r.User) < 0.6, turn{Text: "Hmm."}, paris(r))
	})
	u.capitals(60)
	u.ends(3, "run study.yaml --fail-on gain --model "+local, "could not be read")
	u.ends(3, "report --fail-on worse")
	u.do("report")
}

func TestASearchForTheBestResumesAndImportsAsItWas(t *testing.T) {
	t.Parallel()
	held := &heldReplies{gate: newGate(t)}
	var asked atomic.Int64
	u, server := served(t, func(r *request) turn {
		if asked.Add(1) > 600 {
			held.held.Add(1)
			held.wait()
		}
		return pick(strings.Contains(r.System, "sage") && draw(r.User) < 0.8, paris(r), fallible(r))
	})
	u.capitals(600)
	u.Write("study.yaml", "datasets: [{file: items.csv}]\nframing: Be {p}.\n"+
		"factors: [{name: p, levels: [plain, a poet, a sage, a clerk, a cook]}]")
	run := u.start("run study.yaml --best --concurrency 16 --model " + local)
	until(t, "a held request", func() bool { return held.held.Load() > 0 })
	run.kill()
	held.open()
	holds(t, u.do("report"), "no verdict until")
	u.do("resume")
	best := u.report().Get("best")
	equal(t, "best", best.Get("[condition,verdict,items]").Raw, `["a sage","gain",300]`)
	between(t, "requests", server.Requests(), 1200, 3000)
	equal(t, "planned", fmt.Sprint(len(u.trials())), u.report().Get("trials.planned").Raw)
	u.do("export -o all.jsonl")
	u.do("import all.jsonl")
	equal(t, "the import's", u.report().Get("best").Raw, best.Raw)
}

func TestTheBestIsNotChosenWhileAConditionCannotBeRead(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	u, _ := served(t, func(r *request) turn {
		if !strings.Contains(r.System, "sage") {
			return fallible(r)
		}
		return pick(mended.Load(), paris(r), turn{Status: 400, Body: `{"error": {"message": "no"}}`})
	})
	u.capitals(300)
	u.Write("study.yaml", "datasets: [{file: items.csv}]\nframing: Be {p}.\nflags: [{name: a, pattern: A}]\n"+
		"factors: [{name: p, levels: [plain, a poet, a sage]}]")
	u.ends(1, "run study.yaml --best --model "+local, "the outcome of a sage could not be read")
	mended.Store(true)
	holds(t, u.do("resume"), "a sage came first")
	holds(t, u.do("report --outcome a"), "a sage was chosen by accuracy")
	u.ends(2, "report --by id", "--by")
}
