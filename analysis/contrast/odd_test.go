package contrast_test

import (
	"math"
	"strconv"
	"testing"

	"examen/analysis/contrast"
	"examen/data/record"
)

func TestAnImportCanBeWatchedAsItsOrdersArrive(t *testing.T) {
	s := study{items: 100, options: 2, imported: true, value: rates(0.4, 0.9)}
	run := s.start(1, false)
	var live contrast.Verdict
	run.finish(func() { live = run.Report(run.run).Contrasts[0].Verdict })
	if live != contrast.Gain {
		t.Error(live)
	}
}

func TestQuestionsAskedOnceAmongRepeatsMakeNoEffect(t *testing.T) {
	// Only the first question was repeated.
	gaps := func(value func(trial) float64) func(trial) float64 {
		return func(at trial) float64 {
			if at.repeat > 0 && at.item > 0 {
				return math.NaN()
			}
			return value(at)
		}
	}
	even, score := rates(0.5, 0.5), &record.Range{High: 1}
	uniform := func(at trial) float64 { return at.random.Float64() }
	for name, s := range map[string]study{
		"a flag with gaps":       {items: 7, options: 4, repeats: 2, outcome: flag, imported: true, value: gaps(even)},
		"a score with gaps":      {items: 7, repeats: 2, score: score, imported: true, value: gaps(uniform)},
		"looks within a repeat":  {items: 7, options: 4, repeats: 2, value: even},
		"two repeats of a score": {items: 3, repeats: 2, score: score, value: uniform},
	} {
		inShare(t, name, 600, 0, 0.05, func(seed uint64) bool {
			return s.start(seed, !s.imported).finish(nil).Contrasts[0].Verdict.IsEffect()
		})
	}
}

func TestAFactorThatRepeatsAContrastIsTestedNoMoreLoosely(t *testing.T) {
	s := study{items: 100, factors: []record.Factor{factor("tone", "a", "b", "c")}, value: rates(0.3, 0.6, 0.45)}
	run := s.start(1, false)
	run.plan.Contrasts = []record.Contrast{{Of: []string{"b"}, Against: []string{"c"}}}
	r := run.finish(nil)
	effect, repeated := *r.Factorials[0].Effects[0].PVerdict, *r.Contrasts[0].PVerdict
	if effect < 0.999*repeated {
		t.Errorf("p is %v for the factor, and %v for the contrast", effect, repeated)
	}
}

func TestMoreOptionsThanLetters(t *testing.T) {
	var options []string
	for i := range 40 {
		options = append(options, strconv.Itoa(i+1))
	}
	s := study{items: 40, options: 2, imported: true, value: rates(0.5, 0.5)}
	s.edit = func(at trial, s *record.Summary) {
		s.Options, s.Target = options, options[at.rotation]
		s.Score(options[at.random.IntN(len(options))])
	}
	if s.report(1).Contrasts[0].Habit == nil {
		t.Error("no habit")
	}
}
