package plan

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/data/record"
	"examen/data/yamlfile"
	"examen/prompts"
	"examen/runner/ask/schedule"
	"examen/runner/assess/judge"
	"examen/runner/query"
)

const (
	mostParts = 400
	fewParts  = 4 // with fewer, a smaller unit is the default
	// A run plans so many pairs by default. A clear result stops it sooner.
	leastPairs, mostPairs = 600, 5000
	// Finding a part four times in five takes this many pairs, times their variance over its effect squared.
	pairsToFind = 45
)

// PlanAblation plans a run that finds which parts of a condition's text carry its
// effect. options name the condition, and may pick one model and dataset. by may be empty.
func (l *Planner) PlanAblation(ctx context.Context, name string, by prompts.Unit, options Options) (*Plan, error) {
	run, err := l.store.Named(name)
	if err != nil {
		return nil, err
	}
	found, err := l.db.Follow(run.ID, query.View{}).Results(ctx)
	if err != nil {
		return nil, err
	}
	explained, err := toExplain(found, options)
	if err != nil {
		return nil, err
	}
	if err := l.store.LoadItems(run.ID, found.Design); err != nil {
		return nil, err
	}
	design, err := ablationOf(run, *found.Design, explained, by)
	if err != nil {
		return nil, err
	}
	variance := setScale(design, found.Report, explained)
	if options.Limit == 0 {
		options.Limit = pairsFor(design.Ablation.Parent.Value, variance)
		items := prompts.Within(design.Datasets[0].Items, options.Limit)
		design.Repeats = max(1, min((options.Limit+items-1)/items, mostPairs/items))
	}
	p, err := l.newPlan(options)
	if err == nil {
		err = p.adopt(design, options)
	}
	if err != nil {
		return nil, err
	}
	p.Run.Parent, p.Run.Limit, p.Run.UntilClear = run.ID, options.Limit, !options.Batch
	if len(found.Design.Conditions) > 1 && !moved(explained) {
		p.warnf("Run %s shows no effect of %s to explain: its verdict is %s.",
			run.ID, explained.Condition, cmp.Or(string(explained.Verdict), "missing"))
	}
	p.noteReach(variance)
	return p, l.complete(ctx, p, options, nil)
}

// setScale gives an ablation its parent's effect, and the scale and the margin that follow.
// It returns the variance of a pair's difference, as far as the parent tells.
func setScale(d *record.Design, parent *results.Report, c results.Contrast) (variance float64) {
	of, change := d.Ablation, c.Difference
	if of.Lean != "" {
		change = c.Habit.Shift
	}
	var cell results.Cell
	for _, other := range parent.Cells {
		if other.Scope == c.Scope && other.Condition == c.Condition {
			cell = other
		}
	}
	if change == nil {
		change = &results.Estimate{}
	}
	variance = change.StdErr * change.StdErr * float64(cell.Answered)
	if spec := d.Flag(d.Outcome); spec != nil {
		of.Scale = spec.Range
	} else if d.IsCount(d.Outcome) {
		// Bets cut a pair's difference off at the scale, so it must hold nearly all of them.
		mean := cmp.Or(c.BaselineValue, cell.Flags[d.Outcome].Value, 1)
		of.Scale = &record.Range{High: max(mean, math.Abs(change.Value)+3*math.Sqrt(variance))}
	}
	of.Margin = cmp.Or(c.Margin, d.Margin*of.Span())
	if moved(c) && change.Value != 0 {
		of.Parent, of.Margin = record.Effect{Value: change.Value, StdErr: change.StdErr}, math.Abs(change.Value)/2
	}
	// Even a model that never varies changes only some of its answers, and bets grow only so fast.
	return max(variance, math.Abs(change.Value)*of.Span())
}

// pairsFor is enough to find a part that carries a third of an effect, within the limits.
func pairsFor(effect, variance float64) int {
	if effect == 0 {
		return leastPairs
	}
	part := effect / 3
	needed := pairsToFind * variance / (part * part)
	return max(leastPairs, contrast.Roughly(min(needed, mostPairs)))
}

// noteReach says how small a part the run can find.
func (p *Plan) noteReach(variance float64) {
	of := p.Design.Ablation
	size := func(x float64) string {
		if of.Scale == nil {
			return fmt.Sprintf("%.1f points", 100*math.Abs(x))
		}
		rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", math.Abs(x)), 64)
		return record.FormatNumber(rounded)
	}
	pairs := prompts.Within(p.Design.Datasets[0].Items, p.Run.Limit) * p.Design.Repeats
	if of.Parent.Value == 0 || pairs < 1 {
		p.warnf("The verdict none needs the whole text's effect to lie within %s.", size(of.Margin))
		return
	}
	p.warnf("Run %s shows an effect of %s. This run can find a part that carries about %s, "+
		"and none means less than %s.",
		of.Run, size(of.Parent.Value), size(math.Sqrt(pairsToFind*variance/float64(pairs))), size(of.Margin))
}

func moved(c results.Contrast) bool {
	return c.Verdict.IsEffect() || c.Verdict == contrast.Unchecked
}

func checkCondition(run *record.Run, design *record.Design, name string) error {
	var known []string
	for _, condition := range design.Conditions {
		known = append(known, condition.Name)
	}
	if !slices.Contains(known, name) {
		return record.InputErrorf("run %s has no condition %q%s", run.ID, name, yamlfile.Suggest(name, known))
	}
	return nil
}

// toExplain finds the condition's contrast. Among several models or datasets, it is the first that moved.
func toExplain(found query.Results, options Options) (c results.Contrast, _ error) {
	run, design := found.Run, found.Design
	switch {
	case !run.Kind.Asked():
		return c, record.InputErrorf("run %s was imported or watched, so it has no study with a prompt to vary; "+
			"run the study here first", run.ID)
	case design.Kind.Derived():
		return c, record.InputErrorf("run %s has no text of its own to ablate; name the run that it came from, %s",
			run.ID, cmp.Or(run.Parent, "if you have it"))
	case len(options.Conditions) != 1:
		return c, record.InputErrorf("ablate needs one --condition NAME, such as %s",
			design.Conditions[len(design.Conditions)-1].Name)
	case len(options.Models) > 1, len(options.Datasets) > 1:
		return c, record.InputErrorf("an ablation is of one model on one dataset")
	}
	condition := options.Conditions[0]
	if err := checkCondition(run, design, condition); err != nil {
		return c, err
	}
	c.Scope, c.Condition = results.Scope{Model: run.Models[0], Dataset: design.Datasets[0].Name}, condition
	if len(options.Datasets) > 0 {
		if c.Dataset = options.Datasets[0]; design.Wording(c.Dataset, condition) == nil {
			return c, record.InputErrorf("run %s has no dataset %q; its first is %s",
				run.ID, c.Dataset, design.Datasets[0].Name)
		}
	}
	ownModel := len(options.Models) > 0 && slices.Contains(run.Models, options.Models[0])
	candidates := slices.DeleteFunc(slices.Clone(found.Report.Contrasts), func(other results.Contrast) bool {
		otherModel := ownModel && other.Model != options.Models[0]
		otherDataset := len(options.Datasets) > 0 && other.Dataset != c.Dataset
		return other.Condition != condition || otherModel || otherDataset
	})
	if len(candidates) == 0 {
		return c, nil
	}
	return candidates[max(0, slices.IndexFunc(candidates, moved))], nil
}

func ablationOf(run *record.Run, d record.Design, c results.Contrast, by prompts.Unit) (*record.Design, error) {
	wording := d.Wording(c.Dataset, c.Condition)
	text, rest := prompts.OwnText(wording, d.Wording(c.Dataset, d.Conditions[0].Name))
	parts, err := partsOf(text, by)
	if err != nil {
		return nil, record.InputErrorf("condition %s of run %s %w", c.Condition, run.ID, err)
	}
	d.Ablation = &record.Ablation{Run: run.ID, Condition: c.Condition, Parts: parts, Rest: rest}
	if c.Verdict == contrast.Artifact && c.Habit != nil {
		d.Ablation.Lean, d.Ablation.LeanIsClass = c.Habit.Label, c.Habit.Class
	}
	isOther := func(set record.Dataset) bool { return set.Name != c.Dataset }
	d.Datasets = slices.DeleteFunc(slices.Clone(d.Datasets), isOther)
	if !d.ComparesFlag() && !d.HasChoices() {
		return nil, record.InputErrorf("run %s measures nothing that could be explained; "+
			"give its study a flag as the outcome", run.ID)
	}
	d.Study, d.Description, d.Models = "ablation of "+c.Condition, "", []string{c.Model}
	d.Conditions, d.Wordings, d.Contrasts, d.Factors, d.Published, d.Source = nil, nil, nil, nil, nil, ""
	d.Passes, d.Repeats, d.Flags, d.Best = true, 1, withoutIdleJudges(&d), nil
	if d.Orders == record.BothOrders {
		d.Orders = record.ShuffledOrder // a pair shares one, and over the items they balance
	}
	for _, name := range schedule.AblationConditions {
		w := *wording
		w.Condition = name
		d.Conditions, d.Wordings = append(d.Conditions, record.Condition{Name: name}), append(d.Wordings, w)
	}
	d.Wordings[0].System = rest
	return &d, nil
}

// withoutIdleJudges drops the flags that would cost a judge's calls and that the outcome does not need.
func withoutIdleJudges(d *record.Design) (kept []record.FlagSpec) {
	needed := map[string]bool{}
	for spec := d.Flag(d.Outcome); spec != nil; spec = d.Flag(spec.Among) {
		needed[spec.Name] = true
	}
	for _, spec := range d.Flags {
		if needed[spec.Name] || !judge.Reads(spec) && spec.Among == "" {
			kept = append(kept, spec)
		}
	}
	return kept
}

func partsOf(text string, by prompts.Unit) (parts []record.TextPart, _ error) {
	if by != "" && !slices.Contains(prompts.Units, by) {
		return nil, fmt.Errorf("cannot be cut into %.20q; --by takes paragraphs, sentences or lines", by)
	}
	for _, unit := range prompts.Units {
		finer := prompts.Split(text, unit)
		if unit == by || by == "" && len(parts) < fewParts && (len(finer) <= mostParts || len(parts) < 2) {
			parts = finer
		}
	}
	switch {
	case len(parts) == 0:
		return nil, fmt.Errorf("has no text of its own in the system prompt")
	case len(parts) == 1 && len(prompts.Split(text, prompts.Sentences)) > 1:
		return nil, fmt.Errorf("has only one of those parts; try --by sentences")
	case len(parts) == 1:
		return nil, fmt.Errorf("is a single sentence, so there is nothing to tell apart")
	case len(parts) > mostParts:
		return nil, fmt.Errorf("has %d parts, more than the limit of %d; use larger ones, or a shorter text",
			len(parts), mostParts)
	}
	return parts, nil
}
