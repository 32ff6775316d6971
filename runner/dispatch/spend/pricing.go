package spend

import (
	"examen/data/record"
	"examen/runner/provider"
	"examen/runner/provider/price"
)

// AssumedPrice stands in for an unknown price in a budget, and nowhere else.
// It is set high, so that the error is on the safe side.
var AssumedPrice = price.Price{Input: 15, CacheRead: 1.5, CacheWrite: 18.75, Output: 75}

func priceOf(model string, prices *price.Table) (cost price.Price, known bool) {
	cost, known = prices.Lookup(model)
	if !known {
		cost = AssumedPrice
	}
	return cost, known
}

// Pricing holds and bills one account's requests. It is safe for concurrent use.
type Pricing struct {
	budget *Budget
	model  string
	price  price.Price
	known  bool
	batch  bool

	// The budget's mutex guards these.
	dearest         float64 // of the requests so far
	replies, output int64   // that came whole in this session, and their tokens
	// scale is the highest reported cost so far, over what price gives; 0 until one is reported.
	scale float64
}

// Pricing is for the requests of an account, which is a model's or a judge's.
func (b *Budget) Pricing(account string) *Pricing {
	past := b.past[account]
	p := &Pricing{budget: b, model: record.ModelOfAccount(account), dearest: past.DearestUSD}
	p.price, p.known = priceOf(p.model, b.prices)
	listed := p.price.Cost(past.Usage)
	if !p.known && !past.Unpriced && listed > 0 {
		p.scale = past.CostUSD / listed
	}
	return p
}

// BatchPricing is for a model's batches.
func (b *Budget) BatchPricing(model string) *Pricing {
	p := b.Pricing(model)
	p.batch = true
	if p.known {
		p.price = p.price.Batch()
	}
	return p
}

// Free reports whether the model is known to cost nothing.
func (p *Pricing) Free() bool { return p.known && p.price.Input+p.price.Output == 0 }

// Cost is what the usage of several requests costs at the listed price, or the assumed one.
func (p *Pricing) Cost(usage record.Usage) float64 { return p.price.Cost(usage) }

// MostFor is what a model's request of so many tokens costs when every one is dear.
func MostFor(prices *price.Table, model string, prompt, output int64) float64 {
	cost, _ := priceOf(model, prices)
	return mostAt(cost, size{prompt, output})
}

func mostAt(cost price.Price, s size) float64 {
	cost = cost.ForPrompt(s.prompt)
	plain := cost.Cost(record.Usage{Input: s.prompt, Output: s.output})
	return max(plain, cost.Cost(record.Usage{CacheWrite: s.prompt, Output: s.output}))
}

// Bytes is about the size of a request's prompt.
func Bytes(request *provider.Request) int {
	bytes := stepBytes(request.Steps)
	for _, tool := range request.Tools {
		bytes += len(tool.Description) + len(tool.Parameters) + 200
	}
	return bytes
}

func stepBytes(steps []record.Step) (bytes int) {
	for i := range steps {
		bytes += len(steps[i].Text) + len(steps[i].Opaque) + 20
	}
	return bytes
}

// Tokens is about how many tokens so many bytes of text make.
func Tokens(bytes int) int64 {
	const bytesPerToken = 4.2
	return int64(float64(bytes) / bytesPerToken)
}

// Charge is what some requests add to their account, and take from the budget.
type Charge struct {
	record.Account
	assumedUSD float64 // what a budget counts in place of an unknown price
}

// Plus is the sum of two charges.
func (c Charge) Plus(later Charge) Charge {
	return Charge{c.Account.Plus(later.Account), c.assumedUSD + later.assumedUSD}
}

// Bill is the charge for a whole reply.
func (p *Pricing) Bill(request *provider.Request, response *provider.Response) Charge {
	p.budget.mu.Lock()
	defer p.budget.mu.Unlock()
	var charge Charge
	refusedOutright := response.Ending == record.Refused && len(response.Steps) == 0
	reported := response.Usage != (record.Usage{}) || response.CostUSD != nil
	if reported || p.Free() || refusedOutright {
		charge = p.bill(response.Usage, response.CostUSD)
		p.replies, p.output = p.replies+1, p.output+response.Usage.Output
	} else {
		charge = p.guess(request, record.Usage{}, stepBytes(response.Steps))
		charge.Unpriced = true
	}
	charge.Replies = 1
	charge.Versions, charge.Sent, charge.Notes = []string{response.Version}, response.Sent, response.Notes
	return charge
}

// BillFault is the charge for a failed attempt.
func (p *Pricing) BillFault(request *provider.Request, fault *provider.Fault) Charge {
	p.budget.mu.Lock()
	defer p.budget.mu.Unlock()
	if !fault.Accepted || fault.CostUSD != nil || p.Free() {
		return p.bill(fault.Usage, fault.CostUSD)
	}
	return p.guess(request, fault.Usage, fault.OutputBytes)
}

// guess charges a request whose usage was not all reported. Its cost is an
// estimate, and the rest of what it can have cost is in doubt.
func (p *Pricing) guess(request *provider.Request, reported record.Usage, outputBytes int) Charge {
	usage := reported
	if usage.Prompt() == 0 {
		usage.Input = Tokens(Bytes(request))
	}
	usage.Output = max(usage.Output, Tokens(outputBytes), p.output/max(1, p.replies)) // thinking may be unseen
	charge := p.bill(usage, nil)
	charge.Usage = reported
	if charge.Unpriced { // a later session can price only the tokens that were reported
		charge.assumedUSD = p.Cost(reported)
	}
	charge.DoubtfulUSD = max(0, p.most(p.sizeOf(request))-charge.CostUSD-charge.assumedUSD)
	return charge
}

func (p *Pricing) bill(usage record.Usage, reported *float64) (charge Charge) {
	charge.Usage = usage
	listed := p.price.ForPrompt(usage.Prompt()).Cost(usage)
	switch {
	case reported != nil:
		charge.CostUSD = *reported
		if listed > 0 {
			p.scale = max(p.scale, charge.CostUSD/listed, roundingUSD)
		}
	case p.known:
		charge.CostUSD = listed
	case p.scale > 0:
		charge.CostUSD = listed * p.scale
	default:
		charge.Unpriced, charge.assumedUSD = usage != record.Usage{}, listed
	}
	charge.DearestUSD = charge.CostUSD
	p.dearest = max(p.dearest, charge.CostUSD)
	if p.budget.strict {
		p.dearest = max(p.dearest, charge.assumedUSD)
	}
	return charge
}
