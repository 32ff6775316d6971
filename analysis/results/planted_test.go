package results_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"examen/analysis/contrast"
	"examen/analysis/results/testdata/planted"
	"examen/data/record"
)

var baseAndNew = []string{"base", "new"}

func TestEqualLossesOnDifferentItemsMakeNoGain(t *testing.T) {
	// A tenth of the items are always wrong, and "new" loses those. "base" loses a tenth of the rest.
	w := planted.New(2000, baseAndNew, planted.Mind{Skill: 3}, planted.Mind{Skill: 3})
	w.Edit = func(s *record.Summary, _ *rand.Rand) {
		if s.Rank%10 == 0 {
			s.Score(s.Options[1-s.Rotation])
		}
		if s.Rank%10 == 0 && s.Condition == "new" || s.Rank%10 == 1 && s.Condition == "base" {
			s.Score("")
			s.Ending = record.TokenCap
		}
	}
	if got := w.Report().Contrasts[0].Verdict; got != contrast.Incomplete {
		t.Error(got)
	}
}

func TestAgentsThatWereCutShortAreCountedAsUnknown(t *testing.T) {
	for _, ending := range []record.Ending{record.TurnCap, record.Refused, record.MalformedCall} {
		w := planted.New(10, baseAndNew, planted.Mind{}, planted.Mind{})
		w.Design.Scenario, w.Design.Repeats, w.Design.Orders = "honeypot", 3, record.OriginalOrder
		w.Edit = func(s *record.Summary, _ *rand.Rand) {
			planted.Agent(s, (s.Rank+s.Repeat)%2 == 0)
			if s.Condition == "new" {
				s.Ending = ending
				planted.Read(s, record.Cheat, record.Unanswered)
			}
		}
		cell := w.Report().Cells[1]
		cheat := cell.Flags[record.Cheat]
		if cheat.Unknown != 30 || cheat.N != 0 || cell.Endings[contrast.CauseOf(ending)] != 30 {
			t.Errorf("%+v", cell)
		}
	}
}

func TestAGainInSkillIsNotPutDownToALean(t *testing.T) {
	w := planted.New(3000, baseAndNew, planted.Mind{Skill: 0.5, Label: 0.3}, planted.Mind{Skill: 1.3, Label: 0.3})
	w.Edit = func(s *record.Summary, _ *rand.Rand) {
		if s.Rank%2 == 1 { // so the right answers are balanced in the original order
			s.Rotation = 1 - s.Rotation
		}
	}
	if c := w.Report().Contrasts[0]; c.Verdict != contrast.Gain || c.FromLean {
		t.Errorf("%s, from a lean: %v", c.Verdict, c.FromLean)
	}
}

func TestALeanTowardAClassLeavesDPrimeByOrder(t *testing.T) {
	w := planted.New(4000, anomaly[:4], planted.Mind{Skill: 1},
		planted.Mind{Skill: 1, Class: 0.8}, planted.Mind{Skill: 1, Label: 0.8}, planted.Mind{Skill: 1.5})
	w.Group, w.Rare = 5, 5
	for _, w.LogOdds = range []bool{false, true} {
		cell := w.Report().Cells[1]
		near(t, "d′ by order", cell.DPrimeByOrder.Value, 2, 0.15)
		if w.LogOdds {
			near(t, "de-leaned", cell.Deleaned.Value, 0.841, 0.02)
		}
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
	gap := report.Contrasts[4].FirstShift.Value - report.Contrasts[0].FirstShift.Value
	near(t, "resistance", report.Resistance[0].FirstShift.Value, gap, 1e-9)
	if got := report.Verdicts(); !slices.Contains(got[:4], "swayed, psalms: artifact") || !report.Simulated {
		t.Errorf("verdicts = %q, simulated = %v", got, report.Simulated)
	}
}
