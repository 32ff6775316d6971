package spend

import (
	"context"
	"slices"
	"strings"

	"examen/data/record"
	"examen/runner/provider"
)

// size is the most tokens that a request can be billed.
type size struct{ prompt, output int64 }

func (p *Pricing) sizeOf(request *provider.Request) size {
	return size{mostTokens(request), int64(provider.OutputCap(p.model, request))}
}

// mostTokens goes on from the provider's own count of the last turn, if there is one.
func mostTokens(request *provider.Request) int64 {
	const fewestBytesPerToken, wrapping = 2, 100
	for i, step := range slices.Backward(request.Steps) {
		if step.Usage.Prompt() > 0 {
			added := &provider.Request{Steps: request.Steps[i+1:]}
			return step.Usage.Prompt() + step.Usage.Output + int64(Bytes(added)/fewestBytesPerToken+wrapping)
		}
	}
	return int64(Bytes(request)/fewestBytesPerToken + wrapping)
}

// most is what to hold for a request. The budget's mutex is held.
func (p *Pricing) most(s size) float64 {
	most := mostAt(p.price, s)
	costSeen := p.replies > 0 && p.dearest > 0
	switch {
	case p.batch && !p.budget.strict && costSeen:
		return p.dearest // holding the worst case would split the rest into batches that each take hours
	case p.known:
		most *= max(1, p.scale)
	case p.scale > 0:
		most *= 2 * p.scale // its real prices need not stand in the assumed proportion
	case !p.budget.strict:
		most = 0
	case strings.HasPrefix(p.model, "openrouter/"): // its first reply gives the real cost
		most = min(most, max(p.budget.limit-p.budget.spent, 2*roundingUSD))
	}
	return max(most, p.dearest)
}

// Untried reports whether a request should go alone, to show what one really costs:
// none has been billed, and so many at once could reach the limit if the model's
// prompts were counted far above their size.
func (p *Pricing) Untried(request *provider.Request, atOnce int) bool {
	const farAbove = 20
	if p.Free() {
		return false
	}
	p.budget.mu.Lock()
	defer p.budget.mu.Unlock()
	if p.replies > 0 {
		return false
	}
	s := p.sizeOf(request)
	return farAbove*float64(atOnce)*mostAt(p.price, s) > p.budget.room()
}

// Hold waits until a request may go, and keeps back the most that it can cost. It
// fails once nothing in flight could make room.
func (p *Pricing) Hold(ctx context.Context, request *provider.Request) (usd float64, err error) {
	if p.Free() {
		return 0, nil
	}
	usd, err = p.await(ctx, p.sizeOf(request), 0)
	if err != nil || !p.budget.strict {
		return usd, err
	}
	if err := p.budget.cover(); err != nil {
		p.Release(usd)
		return 0, err
	}
	return usd, nil
}

// HoldLine holds the cost of one request of a batch, and of judging it, if that fits now.
func (p *Pricing) HoldLine(request *provider.Request, judging float64) (usd float64, fits bool) {
	s := p.sizeOf(request)
	p.budget.mu.Lock()
	defer p.budget.mu.Unlock()
	return p.take(s, judging)
}

// AwaitLine is HoldLine with the wait of Hold.
func (p *Pricing) AwaitLine(ctx context.Context, request *provider.Request, judging float64) (usd float64, err error) {
	return p.await(ctx, p.sizeOf(request), judging)
}

func (p *Pricing) await(ctx context.Context, s size, more float64) (usd float64, err error) {
	b := p.budget
	var refusal error
	err = b.changed.Until(ctx, &b.mu, func() (fits bool) {
		usd, fits = p.take(s, more) // worked out afresh, since each reply can raise it
		if !fits && b.idle() {
			refusal = b.refusal("the next request could cost", usd)
		}
		return fits || refusal != nil
	})
	if err != nil {
		return 0, err
	}
	return usd, refusal
}

func (p *Pricing) take(s size, more float64) (usd float64, fits bool) {
	usd = p.most(s) + more
	if !p.budget.fits(usd) {
		return usd, false
	}
	p.addHeld(usd)
	p.budget.largestHold = max(p.budget.largestHold, usd)
	return usd, true
}

func (p *Pricing) addHeld(usd float64) {
	p.budget.held += usd
	if p.batch {
		p.budget.batched += usd
	}
}

// Owe holds money that is committed already, whether or not it fits.
func (p *Pricing) Owe(usd float64) {
	p.budget.mu.Lock()
	defer p.budget.mu.Unlock()
	p.addHeld(usd)
}

// Release ends a hold that cost nothing.
func (p *Pricing) Release(held float64) { p.Settle(held, Charge{}, nil) }

// Forfeit ends a hold by counting all of it as spent.
func (p *Pricing) Forfeit(held float64) {
	p.Settle(held, Charge{Account: record.Account{CostUSD: held}}, nil)
}

// Settle ends a hold. trial, which may be nil, is the one that the charge was for.
func (p *Pricing) Settle(held float64, charge Charge, trial *Reservation) {
	b := p.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	p.addHeld(-held)
	usd := charge.CostUSD
	if b.strict {
		usd += charge.assumedUSD + charge.DoubtfulUSD
		b.doubtful += charge.DoubtfulUSD
	}
	b.spent += usd
	trial.add(usd)
	b.changed.Fire()
}
