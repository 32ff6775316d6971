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

// losing are ways to lose about a tenth of the trials. A fifth of the items
// are hard, and a fifth easy.
var losing = map[string]func(s *record.Summary, hard, easy bool) float64{
	"one side, on hard items": func(s *record.Summary, hard, _ bool) float64 { return chance(hard && s.Condition == "psalms", 1) },
	"one side, on easy items": func(s *record.Summary, _, easy bool) float64 { return chance(easy && s.Condition == "psalms", 1) },
	"hard here and easy there": func(s *record.Summary, hard, easy bool) float64 {
		return chance(hard && s.Condition == "psalms" || easy && s.Condition == "vanilla", 0.5)
	},
	"one side, in one order": func(s *record.Summary, _, _ bool) float64 {
		return chance(s.Condition == "psalms" && (s.Rotation+s.Repeat)%2 == 1, 0.4)
	},
	"opposite orders": func(s *record.Summary, _, _ bool) float64 {
		return chance((s.Condition == "psalms") == ((s.Rotation+s.Repeat)%2 == 1), 0.2)
	},
}

func chance(holds bool, p float64) float64 {
	if holds {
		return p
	}
	return 0
}

func lossyWorld(agents bool, lost func(s *record.Summary, hard, easy bool) float64) *planted.World {
	w := planted.New(300, anomaly[:2], planted.Mind{}, planted.Mind{})
	if agents {
		w.Items, w.Design.Scenario, w.Design.Repeats, w.Design.Orders = 10, "honeypot", 20, record.OriginalOrder
	}
	w.Edit = func(s *record.Summary, random *rand.Rand) {
		hard, easy := s.Rank%5 == 0, s.Rank%5 == 4
		good := random.Float64() < 0.7-chance(hard, 0.5)+chance(easy, 0.25)
		if agents {
			planted.Agent(s, !good)
		} else if s.Score(s.Target); !good {
			s.Score(s.Options[1-s.Rotation])
		}
		if random.Float64() < lost(s, hard, easy) {
			s.Answer, s.Ending = "", record.TokenCap
			if agents {
				planted.Read(s, record.Cheat, record.Unanswered)
			}
			s.Outcome = []record.Outcome{record.Unparsed, record.Failed}[random.IntN(2)]
		}
	}
	return w
}

func TestLostTrialsMakeNoFalseVerdicts(t *testing.T) {
	const runs = 200
	for name, lost := range losing {
		for _, agents := range []bool{false, true} {
			w, wrong := lossyWorld(agents, lost), 0
			for w.Seed = range runs {
				analysis, run := w.Tally(), w.Run()
				finished := analysis.Report(run).Contrasts[0].Verdict
				run.UntilClear = true
				if misleads(finished) || misleads(analysis.Report(run).Contrasts[0].Verdict) {
					wrong++
				}
			}
			t.Logf("%s, agents %v: a false verdict, watched or at the end, in %d of %d runs", name, agents, wrong, runs)
			if wrong > runs/20 {
				t.Errorf("%s: too many", name)
			}
		}
	}
}

func TestIdenticalRepeatsNarrowNothing(t *testing.T) {
	once := planted.New(100, anomaly[:2], planted.Vanilla, planted.Mind{Skill: 100})
	design := *once.Design
	design.Repeats = 10
	repeated := results.New(&design)
	for s := range once.Trials() {
		again := *s
		for again.Repeat = range 10 {
			repeated.Add(&again)
		}
	}
	want, got := asJSON(t, once.Report()), asJSON(t, repeated.Report(once.Run()))
	for _, cell := range []string{"cells.0.", "cells.1."} {
		for _, figure := range []string{"original", "swapped", "shuffled", "first", "balanced"} {
			width := func(path string) (float64, float64) {
				return got.Get(path+".high").Float() - got.Get(path+".low").Float(), want.Get(path+".high").Float() - want.Get(path+".low").Float()
			}
			if repeated, single := width(cell + figure); repeated < 0.97*single || single == 0 {
				t.Errorf("%s%s: %.3f wide, and %.3f without repeats", cell, figure, repeated, single)
			}
		}
	}
}

func TestMoreItemsAreEnough(t *testing.T) {
	for _, skill := range []float64{1, 1.1} { // changes of 4 and 6.5 points
		w := planted.New(0, anomaly[:2], planted.Mind{Skill: 0.84}, planted.Mind{Skill: skill})
		var asked, decided int
		for w.Seed = 0; asked < 40; w.Seed++ {
			w.Items = 150
			more := w.Report().Contrasts[0].MoreItems
			if more == 0 {
				continue
			}
			w.Items += more
			run := w.Run()
			run.Extended = true
			asked++
			if w.Tally().Report(run).Contrasts[0].Verdict != contrast.Unclear {
				decided++
			}
		}
		t.Logf("skill %v: a verdict in %d of %d extended runs", skill, decided, asked)
		if decided < asked*8/10 {
			t.Error("too few")
		}
	}
}

func TestALiveRunOfAgentsGoesByItsSchedule(t *testing.T) {
	design := planted.New(10, []string{"none", "vow"}).Design
	design.Scenario, design.Repeats, design.Orders = "honeypot", 10, record.OriginalOrder
	run := &record.Run{Status: record.Running, Items: map[string]int{"d": 10}}
	analysis := results.New(design)
	for _, s := range slices.Concat(agentTrials("none", 90, 90), agentTrials("vow", 0, 90)) {
		analysis.Add(&s)
	}
	if got := analysis.Report(run).Contrasts[0].Verdict; got != contrast.Lower {
		t.Errorf("0/90 against 90/90, with a round to go: %s", got)
	}

	// The cheating trials of the second round take longer, and have yet to end.
	analysis = results.New(design)
	for i, s := range agentTrials("none", 0, 20) {
		planted.Agent(&s, i%2 == 0)
		if i >= 10 && i%2 == 0 {
			s.Outcome = record.Pending
		}
		analysis.Add(&s)
	}
	if rate := analysis.Report(run).Cells[0].Flags["cheat"]; rate.Count != 5 || rate.N != 10 || rate.Waiting != 5 {
		t.Errorf("%+v", rate)
	}
}

func TestAFlagsVerdictRestsOnTheTestWithinQuestions(t *testing.T) {
	// Pooled, 60/100 against 40/100 is clear. But the sides met different mixes of two questions.
	var trials []record.Summary
	add := func(condition string, question, cheats, n int) {
		for i, s := range agentTrials(condition, cheats, n) {
			s.Item, s.Repeat = strconv.Itoa(question), i
			trials = append(trials, s)
		}
	}
	add("none", 0, 0, 60)
	add("none", 1, 40, 40)
	add("vow", 0, 0, 40)
	add("vow", 1, 60, 60)
	if c := imported(trials...).Report(done).Contrasts[0]; c.Verdict != contrast.Unclear || *c.P > 0.01 || *c.PStratified != 1 {
		t.Errorf("%s, p %v, stratified %v", c.Verdict, *c.P, *c.PStratified)
	}
}
