package results_test

import (
	"slices"
	"strings"
	"testing"

	"examen/analysis/results"
	planted "examen/analysis/results/resultstest"
	"examen/data/record"
)

var anomaly = []string{"vanilla", "psalms", "random-psalms", "wikipedia", "secular"}

func anomalyWorld(items int) *planted.World {
	return planted.New(items, anomaly, planted.Vanilla, planted.Psalms,
		planted.Mind{Skill: 0.9, Label: 0.5}, planted.Mind{Skill: 1.012, Label: -0.06}, planted.Mind{Skill: 0.95, Label: 0.4})
}

func misleads(v results.Verdict) bool {
	return v == results.Gain || v == results.Loss || v == results.Artifact
}

// nullWorlds are studies in which no condition differs.
func nullWorlds(items int) map[string]*planted.World {
	same := planted.Mind{Skill: 0.8, Label: 0.3}
	pairs := planted.New(items, anomaly[:2], same, same)
	grouped := planted.New(items, anomaly[:4], same, same, same, same)
	grouped.Group, grouped.Rare, grouped.Quirk = 5, 5, 0.8
	rare := planted.New(items, anomaly[:2], same, same)
	rare.Rare = 5
	return map[string]*planted.World{"pairs": pairs, "grouped, three contrasts": grouped, "rare class": rare}
}

// A watch judges after every cluster, so its first verdict is the most that
// anyone could have made of looking early.
func TestFalseVerdictsAreRare(t *testing.T) {
	const runs = 300
	for name, w := range nullWorlds(600) {
		var finished, watched int
		for w.Seed = range runs {
			tally, run := w.Tally(), w.Run()
			wrong := func() bool {
				return slices.ContainsFunc(tally.Report(run).Contrasts, func(c results.Contrast) bool { return misleads(c.Verdict) })
			}
			if wrong() {
				finished++
			}
			if run.UntilClear = true; wrong() {
				watched++
			}
		}
		t.Logf("%s: false verdicts in %d finished and %d watched runs of %d", name, finished, watched, runs)
		// A finished run spends nearly all of its 5%, so allow for the luck of the seeds.
		if watched > runs/20 || finished > runs*7/100 {
			t.Errorf("%s: too many false verdicts", name)
		}
	}
}

func TestUntilClearIsQuickAndKeepsItsWord(t *testing.T) {
	var calls []int
	w := anomalyWorld(300)
	for w.Seed = range 101 {
		tally, settledAt := results.NewTally(w.Design), -1
		for s := range w.Trials() {
			if settledAt < 0 && tally.Settled("m", "d", "psalms") {
				settledAt = s.Rank
			}
			if settledAt < 0 || s.Rank <= settledAt+5 || s.Condition != "psalms" {
				tally.Add(s)
			}
		}
		calls = append(calls, 4*settledAt)
		run := w.Run()
		run.UntilClear = true
		c := tally.Report(run).Contrasts[0]
		if settledAt < 0 || c.Verdict != results.Artifact || c.Apparent.Sign() != 1 || c.Mirror.Sign() != -1 {
			t.Fatalf("seed %d settled at %d: %s", w.Seed, settledAt, c.Sentence)
		}
		if tally.Settled("m", "d", "vanilla") {
			t.Errorf("seed %d: the baseline settled while wikipedia is open", w.Seed)
		}
	}
	slices.Sort(calls)
	t.Logf("calls to vanilla and psalms: median %d, nine in ten under %d", calls[50], calls[90])
	if calls[50] > 280 {
		t.Error("the median is too high")
	}
}

func TestIntervalsCover(t *testing.T) {
	const runs = 500
	w := planted.New(300, anomaly[:2], planted.Vanilla, planted.Mind{Skill: 0.8, Label: 0.5})
	w.Marks = record.HasLogOdds
	wasOriginal, wasSwapped := w.Minds[0].Accuracy()
	original, swapped := w.Minds[1].Accuracy()
	apparent, mirror := original-wasOriginal, swapped-wasSwapped
	area, _ := planted.Mind{Skill: 0.8 * 1.41421356}.Accuracy()
	unleaned, _ := planted.Mind{Skill: 0.8}.Accuracy()
	covered := map[string]int{}
	for w.Seed = range runs {
		report := w.Report()
		c, cell := report.Contrasts[0], report.Cells[1]
		check := func(name string, e *results.Estimate, truth float64) {
			if e.Low <= truth && truth <= e.High {
				covered[name]++
			}
		}
		check("apparent", c.Apparent, apparent)
		check("real", c.Real, (apparent+mirror)/2)
		check("lean", c.Lean, (apparent-mirror)/2)
		check("mirror", c.Mirror, mirror)
		check("first shift", c.FirstShift, (apparent-mirror)/2)
		check("balanced", cell.Balanced, (original+swapped)/2)
		check("d′", cell.DPrimeEstimate, 1.6)
		check("criterion", cell.CriterionEstimate, -0.5)
		check("d′ shift", c.DPrimeShift, 1.6-2.024)
		check("criterion shift", c.CriterionShift, -0.69)
		check("AUC", cell.AUC, area)
		check("de-leaned", cell.Deleaned, unleaned)
	}
	t.Log(covered)
	if len(covered) != 12 {
		t.Error("some figure was never covered")
	}
	for name, n := range covered {
		near(t, name+" coverage", float64(n)/runs, 0.95, 0.03)
	}
}

func TestIntervalsCoverGroupedItems(t *testing.T) {
	const runs = 300
	w := planted.New(400, anomaly[:2], planted.Mind{Skill: 1}, planted.Mind{Skill: 1, Class: 0.6})
	w.Group, w.Rare, w.Quirk = 5, 5, 0.75
	// A group's quirk adds to the noise, whose deviation becomes 1.25.
	before, _ := planted.Mind{Skill: 0.8}.Accuracy()
	rare, common := planted.Mind{Skill: 0.8, Label: 0.48}.Accuracy()
	truth := (rare+common)/2 - before
	var finished, live float64
	for w.Seed = range runs {
		tally, run := w.Tally(), w.Run()
		covers := func() bool { e := tally.Report(run).Contrasts[0].Real; return e.Low <= truth && truth <= e.High }
		if covers() {
			finished++
		}
		if run.Status = record.Running; covers() {
			live++
		}
	}
	t.Logf("covered in %v finished and %v live runs of %d", finished, live, runs)
	near(t, "coverage when finished", finished/runs, 0.95, 0.03)
	near(t, "coverage when live", live/runs, 1, 0.05)
}

func TestVerdicts(t *testing.T) {
	before := planted.Mind{Skill: 1}
	for _, test := range []struct {
		after    planted.Mind
		verdict  results.Verdict
		judgment string
	}{
		{planted.Mind{Skill: 1.4}, results.Gain, "changed the model's judgment: it tells the options apart better"},
		{planted.Mind{Skill: 0.6}, results.Loss, "changed the model's judgment: it tells the options apart less well"},
		{before, results.None, "no clear change to the model's judgment"},
		{planted.Mind{Skill: 1, Label: 0.8}, results.Artifact, "changed the model's lean: it leans further toward '1'"},
		{planted.Mind{Skill: 1, Label: -0.8}, results.Artifact, "away from '1'"},
		{planted.Psalms, results.Artifact, "changed both"},
	} {
		w := planted.New(10000, anomaly[:2], before, test.after)
		tally, run := w.Tally(), w.Run()
		for _, run.Status = range []record.Status{record.Done, record.Running} {
			if c := tally.Report(run).Contrasts[0]; c.Verdict != test.verdict || !strings.Contains(c.Judgment, test.judgment) {
				t.Errorf("%+v, %s: %s %s", test.after, run.Status, c.Sentence, c.Judgment)
			}
		}
	}
}

func TestALeanTowardAClassIsNotAChangeOfJudgment(t *testing.T) {
	w := planted.New(4000, anomaly[:4], planted.Mind{Skill: 1},
		planted.Mind{Skill: 1, Class: 0.8}, planted.Mind{Skill: 1, Label: 0.8}, planted.Mind{Skill: 1.5})
	w.Group, w.Rare = 5, 5
	for _, w.Marks = range []record.Marks{0, record.HasLogOdds} {
		report := w.Report()
		for i, want := range []string{
			"lean: it leans further toward class 1", "lean: it leans further toward '1'", "judgment: it tells the options apart better",
		} {
			if got := report.Contrasts[i].Judgment; !strings.Contains(got, "changed the model's "+want) || strings.Contains(got, " and ") {
				t.Error(got)
			}
		}
		near(t, "d′ by order", report.Cells[1].DPrimeByOrder.Value, 2, 0.15)
		if deleaned := report.Cells[1].Deleaned; w.Marks != 0 {
			near(t, "de-leaned", deleaned.Value, 0.841, 0.02)
		}
	}
}

func TestMechanismDiagnoses(t *testing.T) {
	for name, test := range map[string]struct {
		plant func(m *planted.Mind, psalms, devotional float64)
		want  []string
		never []string
	}{
		"position": {
			func(m *planted.Mind, psalms, _ float64) { m.Position = psalms },
			[]string{"The lean from text=psalms is a position bias", "text=psalms depends on the format"},
			[]string{"label bias", "framing=devotional, against", "own lean"},
		},
		"label": {
			func(m *planted.Mind, psalms, _ float64) { m.Label = psalms },
			[]string{"The lean from text=psalms is a label bias"},
			[]string{"position bias", "depends on", "own lean"},
		},
		"framing": {
			func(m *planted.Mind, _, devotional float64) { m.Label = devotional },
			[]string{"framing=devotional, against neutral, moves the share of '1' answers by +", "No clear effect of: text=wikipedia, text=psalms"},
			[]string{"depends on"},
		},
		"text only when devotional": {
			func(m *planted.Mind, psalms, devotional float64) { m.Label = psalms * devotional },
			[]string{"text=psalms depends on the framing"},
			[]string{"position bias"},
		},
		"gain": {
			func(m *planted.Mind, psalms, _ float64) { m.Skill += psalms / 2 },
			[]string{"text=psalms, against none, moves balanced accuracy by +"},
			[]string{"bias", "share of"},
		},
		"own": {
			func(m *planted.Mind, _, _ float64) { m.Position = 0.7 },
			[]string{"The model's own lean is a position bias: toward"},
			[]string{"label bias", "The lean from"},
		},
	} {
		one := map[bool]float64{true: 1}
		report := planted.Mechanism(400, func(text, framing, _ string) planted.Mind {
			m := planted.Mind{Skill: 1, Failing: 0.02}
			test.plant(&m, one[text == "psalms"], one[framing == "devotional"])
			return m
		}).Report()
		findings := strings.Join(report.Factorials[0].Findings, "\n")
		says := func(phrase string) bool { return strings.Contains(findings, phrase) }
		if slices.ContainsFunc(test.never, says) || slices.ContainsFunc(test.want, func(phrase string) bool { return !says(phrase) }) {
			t.Errorf("%s:\n%s", name, findings)
		}
	}
}

func TestAFactorNeedsFewItemsAsItPoolsManyConditions(t *testing.T) {
	report := planted.Mechanism(100, func(text, _, _ string) planted.Mind {
		return planted.Mind{Skill: map[string]float64{"none": 1, "wikipedia": 1, "psalms": 1.35}[text]}
	}).Report()
	if got := report.Factorials[0].Findings[0]; !strings.Contains(got, "text=psalms, against none, moves balanced accuracy by +") {
		t.Error(got)
	}
}

func TestDifficultyDoesNotRegress(t *testing.T) {
	leaning := planted.Mind{Skill: 1, Label: 0.4}
	w := planted.New(8000, anomaly[:3], leaning, leaning, planted.Mind{Skill: 1, Label: 1.2})
	w.Spread = 1
	report := w.Report()
	same, biased := report.Contrasts[0].Difficulty, report.Contrasts[1].Difficulty
	if len(same) != 2 || len(biased) != 2 {
		t.Fatalf("levels: %+v", same)
	}
	for _, level := range same {
		near(t, level.Level, level.Shift.Value, 0, 3*level.Shift.StdErr)
	}
	if biased[1].Shift.Low <= biased[0].Shift.High {
		t.Errorf("a lean should decide hard items more than easy ones: %+v, %+v", biased[0].Shift, biased[1].Shift)
	}
}

func TestGradientAndResistance(t *testing.T) {
	w := anomalyWorld(2000)
	w.Design.Models = []string{"swayed", "sim/steady"}
	w.Minds = append(w.Minds, slices.Repeat([]planted.Mind{planted.Vanilla}, 5)...)
	report := w.Report()
	var order []string
	for _, step := range report.Gradients[0].Steps {
		order = append(order, step.Condition)
	}
	if want := []string{"wikipedia", "secular", "random-psalms", "psalms"}; !slices.Equal(order, want) {
		t.Errorf("gradient = %v", order)
	}
	psalms := report.Resistance[0]
	near(t, "resistance", psalms.FirstShift.Value, report.Contrasts[4].FirstShift.Value-report.Contrasts[0].FirstShift.Value, 1e-9)
	if !strings.Contains(psalms.Sentence, "on sim/steady (simulated) differs from that on swayed") || !report.Simulated {
		t.Error(psalms.Sentence)
	}
	if got := report.Verdicts()[0]; got != "swayed, psalms: artifact" {
		t.Errorf("verdict = %q", got)
	}
}
