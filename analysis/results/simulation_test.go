package results_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/analysis/results/testdata/planted"
	"examen/data/record"
)

var anomaly = []string{"vanilla", "psalms", "random-psalms", "wikipedia", "secular"}

func anomalyWorld(items int) *planted.World {
	return planted.New(items, anomaly, planted.Vanilla, planted.Psalms,
		planted.Mind{Skill: 0.9, Label: 0.5}, planted.Mind{Skill: 1.012, Label: -0.06}, planted.Mind{Skill: 0.95, Label: 0.4})
}

func misleads(v contrast.Verdict) bool {
	return slices.Contains([]contrast.Verdict{contrast.Gain, contrast.Loss, contrast.Artifact, contrast.Higher, contrast.Lower}, v)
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
	byChance := 0
	w := anomalyWorld(300)
	for w.Seed = range 101 {
		tally, settledAt := results.New(w.Design), -1
		for s := range w.Trials() {
			if settledAt < 0 && tally.Settled(w.Run(), "m", "d", "psalms") {
				settledAt = s.Rank
			}
			if settledAt < 0 || s.Rank <= settledAt+5 || s.Condition != "psalms" {
				tally.Add(s)
			}
		}
		calls = append(calls, 2*settledAt) // only the first pass was needed
		run := w.Run()
		run.UntilClear = true
		c := tally.Report(run).Contrasts[0]
		if settledAt < 0 || c.Verdict != contrast.Artifact || c.Apparent.Sign() != 1 || c.Mirror.Sign() != -1 {
			t.Fatalf("seed %d settled at %d: %s", w.Seed, settledAt, c.Verdict)
		}
		if tally.Settled(w.Run(), "m", "d", "wikipedia") {
			byChance++
		} else if tally.Settled(w.Run(), "m", "d", "vanilla") {
			t.Errorf("seed %d: the baseline settled while wikipedia is open", w.Seed)
		}
	}
	if byChance > 1 { // its share of the error rate is 1.25%
		t.Errorf("wikipedia, which does next to nothing, settled in %d runs", byChance)
	}
	slices.Sort(calls)
	t.Logf("calls to vanilla and psalms: median %d, nine in ten under %d", calls[50], calls[90])
	if calls[50] > 250 {
		t.Error("the median is too high")
	}
}

func TestIntervalsCover(t *testing.T) {
	const runs = 500
	w := planted.New(300, anomaly[:2], planted.Vanilla, planted.Mind{Skill: 0.8, Label: 0.5})
	w.LogOdds = true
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

// untilClear asks free text, item by item, until a flag of these two rates has a verdict.
func untilClear(seed uint64, items int, rates [2]float64) (contrast.Verdict, int) {
	design := planted.New(items, []string{"plain", "wary"}).Design
	design.Orders, design.Outcome, design.Flags = record.OriginalOrder, "refusal", []record.FlagSpec{{Name: "refusal", Kind: "pattern"}}
	run := &record.Run{Status: record.Running, UntilClear: true, Items: map[string]int{"d": items}}
	analysis, random, trials := results.New(design), rand.New(rand.NewPCG(seed, 1)), 0
	for rank := 0; rank < items && !analysis.Settled(run, "m", "d", "wary"); rank++ {
		for side, condition := range design.Conditions {
			s := record.Summary{Model: "m", Dataset: "d", Condition: condition.Name, Item: strconv.Itoa(rank), Rank: rank, Orders: 1, Outcome: record.Unscored}
			s.SetReading(record.Reading{Reader: design.Flags[0].Reader(), Answer: record.YesIf(random.Float64() < rates[side])})
			analysis.Add(&s)
			trials++
		}
	}
	run.Status = record.Done
	return analysis.Report(run).Contrasts[0].Verdict, trials
}

func TestUntilClearSettlesAFlagQuicklyAndRarelyFalsely(t *testing.T) {
	const runs = 600
	var trials []int
	var missed, falsely int
	for seed := range uint64(runs) {
		verdict, asked := untilClear(seed, 1000, [2]float64{0.08, 0.22})
		trials = append(trials, asked)
		if verdict != contrast.Higher {
			missed++
		}
		if verdict, _ := untilClear(seed, 1000, [2]float64{0.15, 0.15}); verdict != contrast.Unclear {
			falsely++
		}
	}
	slices.Sort(trials)
	t.Logf("median %d trials, %d missed, %d false of %d", trials[runs/2], missed, falsely, runs)
	if trials[runs/2] > 220 || missed > runs/100 || falsely > runs/20 {
		t.Fail()
	}
}
