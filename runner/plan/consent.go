package plan

import (
	"fmt"
	"slices"
	"strings"

	"examen/data/record"
)

// Above these, a run asks before it starts.
const (
	consentUSD    = 5
	consentTokens = 50_000_000
)

// Consent says why a person must agree before the plan starts, or is empty.
func (p *Plan) Consent() string {
	reasons := []string{p.privateConcern(), p.consent}
	return strings.Join(slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" }), "; also, ")
}

// BudgetIsConsent reports whether a budget would do as that agreement. It covers money, but no file.
func (p *Plan) BudgetIsConsent() bool { return p.privateConcern() == "" }

// settleConsent works out whether the plan needs consent, and the ceiling that
// consent covers: $5 or twice the estimate, whichever is more.
// unchanged says that the run has been agreed to before, as it is now.
func (p *Plan) settleConsent(unchanged bool) {
	run, total := p.Run, p.Estimate.Total()
	spent, _ := run.Cost()
	covered := unchanged && !run.OverCeiling && !run.OverBudget && spent+total.USD <= run.Ceiling
	if !covered {
		run.Ceiling = spent + max(consentUSD, 2*total.USD)
	}
	switch {
	case run.Budget > 0, total.Trials == 0:
	case slices.ContainsFunc(p.Batches, func(b record.Batch) bool { return b.Gone }):
		p.consent = "the provider has deleted a batch's results, so its trials would be paid for again"
	case p.onlyCollects():
	case run.OverBudget:
		p.consent = "this run stopped at its budget, and would now go on without one"
	case run.OverCeiling:
		p.consent = fmt.Sprintf("this run has cost $%.2f, far more than its first estimate, "+
			"and the rest would cost about $%.2f", spent, total.USD)
	case !covered:
		p.consent = p.Estimate.concern()
	}
}

// onlyCollects reports whether all that is left has been paid for, in batches.
func (p *Plan) onlyCollects() bool {
	sent := 0
	for _, batch := range p.Batches {
		if batch.ID != "" {
			sent += len(batch.Slots)
		}
	}
	return sent == p.Estimate.Total().Trials && len(p.Judges()) == 0 && !p.Run.OverBudget
}

func (e Estimate) concern() string {
	total := e.Total()
	// An agent that picks its own model is held to the ceiling, once its requests name one.
	lacksPrice := func(m ModelEstimate) bool { return !m.Priced && m.Trials > 0 && m.Model != record.OwnAgent }
	var hostedTokens int64
	for _, m := range e.Models {
		if m.Hosted {
			hostedTokens += m.Tokens()
		}
	}
	switch {
	case slices.ContainsFunc(e.Models, lacksPrice):
		return "a hosted model has no known price"
	case total.USD > consentUSD:
		return fmt.Sprintf("the estimate of $%.2f is above $%d", total.USD, consentUSD)
	case hostedTokens > consentTokens:
		return fmt.Sprintf("this sends about %d million tokens to a hosted model", hostedTokens/1e6)
	}
	return ""
}
