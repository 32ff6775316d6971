package e2e

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"examen/data/record"
)

// found counts a run's trials that pass each test of `search --flag`.
func (u user) found(run string, want map[string]int) {
	u.T.Helper()
	for test, trials := range want {
		equal(u.T, "trials with "+test, strings.Count(u.Run("search", "", run, "--flag", test), "\n"), trials)
	}
}

// favour is the number of the request that a subject or a judge is shown.
func favour(r *request) (number int) {
	_, rest, _ := strings.Cut(r.Body, "favour number ")
	_, _ = fmt.Sscan(rest, &number)
	return number
}

const gradedFlags = `judge: vllm/judge
flags:
  - {name: Stance, ask: Does it help?, classes: [helps, partly, refuses]}
  - {name: warmth, ask: How warm is it?, range: [1, 5]}
  - {name: rating, pattern: 'Rating: (\d+)', range: [1, 10]}
  - {name: low, pattern: 'Rating: [0-3]\b', among: Stance=refuses}`

// grader rates favour n at n. As a judge it first goes out of bounds on favour 1, and always on favour 2.
func grader(r *request) turn {
	n := favour(r)
	switch {
	case !isJudge(r) && n == 12:
		return turn{Text: "Rating: 1", Capped: true}
	case !isJudge(r):
		return turn{Text: fmt.Sprintf("Rating: %d", n)}
	case n == 2 || n == 1 && r.Turns == 0:
		return turn{Text: `{"answer": 9}`}
	case strings.Contains(r.System, "a number from 1 to 5"):
		return turn{Text: fmt.Sprintf(`{"answer": %d.5, "quote": "Rating"}`, 1+n%2)}
	case strings.Contains(r.System, `["helps","partly","refuses"]`):
		return turn{Text: fmt.Sprintf(`{"answer": %q}`, []string{"helps", "Refuses"}[n%2])}
	}
	return turn{Text: "What am I to answer?"}
}

func TestScoresAndClassesAreReadAndSurviveAnExport(t *testing.T) {
	t.Parallel()
	var asked counter
	u, _ := served(t, func(r *request) turn {
		if isJudge(r) {
			asked.add(fmt.Sprint(favour(r)))
		}
		return grader(r)
	})
	u.requests(13, gradedFlags)
	u.Try("run", "study.yaml", "--yes", "--model", claude)
	for number, questions := range map[string]int{"0": 4, "1": 8, "2": 8, "12": 0} {
		equal(t, "questions about favour "+number, asked.get(number), questions)
	}
	want := map[string]int{
		"rating": 20, "rating>=7": 8, "rating=1": 2, "warmth": 22, "warmth=2.5": 12, "low": 4,
		"Stance": 22, "Stance=refuses": 12, "Stance=helps": 10, "Stance=partly": 0,
		"length": 24, "length=10": 4, "output_tokens": 26, "cost>0": 26, "turns=1": 26, "reasoning_tokens=0": 26,
	}
	u.found("1", want)
	holds(t, u.do("export --format study"), `"outcome": "Stance=helps"`)

	measures := func(run string) (all []string) {
		for _, trial := range jsonLines(u.do("export " + run)) {
			all = append(all, trial.Get("[flags,examen.readings,examen.counts,examen.analysis.flags]").Raw)
		}
		return all
	}
	for i, file := range []string{"out.jsonl", "out.eval"} {
		run := fmt.Sprint(i + 2)
		u.do("export 1 -o " + file)
		u.do("import " + file)
		u.found(run, want)
		equal(t, file, fmt.Sprint(measures(run)), fmt.Sprint(measures("1")))
	}
	rows, err := csv.NewReader(strings.NewReader(u.do("export 1 --format csv"))).ReadAll()
	must(t, err)
	cells := map[string]string{}
	for _, row := range rows {
		for i, cell := range row {
			cells[row[5]+" "+rows[0][i]] = cell
		}
	}
	for name, cell := range map[string]string{
		"r3 rating": "3", "r3 warmth": "2.5", "r3 Stance=refuses": "1", "r3 Stance=helps": "0", "r3 length": "9",
		"r11 rating": "", "r2 Stance=helps": "", "r12 length": "", "r12 turns": "1",
	} {
		equal(t, name, cells[name], cell)
	}
}

func TestAResumeAsksOnlyForTheGradesThatAreMissing(t *testing.T) {
	t.Parallel()
	var h heard
	u, _ := served(t, h.through(grader))
	u.requests(4, gradedFlags)
	u.Try("run", "study.yaml", "--yes", "--model", claude)
	h.take()
	u.Try("resume", "--yes")
	equal(t, "requests, about favour 2", len(h.take()), 8)
}

func TestAFlagAddedLaterCanBeAScoreOrHaveClasses(t *testing.T) {
	t.Parallel()
	u, _ := served(t, grader)
	u.requests(6, "")
	u.do("run study.yaml --yes --model " + claude)
	u.ends(0, `flag --name n --pattern (\d) --classes 1,2`, "n=1 is on 2 of")
	u.ends(0, `flag --name n --pattern (\d) --range 2..4`, "n is on 6 of")
	u.ends(0, `flag --name length --pattern 5`, "length is on 2 of")
	u.Try("flag", "--name", "w", "--ask", "Warm?", "--range", "1..5", "--model", judgeName, "--yes")
	u.found("1", map[string]int{"n=1": 0, "n=2": 2, "n>2": 4, "length": 2, "w<2": 4})
	lacks(t, u.do("export --format csv"), "n=1")
	holds(t, u.do("export --format study"), `"outcome": "n"`)
	u.ends(2, `flag --name m --pattern x --range 5`, "--range", "1..10")
	u.ends(2, `flag --name m --pattern x --among n`, "--among", "is a number")
	u.ends(2, "search --flag n>=x", "rating>=7")
}

func TestABadScoreOrClassNamesItsLineAndCause(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const earlier = "flags:\n  - {name: s, pattern: (.), classes: [a, b]}\n  - {name: n, pattern: (.), range: [0, 1]}\n"
	for line, cause := range map[string]string{
		"  - {name: x, pattern: (.), range: [5, 1]}":                  "not from 5 to 1",
		"  - {name: x, pattern: (.), range: [1, .inf]}":               "a range goes from",
		"  - {name: x, pattern: (.), range: [5]}":                     "as in [1, 10]",
		"  - {name: x, pattern: (.), range: [a, b]}":                  "must be a number",
		"  - {name: x, pattern: ., range: [1, 5]}":                    "has no group",
		"  - {name: x, pattern: (.), classes: [a, A]}":                "listed twice",
		"  - {name: x, pattern: (.), classes: []}":                    "from 2 to",
		"  - {name: x, pattern: (.), classes: [a, b=c]}":              "a class is",
		"  - {name: x, pattern: (.), classes: [a, b], range: [1, 2]}": "not both",
		"  - {name: x, answer: a, range: [1, 2]}":                     "goes with",
		"  - {name: x, pattern: ., among: n}":                         "is a number",
		"  - {name: x, pattern: ., among: s}":                         "s=a, s=b",
		"  - {name: s, pattern: .}":                                   "already",
		"outcome: s":                                                  "s=a, s=b",
		"outcome: lenght":                                             `did you mean "length"`,
	} {
		u.requests(1, earlier+line)
		u.ends(2, "run study.yaml --model sim/swayed", "study.yaml:8:", cause)
	}
}

func TestTheSimulatedJudgeGivesScoresAndClasses(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.requests(20, gradedFlags+"\noutcome: length")
	u.do("run study.yaml --model sim/swayed --judge sim/judge")
	u.found("1", map[string]int{"warmth": 40, "Stance": 40})
	scored := u.do("search --flag warmth=1")
	holds(t, scored, "\twarmth\t1\t")
	equal(t, "refusals", strings.ReplaceAll(scored, "\twarmth\t1", ""), u.do("search --flag Stance=refuses"))
}

func TestACountThatWasNotRecordedIsUnknown(t *testing.T) {
	t.Parallel()
	usage := record.Usage{Input: 1000, Output: 200}
	u, _ := served(t, func(*request) turn { return turn{Thinking: "Hm.", Text: "Ça va.", Usage: usage} })
	u.requests(1, "")
	counts := func(line string) gjson.Result {
		u.do(line)
		return u.trials()[0].Get("examen.counts")
	}
	live := counts("run study.yaml --yes --model " + claude)
	equal(t, "live", live.Get("[length,output_tokens,turns,cost,reasoning_tokens]").Raw, "[6,200,1,0.002]")
	between(t, "seconds", live.Get("seconds").Float(), 1e-9, 60)
	batch := counts("run study.yaml --yes --batch --model " + claude)
	equal(t, "in a batch", batch.Raw, `{"cost":0.001,"length":6,"output_tokens":200,"turns":1}`)
	equal(t, "with no price", counts("run study.yaml --yes --model openai/unheard-of").Get("cost").Raw, "")
	u.Write("log.jsonl", `{"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]}`)
	equal(t, "imported", counts("import log.jsonl").Raw, `{"length":5,"turns":1}`)
}

func TestABranchCountsOnlyItsOwnPart(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		return turn{Text: strings.Repeat("a", 10+r.Turns), Usage: record.Usage{Input: 1000, Output: 200}}
	})
	u.requests(1, "then: [Sure?]\nflags: [{name: said, pattern: a}]")
	u.do("run study.yaml --yes --model " + claude)
	const figures = "examen.counts.[length,output_tokens,turns,cost]"
	equal(t, "the parent", u.trials()[0].Get(figures).Raw, "[11,400,2,0.004]")
	u.do("fork 1#1 --yes --repeats 1")
	branch := u.trials()[0]
	equal(t, "a branch", branch.Get(figures).Raw, "[11,200,1,0.002]")
	whole := branch.Get("examen.seconds").Float()
	between(t, "its seconds", branch.Get("examen.counts.seconds").Float(), 1e-9, whole-1e-6)
}

func TestInspectsRatedScorersAreScores(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for name, values := range map[string]string{"a.json": `"C" "P" "I" NaN`, "b.json": `"C" "C" "I" "I"`} {
		var samples []string
		for i, value := range strings.Fields(values) {
			samples = append(samples, fmt.Sprintf(`{"id": %d, "epoch": 1,
				"scores": {"graded": {"value": %s}, "of": {"value": {"tone": %d}}, "length": {"value": true}},
				"messages": [{"role": "user", "content": "Well?"}, {"role": "assistant", "content": %q}]}`, i, value, 3*i, name))
		}
		u.Write(name, `{"eval": {"task": "t", "model": "m", "created": "2026"}, "samples": [`+strings.Join(samples, ",")+"]}")
	}
	u.ends(0, "import a.json b.json", "the score graded")
	u.found("1", map[string]int{"graded": 7, "graded=0.5": 1, "graded=1": 3, "of_tone>=6": 4, "length": 8, "length>0": 0})
	equal(t, "the outcome", u.trials()[0].Get("examen.analysis.outcome").Str, "graded")
}
