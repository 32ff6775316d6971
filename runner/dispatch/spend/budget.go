// Package spend prices requests, and keeps a run within what was agreed.
//
// Under a budget, a request goes out only if the limit would stand even when
// every request in flight cost the most that it can. A ceiling is looser: the
// run stops once it is reached, and may pass it by a quarter.
package spend

import (
	"container/list"
	"errors"
	"fmt"
	"sync"

	"examen/data/record"
	"examen/runner/internal/wait"
	"examen/runner/provider/price"
)

var (
	// ErrBudget means that going on could have passed the budget.
	ErrBudget = errors.New("the budget is spent")
	// ErrCeiling means that a run with no budget has cost far more than was shown.
	ErrCeiling = errors.New("it costs far more than its estimate")
)

const (
	roundingUSD = 1e-9 // less than any request costs, and more than sums drift by
	// Holds are for the worst case, which seldom comes, so they may pass a ceiling by this much.
	ceilingSlack = 1.25
)

// Budget is the limit that all of a run's models share. It is safe for concurrent use.
type Budget struct {
	limit  float64 // 0 is no limit
	strict bool    // it is a budget, not a ceiling
	prices *price.Table
	past   map[string]record.Account
	bound  bound

	// mu also guards the budget's pricings, trial costs and reservations.
	mu          sync.Mutex
	spent       float64
	doubtful    float64 // the part of spent that may not have been billed
	held        float64
	batched     float64 // the part of held that stored batches account for
	largestHold float64
	pricings    map[string]*Pricing // by account
	costs       []*TrialCosts
	trials      list.List // of *Reservation, oldest first
	changed     wait.Signal
}

// NewBudget starts from what the run has spent. Its Budget, if it has one, replaces
// its Ceiling, and saveBound must then store each new value of the run's SpendBound.
func NewBudget(run *record.Run, prices *price.Table, saveBound func(usd float64) error) *Budget {
	b := &Budget{limit: run.Ceiling, prices: prices, past: run.Accounts, bound: bound{save: saveBound}}
	b.pricings = map[string]*Pricing{}
	if run.Budget == 0 {
		b.spent, _ = run.Cost()
		return b
	}
	b.limit, b.strict = run.Budget, true
	b.spent, b.doubtful = counted(run, prices)
	return b
}

// counted is a run's spend as a budget sees it, and the part of that which is in doubt.
func counted(run *record.Run, prices *price.Table) (usd, doubtful float64) {
	for name, account := range run.Accounts {
		if account.Unpriced {
			cost := prices.ForBudget(record.ModelOfAccount(name))
			account.CostUSD = max(account.CostUSD, cost.Cost(account.Usage))
		}
		usd, doubtful = usd+account.CostUSD+account.DoubtfulUSD, doubtful+account.DoubtfulUSD
	}
	return usd, doubtful
}

// Strict reports whether the limit must never be passed.
func (b *Budget) Strict() bool { return b.strict }

func (b *Budget) unspent() float64 { return b.limit - b.spent }

func (b *Budget) unheld() float64 { return b.unspent() - b.held }

func (b *Budget) idle() bool { return b.held < roundingUSD }

func (b *Budget) fits(usd float64) bool {
	switch {
	case b.limit == 0 || usd == 0:
		return true
	case b.strict:
		return usd <= b.unheld()+roundingUSD
	}
	withinSlack := b.spent+b.held+usd <= ceilingSlack*b.limit
	return b.unspent() > 0 && (b.idle() || withinSlack)
}

// refusal is the error for a run that has no money for what comes next.
func (b *Budget) refusal(next string, usd float64) error {
	if !b.strict {
		const cure = "Resume shows a new estimate, and goes on with --yes or --budget"
		return fmt.Errorf("%w: $%.2f so far. %s", ErrCeiling, b.spent, cure)
	}
	spent := fmt.Sprintf("$%.4g of $%.4g", b.spent, b.limit)
	if b.doubtful > roundingUSD {
		spent += fmt.Sprintf(" (with $%.4g that lost or unmetered replies may have cost)", b.doubtful)
	}
	return fmt.Errorf("%w: %s, and %s $%.3g; resume with a larger --budget", ErrBudget, spent, next, usd)
}
