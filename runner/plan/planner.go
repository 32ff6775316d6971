// Package plan checks and prices work before it begins: a study, the rest of a run, a fork,
// an ablation, or a judge's reading of stored trials. It says what needs a person's consent.
package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"path/filepath"
	"slices"

	"examen/data/materials"
	"examen/data/record"
	"examen/data/store"
	"examen/prompts"
	"examen/runner/provider"
	"examen/runner/query"
	"examen/tools/command"
)

// Planner makes plans for one database.
type Planner struct {
	Materials materials.Source

	store *store.Store
	db    *query.DB
	dir   string // where .env and the user's prices are looked for
}

// NewPlanner looks for .env and the user's prices in dir.
func NewPlanner(s *store.Store, paper materials.Source, dir string) Planner {
	return Planner{Materials: paper, store: s, db: query.New(s), dir: dir}
}

// SuggestedModels lists models that can be used at once, with those of the user's own servers first.
func (l *Planner) SuggestedModels(ctx context.Context) []string {
	env, _ := provider.LoadEnv(l.dir) // a bad .env is reported when a run is planned
	return unique(append(provider.Served(ctx, env), SuggestedModels(l.dir)...))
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
	Best        bool
	Reuse       string // a run
	Batch       bool
	Live        bool   // a run that used batches goes on without them
	Judge       string // a model, or NoJudge
	Budget      float64
	Command     []string // the user's own agent
}

func (o Options) check() error {
	switch {
	case o.Limit < 0, o.Concurrency < 0:
		return record.InputErrorf("--limit and --concurrency must be above 0")
	case o.Repeats < 0 || o.Repeats > record.MaxRepeats:
		return record.InputErrorf("--repeats must be from 1 to %d", record.MaxRepeats)
	case !(o.Budget >= 0) || math.IsInf(o.Budget, 0):
		return record.InputErrorf("--budget must be a number of dollars above 0")
	case len(o.Command) > 0:
		return command.Check(o.Command)
	}
	return nil
}

func (l *Planner) newPlan(options Options) (*Plan, error) {
	providers, err := l.providers()
	p := &Plan{Providers: providers, Concurrency: options.Concurrency, Command: command.Command{Args: options.Command}}
	return p, cmp.Or(options.check(), err)
}

// lasting encodes the options that a study's next version should have too. A command is never stored.
func (o Options) lasting() json.RawMessage {
	o.Command, o.Reuse, o.Datasets = nil, "", slices.Clone(o.Datasets)
	for i, name := range o.Datasets {
		if !slices.Contains(prompts.DatasetNames(), name) {
			o.Datasets[i], _ = filepath.Abs(name) // it has just been read
		}
	}
	text, _ := json.Marshal(o) // its numbers were checked
	return text
}

// OptionsOf are those with which a stored run's study was begun.
func OptionsOf(run *record.Run, design *record.Design) (o Options) {
	if json.Unmarshal(design.Options, &o) != nil {
		return Options{Models: run.Models, Limit: run.Limit, UntilClear: run.UntilClear, Budget: run.Budget}
	}
	return o
}
