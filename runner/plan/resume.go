package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"examen/data/record"
	"examen/data/store"
	"examen/prompts"
	"examen/runner/assess"
)

// PlanResume plans what is missing from a stored run.
func (l *Planner) PlanResume(ctx context.Context, name string, options Options) (*Plan, error) {
	p, err := l.planStored(ctx, name, options)
	if err != nil {
		return nil, err
	}
	run, before := p.Run, *p.Run
	if run.Kind == record.WatchRun {
		return l.planRestOfWatch(ctx, p, options)
	}
	if !run.Kind.Asked() {
		return nil, record.InputErrorf("run %s was imported, so it has nothing to resume", run.ID)
	}
	if p.Design.Best != nil && (options.Limit > 0 || options.UntilClear || options.Batch) {
		return nil, record.InputErrorf("run %s looks for the best condition, so it goes on only as planned", run.ID)
	}
	if err := p.extend(options.Limit); err != nil {
		return nil, err
	}
	if p.Batches, err = l.store.Batches(run.ID); err != nil {
		return nil, err
	}
	if options.Live && slices.ContainsFunc(p.Batches, func(b record.Batch) bool { return !b.Gone }) {
		return nil, record.InputErrorf("run %s has a batch under way; resume without --batch=false to collect it "+
			"first", run.ID)
	}
	run.Batch = run.Batch && !options.Live
	if err := p.replaceJudge(options.Judge); err != nil {
		return nil, err
	}
	err = l.complete(ctx, p, options, &before)
	// A plan that may have had a look of its own keeps it. One that had only begun is replaced.
	fewestItems := slices.Min(slices.Collect(maps.Values(before.Items)))
	mayHaveLooked := before.Status == record.Done || before.Counts.Stored >= 2*fewestItems
	if run.Planned > before.Planned && mayHaveLooked {
		end := record.End{Items: before.Items, UntilClear: before.UntilClear}
		run.Extended, run.Earlier = true, append(slices.Clip(run.Earlier), end)
	}
	return p, err
}

func (p *Plan) extend(limit int) error {
	if limit <= 0 {
		return nil
	}
	if p.Design.Ablation != nil && p.Design.Repeats > 1 {
		return record.InputErrorf("run %s asks its items in several rounds, whose order more items would change; "+
			"start a new ablation", p.Run.ID)
	}
	if p.Design.Fork != nil {
		return record.InputErrorf("run %s is a fork, whose moments were chosen when it began, "+
			"so --limit can add none; fork again with a larger --limit or --repeats", p.Run.ID)
	}
	for _, set := range p.Design.Datasets {
		if p.Run.Items[set.Name] == len(set.Items) && limit > len(set.Items) {
			const exhausted = "run %s already plans every item of %s, so --limit adds none."
			p.Warnings = append(p.Warnings, fmt.Sprintf(exhausted, p.Run.ID, set.Name))
		}
		if planned := p.Run.Items[set.Name]; prompts.Within(set.Items, limit) < planned {
			return record.InputErrorf("run %s already plans %d items of %s; --limit can only extend it",
				p.Run.ID, planned, set.Name)
		}
	}
	p.Run.Limit = limit
	return nil
}

func (p *Plan) replaceJudge(model string) error {
	switch model {
	case "":
		return nil
	case NoJudge:
		WithoutAkrasiaJudge(p.Design, p.Run)
		p.Redesigned = true
		return nil
	}
	if err := p.checkJudge(model); err != nil {
		return err
	}
	p.setJudge(model)
	return nil
}

// planStored starts a plan from a stored run, with its items.
func (l *Planner) planStored(ctx context.Context, name string, options Options) (*Plan, error) {
	run, err := l.store.Named(name)
	if err != nil {
		return nil, err
	}
	if run.Status.Live() {
		return nil, fmt.Errorf("run %s is %w", run.ID, store.ErrInUse)
	}
	p, err := l.newPlan(options)
	if err != nil {
		return nil, err
	}
	if p.Run, err = l.db.Refresh(ctx, run.ID); err != nil {
		return nil, err
	}
	if p.Run.Reader > assess.Version {
		return nil, record.InputErrorf("run %s was scored by a newer examen, and one run cannot mix the two; "+
			"upgrade this one", run.ID)
	}
	if p.Design, err = l.store.Design(run.ID); err != nil {
		return nil, err
	}
	return p, l.store.LoadItems(run.ID, p.Design)
}
