package dispatch

import (
	"context"
	"sync"
	"time"

	"examen/runner/internal/wait"
)

// gateTries is how many requests may fail alone before the rest stop queueing behind them.
const gateTries = 3

// gate lets requests through one at a time until one is accepted, and then all at once.
type gate struct {
	patience time.Duration // how long the others wait, if not for ever

	mu         sync.Mutex
	busy, open bool
	tries      int
	changed    wait.Signal
}

// enter waits for a request's turn. The caller then reports, at least once,
// whether the provider accepted it.
func (g *gate) enter(ctx context.Context) (report func(accepted bool), err error) {
	var alone bool
	err = g.changed.Until(ctx, &g.mu, func() bool {
		alone = !g.open && !g.busy
		g.busy = !g.open
		return g.open || alone
	})
	if !alone {
		return func(bool) {}, err
	}
	if g.patience > 0 {
		time.AfterFunc(g.patience, func() { g.leave(true) })
	}
	return g.leave, nil
}

func (g *gate) leave(accepted bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tries++
	g.busy, g.open = false, g.open || accepted || g.tries >= gateTries
	g.changed.Fire()
}

// cacheGate is the gate for a system prompt, so that only one request pays to write the provider's cache.
func (d *Dispatcher) cacheGate(system string) *gate {
	d.mu.Lock()
	defer d.mu.Unlock()
	g := d.cacheGates[system]
	if g == nil {
		g = &gate{}
		d.cacheGates[system] = g
	}
	return g
}
