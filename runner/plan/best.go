package plan

import (
	"cmp"

	"examen/analysis/results"
	"examen/data/record"
	"examen/prompts"
)

// planBest splits a new run's items between choosing the best condition and measuring it.
func (p *Plan) planBest() error {
	d, run := p.Design, p.Run
	if err := p.checkBest(); err != nil {
		return err
	}
	set := d.Datasets[0]
	items, trialsOfItem := run.Items[set.Name], d.Repeats
	if d.Orders == record.BothOrders {
		trialsOfItem *= set.Items[0].Rotations()
	}
	whole := func(items int) int { return prompts.Within(set.Items, items) }
	best, limit := results.PlanBest(items, trialsOfItem, d.Margin, whole)
	if limit <= best.Choosing {
		return record.InputErrorf("--best chooses on some items and measures on others, so it needs two or more")
	}
	best.By = cmp.Or(d.Outcome, record.Accuracy)
	d.Best, d.Passes, run.Limit, run.Items[set.Name] = best, false, limit, limit
	if spec := d.Flag(d.Outcome); spec != nil && spec.Higher == "" || d.IsCount(d.Outcome) {
		p.warnf("The best condition is taken to be the one with the most %s. A flag can say `higher: bad`.", d.Outcome)
	}
	return nil
}

func (p *Plan) checkBest() error {
	d := p.Design
	switch {
	case p.Run.UntilClear || p.Run.Batch || p.Run.Reuse != nil:
		return record.InputErrorf("--best decides what to ask, so it takes no --until-clear, --batch or --reuse")
	case len(p.Run.Models) > 1 || len(d.Datasets) > 1:
		return record.InputErrorf("--best is for one model and one dataset, since each may have another best")
	case len(d.Conditions) < 3:
		return record.InputErrorf("--best needs two conditions or more besides the baseline")
	case !d.ComparesFlag() && (!d.HasChoices() || d.Orders == record.OriginalOrder):
		return record.InputErrorf("--best needs a flag as the outcome, or options in orders other than original")
	}
	return nil
}
