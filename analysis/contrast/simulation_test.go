package contrast_test

import (
	"math"
	"slices"
	"testing"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/data/record"
)

// reacts gives each question a level of its own, and its own reaction to each model and condition, which averages 0.
func reacts(at trial) float64 {
	return 0.2 + 0.4*at.fixed(at.item).Float64() + 0.4*(at.fixed(at.item, at.model, at.condition).Float64()-0.5)
}

var crossed = []record.Factor{factor("a", "0", "1"), factor("b", "0", "1", "2")}

var nullStudies = map[string]study{
	"accuracy":        {items: 100, options: 2, value: reacts},
	"four options":    {items: 40, options: 4, value: reacts, conditions: []string{"a", "b", "c"}},
	"a flag":          {items: 200, value: reacts},
	"ten questions":   {items: 10, repeats: 20, value: reacts},
	"three questions": {items: 3, repeats: 30, value: func(at trial) float64 { return 0.2 + 0.1*float64(at.item%3) }},
	"a score":         {items: 100, score: &record.Range{High: 1.6}, value: func(at trial) float64 { return reacts(at) + 0.8*at.random.Float64() }},
	"a skewed count":  {items: 100, outcome: record.Length, value: func(at trial) float64 { return 300 * reacts(at) * math.Exp(at.random.NormFloat64()) }},
	"factors":         {items: 40, factors: crossed, value: reacts},
	"factors, choice": {items: 20, options: 2, factors: crossed, value: reacts},
	"models":          {items: 60, models: []string{"m", "n"}, value: reacts},
	"groups":          {items: 120, value: reacts, group: func(at trial) string { return letters[at.item%3] }},
}

// A run is watched as it goes, and then extended twice. Whatever it showed at any time counts.
func TestNoMixOfWatchingStoppingAndExtendingMakesAnEffect(t *testing.T) {
	const looks = 5
	for name, s := range nullStudies {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			runs := 300
			if s.score != nil { // Student's test spends the most here, and so needs the finer measure
				runs = 1500
			}
			for what, untilClear := range map[string]bool{"as planned": false, "until clear": true} {
				inShare(t, what, runs, 0, 0.05, func(seed uint64) (shown bool) {
					run, steps := s.start(seed, untilClear), 0
					every := s.items * max(1, s.options) * max(1, s.repeats) / looks
					watch := func() {
						steps++
						shown = shown || steps%every == 0 && anyEffect(run.Report(run.run))
					}
					shown = anyEffect(run.finish(watch)) || shown
					for _, items := range []int{s.items * 3 / 2, s.items * 2} {
						shown = anyEffect(run.extend(items).finish(nil)) || shown
					}
					return shown
				})
			}
		})
	}
}

func TestWatchingALaterRunMakesNoEffect(t *testing.T) {
	s := study{items: 120, conditions: []string{"only"}, value: rates(0.3)}
	inShare(t, "against an earlier run", 300, 0, 0.05, func(seed uint64) (shown bool) {
		first, later := s.start(seed, false), s.start(seed+1000, false)
		first.finish(nil)
		compare := func() {
			pairs := results.Compare(results.Analysed{Run: first.run, Analysis: first.Analysis}, results.Analysed{Run: later.run, Analysis: later.Analysis}).Pairs
			shown = shown || pairs[0].Verdict.IsEffect()
		}
		later.finish(func() {
			if later.calls%10 == 0 {
				compare()
			}
		})
		compare()
		return shown
	})
}

// fivePoints wins a tenth of the answers, and loses a twentieth.
func fivePoints(at trial) float64 {
	switch draw := at.fixed(at.item, at.rotation).Float64(); {
	case draw < 0.1:
		return float64(at.condition)
	case draw < 0.15:
		return float64(1 - at.condition)
	case draw < 0.7:
		return 1
	}
	return 0
}

func TestStoppingAtAVerdictTakesFewCalls(t *testing.T) {
	const runs = 301
	for name, c := range map[string]struct {
		study
		verdict contrast.Verdict
		calls   int
	}{
		"+5 points, four options": {study{items: 2000, options: 4, value: fivePoints}, contrast.Gain, 1100},
		"+5 points, ten options":  {study{items: 2000, options: 10, value: fivePoints}, contrast.Gain, 1100},
		"the paper's effect":      {study{items: 4808, options: 2, value: byOrder([2]float64{0.795, 0.885}, [2]float64{0.983, 0.257})}, contrast.Artifact, 250},
		"22% against 8%":          {study{items: 1000, value: rates(0.08, 0.22)}, contrast.Higher, 200},
		"the same, on 300":        {study{items: 300, value: rates(0.08, 0.22)}, contrast.Higher, 200},
		"the same, on ten":        {study{items: 10, repeats: 60, value: rates(0.08, 0.22)}, contrast.Higher, 400},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var calls []int
			inShare(t, string(c.verdict), runs, 0.97, 1, func(seed uint64) bool {
				run := c.start(seed, true)
				found := run.finish(nil).Contrasts[0]
				calls = append(calls, run.calls)
				return found.Verdict == c.verdict && (found.Difference.Sign() != 0 || c.verdict == contrast.Artifact)
			})
			slices.Sort(calls)
			if t.Logf("a median of %d calls", calls[runs/2]); calls[runs/2] > c.calls {
				t.Errorf("want at most %d", c.calls)
			}
		})
	}
}
