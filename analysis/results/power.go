package results

import (
	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/data/record"
)

// Power says, before any call, what a run can find four times in five.
type Power struct {
	// Change is in a rate, or for a Numeric outcome in standard deviations.
	Change  float64
	Numeric bool
	// Trials is how many a condition has, when the outcome is not accuracy. A flag's rate is taken to rise from 20%.
	Trials int
	// Otherwise the outcome is accuracy on Items, of which 15% change their answers.
	Items        int
	Orders       record.Orders
	ItemsForNone int
	Margin       float64
}

// PowerOf takes the number of items in the smallest dataset. It is nil when the
// design has nothing to compare.
func PowerOf(design *record.Design, items int, untilClear bool) *Power {
	a := New(design)
	families := a.list(&Report{}, a.tally.Scopes(false))
	tests := a.tester(&record.Run{}).tests(families, stats.Alpha)[0]
	if len(tests) == 0 || items < 1 || design.Ablation != nil {
		return nil
	}
	passes := max(1, design.Repeats)
	planned := contrast.Planned{Questions: items, Passes: passes, UntilClear: untilClear, Alpha: tests[0].Alpha}
	least := func(variance func(change float64) float64) float64 {
		change := 0.001
		for change < 3 && !planned.Detects(change, variance(change)) {
			change *= 1.01
		}
		return change
	}
	trials := items * passes
	switch {
	case tests[0].Outcome.Range != contrast.Rate:
		planned.Numeric = true
		return &Power{Trials: trials, Numeric: true, Change: least(func(float64) float64 { return 2 })}
	case families[0].findings[0].Flag != "":
		const rate = 0.2
		variance := func(change float64) float64 { return rate*(1-rate) + max(0, (rate+change)*(1-rate-change)) }
		return &Power{Trials: trials, Change: least(variance)}
	}
	const changing = 0.15
	variance := changing
	if design.Orders != record.OriginalOrder && design.Orders != record.ShuffledOrder {
		variance *= 0.64 // the orders are partly independent
	}
	planned.Passes = 1
	p := &Power{Items: items, Orders: design.Orders, Margin: a.margin()}
	p.Change = least(func(float64) float64 { return variance })
	for planned.Questions = 100; planned.Questions < 1e9 && !planned.Detects(p.Margin, changing); {
		planned.Questions += planned.Questions / 20
	}
	p.ItemsForNone = contrast.Roughly(float64(planned.Questions))
	return p
}
