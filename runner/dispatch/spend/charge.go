package spend

import (
	"examen/data/record"
	"examen/runner/provider"
	"examen/runner/provider/price"
)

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
		charge = p.guess(request, record.Usage{}, provider.StepBytes(response.Steps))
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
		usage.Input = price.Tokens(request.Bytes())
	}
	usualOutput := p.output / max(1, p.replies) // thinking may be unseen
	usage.Output = max(usage.Output, price.Tokens(outputBytes), usualOutput)
	charge := p.bill(usage, nil)
	charge.Usage = reported
	if charge.Unpriced { // a later session can price only the tokens that were reported
		charge.assumedUSD = p.Cost(reported)
	}
	charge.DoubtfulUSD = max(0, p.toHold(p.mostListed(request))-charge.CostUSD-charge.assumedUSD)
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
	case !p.price.IsAssumed:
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
