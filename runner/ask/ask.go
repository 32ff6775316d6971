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
	"examen/runner/proxy"
	"examen/runner/source"
)

type asking struct {
	worlds plan.Worlds
	proxy  *proxy.Server // nil unless the agent is the user's own
	models []*modelRun
}

// Open fails if the plan's agents need a sandbox, and there is none.
func Open(ctx context.Context, p *plan.Plan) (source.Source, error) {
	worlds, err := p.OpenWorlds(ctx)
	a := &asking{worlds: worlds}
	if err == nil && p.Design.ByCommand {
		a.proxy, err = proxy.Listen(p.Providers.Env, 0)
	}
	return a, err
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
		m, err := newModelRun(sink, model, order, ledgers[model], a.worlds)
		if err != nil {
			return err
		}
		m.proxy, a.models = a.proxy, append(a.models, m)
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
	if a.proxy != nil {
		a.proxy.Close()
	}
	return source.Join(faults...)
}
