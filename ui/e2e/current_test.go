package e2e

import (
	"strings"
	"testing"
)

func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

func saysNo(*request) turn { return turn{Text: `{"answer": false}`} }

func TestAFlagIsOutOfDateOnceItsLabelIsRedefined(t *testing.T) {
	each(t, []string{"coded", "not coded"}, func(t *testing.T, name string) {
		u, _ := served(t, saysNo)
		u.Write("mine.jsonl", logs(func(i int, excuses bool) string {
			return pick(name == "coded", coded("coder-1", "excuse", asWritten)(i, excuses), "")
		}))
		define := func(definition string) {
			u.Write("labels.yaml", "labels: [{label: excuse, definition: "+definition+"}]")
			u.do("codebook labels.yaml")
		}
		const read = "flag 1 --name excuses --tag excuse --model " + judgeModel
		u.do("import mine.jsonl")
		define("A reason found late.")
		lacks(t, u.do(read+" --yes"), "earlier")

		define("Any reason at all.")
		equal(t, "outdated", u.report().Get("outdated_flags|@ugly").Raw, `["excuses"]`)
		report := unwrapped(u.do("report"))
		holds(t, report, "excuses was read under an earlier definition", "`examen "+read+"` reads it again")
		equal(t, "its agreement is dated", strings.Contains(report, "That was under an earlier"), name == "coded")
		holds(t, u.do("report --format html"), "“A reason found late.” · the codebook has since changed")

		u.do(read + " --yes")
		page := u.do("report --format html")
		holds(t, page, "defined as “Any reason at all.”")
		lacks(t, page, "earlier definition", "found late")
	})
}

func TestAJudgedRunIsStillAssessedOnceExportedAndImported(t *testing.T) {
	t.Parallel()
	u, _ := served(t, saysNo)
	u.Write("logs.jsonl", agentLogs())
	u.ends(0, "import logs.jsonl", "Not assessed")
	u.do("judge --model " + judgeA)
	u.do("export -o judged.jsonl")
	lacks(t, u.ends(0, "import judged.jsonl").Stderr, "Not assessed")
	lacks(t, u.do("report"), "Not assessed")
}

func TestATrialWithNoReasoningIsNotSaidToAwaitItsJudge(t *testing.T) {
	t.Parallel()
	u, server := served(t, paris)
	u.capitals(2)
	u.do("run study.yaml --model " + local + " --judge " + judgeA)
	equal(t, "requests", server.Requests(), 8)
	report := u.do("report --format md")
	holds(t, report, "no reasoning for vllm/a to read in 8 trials")
	lacks(t, report, "not yet read")
}

func TestAForkSaysWhyItCannotBeExtended(t *testing.T) {
	t.Parallel()
	u, _ := served(t, paris)
	u.capitals(1)
	u.do("run study.yaml --model " + local)
	u.ends(0, "resume --limit 5", "already plans every item")
	u.do("fork 1#1 --repeats 2")
	u.ends(2, "resume --limit 5", "run 2 is a fork", "fork again")
}
