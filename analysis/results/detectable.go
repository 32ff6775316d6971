package results

import (
	"fmt"
	"math"

	"examen/analysis/stats"
	"examen/data/record"
)

// Detectable says, before any call, what size of effect a run can find, given
// the number of items in its smallest dataset. It is "" when the design has
// nothing to compare.
func Detectable(design *record.Design, items int, untilClear bool) string {
	t := NewTally(design)
	if t.family() == 0 || items < 1 {
		return ""
	}
	level := stats.Level{Alpha: stats.Alpha, Anytime: untilClear}.Shared(t.family())
	// reach is the change that n values with this spread find four times in five.
	reach := func(spread, n float64) float64 { return (level.Critical(n) + stats.Z(0.8)) * spread / math.Sqrt(n) }
	size := func(change float64) string {
		if change > 0.5 {
			return "only a very large change"
		}
		return fmt.Sprintf("a change of about %.2g points", 100*change)
	}
	if design.Scenario != "" {
		trials := items * max(1, design.Repeats)
		return fmt.Sprintf("With %s a condition, this run can detect %s in a flag's rate, if that is near 20%%.",
			Counted(trials, "trial"), size(reach(math.Sqrt(2*0.2*0.8), float64(trials))))
	}

	oneOrder := math.Sqrt(0.15) // when 15% of answers change
	spread := 0.8 * oneOrder    // the two orders are partly independent
	switch design.Orders {
	case record.OriginalOrder:
		return fmt.Sprintf("With %s, this run can detect %s in accuracy. It asks only the original order, so every verdict will be 'unchecked'.",
			Counted(items, "item"), size(reach(oneOrder, float64(items))))
	case record.ShuffledOrder:
		spread = oneOrder
	}
	needed := 100.0
	for reach(oneOrder, needed) > t.margin() && needed < 1e9 {
		needed *= 1.05
	}
	return fmt.Sprintf("With %s, this run can detect %s in balanced accuracy (80%% power, if 15%% of answers change). "+
		"A verdict of 'none' usually takes thousands of items: about %s here, to rule out %.3g points.",
		Counted(items, "item"), size(reach(spread, float64(items))), Number(roughly(needed)), 100*t.margin())
}
