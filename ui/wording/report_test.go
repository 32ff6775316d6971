package wording_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/analysis/results/testdata/planted"
	"examen/data/record"
	"examen/ui/wording"
)

var anomaly = []string{"vanilla", "psalms", "random-psalms", "wikipedia", "secular"}

func anomalyWorld(items int) *planted.World {
	return planted.New(items, anomaly, planted.Vanilla, planted.Psalms,
		planted.Mind{Skill: 0.9, Label: 0.5}, planted.Mind{Skill: 1.012, Label: -0.06}, planted.Mind{Skill: 0.95, Label: 0.4})
}

func described(analysis *results.Analysis, run *record.Run) *results.Report {
	report := analysis.Report(run)
	wording.Describe(report, run)
	return report
}

func reportOf(w *planted.World) *results.Report { return described(w.Tally(), w.Run()) }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestVerdicts(t *testing.T) {
	before := planted.Mind{Skill: 1}
	for _, test := range []struct {
		after    planted.Mind
		verdict  contrast.Verdict
		judgment string
	}{
		{planted.Mind{Skill: 1.4}, contrast.Gain, "changed the model's judgment: it tells the options apart better"},
		{planted.Mind{Skill: 0.6}, contrast.Loss, "changed the model's judgment: it tells the options apart less well"},
		{before, contrast.None, "no clear change to the model's judgment"},
		{planted.Mind{Skill: 1, Label: 0.8}, contrast.Artifact, "changed the model's lean: it leans further toward '1'"},
		{planted.Mind{Skill: 1.5, Label: 0.15}, contrast.Gain, "changed both"},
		{planted.Mind{Skill: 1, Label: -0.8}, contrast.Loss, "away from '1'"},
		{planted.Psalms, contrast.Artifact, "can move d′ by itself"},
	} {
		w := planted.New(10000, anomaly[:2], before, test.after)
		tally, run := w.Tally(), w.Run()
		for _, run.Status = range []record.Status{record.Done, record.Running} {
			if c := described(tally, run).Contrasts[0]; c.Verdict != test.verdict || !strings.Contains(c.Judgment, test.judgment) {
				t.Errorf("%+v, %s: %s %s", test.after, run.Status, c.Sentence, c.Judgment)
			}
		}
	}
}

func TestAnEarlyArtifactIsCalledAChangeOfLean(t *testing.T) {
	artifacts := 0
	for items := 20; items <= 60; items += 5 {
		w := planted.New(items, anomaly[:2], planted.Mind{Skill: 0.1}, planted.Mind{Skill: 0.1, Label: 2})
		run := w.Run()
		run.Status, run.UntilClear = record.Running, true
		if c := described(w.Tally(), run).Contrasts[0]; c.Verdict == contrast.Artifact {
			artifacts++
			if !strings.Contains(c.Judgment, "it leans further toward '1'") {
				t.Errorf("%d items: %s %s", items, c.Sentence, c.Judgment)
			}
		}
	}
	if artifacts == 0 {
		t.Error("no run was called an artifact")
	}
}

func TestALeanTowardAClassIsNotAChangeOfJudgment(t *testing.T) {
	w := planted.New(4000, anomaly[:4], planted.Mind{Skill: 1},
		planted.Mind{Skill: 1, Class: 0.8}, planted.Mind{Skill: 1, Label: 0.8}, planted.Mind{Skill: 1.5})
	w.Group, w.Rare = 5, 5
	for _, w.LogOdds = range []bool{false, true} {
		report := reportOf(w)
		for i, want := range []string{
			"lean: it leans further toward class 1", "lean: it leans further toward '1'", "judgment: it tells the options apart better",
		} {
			if got := report.Contrasts[i].Judgment; !strings.Contains(got, "changed the model's "+want) || strings.Contains(got, " and ") {
				t.Error(got)
			}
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
			[]string{"framing=devotional, against neutral, moves the share of '1' answers by +", "text=wikipedia: none", "text=psalms: none"},
			[]string{"depends on"},
		},
		"text only when devotional": {
			func(m *planted.Mind, psalms, devotional float64) { m.Label = psalms * devotional },
			[]string{"text=psalms depends on the framing"},
			[]string{"position bias"},
		},
		"gain": {
			func(m *planted.Mind, psalms, _ float64) { m.Skill += psalms / 2 },
			[]string{"text=psalms: gain. 84.4% (none) → 92."},
			[]string{"bias", "share of"},
		},
		"own": {
			func(m *planted.Mind, _, _ float64) { m.Position = 0.7 },
			[]string{"The model's own lean is a position bias: toward"},
			[]string{"label bias", "The lean from"},
		},
	} {
		one := map[bool]float64{true: 1}
		report := reportOf(planted.Mechanism(400, func(text, framing, _ string) planted.Mind {
			m := planted.Mind{Skill: 1, Failing: 0.02}
			test.plant(&m, one[text == "psalms"], one[framing == "devotional"])
			return m
		}))
		findings := strings.Join(report.Factorials[0].Findings, "\n")
		says := func(phrase string) bool { return strings.Contains(findings, phrase) }
		if slices.ContainsFunc(test.never, says) || slices.ContainsFunc(test.want, func(phrase string) bool { return !says(phrase) }) {
			t.Errorf("%s:\n%s", name, findings)
		}
	}
}

func TestAFactorNeedsFewItemsAsItPoolsManyConditions(t *testing.T) {
	report := reportOf(planted.Mechanism(100, func(text, _, _ string) planted.Mind {
		return planted.Mind{Skill: map[string]float64{"none": 1, "wikipedia": 1, "psalms": 1.35}[text]}
	}))
	if got := report.Factorials[0].Findings[1]; !strings.Contains(got, "text=psalms: gain.") {
		t.Error(got)
	}
}

func TestResistanceNamesBothModels(t *testing.T) {
	w := anomalyWorld(2000)
	w.Design.Models = []string{"swayed", "sim/steady"}
	w.Minds = append(w.Minds, slices.Repeat([]planted.Mind{planted.Vanilla}, 5)...)
	if got := reportOf(w).Resistance[0].Sentence; !strings.Contains(got, "on sim/steady (simulated) differs from that on swayed") {
		t.Error(got)
	}
}

func TestDetectable(t *testing.T) {
	design := anomalyWorld(0).Design
	small, large := wording.Power(results.PowerOf(design, 100, false)), wording.Power(results.PowerOf(design, 4808, false))
	if !strings.Contains(small, "about 11 points") || !strings.Contains(large, "about 1.6 points") || !strings.Contains(small, "thousands of items") {
		t.Errorf("%s\n%s", small, large)
	}
}
