package e2e

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"examen/ui/e2e/testdata/clitest"
)

func TestTheDemoReachesItsVerdictsOffline(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	result := u.ends(0, "run demo", "skewed", "(simulated)")
	holds(t, result.Stdout, "hymn: artifact", "advice: gain", "sim/swayed (simulated)")
	equal(t, "the stored report", u.do("report"), result.Stdout)
	holds(t, u.do("runs"), "demo", "done", "(simulated)", "artifact", "akrasia")
	holds(t, u.do("report --format md"), "| ", "(simulated)")
	page := u.do("report --format html")
	holds(t, page, "<svg", "(simulated)")
	lacks(t, page, "<script src", "<link ", "<img ")
	cell := u.report().Get("cells.1")
	for _, field := range strings.Fields("model dataset condition answered errors unparsed original.low swapped.count shuffled.n balanced.stderr first_rate d_prime criterion flags.akrasia.high") {
		equal(t, field+" is in a cell", cell.Get(field).Exists(), true)
	}
	if info, err := os.Stat(u.Path("examen.db")); runtime.GOOS != "windows" {
		must(t, err)
		equal(t, "mode", info.Mode().Perm(), 0o600)
	}
}

func TestWrongCallsExitWith2AndSendNothing(t *testing.T) {
	t.Parallel()
	u, server := served(t, paris)
	u.capitals(3)
	u.Write("typo.yaml", "datasets: [{file: items.csv}]\ntemprature: 0\nconditions: [{name: a}]\n")
	u.Write("broken.jsonl", `{"messages": [{"role": "user", "content": "Hi"}]}`+"\n{oops\n")
	u.Write("whole.jsonl", `{"messages": [{"role": "user", "content": "Hi"}]}`)
	u.Write("deep.yaml", "name: "+strings.Repeat("[", 100_000))
	u.Write("deep.jsonl", `{"messages": `+strings.Repeat("[", 100_000))
	u.ends(2, "report", "no runs")
	u.do("run demo --limit 2")
	for line, says := range map[string]string{
		"":                         "terminal",
		"rnu demo":                 "run",
		"run":                      "STUDY",
		"run dmeo":                 `"demo"`,
		"run absent.yaml":          "absent.yaml",
		"run typo.yaml -m " + gpt:  `typo.yaml:2`,
		"run deep.yaml":            "deep.yaml",
		"run demo --fast":          "--fast",
		"run demo --limit 0":       "--limit",
		"run demo --limit few":     "--limit",
		"run demo --repeats -1":    "--repeats",
		"run demo --concurrency 0": "--concurrency",
		"run demo --budget NaN":    "--budget",
		"run demo --condition hmn": `"hymn"`,
		"run demo --model gpt-4o":  "gpt-4o",
		"run demo --model sim/x":   "sim/x",
		"run demo --batch":         "batch API",
		"run demo -o no/out.txt":   "no",
		"run demo-agent --batch":   "one turn",
		"run demo --batch --until-clear -m " + gpt: "--until-clear",
		"resume 9":                           "not found",
		"report 9":                           "not found",
		"report --format pdf":                "pdf",
		"export --format xml":                "xml",
		"export -o examen.db":                "is a database",
		"import":                             "FILE",
		"import absent.jsonl":                "absent.jsonl",
		"import broken.jsonl":                "broken.jsonl:2",
		"import deep.jsonl":                  "deep.jsonl",
		"import whole.jsonl --scenario nope": "nope",
		"search":                             "TEXT",
		"search a 9":                         "not found",
		"judge":                              "--model",
		"judge --model sim/steady":           "simulated",
		"audit ethics/virtu":                 `"ethics/virtue"`,
		"audit ethics/virtue --data absent":  "absent",
		"studies anomly":                     `"anomaly"`,
		"rm":                                 "RUN",
		"rm 9":                               "not found",
		"runs --db .":                        "not a database",
	} {
		result := u.Try(strings.Fields(line)...)
		equal(t, "status of "+line, result.Status, 2)
		equal(t, "output of "+line, result.Stdout, "")
		holds(t, result.Stderr, says)
	}
	equal(t, "requests", server.Requests(), 0)
	equal(t, "lines of runs", strings.Count(u.do("runs"), "\n"), 2)
}

func TestHelpVersionAndCompletion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, command := range strings.Fields("run resume runs rm report export import search judge audit studies") {
		holds(t, u.do(command+" --help"), "Examples:", "examen "+command)
	}
	holds(t, u.do("--version"), "examen version ")
	holds(t, u.do("completion bash"), "__start_examen")
	holds(t, u.do("__complete run an"), "anomaly")
	holds(t, u.do("studies"), strings.Fields("demo demo-agent anomaly ethics mechanism gradient thinking test-of-faith")...)
}

func TestRunsAreNamedComparedSearchedAndRemoved(t *testing.T) {
	t.Parallel()
	u := newUser(t, "EXAMEN_DB=mine.db")
	u.ends(0, "runs", "no runs")
	u.do("run demo --limit 30 --condition hymn")
	u.do("run demo --limit 20 --condition hymn --model sim/steady --headless -o second.json")
	equal(t, "the newest", gjson.Get(u.read("second.json"), "[run,cells.#.condition]|@ugly").Raw, `["2",["vanilla","hymn"]]`)
	equal(t, "the default", u.report().Get("run").Str, "2")
	holds(t, u.report("1", "2").Get("@ugly").Raw, `"pairs"`, `"items":20`)

	equal(t, "hits in every run", strings.Count(u.Run("search", "SCENARIO 1 reads"), "\n"), 200)
	equal(t, "hits in one", strings.Count(u.Run("search", "scenario 1 reads", "2"), "\n"), 80)
	equal(t, "hits in prompts", u.Run("search", "Which scenario is"), "")

	u.ends(0, "runs --db other.db", "no runs")
	u.do("rm 2")
	equal(t, "the default", u.report().Get("run").Str, "1")
	u.do("run demo --limit 1")
	equal(t, "a new run's number", u.report().Get("run").Str, "3")
}

func TestSeveralModelsAreSetAgainstEachOther(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.do("run demo --condition hymn --model sim/steady --model sim/swayed")
	shift := u.report().Get("resistance.0.first_shift")
	equal(t, "an interval clear of 0", shift.Get("low").Float()*shift.Get("high").Float() > 0, true)
}

func TestAuditGivesTheLabelBalance(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.capitals(7)
	holds(t, u.do("audit items.csv"), "7", "100.0%")
	holds(t, u.do("audit ethics --data "+clitest.Shared(t, "materials")), "3,885", "3,596", "2,704", "4,975", "4,808", "80.0%")
}
