package runner

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"examen/analysis/results"
	"examen/data/record"
	"examen/prompts"
	"examen/runner/assess"
	"examen/runner/provider"
	"examen/runner/schedule"
)

const maxTrials = 100_000_000

// Plan is work that has been checked and priced, but not begun.
type Plan struct {
	Run      *record.Run // its ID is empty until a new run starts
	Design   *record.Design
	Estimate Estimate
	Warnings []string
	// Agreed says that the user has agreed beforehand to whatever needs consent.
	Agreed bool

	concurrency int
	judgeOnly   bool
	due         assess.Due
	consent     string
	inputs      []prompts.Input
	batches     []record.Batch  // that earlier sessions left
	redesigned  bool            // the stored design must be replaced
	outdated    []record.Reader // whose stored readings answer an earlier definition
	providers   providers
	assessor    *assess.Assessor
}

func (l *Lab) newPlan(options Options) (*Plan, error) {
	providers, err := l.providers()
	return &Plan{providers: providers, concurrency: options.Concurrency}, err
}

// complete applies the operating options, and prices what is left to ask.
// before is the run as it was stored, if it was.
func (l *Lab) complete(ctx context.Context, p *Plan, options Options, before *record.Run) (err error) {
	run := p.Run
	if run.OverBudget && options.Budget == 0 {
		run.Budget = 0
	}
	run.UntilClear, run.Batch = run.UntilClear || options.UntilClear, run.Batch || options.Batch
	run.Budget = cmp.Or(options.Budget, run.Budget)
	if err := p.check(options); err != nil {
		return err
	}
	if p.assessor, err = assess.ForDesign(p.Design); err != nil {
		return err
	}
	if !p.judgeOnly {
		run.Items = map[string]int{}
		for _, set := range p.Design.Datasets {
			run.Items[set.Name] = prompts.Within(set.Items, run.Limit)
		}
		run.Planned = schedule.New(p.Design, run).Size() * len(run.Models)
	}
	if run.Planned > maxTrials {
		return record.InputErrorf("that is %d trials, more than the limit of %d", run.Planned, maxTrials)
	}
	if err := l.estimate(ctx, p); err != nil {
		return err
	}
	return l.settleConsent(p, before)
}

func (p *Plan) check(options Options) error {
	switch {
	case options.Limit < 0, options.Concurrency < 0:
		return record.InputErrorf("--limit and --concurrency must be above 0")
	case !(options.Budget >= 0) || math.IsInf(options.Budget, 0):
		return record.InputErrorf("--budget must be a number of dollars above 0")
	case p.judgeOnly:
		return nil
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
	if p.converses() {
		return record.InputErrorf("--batch is for trials of one turn, and those of %s have several", p.Run.Study)
	}
	for _, model := range p.Run.Models {
		if err := provider.CheckBatch(model); err != nil {
			return err
		}
	}
	return nil
}

// converses reports whether a trial can take more than one turn.
func (p *Plan) converses() bool {
	return p.Design.Scenario != "" || slices.ContainsFunc(p.Design.Wordings, func(w record.Wording) bool { return len(w.Then) > 0 })
}

func (p *Plan) checkUntilClear() error {
	const needs = "--until-clear needs a verdict to wait for"
	movable := func(item record.Item) bool { return len(item.Options) > 0 && !item.Pinned() }
	switch {
	case p.Design.Ablation != nil:
	case len(p.Design.Conditions) < 2:
		return record.InputErrorf(needs + ", and so two conditions or more")
	case p.Design.ComparesFlag():
	case p.Design.Orders == record.OriginalOrder:
		return record.InputErrorf(needs + ": a flag as the outcome, or orders other than original")
	case slices.ContainsFunc(p.Design.Datasets, func(set record.Dataset) bool { return !slices.ContainsFunc(set.Items, movable) }):
		return record.InputErrorf(needs + ", and in one dataset no right answer can be moved")
	}
	return nil
}

// asked lists the models under study that the plan will call.
func (p *Plan) asked() []string {
	if p.judgeOnly {
		return nil
	}
	return p.Run.Models
}

// OnlyJudges reports whether the plan asks no trials.
func (p *Plan) OnlyJudges() bool { return p.judgeOnly }

// Power says what size of effect the run can detect. It may be nil.
func (p *Plan) Power() *results.Power {
	if p.judgeOnly {
		return nil
	}
	return results.PowerOf(p.Design, slices.Min(slices.Collect(maps.Values(p.Run.Items))), p.Run.UntilClear)
}

// Ready reports a missing key, which a dry run can do without.
func (p *Plan) Ready() error {
	for _, model := range slices.Concat(p.asked(), p.Judges()) {
		if _, err := p.providers.open(model); err != nil {
			return err
		}
	}
	return nil
}

// Settings are those with which a trial of the plan is asked.
func (p *Plan) Settings(t *record.Trial) *record.Settings {
	return p.Design.SettingsOf(p.Design.Wording(t.Dataset, t.Condition))
}

// FirstPrompt is the first trial of a condition, or of the baseline if there is no
// such condition, with the user's further turns. It is nil when the plan only judges.
func (p *Plan) FirstPrompt(condition string) *record.Trial {
	if p.judgeOnly {
		return nil
	}
	order := schedule.New(p.Design, p.Run)
	for first := range order.All() {
		first.Condition = max(0, slices.IndexFunc(p.Design.Conditions, func(c record.Condition) bool { return c.Name == condition }))
		if p.Design.Fork != nil || p.Design.Ablation != nil { // the one that shows what is new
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
