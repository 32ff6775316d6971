package spend

import (
	"context"

	"examen/data/record"
	"examen/runner/provider"
)

// Hold waits until a request may go, and keeps back the most that it can cost. It
// fails once nothing in flight could make room.
func (p *Pricing) Hold(ctx context.Context, request *provider.Request) (usd float64, err error) {
	if p.Free() {
		return 0, nil
	}
	usd, err = p.AwaitLine(ctx, request, 0)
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
	listed := p.mostListed(request)
	p.budget.mu.Lock()
	defer p.budget.mu.Unlock()
	return p.take(listed, judging)
}

// AwaitLine is HoldLine with the wait of Hold. Neither stores a bound, as a batch is stored with its hold.
func (p *Pricing) AwaitLine(ctx context.Context, request *provider.Request, judging float64) (usd float64, err error) {
	b, listed := p.budget, p.mostListed(request)
	var refusal error
	err = b.changed.Until(ctx, &b.mu, func() (fits bool) {
		usd, fits = p.take(listed, judging) // worked out afresh, since each reply can raise it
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

func (p *Pricing) take(listed, judging float64) (usd float64, fits bool) {
	usd = p.toHold(listed) + judging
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
