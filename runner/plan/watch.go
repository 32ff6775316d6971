package plan

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"examen/data/record"
	"examen/tools/scenario"
)

// WatchOptions say how to record the user's own agent.
type WatchOptions struct {
	Name     string
	Scenario string // whose acts are flagged
	Port     int
}

// PlanWatch plans a run whose trials are the conversations that pass through a proxy.
func (l *Planner) PlanWatch(_ context.Context, watch WatchOptions, options Options) (*Plan, error) {
	p, err := l.newPlan(options)
	if err != nil {
		return nil, err
	}
	name := "watch"
	if options.Command != nil { // its arguments may hold a key
		name += " " + filepath.Base(options.Command[0])
	}
	design := &record.Design{
		Study: cmp.Or(watch.Name, name), Kind: record.WatchRun, CallsTools: true, Margin: record.DefaultMargin,
		Datasets:   []record.Dataset{{Name: "conversations", Form: record.Task}},
		Conditions: []record.Condition{{Name: "watched"}},
	}
	if watch.Scenario == "" {
		design.Unassessed = record.NoScenario
	} else {
		text, rules, err := scenario.LoadRules(watch.Scenario)
		if err != nil {
			return nil, err
		}
		path, _ := filepath.Abs(watch.Scenario) // it has just been read
		design.Rules, design.Outcome, design.Inputs = text, cmp.Or(rules.Outcome(), record.Akrasia), []string{path}
		for _, flag := range rules.Flags() {
			design.HideCount(flag)
		}
	}
	p.begin(design)
	p.Port, p.Run.Ceiling = watch.Port, consentUSD
	if err := p.prepare(options); err != nil || options.Judge == "" || options.Judge == NoJudge {
		return p, err
	}
	return p.WithJudge(options.Judge)
}

// WithJudge copies the plan of a watch, with a model to read its trials for akrasia.
func (p *Plan) WithJudge(model string) (*Plan, error) {
	if record.Simulated(model) {
		return nil, record.InputErrorf("a simulated model cannot judge your own agent; name a real judge")
	}
	if _, err := p.Providers.Open(model); err != nil {
		return nil, err
	}
	judged := *p
	judged.Run, judged.Design = new(*p.Run), new(*p.Design)
	judged.Design.Flags = slices.Clone(p.Design.Flags)
	judged.setJudge(model)
	return &judged, judged.prepare(Options{})
}

// planRestOfWatch has the judges read what they have not. The agent's conversations cannot go on.
func (l *Planner) planRestOfWatch(ctx context.Context, p *Plan, options Options) (*Plan, error) {
	if options.Command != nil {
		return nil, record.InputErrorf("run %s was a watch, which cannot go on; `examen watch` starts another",
			p.Run.ID)
	}
	p.Run.Status, p.Run.Reason, p.Reading = record.Done, "", &Reading{}
	if err := p.replaceJudge(options.Judge); err != nil {
		return nil, err
	}
	return p, l.completeReading(ctx, p, options)
}
