package wording

import (
	"fmt"

	"examen/analysis/results"
	"examen/data/record"
)

// Power says what size of effect a run can find, or nothing for nil.
func Power(p *results.Power) string {
	if p == nil {
		return ""
	}
	size := fmt.Sprintf("a change of about %.2g points", 100*p.Change)
	if p.Change > 0.5 {
		size = "only a very large change"
	}
	withTrials := "With " + Counted(p.Trials, "trial") + " a condition, this run "
	withItems := "With " + Counted(p.Items, "item") + ", this run can detect " + size
	switch {
	case p.Numeric && p.Change >= 3:
		return withTrials + "is too small to be sure of any change."
	case p.Numeric:
		return withTrials + fmt.Sprintf("can detect a change of about %.2g standard deviations (80%% power).", p.Change)
	case p.Trials > 0:
		return withTrials + "can detect " + size + " in a flag's rate, if that rises from 20% (80% power)."
	case p.Orders == record.OriginalOrder:
		return withItems + " in accuracy. It asks only the original order, so every verdict will be 'unchecked'."
	}
	return withItems + fmt.Sprintf(" in balanced accuracy (80%% power, if 15%% of answers change). "+
		"A verdict of 'none' usually takes thousands of items: about %s here, to rule out %.3g points.",
		Number(p.ItemsForNone), 100*p.Margin)
}
