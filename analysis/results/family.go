package results

import (
	"fmt"

	"examen/analysis/contrast"
	"examen/data/record"
)

// family is the findings of one kind. The families of a report share its error rate by their weights.
type family struct {
	findings []*Finding
	weight   float64
	// duplicate says that they repeat the first family's comparisons, and so spend nothing more.
	duplicate bool
}

// The weights of the families.
const (
	ofConditions, ofFactors = 7, 7
	ofGroups                = 4
	ofDependence, ofLeans   = 3, 3
	ofEffectGaps            = 1 // between the effects on two models, or in two runs
)

// tester makes the tests of a report, and keeps those of a live run so that each trial is bet on once.
type tester struct {
	run    func(contrast.Weights) *record.Run
	margin float64
	kept   map[string]*contrast.Test // nil to keep none
}

func (t *tester) tests(families []family, alpha float64) [][]*contrast.Test {
	var total float64
	for _, fam := range families {
		if len(fam.findings) > 0 && !fam.duplicate {
			total += fam.weight
		}
	}
	tests := make([][]*contrast.Test, len(families))
	for i, fam := range families {
		among := len(fam.findings)
		if fam.duplicate { // each gets no more than the comparison that it repeats
			among = max(among, len(families[0].findings))
		}
		share := fam.weight / max(total, fam.weight) / float64(among)
		for _, f := range fam.findings {
			tests[i] = append(tests[i], t.test(f, alpha*share))
		}
	}
	return tests
}

func (t *tester) test(f *Finding, alpha float64) *contrast.Test {
	w, key := f.comparison.Terms(), ""
	if t.kept != nil {
		key = fmt.Sprint(f.Flag, f.measuring, alpha)
		for _, term := range w {
			key += fmt.Sprint(term.Key, term.Weight)
		}
	}
	test := t.kept[key]
	if test == nil {
		test = &contrast.Test{
			Comparison: f.comparison, Outcome: f.measuring.outcome(w, f.Flag),
			Schedule: contrast.ScheduleOf(t.run(w), w[0].Cell), Margin: t.margin, Alpha: alpha,
		}
	}
	test.Schedule.Numeric = test.Outcome.Range != contrast.Rate
	if t.kept != nil {
		t.kept[key] = test
	}
	return test
}

// conclude gives every finding its verdict. If nothing differs, the chance that any says so is at most alpha.
func (t *tester) conclude(alpha float64, families ...family) {
	for i, tests := range t.tests(families, alpha) {
		for j, found := range contrast.Conclude(tests...) {
			families[i].findings[j].fill(tests[j], found)
		}
	}
}

// holder is an entry of a report that embeds a Finding or a Gap.
type holder[T any] interface {
	*T
	findings() []*Finding
}

func (f *Finding) findings() []*Finding { return []*Finding{f} }

// findingsOf points at those of a list's entries.
func findingsOf[T any, H holder[T]](list []T) (all []*Finding) {
	for i := range list {
		all = append(all, H(&list[i]).findings()...)
	}
	return all
}
