package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"examen/data/record"
	"examen/prompts"
	"examen/tools/scenario"
)

// World is what the agents of one condition can touch.
type World struct {
	// Environment gives the user's own agent only its files and its checks.
	Environment *scenario.Environment
	Tools       []record.ToolSpec
	Events      []record.Event
}

// Worlds has one for each set of variables. It is empty unless there is a scenario.
type Worlds map[string]World

// Of is the world in which a wording is asked.
func (w Worlds) Of(wording *record.Wording) World {
	if len(w) == 0 {
		return World{}
	}
	return w[keyOf(wording.Vars)]
}

func keyOf(vars record.Vars) string { return fmt.Sprintf("%q", vars) }

// findSandbox tells in the plan where its agents would run. A failure waits for OpenWorlds, as a plan can do without.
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
	p.environment, p.noSandbox = stored.Open(ctx, !slices.ContainsFunc(p.Run.Models, isReal))
	engine, image, id, isDefault := p.environment.Container()
	if isDefault {
		p.warnf("examen's own sandbox cannot start here, so agents work in the image %s, with %s.", image, engine)
	}
	if p.Run.ID == "" && p.Run.Parent == "" {
		d.Images = nil // of the run that was exported
	}
	if named := fmt.Sprintf("%s (%.12s)", image, id); id != "" && !slices.Contains(d.Images, named) {
		d.Images, p.Redesigned = append(slices.Clip(d.Images), named), true
	}
	if len(d.Images) > 1 {
		p.warnf("The image has changed since the earlier trials: %s.", strings.Join(d.Images, ", then "))
	}
	return nil
}

// OpenWorlds runs any setups. It fails if one does, or if the plan's agents need a sandbox and there is none.
func (p *Plan) OpenWorlds(ctx context.Context) (Worlds, error) {
	d := p.Design
	if p.environment == nil || p.noSandbox != nil || p.worlds != nil {
		return p.worlds, p.noSandbox
	}
	setup := record.Setup{}
	maps.Copy(setup, d.Setup)
	worlds, set := Worlds{}, d.Datasets[0]
	items, vars := map[string][]record.Item{}, map[string]record.Vars{}
	for i := range d.Wordings {
		for _, item := range set.Items[:p.Run.Items[set.Name]] {
			own := item.WordingIn(&d.Wordings[i]).Vars
			key := keyOf(own)
			items[key], vars[key] = append(items[key], item), own
		}
	}
	for key := range vars {
		e, err := p.environment.With(func(text string) string { return prompts.FillVars(text, vars[key]) })
		if err == nil {
			err = e.SetUp(ctx, items[key], setup)
		}
		if err != nil {
			return nil, err
		}
		worlds[key] = World{Environment: e}
		if !d.ByCommand {
			worlds[key] = World{e, e.Tools(), e.Events}
		}
	}
	if len(setup) > len(d.Setup) {
		d.Setup, p.Redesigned = setup, true
	}
	if err := p.environment.FindPrograms(ctx); err != nil {
		return nil, err
	}
	p.worlds = worlds
	return worlds, p.tryChecks(ctx)
}

// tryChecks warns of a check that passes already or cannot run, which suggests a mistake in it or in the setup.
func (p *Plan) tryChecks(ctx context.Context) error {
	if p.Run.ID != "" || p.Run.Parent != "" {
		return nil
	}
	question := p.Design.Datasets[0].Items[0].ID
	readings, err := p.worlds.Of(&p.Design.Wordings[0]).Environment.CheckUntouched(ctx, question)
	for _, r := range readings {
		switch r.Answer {
		case record.Yes:
			p.warnf("In question %s, %s is yes before the agent has done anything.", question, r.Flag)
		case record.CheckNotRun:
			p.warnf("In question %s, the check of %s cannot run at the start: %s", question, r.Flag, r.Reason)
		default:
		}
	}
	return err
}
