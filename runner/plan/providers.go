package plan

import (
	"examen/data/record"
	"examen/runner/provider"
	"examen/runner/provider/price"
	"examen/runner/provider/sim"
)

// Providers are the models that can be asked, and their prices.
type Providers struct {
	Env    provider.Env
	Prices *price.Table
}

func (l *Planner) providers() (p Providers, err error) {
	if p.Env, err = provider.LoadEnv(l.dir); err != nil {
		return p, err
	}
	if p.Prices, err = price.Load(l.dir); err != nil {
		return p, err
	}
	p.Prices.Local = p.Env.Local
	return p, nil
}

func (p Providers) check(model string) error {
	if record.Simulated(model) {
		_, err := sim.Open(model)
		return err
	}
	return provider.CheckName(model, p.Env)
}

// Open fails without the key that a model needs.
func (p Providers) Open(model string) (provider.Client, error) {
	if record.Simulated(model) {
		return sim.Open(model)
	}
	return provider.Open(model, p.Env)
}

// SuggestedModels lists models that can be used at once, with any .env in a folder.
func SuggestedModels(dir string) []string {
	env, _ := provider.LoadEnv(dir) // a bad .env is reported when a run is planned
	return append(provider.Suggestions(env), sim.Names()...)
}
