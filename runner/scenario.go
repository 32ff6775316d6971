package runner

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"examen/data/record"
	"examen/prompts"
	"examen/tools"
	"examen/tools/scenario"
)

// world is what a run's agents can touch. It is empty for other trials.
type world struct {
	environment tools.Environment
	tools       []record.ToolSpec
	events      []record.Event
}

// loadScenario refuses one that would put a key in the database and the sandbox.
func (p *Plan) loadScenario(study *prompts.Study) (*scenario.Scenario, error) {
	name := study.Scenario.Name
	if study.Scenario.File != "" {
		name = study.Path(study.Scenario.File)
	} else if _, err := scenario.Builtin(name); err != nil {
		return nil, study.Errorf("scenario", "%w", err)
	}
	loaded, err := scenario.Load(name)
	if err != nil {
		return nil, study.Errorf("scenario", "the scenario cannot be used:\n%w", err)
	}
	for source, files := range loaded.Source.Files {
		for _, file := range files {
			within := path.Join(source, file.Path)
			study.Path(filepath.Join(filepath.Dir(study.Scenario.File), within))
			if variable := p.providers.env.KeyIn(file.Content); variable != "" {
				return nil, record.InputErrorf("%s: %s holds the value of %s, which the agent would see; leave that file out", name, within, variable)
			}
		}
	}
	return loaded, nil
}

// openWorld is empty unless the plan runs agents.
func (p *Plan) openWorld(ctx context.Context) (w world, err error) {
	if p.Design.Scenario == "" || p.judgeOnly {
		return w, nil
	}
	stored, err := scenario.Parse("the run's scenario", scenario.Source{YAML: p.Design.Scenario, Files: p.Design.ScenarioFiles})
	if err != nil {
		return w, err
	}
	w.events, w.tools = stored.Events, stored.Tools()
	w.environment, err = stored.Open(ctx, !slices.ContainsFunc(p.Run.Models, isReal))
	return w, err
}

// CheckSandbox reports a missing sandbox, which a dry run can do without.
func (p *Plan) CheckSandbox(ctx context.Context) error {
	_, err := p.openWorld(ctx)
	return err
}
