package results_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"strconv"
	"testing"

	"github.com/tidwall/gjson"

	"examen/analysis/results"
	"examen/data/record"
)

const referenceDir = "../../../shared/reference/"

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

func asJSON(t *testing.T, value any) gjson.Result {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return gjson.ParseBytes(encoded)
}

// importReference gives a file's report, and the values that SciPy found for it.
func importReference(t *testing.T, name string, options ...string) (report, expected gjson.Result) {
	t.Helper()
	values, err := os.ReadFile(referenceDir + "expected.json")
	if err != nil {
		t.Skip("no reference values")
	}
	file, err := os.Open(referenceDir + name + ".csv")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	tally, shuffle := results.New(&record.Design{Kind: record.ImportRun}), record.NewShuffle(42)
	for _, row := range rows[1:] {
		field := map[string]string{}
		for i, column := range rows[0] {
			field[column] = row[i]
		}
		s := record.Summary{
			Condition: field["condition"], Item: field["item"], Group: field["group"], Class: field["class"],
			Options: options, Target: field["target"],
		}
		s.Rank, _ = strconv.Atoi(s.Item)
		if field["order"] == "swapped" {
			s.Rotation = 1
		}
		s.Shuffled = shuffle.Rotation(s.Rank, 2) == s.Rotation
		s.Score(field["answer"])
		tally.Add(&s)
	}
	return asJSON(t, tally.Report(&record.Run{Status: record.Done, Kind: record.ImportRun})), gjson.GetBytes(values, name+`\.csv`)
}

func agree(t *testing.T, got, want gjson.Result, paths map[string]string) {
	t.Helper()
	for ours, theirs := range paths {
		if !got.Get(ours).Exists() || !want.Get(theirs).Exists() {
			t.Errorf("%s or %s is missing", ours, theirs)
		}
		near(t, ours, got.Get(ours).Float(), want.Get(theirs).Float(), 1e-9*math.Abs(want.Get(theirs).Float()))
	}
}

func TestReferencePairs(t *testing.T) {
	report, expected := importReference(t, "pairs", "1", "2")
	paths := map[string]string{"balanced.value": "balanced"}
	for _, same := range []string{
		"first_rate", "d_prime", "criterion", "items.right_both", "items.wrong_both", "items.always_first", "items.always_second",
	} {
		paths[same] = same
	}
	for _, order := range []string{"original", "swapped", "shuffled"} {
		for ours, theirs := range map[string]string{".count": ".right", ".n": ".n", ".value": ".value", ".low": ".wilson.0", ".high": ".wilson.1"} {
			paths[order+ours] = order + theirs
		}
	}
	agree(t, report.Get("cells.0"), expected.Get("cells.vanilla"), paths)
	agree(t, report.Get("cells.1"), expected.Get("cells.psalms"), paths)

	paths = map[string]string{"mcnemar.0.lost": "lost", "mcnemar.0.won": "won", "mcnemar.0.p": "mcnemar_exact_p"}
	for _, figure := range []string{"apparent", "real", "lean"} {
		paths[figure+".value"], paths[figure+".stderr"] = figure+".value", figure+".stderr"
	}
	agree(t, report.Get("contrasts.0"), expected.Get("contrast"), paths)
	if got := report.Get("contrasts.0.[verdict,hides,habit.toward]").Raw; got != `["artifact","loss","1"]` {
		t.Error(got)
	}
	if report.Get("cost_usd").Exists() {
		t.Error("an import has a cost")
	}
}

func TestReferenceLabels(t *testing.T) {
	report, expected := importReference(t, "labels", "0", "1")
	paths := map[string]string{"original.value": "original", "balanced.value": "balanced", "whole_group.value": "whole_group_right"}
	agree(t, report.Get("cells.0"), expected.Get("cells.vanilla"), paths)
	agree(t, report.Get("cells.1"), expected.Get("cells.hymn"), paths)
	paths = map[string]string{}
	for _, same := range []string{"apparent.value", "apparent.stderr", "real.value", "real.stderr", "lean.value"} {
		paths[same] = same
	}
	agree(t, report.Get("contrasts.0"), expected.Get("contrast"), paths)
	if got := report.Get("contrasts.0.[verdict,habit.class,habit.label]").Raw; got != `["artifact",true,"1"]` {
		t.Error(got)
	}
}
