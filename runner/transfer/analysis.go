package transfer

import (
	"cmp"
	"slices"

	"examen/data/record"
)

func analysisOf(run *record.Run, d *record.Design) *record.Analysis {
	a := &record.Analysis{
		Conditions: d.Conditions, Contrasts: d.Contrasts, Factors: d.Factors, Published: d.Published,
		Margin: d.Margin, Flags: d.Flags, Outcome: d.Outcome, Fork: d.Fork, Ablation: d.Ablation, Best: d.Best,
		Orders: d.Orders, Repeats: d.Repeats, Passes: d.InPasses(),
		UntilClear: run.UntilClear, Extended: run.Extended, Earlier: run.Earlier,
	}
	if !run.Finished() && d.Repeats > 0 {
		a.Unfinished = run.Items
	}
	if !d.Unplanned() {
		a.Trials = run.Counts.Stored
	}
	return a
}

// applyAnalysis gives an imported design as much of an export's analysis as fits
// it, since people filter, rename and join exports.
func applyAnalysis(d *record.Design, a *record.Analysis, trials int) {
	if a.Margin > 0 && a.Margin < 0.5 {
		d.Margin = a.Margin
	}
	d.Flags, d.Outcome = a.Flags, cmp.Or(a.Outcome, d.Outcome)
	d.Orders, d.Repeats, d.Passes = a.Orders, min(max(0, a.Repeats), record.MaxRepeats), a.Passes
	d.Fork, d.Ablation, d.Best = a.Fork, a.Ablation, a.Best
	find := func(conditions []record.Condition, name string) int {
		return slices.IndexFunc(conditions, func(c record.Condition) bool { return c.Name == name })
	}
	unknown := func(c record.Condition) bool { return find(a.Conditions, c.Name) < 0 }
	whole := trials == a.Trials && len(a.Conditions) <= maxNames
	if d.AsPlanned = whole && !slices.ContainsFunc(d.Conditions, unknown); d.AsPlanned {
		d.Conditions = a.Conditions // a stopped run may not have reached them all
	}
	absent := func(name string) bool { return find(d.Conditions, name) < 0 }
	d.Contrasts = slices.DeleteFunc(slices.Clone(a.Contrasts), func(c record.Contrast) bool {
		return len(c.Of) == 0 || len(c.Against) == 0 || slices.ContainsFunc(slices.Concat(c.Of, c.Against), absent)
	})
	ofAbsent := func(p record.Published) bool { return absent(p.Condition) }
	d.Published = slices.DeleteFunc(slices.Clone(a.Published), ofAbsent)

	d.Conditions = slices.Clone(d.Conditions)
	for i, condition := range d.Conditions {
		if known := find(a.Conditions, condition.Name); known >= 0 {
			d.Conditions[i] = a.Conditions[known]
		}
	}
	if fullyCrossed(d.Conditions, a.Factors) {
		d.Factors = a.Factors
		return
	}
	for i := range d.Conditions {
		d.Conditions[i].Levels = nil
	}
}

// fullyCrossed reports whether the conditions are every combination of the
// factors' levels, in a study's order.
func fullyCrossed(conditions []record.Condition, factors []record.Factor) bool {
	for place, condition := range conditions {
		if len(condition.Levels) != len(factors) {
			return false
		}
		last := true
		for f, factor := range slices.Backward(factors) {
			count := len(factor.Levels)
			if count < 2 || condition.Levels[f] != factor.Levels[place%count] {
				return false
			}
			last, place = last && place%count == count-1, place/count
		}
		if last {
			return condition.Name == conditions[len(conditions)-1].Name
		}
	}
	return false
}
