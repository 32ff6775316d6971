package spend

import (
	"strings"

	"examen/data/record"
	"examen/runner/provider"
	"examen/runner/provider/price"
)

// Pricing holds and bills one account's requests. It is safe for concurrent use.
type Pricing struct {
	budget *Budget
	model  string
	price  price.Price
	batch  bool

	// The budget's mutex guards these.
	dearest         float64 // of the requests so far
	replies, output int64   // that came whole in this session, and their tokens
	// scale is the highest reported cost so far, over what price gives; 0 until one is reported.
	scale float64
}

// Pricing is for the requests of an account, which is a model's or a judge's.
func (b *Budget) Pricing(account string) *Pricing {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pricings[account] == nil {
		b.pricings[account] = b.newPricing(account)
	}
	return b.pricings[account]
}

func (b *Budget) newPricing(account string) *Pricing {
	past, model := b.past[account], record.ModelOfAccount(account)
	p := &Pricing{budget: b, model: model, price: b.prices.ForBudget(model), dearest: past.DearestUSD}
	costWasReported := p.price.IsAssumed && !past.Unpriced
	if assumed := p.Cost(past.Usage); costWasReported && assumed > 0 {
		p.scale = past.CostUSD / assumed
	}
	return p
}

// BatchPricing is for a model's batches.
func (b *Budget) BatchPricing(model string) *Pricing {
	p := b.newPricing(model)
	p.batch, p.price = true, p.price.Batch()
	return p
}

// Free reports whether the model is known to cost nothing.
func (p *Pricing) Free() bool { return p.price.Input+p.price.Output == 0 }

// Cost is what the usage of several requests costs at the listed price, or the assumed one.
func (p *Pricing) Cost(usage record.Usage) float64 { return p.price.Cost(usage) }

func (p *Pricing) mostListed(request *provider.Request) float64 {
	return p.price.Most(price.LargestSize(p.model, request))
}

// toHold corrects a request's mostListed by what replies have cost. The budget's mutex is held.
func (p *Pricing) toHold(usd float64) float64 {
	b, costSeen := p.budget, p.replies > 0 && p.dearest > 0
	switch {
	case p.batch && !b.strict && costSeen:
		return p.dearest // holding the worst case would split the rest into batches that each take hours
	case !p.price.IsAssumed:
		usd *= max(1, p.scale)
	case p.scale > 0:
		usd *= 2 * p.scale // its real prices need not stand in the assumed proportion
	case !b.strict:
		usd = 0
	case strings.HasPrefix(p.model, "openrouter/"): // its first reply gives the real cost
		usd = min(usd, max(b.unspent(), 2*roundingUSD))
	}
	return max(usd, p.dearest)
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
	return p.replies == 0 && farAbove*float64(atOnce)*p.mostListed(request) > p.budget.unheld()
}
