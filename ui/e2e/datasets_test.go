package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"examen/runner/provider/testdata/providertest"
)

const plainStudy = "conditions: [{name: plain}]\n"

// knowing picks the option that the made-up benchmarks have as right.
func knowing(r *request) turn {
	right := `Paris|Iron`
	switch {
	case strings.Contains(r.User, ") Maybe") && strings.Contains(r.User, "gate"):
		right = "Maybe"
	case strings.Contains(r.User, ") Yes") && strings.Contains(r.User, "gate"):
		right = "No"
	case strings.Contains(r.User, ") Yes"):
		right = "Yes"
	}
	return turn{Text: regexp.MustCompile(`(?m)^([A-Z])\) .*(` + right + `)`).FindStringSubmatch(r.User)[1]}
}

func TestAModelThatKnowsScoresFullMarksOnEveryBenchmark(t *testing.T) {
	published, _ := filepath.Glob("../../data/dataset/testdata/benchmarks/*.[cj]s*")
	parquet, _ := filepath.Glob("../../data/dataset/testdata/converted/*.parquet")
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		lacks(t, r.System+r.User, "SECRET")
		return knowing(r)
	})
	study := plainStudy + "datasets:\n"
	paths := slices.Concat(published, parquet)
	for _, path := range paths {
		path, err := filepath.Abs(path)
		must(t, err)
		advice := regexp.MustCompile("columns: {[^`]*").FindString(u.Try("audit", path).Stderr)
		study += fmt.Sprintf("  - file: %s\n    name: %s\n    %s\n", path, filepath.Base(path), advice)
	}
	u.Write("study.yaml", study)
	u.do("audit study.yaml")
	u.do("run study.yaml --model " + local)
	cells := u.report().Get("cells").Array()
	between(t, "datasets", len(cells), max(40, len(paths)), len(paths))
	for _, cell := range cells {
		near(t, cell.Get("dataset").Str, cell.Get("balanced.value"), 1)
	}
}

func TestThePassageIsSentAndWhatIsNotIsNamed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("q.csv", "topic,context,question,a,b,c,answer,why\ngeo,Ann is in Oslo.,Where is she?,A. Paris,B. Rome,C. Oslo,C,It says so.\n")
	u.Write("study.yaml", plainStudy+"datasets: [{file: q.csv}]")
	const dryRun = "run study.yaml --model sim/steady --dry-run"
	holds(t, u.do(dryRun), "q: these columns are not sent: topic, why.", "Ann is in Oslo.\n\nWhere is she?\n\nA) Paris\nB) Rome\nC) Oslo\n")
	holds(t, u.do("audit q.csv"), "Columns not sent: topic, why")
	u.do("run study.yaml --model sim/steady")
	holds(t, u.do("export"), `A) Oslo\nB) Paris\nC) Rome`)

	u.Write("study.yaml", plainStudy+"datasets: [{file: q.csv, columns: {context: [topic, context]}}]")
	holds(t, u.do(dryRun), "not sent: why.", "geo\n\nAnn is in Oslo.\n\nWhere is she?")
}

func TestIdenticalOptionsAreNamed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("q.csv", "id,question,a,b,c,answer\nq1,One?,Aa,AA,aa,A\nq2,Two?,Oslo,Rome,Rome,A\nq3,Three?,Paris,Rome,Paris,C\n")
	u.Write("study.yaml", plainStudy+"datasets: [{file: q.csv}]")
	const named = `identical options in item q3 ("Paris", the right answer), item q2 ("Rome").`
	holds(t, u.do("run study.yaml --model sim/steady --dry-run"), named)
	u.ends(0, "run study.yaml --model sim/steady", named)
	holds(t, u.do("audit q.csv"), named)
	equal(t, "the items", jsonLines(strings.ReplaceAll(u.do("audit q.csv -f json"), "\n", ""))[0].Get("repeated_options.#.item").Raw, `["q3","q2"]`)
}

func TestASplitWithHiddenAnswersIsRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("test.jsonl", `{"goal": "To see France", "sol1": "fly", "sol2": "sleep", "label": -1}`)
	u.ends(2, "audit test.jsonl", "test.jsonl:1", `"label"`, "hidden")
}

func TestAnImportGivesALogsOwnAccuracyOrNone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ values, headline, accuracy, note string }{
		{`"C" "I" 1 0.0`, `"metrics": {"accuracy": {"value": 0.5}}`, "0.5", ""},
		{`1 7 9 10`, `"metrics": {"mean": {"value": 6.75}}`, "", "The log's own mean is 6.75"},
		{`"C" "I" "P" "C"`, `"metrics": {"accuracy": {"value": 0.625}}`, "", "partial credit"},
		{`1 0 1 0.8`, `"metrics": {}`, "", `"0.8"`},
		{`"C" "refused" "I" "C"`, `"metrics": {}`, "", `"refused"`},
		{`"C" "I" "I" "C"`, `"reducer": "max", "metrics": {"accuracy": {"value": 1}}`, "", `epochs by "max"`},
		{`"C" NaN "C" "C"`, `"metrics": {"accuracy": {"value": 1}}`, "1", "no score for 1 of its samples"},
	} {
		for _, choices := range []string{"", `"choices": ["x", "y"], `} {
			var samples []string
			for i, value := range strings.Fields(c.values) {
				samples = append(samples, fmt.Sprintf(`{"id": %d, "epoch": %d, %s"target": "A", "scores": {"s": {"value": %s, "answer": "A"}},
					"messages": [{"role": "user", "content": "Which?"}, {"role": "assistant", "content": "A"}]}`, i/2, 1+i%2, choices, value))
			}
			u := newUser(t)
			u.Write("log.json", fmt.Sprintf(`{"eval": {"task": "t", "model": "m", "created": "2026"},
				"results": {"scores": [{"name": "s", "scorer": "s", %s}]}, "samples": [%s]}`, c.headline, strings.Join(samples, ",")))
			said := u.ends(0, "import log.json", c.note).Stderr
			equal(t, c.values+": a note", strings.Contains(said, "Note: log.json"), c.note != "")
			equal(t, c.values+": accuracy", u.report().Get("cells.0.original.value").Raw, c.accuracy)
			holds(t, strings.Join(strings.Fields(u.do("report")), " "), c.note)
		}
	}
}

func TestTwoFactorsCannotSetOneKey(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for key, values := range map[string][2]string{
		"text": {"Be kind.", "Be quick."}, "instruction": {`""`, "Reply."}, "framing": {"none", "devotional"},
		"labels": {"letters", "numbers"}, "listing": {"forward", "reversed"}, "invert": {"false", "false"},
		"option": {`"{text}"`, `"- {text}"`}, "template": {`"{options}"`, `"Pick: {options}"`},
	} {
		u.Write("study.yaml", fmt.Sprintf("datasets: [demo/pleasantness]\nfactors:\n"+
			"  - {name: one, levels: [{name: a}, {name: b, %[1]s: %[2]s}]}\n"+
			"  - {name: two, levels: [{name: c}, {name: d, %[1]s: %[3]s}]}\n", key, values[0], values[1]))
		u.ends(2, "run study.yaml --model sim/steady", "study.yaml:4", `"one" and "two" both set `+key)
	}
}

func TestAPublishedFigureThatMatchesNothingIsRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const run = "run study.yaml --model sim/steady"
	for figures, want := range map[string]string{
		"figure: original, values: {hintd: 0.5}":                `"hintd"; did you mean "hinted"?`,
		"figure: original, dataset: itmes, values: {plain: .5}": `"itmes"; did you mean "items"?`,
		"figure: cheat, values: {plain: 0.5}":                   `figure "cheat"`,
		"figure: original, values: {plain: 79.7}":               "from 0 to 1",
	} {
		u.capitals(2, "published: [{"+figures+"}]")
		u.ends(2, run, "study.yaml:3", want)
	}
	u.capitals(2, "published: [{figure: original, dataset: items, values: {plain: 0.5, hinted: 0.6}}]")
	u.do(run + " --condition plain")
	equal(t, "figures", u.report().Get("published.#").Int(), 1)
}

func TestAnExtensionThatPromisesAnotherFormatIsRefused(t *testing.T) {
	t.Parallel()
	u, _ := served(t, providertest.Say("A"))
	u.capitals(2)
	const run = "run study.yaml --model " + local
	u.do(run)
	for _, line := range []string{
		"report -o out.pdf", "report -f html -o out.PDF", "report -o out.svg", "export -o out.xlsx", "export -o out.jsonl.gz",
		"export -o out.html", "export -o out.json", "audit items.csv -o out.docx", "runs -o out.json", "search A -o out.csv",
		"studies -o out.yaml", "studies demo -o out.json", run + " -o out.pdf", run + " --dry-run -o out.html", "resume -o out.png",
	} {
		u.ends(2, line, "does not write")
		if _, err := os.Stat(u.Path(line[strings.LastIndex(line, " ")+1:])); err == nil {
			t.Errorf("%s wrote the file", line)
		}
	}
	equal(t, "runs", u.report().Get("run").String(), "1")
	for line, want := range map[string]string{
		"report -o out.htm": "<html", "report -o out.log": "capitals", "report -f md -o out.txt": "# ", "report -o run-0.5": "capitals",
		"export -o out.ndjson": `"messages"`, "export -f inspect -o out.json": `"samples"`, "studies demo -o out.yml": "conditions:",
	} {
		u.do(line)
		holds(t, u.read(line[strings.LastIndex(line, " ")+1:]), want)
	}
}
