// Package ask is the source of the trials that examen asks itself: those of a study, a fork
// or an ablation. Each model goes through the same schedule, live or in batches.
package ask

import (
	"context"
	"iter"
	"sync"

	"examen/data/record"
	"examen/runner/ask/schedule"
	"examen/runner/plan"
	"examen/runner/source"
)

type asking struct {
	world  plan.World
	models []*modelRun
}

// Open fails if the plan's agents need a sandbox, and there is none.
func Open(ctx context.Context, p *plan.Plan) (source.Source, error) {
	world, err := p.OpenWorld(ctx)
	return &asking{world: world}, err
}

// Prepare reads what is done already. It comes after the lease, so that no
// other process can have paid for more since.
func (a *asking) Prepare(sink *source.Sink, stored iter.Seq2[*record.Summary, error]) error {
	order := schedule.New(sink.Plan.Design, sink.Run)
	ledgers, err := order.Ledgers(sink.Run.Models, stored)
	if err != nil {
		return err
	}
	for _, model := range sink.Run.Models {
		m, err := newModelRun(sink, model, order, ledgers[model], a.world)
		if err != nil {
			return err
		}
		a.models = append(a.models, m)
	}
	return nil
}

func (a *asking) Run() error {
	faults := make([]error, len(a.models))
	var models sync.WaitGroup
	for i, model := range a.models {
		models.Go(func() { faults[i] = model.run() })
	}
	models.Wait()
	return source.Join(faults...)
}
