package plan

import (
	"cmp"
	"context"
	"slices"

	"examen/data/record"
	"examen/tools/scenario"
)

// World is what a run's agents can touch. It is empty for other trials.
type World struct {
	// Environment gives the user's own agent only its files and its checks.
	Environment *scenario.Environment
	Tools       []record.ToolSpec
	Events      []record.Event
}

// findSandbox tells in the plan where its agents would run. A failure waits for OpenWorld, as a plan can do without.
func (l *Planner) findSandbox(ctx context.Context, p *Plan) error {
	d := p.Design
	if d.Scenario == "" {
		return nil
	}
	source := scenario.Source{YAML: d.Scenario, Files: d.ScenarioFiles, ByCommand: d.ByCommand}
	stored, err := scenario.Parse("the run's scenario", source)
	if err != nil {
		return err
	}
	if earlier := cmp.Or(p.Run.ID, p.Run.Parent); earlier != "" {
		if d.Setup, err = l.store.Setup(earlier); err != nil {
			return err
		}
	}
	p.world.Environment, p.noSandbox = stored.Open(ctx, !slices.ContainsFunc(p.Run.Models, isReal))
	if !d.ByCommand {
		p.world.Events, p.world.Tools = stored.Events, stored.Tools()
	}
	engine, image, id, isDefault := p.world.Environment.Container()
	if isDefault {
		p.warnf("examen's own sandbox cannot start here, so agents work in the image %s, with %s.", image, engine)
	}
	if d.Setup != nil && d.Setup.ImageID != id {
		p.warnf("The earlier trials ran in another image than these will, so their tools may differ.")
	}
	return nil
}

// OpenWorld runs any setups. It fails if one does, or if the plan's agents need a sandbox and there is none.
func (p *Plan) OpenWorld(ctx context.Context) (World, error) {
	e, d := p.world.Environment, p.Design
	if e == nil || p.noSandbox != nil {
		return World{}, p.noSandbox
	}
	setup := cmp.Or(d.Setup, &record.Setup{})
	if d.Setup == nil {
		_, _, setup.ImageID, _ = e.Container()
	}
	if setup.Changes == nil {
		setup.Changes = map[string][]record.FileChange{}
	}
	had, set := len(setup.Changes), d.Datasets[0]
	if err := e.SetUp(ctx, set.Items[:p.Run.Items[set.Name]], setup); err != nil {
		return World{}, err
	}
	if setup.ImageID != "" || len(setup.Changes) > 0 {
		d.Setup, p.Redesigned = setup, p.Redesigned || len(setup.Changes) > had
	}
	return p.world, nil
}
