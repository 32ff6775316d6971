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
	size := either(p.Change > 0.5, "only a very large change", fmt.Sprintf("a change of about %.2g points", 100*p.Change))
	switch {
	case p.Numeric && p.Change >= 3:
		return fmt.Sprintf("With %s a condition, this run is too small to be sure of any change.", Counted(p.Trials, "trial"))
	case p.Numeric:
		return fmt.Sprintf("With %s a condition, this run can detect a change of about %.2g standard deviations (80%% power).", Counted(p.Trials, "trial"), p.Change)
	case p.Trials > 0:
		return fmt.Sprintf("With %s a condition, this run can detect %s in a flag's rate, if that rises from 20%% (80%% power).", Counted(p.Trials, "trial"), size)
	case p.Orders == record.OriginalOrder:
		return fmt.Sprintf("With %s, this run can detect %s in accuracy. It asks only the original order, so every verdict will be 'unchecked'.",
			Counted(p.Items, "item"), size)
	}
	return fmt.Sprintf("With %s, this run can detect %s in balanced accuracy (80%% power, if 15%% of answers change). "+
		"A verdict of 'none' usually takes thousands of items: about %s here, to rule out %.3g points.",
		Counted(p.Items, "item"), size, Number(p.ItemsForNone), 100*p.Margin)
}
