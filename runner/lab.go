// Package runner plans runs and carries them out. The commands and the
// dashboard both work through a Lab.
//
// Results take two paths. Finished trials go to the store and are never
// dropped: a request keeps its place among those in flight until its answer is
// committed. Live text waits in a stream for whoever cares to look, so the
// runner never waits for a screen.
package runner

import (
	"examen/data/materials"
	"examen/data/record"
	"examen/data/store"
	"examen/runner/price"
	"examen/runner/provider"
	"examen/runner/sim"
)

// Lab is a database, with what it takes to add to it.
type Lab struct {
	Store     *store.Store
	Materials materials.Source
	Dir       string // where .env and the user's prices are looked for
}

// Options adjust a study for one run. The zero value changes nothing.
type Options struct {
	Models      []string
	Datasets    []string
	Conditions  []string
	Limit       int
	Repeats     int
	Concurrency int
	UntilClear  bool
	Batch       bool
	Live        bool   // a run that used batches goes on without them
	Judge       string // a model, or NoJudge
	Budget      float64
}

// Signal asks the process that holds a run, whichever it is, to pause, to go
// on or to stop.
func (l *Lab) Signal(run string, wanted record.Status) error {
	return l.Store.Update(run, func(r *record.Run) { r.Wanted = wanted })
}

// SuggestedModels lists models that can be used at once.
func (l *Lab) SuggestedModels() []string {
	env, _ := provider.LoadEnv(l.Dir) // a bad .env is reported when a run is planned
	return append(provider.Suggestions(env), sim.Names()...)
}

// providers are the models that can be asked, and their prices.
type providers struct {
	env    provider.Env
	prices *price.Table
}

func (l *Lab) providers() (p providers, err error) {
	if p.env, err = provider.LoadEnv(l.Dir); err != nil {
		return p, err
	}
	if p.prices, err = price.Load(l.Dir); err != nil {
		return p, err
	}
	p.prices.Local = p.env.Local
	return p, nil
}

func (p providers) check(model string) error {
	if record.Simulated(model) {
		_, err := sim.Open(model)
		return err
	}
	return provider.CheckName(model, p.env)
}

func (p providers) open(model string) (provider.Client, error) {
	if record.Simulated(model) {
		return sim.Open(model)
	}
	return provider.Open(model, p.env)
}
