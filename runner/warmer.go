package runner

import (
	"context"
	"sync"

	"examen/data/record"
	"examen/runner/provider"
)

// warmTries is how many requests with one prefix may fail alone before the
// rest stop queueing behind them.
const warmTries = 3

// warmer lets one request put each system prompt in the provider's cache
// before the others, which would all pay to write it, are sent.
type warmer struct {
	mu       sync.Mutex
	prefixes map[string]*prefix
}

type prefix struct {
	warming, warm bool
	tries         int
	changed       signal
}

func systemPrompt(request *provider.Request) string {
	if first := request.Steps[0]; first.Kind == record.System {
		return first.Text
	}
	return ""
}

// enter waits for a request's turn. The caller then reports, at least once,
// whether the provider accepted it.
func (w *warmer) enter(ctx context.Context, system string) (report func(accepted bool), err error) {
	for {
		w.mu.Lock()
		p := w.prefixes[system]
		if p == nil {
			if p = (&prefix{}); w.prefixes == nil {
				w.prefixes = map[string]*prefix{}
			}
			w.prefixes[system] = p
		}
		switch {
		case p.warm:
			w.mu.Unlock()
			return func(bool) {}, nil
		case !p.warming:
			p.warming = true
			w.mu.Unlock()
			return func(accepted bool) { w.leave(p, accepted) }, nil
		}
		changed := p.changed.next()
		w.mu.Unlock()
		if err := await(ctx, changed); err != nil {
			return nil, err
		}
	}
}

func (w *warmer) leave(p *prefix, accepted bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	p.tries++
	p.warming, p.warm = false, p.warm || accepted || p.tries >= warmTries
	p.changed.fire()
}
