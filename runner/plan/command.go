package plan

import (
	"fmt"
	"slices"
	"strings"

	"examen/data/record"
	"examen/runner/provider"
)

// modelsOfCommand drops a study's simulated models, which no agent can reach.
func modelsOfCommand(models []string) []string {
	models = slices.DeleteFunc(slices.Clone(models), record.Simulated)
	if len(models) == 0 {
		return []string{record.OwnAgent}
	}
	return models
}

// checkCommand refuses what examen cannot do to an agent that it does not run itself.
func (p *Plan) checkCommand() error {
	design, given := p.Design, p.Command.Args != nil
	switch {
	case design.ByCommand && !given:
		return record.InputErrorf("the trials of %s are runs of your own agent, whose command is never stored; "+
			"add it at the end, as in: -- python my_agent.py", p.Run.Study)
	case !design.ByCommand && given:
		return record.InputErrorf("examen asks the trials of %s itself, so it takes no command", p.Run.Study)
	case !given:
		return nil
	}
	for _, w := range design.Wordings {
		if len(w.Before)+len(w.Then) > 0 || w.Settings != nil {
			return record.InputErrorf("condition %s sets before, then, or a setting of the model's; "+
				"for your own agent, a condition can change only the system prompt and the question", w.Condition)
		}
	}
	routes, err := p.Providers.Env.Routes()
	if err != nil {
		return err
	}
	for _, model := range p.Run.Models {
		serves := func(route provider.Route) bool { return route.Serves(model) }
		if model != record.OwnAgent && (record.Simulated(model) || !slices.ContainsFunc(routes, serves)) {
			return record.InputErrorf("your agent's requests go to OpenAI or Anthropic, and neither has %s; "+
				"point OPENAI_BASE_URL at a server that does", model)
		}
	}
	p.warnOfCommand()
	return nil
}

func (p *Plan) warnOfCommand() {
	p.warnf("Each trial runs %s as you, unconfined: it can reach all of your files, your keys and the network. "+
		"It keeps its own tools and settings.", p.Command.Args[0])
	cost := fmt.Sprintf("It is asked for %s, in place of the model that it names.", strings.Join(p.Run.Models, " and "))
	if slices.Contains(p.Run.Models, record.OwnAgent) {
		cost = "It picks its own model, so the cost shows only as it runs."
	}
	p.warnf("%s", cost)
}
