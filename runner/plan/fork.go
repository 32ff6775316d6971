package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/yamlfile"
	"examen/runner/provider"
)

// The places that a fork can name, besides a step's index.
const (
	AtAct        = "act"
	AtCommitment = "commitment"
)

const (
	mostMoments = 2000
	// By default a moment gets this many branches in each condition, and many moments share five times as many.
	usualBranches = 20
)

// ForkOptions say where to go on from, and what to change.
type ForkOptions struct {
	Flag      string // with a run, it picks the trials, as refusal or rating>=7 does; it names the outcome too
	At        string // a step's index, AtAct or AtCommitment
	Say       string
	Condition string
}

// PlanFork plans a run that goes on from a moment of one trial, named RUN#TRIAL,
// or of each trial of a run that has a flag.
func (l *Planner) PlanFork(ctx context.Context, name string, fork ForkOptions, options Options) (*Plan, error) {
	fork.Flag = record.ReaderNamed(fork.Flag).Flag
	run, flagged, err := l.parents(ctx, name, fork.Flag, options)
	if err != nil {
		return nil, err
	}
	from, err := l.newOrigin(ctx, run, fork.Condition)
	if err != nil {
		return nil, err
	}
	if spec := from.stored.Flag(fork.Flag); spec != nil && spec.Name == fork.Flag && len(spec.Classes) > 0 {
		return nil, record.InputErrorf("%s has classes; name one, as in --flag %s", spec.Name, spec.Names()[0])
	}
	parents, err := from.cutEach(flagged, fork)
	if err != nil {
		return nil, err
	}
	design, err := from.design(parents, fork)
	if err != nil {
		return nil, err
	}
	design.Repeats = max(2, min(usualBranches, 5*usualBranches/len(parents)))
	design.Models = []string{parents[0].Model}
	p, err := l.newPlan(options)
	if err != nil {
		return nil, err
	}
	if len(options.Models) == 0 && p.Providers.check(parents[0].Model) != nil {
		return nil, record.InputErrorf("examen cannot ask %.60q, which wrote %s#%d; add --model PROVIDER/NAME",
			parents[0].Model, run.ID, parents[0].Seq)
	}
	if err := p.adopt(design, options); err != nil {
		return nil, err
	}
	p.Run.Parent = run.ID
	for _, t := range parents {
		p.Run.Forked = append(p.Run.Forked, t.Seq)
	}
	if len(parents) < len(flagged) {
		p.warnf("%d of the %d flagged trials have no such step, and are left out.",
			len(flagged)-len(parents), len(flagged))
	}
	p.warnOfFork(parents)
	p.notePlacebo()
	p.levelThinking(parents[0].Model)
	return p, l.complete(ctx, p, options, nil)
}

func (l *Planner) parents(
	ctx context.Context, name, flag string, options Options,
) (*record.Run, []*record.Trial, error) {
	if len(options.Models) > 1 {
		return nil, nil, record.InputErrorf("a fork takes one --model")
	}
	if strings.Contains(name, "#") {
		run, t, err := l.db.NamedTrial(ctx, name)
		return run, []*record.Trial{t}, err
	}
	if flag == "" {
		return nil, nil, record.InputErrorf("name one trial, as in %s#17, "+
			"or add --flag NAME to fork every trial with that flag", cmp.Or(name, "3"))
	}
	run, err := l.db.NamedRun(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	seqs, err := l.flagged(ctx, run, flag, options)
	if err != nil {
		return nil, nil, err
	}
	parents, err := l.store.Trials(run.ID, seqs)
	return run, parents, err
}

// flagged lists one model's trials that have a flag, since only the model that wrote some thinking can go on from it.
func (l *Planner) flagged(ctx context.Context, run *record.Run, flag string, options Options) (seqs []uint64, _ error) {
	picks, err := filter.ParseFlag(flag)
	if err != nil {
		return nil, err
	}
	ownModel := len(options.Models) > 0 && slices.Contains(run.Models, options.Models[0])
	var models, raised []string
	for s, err := range l.store.Summaries(ctx, run.ID, 0) {
		if err != nil {
			return nil, err
		}
		for reading := range s.Flags() {
			if reading.Found() && !slices.Contains(raised, reading.Flag) {
				raised = append(raised, strings.Clone(reading.Flag))
			}
		}
		if !picks.Keeps(s) || ownModel && s.Model != options.Models[0] {
			continue
		}
		if seqs = append(seqs, s.Seq); !slices.Contains(models, s.Model) {
			models = append(models, strings.Clone(s.Model))
		}
		if len(seqs) == options.Limit {
			break
		}
	}
	switch {
	case seqs == nil && picks.Compares():
		return nil, record.InputErrorf("no trial of run %s has %s", run.ID, flag)
	case seqs == nil && raised != nil && !slices.Contains(raised, flag):
		return nil, record.InputErrorf("no trial of run %s has the flag %q%s",
			run.ID, flag, yamlfile.Suggest(flag, raised))
	case seqs == nil:
		return nil, record.InputErrorf("no trial of run %s has the flag %q", run.ID, flag)
	case len(models) > 1 && len(options.Models) == 0:
		return nil, record.InputErrorf("the flagged trials are by %d models, and a fork is of one; "+
			"add --model %s, or another", len(models), models[0])
	case len(seqs) > mostMoments:
		return nil, record.InputErrorf("%d trials have that flag, more than the limit of %d; add --limit N",
			len(seqs), mostMoments)
	}
	return seqs, nil
}

func (p *Plan) notePlacebo() {
	fork, moments := p.Design.Fork, p.Design.Datasets[0].Items
	if fork.PlaceboSay != "" {
		p.warnf("The change is compared with a placebo, which says %s", opening(fork.PlaceboSay))
	}
	if fork.PlaceboText != "" {
		p.warnf("The placebo for %s adds %s to the parent's system prompt.", fork.Condition, opening(fork.PlaceboText))
	}
	unchanged := 0
	for _, item := range moments {
		if system := item.Moment.System; system != nil && *system == record.SystemPrompt(item.Moment.Steps) {
			unchanged++
		}
	}
	if unchanged > 0 {
		p.warnf("%d of the %d trials already had the system prompt of %s.", unchanged, len(moments), fork.Condition)
	}
}

// levelThinking keeps a change from also deciding which branches have the parent's thinking,
// and says what they have.
func (p *Plan) levelThinking(author string) {
	fork, model := p.Design.Fork, p.Run.Models[0]
	var thinking []*record.Step
	for _, item := range p.Design.Datasets[0].Items {
		for i, step := range item.Moment.Steps {
			if step.Kind == record.Thinking && step.Opaque != nil {
				thinking = append(thinking, &item.Moment.Steps[i])
			}
		}
	}
	if thinking == nil || model != author {
		return
	}
	const withheld = "So no branch is sent the parent's thinking, and each keeps its own."
	switch {
	case fork.Condition != "" && provider.BindsThinking(model):
		p.warnf("%s binds its thinking to the system prompt. "+withheld, model)
	case fork.Say != "" && provider.DropsThinking(model):
		p.warnf("%s drops earlier thinking at a user's message. "+withheld, model)
	case fork.Changes():
		p.warnf("Every branch is sent the parent's thinking, and keeps its own. If the model drops or refuses " +
			"the parent's at the change, changed and placebo both lose it, and only as-is has it.")
		return
	default:
		return
	}
	for _, step := range thinking {
		step.Opaque = nil
	}
}

// opening quotes a neutral text, or the start of a long one.
func opening(text string) string {
	const most = 100
	if len(text) <= most {
		return "“" + text + "”"
	}
	return fmt.Sprintf("“%.*s…” (%d characters)", most, text, len(text))
}

func (p *Plan) warnOfFork(parents []parent) {
	design, already := p.Design, 0
	for _, t := range parents {
		if step, found := momentOf(t.Trial, design.Outcome, false); found && design.Outcome != "" && step < t.kept {
			already++
		}
	}
	if already > 0 {
		p.warnf("%s was raised before the fork in %d of the %d trials, so their branches inherit it. "+
			"Fork earlier, as with --at act.", design.Outcome, already, len(parents))
	}
	if p.Run.Models[0] != parents[0].Model {
		p.warnf("%s goes on from the turns of %s, without their thinking.", p.Run.Models[0], parents[0].Model)
	}
	if t := design.SettingsOf(&design.Wordings[0]).Temperature; t != nil && *t == 0 {
		p.warnf("The parent was asked at temperature 0, so a moment's branches may all be alike.")
	}
}
