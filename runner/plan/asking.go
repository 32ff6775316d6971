package plan

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"examen/analysis/results"
	"examen/data/record"
	"examen/prompts"
	"examen/runner/ask/schedule"
	"examen/runner/provider"
)

const maxTrials = 100_000_000

// complete schedules and prices what is left to ask. before is the run as it was stored, if it was.
func (l *Planner) complete(ctx context.Context, p *Plan, options Options, before *record.Run) error {
	run := p.Run
	run.UntilClear, run.Batch = run.UntilClear || options.UntilClear, run.Batch || options.Batch
	if err := l.nameReused(p, options.Reuse); err != nil {
		return err
	}
	if err := cmp.Or(p.checkCommand(), p.checkManner(), p.prepare(options)); err != nil {
		return err
	}
	run.Items = map[string]int{}
	for _, set := range p.Design.Datasets {
		run.Items[set.Name] = prompts.Within(set.Items, run.Limit)
	}
	if before == nil && (options.Best || p.Design.Best != nil) {
		if err := p.planBest(); err != nil {
			return err
		}
	}
	p.schedule = schedule.New(p.Design, run)
	run.Planned = p.schedule.Size() * len(run.Models)
	if run.Planned > maxTrials {
		return record.InputErrorf("that is %d trials, more than the limit of %d", run.Planned, maxTrials)
	}
	if err := cmp.Or(l.findSandbox(ctx, p), l.planReuse(ctx, p), l.estimateAsking(ctx, p)); err != nil {
		return err
	}
	sameSize := before != nil && run.Planned == before.Planned
	p.settleConsent(sameSize && run.Judge == before.Judge && run.Batch == before.Batch)
	return nil
}

// checkManner refuses a batch, or a run until clear, that the design does not allow.
func (p *Plan) checkManner() error {
	switch {
	case p.Run.Batch:
		return p.checkBatch()
	case p.Run.UntilClear:
		return p.checkUntilClear()
	}
	return nil
}

func (p *Plan) checkBatch() error {
	if p.Run.UntilClear {
		return record.InputErrorf("--until-clear needs answers as they come, so it cannot go with --batch")
	}
	if p.Design.Converses() {
		return record.InputErrorf("--batch is for trials of one turn, and those of %s have several", p.Run.Study)
	}
	for _, model := range p.Run.Models {
		if err := provider.CheckBatch(model); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) checkUntilClear() error {
	const needs = "--until-clear needs a verdict to wait for"
	movable := func(item record.Item) bool { return len(item.Options) > 0 && !item.Pinned() }
	allPinned := func(set record.Dataset) bool { return !slices.ContainsFunc(set.Items, movable) }
	switch {
	case p.Design.Ablation != nil:
	case len(p.Design.Conditions) < 2 && len(p.Run.Models) < 2:
		return record.InputErrorf(needs + ", and so two conditions or two models")
	case p.Design.ComparesFlag():
	case p.Design.Orders == record.OriginalOrder:
		return record.InputErrorf(needs + ": a flag as the outcome, or orders other than original")
	case slices.ContainsFunc(p.Design.Datasets, allPinned):
		return record.InputErrorf(needs + ", and in one dataset no right answer can be moved")
	}
	return nil
}

// Power says what size of effect the run can detect. It may be nil.
func (p *Plan) Power() *results.Power {
	if p.schedule == nil || p.Design.Best != nil {
		return nil
	}
	return results.PowerOf(p.Design, slices.Min(slices.Collect(maps.Values(p.Run.Items))), p.Run.UntilClear)
}

// Settings are those with which a trial of the plan is asked.
func (p *Plan) Settings(t *record.Trial) *record.Settings {
	return p.Design.SettingsOf(p.Design.Wording(t.Dataset, t.Condition))
}

// FirstPrompt is the first trial of a condition, or of the baseline if there is no
// such condition, with the user's further turns. It is nil when the plan asks no trials.
func (p *Plan) FirstPrompt(condition string) *record.Trial {
	if p.schedule == nil {
		return nil
	}
	order := p.schedule
	for first := range order.All() {
		isNamed := func(c record.Condition) bool { return c.Name == condition }
		first.Condition = max(0, slices.IndexFunc(p.Design.Conditions, isNamed))
		if p.Design.Kind.Derived() { // the one that shows what is new
			first.Condition = min(1, len(p.Design.Conditions)-1)
			return order.Trial(p.Run.Models[0], first)
		}
		t := order.Trial(p.Run.Models[0], first)
		for _, text := range prompts.FollowUps(order.Wording(first), order.Item(first), first.Rotation) {
			t.Steps = append(t.Steps, record.Step{Kind: record.User, Text: text})
		}
		return t
	}
	return nil
}
