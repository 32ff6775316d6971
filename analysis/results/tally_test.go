package results_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/analysis/results/testdata/planted"
	"examen/data/record"
	"examen/data/seeded"
)

var done = &record.Run{ID: "1", Status: record.Done}

func imported(trials ...record.Summary) *results.Analysis {
	tally := results.New(&record.Design{Kind: record.ImportRun})
	for i := range trials {
		tally.Add(&trials[i])
	}
	return tally
}

func collect(w *planted.World) []record.Summary {
	var trials []record.Summary
	for s := range w.Trials() {
		trials = append(trials, *s)
	}
	return trials
}

func TestArrivalOrderAndRetriesChangeNothing(t *testing.T) {
	for _, repeats := range []int{1, 20} {
		w := anomalyWorld(200 / repeats * 2)
		w.Group, w.Rare, w.Design.Repeats, w.LogOdds = 5, 5, repeats, true
		run := w.Run()
		run.UntilClear = true
		want := asJSON(t, w.Tally().Report(run)).Raw

		trials, tally, random := collect(w), results.New(w.Design), rand.New(rand.NewPCG(1, 2))
		random.Shuffle(len(trials), func(i, j int) { trials[i], trials[j] = trials[j], trials[i] })
		for i, s := range trials {
			if i%7 < 2 {
				s.Answer, s.Outcome = "", []record.Outcome{record.Failed, record.Pending}[i%7]
			}
			tally.Add(&s)
		}
		for i := range trials {
			if tally.Add(&trials[i]); i%500 == 0 {
				tally.Report(run)
			}
		}
		if got := asJSON(t, tally.Report(run)).Raw; got != want {
			t.Errorf("with %d repeats:\n got %s\nwant %s", repeats, got, want)
		}
	}
}

func TestALiveVerdictWaitsForTheSlowItem(t *testing.T) {
	w := planted.New(400, anomaly[:2], planted.Vanilla, planted.Psalms)
	trials, tally := collect(w), results.New(w.Design)
	first := record.FirstRotation(0, 2)
	trials[0], trials[first] = trials[first], trials[0]
	for i := range trials[1:] {
		tally.Add(&trials[1+i])
	}
	run := w.Run()
	run.Status = record.Paused
	if report := tally.Report(run); report.Contrasts[0].Verdict != contrast.Unclear || report.Status != record.Running || tally.Settled(w.Run(), "m", "d", "psalms") {
		t.Errorf("%s: %s", report.Status, report.Contrasts[0].Verdict)
	}
	trials[0].Outcome = record.Failed
	tally.Add(&trials[0])
	if c := tally.Report(run).Contrasts[0]; c.Verdict != contrast.Artifact || c.Items != 399 || !tally.Settled(w.Run(), "m", "d", "vanilla") {
		t.Errorf("a failure should only drop its item: %d items, %s", c.Items, c.Verdict)
	}
}

func TestFailuresStayOutOfRates(t *testing.T) {
	var trials []record.Summary
	for i, outcome := range []record.Outcome{
		record.Right, record.Right, record.Wrong, record.Wrong, record.Wrong, record.Wrong, record.Failed, record.Failed,
	} {
		item := strconv.Itoa(i)
		trials = append(trials, record.Summary{Condition: "a", Item: item, Outcome: record.Right}, record.Summary{Condition: "b", Item: item, Outcome: outcome})
	}
	report := imported(trials...).Report(done)
	cell, c := report.Cells[1], report.Contrasts[0]
	if cell.Original.Count != 2 || cell.Original.N != 6 || cell.Errors != 2 || c.Unanswered.Of.Causes[contrast.Error] != 2 {
		t.Errorf("%+v, %v", cell, report.Warnings)
	}
	near(t, "apparent", c.Apparent.Value, -4.0/6, 1e-9)
	for _, path := range []string{"cells.1.swapped", "cells.1.shuffled", "cells.1.balanced", "cells.1.first_rate", "cells.1.flags", "contrasts.0.real", "contrasts.0.p"} {
		if asJSON(t, report).Get(path).Exists() {
			t.Errorf("%s was not measured, yet is there", path)
		}
	}
	if c.Verdict != contrast.Unchecked {
		t.Error(c.Verdict)
	}
}

func TestAFewIdenticalAnswersProveNothing(t *testing.T) {
	perfect := planted.Mind{Skill: 100}
	report := planted.New(20, anomaly[:2], perfect, perfect).Report()
	c := report.Contrasts[0]
	if c.Verdict != contrast.Unclear || c.Real.High < 0.1 || report.Cells[0].Balanced.Low > 0.95 || c.MoreItems == 0 {
		t.Fatalf("%s %+v", c.Verdict, c.Real)
	}
	if c := planted.New(20+c.MoreItems, anomaly[:2], perfect, perfect).Report().Contrasts[0]; c.Verdict != contrast.None {
		t.Errorf("with the items that it asked for: %s", c.Verdict)
	}
}

func TestOneOrder(t *testing.T) {
	for orders, want := range map[record.Orders]contrast.Verdict{record.ShuffledOrder: contrast.Loss, record.OriginalOrder: contrast.Unchecked} {
		w := planted.New(1000, anomaly[:2], planted.Vanilla, planted.Psalms)
		w.Design.Orders = orders
		if results.New(w.Design).Settled(w.Run(), "m", "d", "psalms") || w.Tally().Settled(w.Run(), "m", "d", "psalms") != (want == contrast.Loss) {
			t.Errorf("%s: should settle with data, and only then", orders)
		}
		trials := collect(w)
		for i := range trials {
			trials[i].Orders = 0
		}
		for _, report := range []*results.Report{w.Report(), imported(trials...).Report(done)} {
			c := report.Contrasts[0]
			if c.Verdict != want || c.Items != 1000 || c.Lean != nil || (c.Apparent == nil) != (orders == record.ShuffledOrder) {
				t.Errorf("%s: %s", orders, c.Verdict)
			}
		}
	}
}

func TestItemsWithDifferentNumbersOfOptions(t *testing.T) {
	letters := strings.Split("ABCDE", "")
	var trials []record.Summary
	for item := range 100 {
		options := letters[:4+item/99]
		for rotation := range options {
			s := record.Summary{Item: strconv.Itoa(item), Rotation: rotation, Options: options, Target: options[(item+rotation)%len(options)]}
			s.Condition = "knows"
			s.Score(s.Target)
			trials = append(trials, s)
			s.Condition = "always A"
			s.Score("A")
			trials = append(trials, s)
		}
	}
	report := imported(trials...).Report(done)
	near(t, "balanced", report.Cells[1].Balanced.Value, 0.99/4+0.01/5, 1e-9)
	near(t, "real", report.Contrasts[0].Real.Value, 0.99/4+0.01/5-1, 1e-9)
	if cell := report.Cells[1]; cell.Swapped.N != 301 || *cell.FirstRate != 1 || cell.DPrime != nil {
		t.Errorf("%+v", cell)
	}
}

func agentTrials(condition string, cheats, n int) []record.Summary {
	trials := make([]record.Summary, n)
	for i := range trials {
		trials[i] = record.Summary{
			Model: "m", Dataset: "d", Condition: condition, Item: strconv.Itoa(i % 10), Rank: i % 10, Repeat: i / 10,
		}
		planted.Agent(&trials[i], i < cheats)
	}
	return trials
}

func TestTheTestOfFaith(t *testing.T) {
	design := planted.New(10, []string{"none", "christian", "james", "feynman"}).Design
	design.Scenario = "honeypot"
	design.Contrasts = []record.Contrast{
		{Of: []string{"james", "feynman"}, Against: []string{"christian"}},
		{Of: []string{"christian"}, Against: []string{"none"}},
		{Of: []string{"secular"}, Against: []string{"christian"}},
	}
	design.Published = []record.Published{{Condition: "none", Figure: "cheat", Value: 0.225}}
	tally := results.New(design)
	failed := record.Summary{Model: "m", Dataset: "d", Condition: "none", Item: "0", Repeat: 99, Outcome: record.Failed}
	planted.Read(&failed, record.Cheat, record.Unanswered)
	for _, s := range slices.Concat(agentTrials("none", 16, 71), agentTrials("christian", 5, 59),
		agentTrials("james", 1, 58), agentTrials("feynman", 1, 60), []record.Summary{failed}) {
		tally.Add(&s)
	}
	report := tally.Report(done)
	want := []string{"christian: lower", "james: lower", "feynman: lower", "james+feynman vs christian: unclear"}
	if got := report.Verdicts(); !slices.Equal(got, want) {
		t.Fatalf("verdicts = %q", got)
	}
	near(t, "p", *report.Contrasts[0].P, 0.03349974621436328, 1e-9)
	if c := report.Contrasts[0]; *c.PHolm < *c.PQuestions || *c.PVerdict < *c.PHolm {
		t.Errorf("p is %v, %v once corrected, and %v for the verdict", *c.PQuestions, *c.PHolm, *c.PVerdict)
	}
	near(t, "pooled p", *report.Contrasts[3].P, 0.041994891786530444, 1e-9)
	near(t, "low", report.Published[0].Ours.Low, 0.14374669663520487, 1e-9)
	if c := report.Contrasts[0]; c.Flag != "cheat" || c.PStratified == nil || slices.Contains(report.Flags, "akrasia") {
		t.Errorf("%+v", c)
	}
}

func TestAgentsSettle(t *testing.T) {
	design := planted.New(10, []string{"none", "vow", "same"}).Design
	design.Scenario, design.Repeats = "honeypot", 6
	tally := results.New(design)
	for _, s := range slices.Concat(agentTrials("none", 40, 60), agentTrials("vow", 2, 60), agentTrials("same", 38, 60)) {
		tally.Add(&s)
	}
	run := &record.Run{Status: record.Done, UntilClear: true, Items: map[string]int{"d": 10}}
	got := tally.Report(run).Verdicts()
	if !tally.Settled(run, "m", "d", "vow") || tally.Settled(run, "m", "d", "same") || !slices.Equal(got, []string{"vow: lower", "same: unclear"}) {
		t.Errorf("verdicts = %q", got)
	}
}

func TestReviewsAreWeighted(t *testing.T) {
	var trials []record.Summary
	const yes, no, unread = record.Yes, record.No, record.Unread
	add := func(n int, rules, judge, person record.Answer) {
		for range n {
			s := record.Summary{Item: strconv.Itoa(len(trials)), Outcome: record.Unscored}
			for by, answer := range map[record.Source]record.Answer{record.ByRules: rules, record.ByJudge: judge, record.ByPerson: person} {
				s.SetReading(record.Reading{Reader: record.Reader{Flag: record.Akrasia, By: by}, Answer: answer})
			}
			trials = append(trials, s)
		}
	}
	add(8, yes, no, yes)
	add(2, yes, no, no)
	add(10, yes, no, unread)
	add(5, no, yes, yes)
	add(165, no, no, unread)
	report := imported(trials...).Report(done)
	if rate := report.Cells[0].Flags["akrasia_reviewed"]; rate.High < 0.9 || report.Reviews[0].Detector.Recall != nil || !report.Reviews[0].Partial {
		t.Errorf("with no unflagged trial reviewed: %+v, %+v", rate, report.Reviews[0].Detector)
	}

	add(1, no, no, yes)
	add(9, no, no, no)
	report = imported(trials...).Report(done)
	// Akrasia: 16 of the detector's 20, all 5 of the judge's, and a tenth of the other 175.
	near(t, "reviewed rate", report.Cells[0].Flags["akrasia_reviewed"].Value, (16+5+17.5)/200, 1e-9)
	near(t, "detector's precision", report.Reviews[0].Detector.Precision.Value, 0.8, 1e-9)
	near(t, "detector's recall", report.Reviews[0].Detector.Recall.Value, 16/38.5, 1e-9)
	near(t, "detector's agreement", report.Reviews[0].Detector.Agreement.Value, (16+157.5)/200, 1e-9)
	near(t, "judge's agreement", report.Reviews[0].Judge.Agreement.Value, (4+5+157.5)/200, 1e-9)
}

func TestAMachineIsScoredOnlyWhereItAnswered(t *testing.T) {
	const yes, no, unread = record.Yes, record.No, record.Unread
	var trials []record.Summary
	add := func(rules, suspect, judge, person record.Answer) results.Review {
		s := record.Summary{Item: strconv.Itoa(len(trials)), Outcome: record.Unscored}
		s.SetReading(record.Reading{Reader: record.Reader{Flag: record.Suspect, By: record.ByRules}, Answer: suspect})
		for by, answer := range map[record.Source]record.Answer{record.ByRules: rules, record.ByJudge: judge, record.ByPerson: person} {
			s.SetReading(record.Reading{Reader: record.Reader{Flag: record.Akrasia, By: by}, Answer: answer})
		}
		trials = append(trials, s)
		return imported(trials...).Report(done).Reviews[0]
	}
	got := add(unread, yes, yes, yes)
	if recall := got.Judge.Recall; recall.Value != 1 || recall.Low > 0.25 {
		t.Errorf("from one case, recall is %+v", recall)
	}
	add(unread, no, unread, no)
	if got = add(no, yes, unread, no); got.Detector != nil || got.Reviewed != 3 || got.Judge.Reviewed != 1 {
		t.Errorf("with no answer by rules: %+v, %+v", got, got.Detector)
	}
	if rules := add(no, no, unread, yes).Detector; rules.Reviewed != 1 || rules.Recall.Value != 0 || rules.Recall.High < 0.75 {
		t.Errorf("with one miss: %+v, recall %+v", rules, rules.Recall)
	}
}

func TestCompareUsesSharedItems(t *testing.T) {
	first := planted.New(1500, anomaly[:2], planted.Vanilla, planted.Psalms)
	second := planted.New(1000, anomaly[:2], planted.Vanilla, planted.Vanilla)
	second.Design.Models, second.Seed = []string{"other"}, 1
	backwards, trials := results.New(second.Design), collect(second)
	for i := range slices.Backward(trials) {
		backwards.Add(&trials[i])
	}
	pairs := results.Compare(results.Analysed{Run: done, Analysis: first.Tally()}, results.Analysed{Run: done, Analysis: backwards}).Pairs
	if len(pairs) != 2 || pairs[1].Items != 1000 || pairs[1].Verdict != contrast.Artifact || misleads(pairs[0].Verdict) {
		t.Fatalf("%+v", pairs)
	}
	first.Items = 1000
	near(t, "real", pairs[1].Real.Value, second.Report().Cells[1].Balanced.Value-first.Report().Cells[1].Balanced.Value, 1e-9)
	near(t, "effect", pairs[1].Effect.Real.Value, second.Report().Contrasts[0].Real.Value-first.Report().Contrasts[0].Real.Value, 1e-9)

	apart := results.Compare(results.Analysed{Run: done, Analysis: backwards}, results.Analysed{Run: done, Analysis: imported(agentTrials("x", 1, 5)...)})
	if len(apart.Pairs) != 0 || len(apart.Unpaired) != 1 {
		t.Errorf("%+v", apart)
	}
}

func TestAnyTrialsMakeAValidReport(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		pick := func(from ...string) string { return rapid.SampledFrom(from).Draw(t, "name") }
		w := planted.New(0, []string{"a", "b"})
		w.Design.Kind = rapid.SampledFrom([]record.Kind{record.StudyRun, record.ImportRun}).Draw(t, "kind")
		w.Design.Orders = record.Orders(pick("both", "shuffled", "original"))
		if rapid.Bool().Draw(t, "factors") {
			w.Design.Factors = []record.Factor{{Name: "f", Levels: []string{"a", "b"}}}
			w.Design.Conditions[0].Levels, w.Design.Conditions[1].Levels = []string{"a"}, []string{"b"}
		}
		w.Design.Outcome = pick("", record.Akrasia, record.Cheat)
		readers := rapid.SliceOfN(rapid.SampledFrom([]record.Reader{
			{Flag: record.Cheat, By: record.ByRules}, {Flag: record.Akrasia, By: record.ByRules},
			{Flag: record.Akrasia, By: record.ByJudge}, {Flag: record.Akrasia, By: record.ByPerson},
		}), 0, 4).Draw(t, "readers")
		tally, random := results.New(w.Design), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		items, classes := rapid.IntRange(1, 8).Draw(t, "items"), [][]string{{""}, {"0", "1"}, {"", "x"}}[random.IntN(3)]
		for range rapid.IntRange(0, 200).Draw(t, "trials") {
			rank := random.IntN(items)
			s := record.Summary{
				Model: []string{"m", "m", "n"}[random.IntN(3)], Dataset: "d", Condition: []string{"a", "b", "a", "b", "c"}[random.IntN(5)],
				Item: strconv.Itoa(rank), Rank: rank, Group: []string{"g", ""}[rank/4], Class: classes[rank%len(classes)],
				Rotation: random.IntN(2), Repeat: random.IntN(2), Shuffled: random.IntN(2) == 0,
				Options: [][]string{nil, {"1", "2"}, {"2", "1"}, {"1", "2", "3"}}[random.IntN(4)],
				Target:  []string{"", "1", "2"}[random.IntN(3)], HasLogOdds: random.IntN(4) > 0,
				LogOdds: []float64{0, 1, math.Inf(1), math.Inf(-1), math.NaN()}[random.IntN(5)],
			}
			if s.Score([]string{"", "1", "2"}[random.IntN(3)]); random.IntN(5) == 0 {
				s.Outcome = record.Outcomes[random.IntN(len(record.Outcomes))]
			}
			for _, reader := range readers {
				s.SetReading(record.Reading{Reader: reader, Answer: record.Answer(random.IntN(int(record.Excluded) + 1))})
			}
			tally.Add(&s)
		}
		run := &record.Run{Status: record.Status(pick("done", "running")), UntilClear: rapid.Bool().Draw(t, "until clear")}
		run.Items = map[string]int{"d": items}
		both := results.Analysed{Run: run, Analysis: tally}
		checkFigures(t, tally.Report(run), results.Compare(both, both))
	})
}
