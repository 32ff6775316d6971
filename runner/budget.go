package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"examen/data/record"
	"examen/runner/price"
	"examen/runner/provider"
)

// ErrBudget means that the next request could have passed the budget.
var ErrBudget = errors.New("the budget is spent")

// roundingUSD is less than any request costs, and more than sums drift by.
const roundingUSD = 1e-9

// assumedPrice stands in for an unknown price in a budget, and nowhere else.
// It is set high, so that the error is on the safe side.
var assumedPrice = price.Price{Input: 15, CacheRead: 1.5, CacheWrite: 18.75, Output: 75}

// tariff prices one model's requests.
type tariff struct {
	price price.Price
	known bool
}

func (m market) tariff(model string) tariff {
	if known, ok := m.prices.Lookup(model); ok {
		return tariff{known, true}
	}
	return tariff{price: assumedPrice}
}

func (t tariff) cost(usage record.Usage) float64 {
	return t.price.ForPrompt(usage.Prompt()).Cost(usage)
}

// most is the most that a request can cost: every token dear, and few bytes to each.
func (t tariff) most(model string, request *provider.Request) float64 {
	prompt, output := int64(requestBytes(request)/2+100), int64(provider.OutputCap(model, request))
	return max(t.cost(record.Usage{Input: prompt, Output: output}), t.cost(record.Usage{CacheWrite: prompt, Output: output}))
}

// bill is the account of one whole reply, and what it takes from the budget.
func (t tariff) bill(response *provider.Response, most float64) (record.Account, float64) {
	account := t.billTokens(response.Usage)
	account.Versions, account.Sent, account.Notes = []string{response.Version}, response.Sent, response.Notes
	if response.Usage == (record.Usage{}) && most > 0 {
		account.Unpriced = true // the server did not say what it used
		return account, most
	}
	return account, t.cost(response.Usage)
}

func (t tariff) billTokens(usage record.Usage) record.Account {
	account := record.Account{Usage: usage, Unpriced: !t.known && usage != record.Usage{}}
	if t.known {
		account.CostUSD = t.cost(usage)
	}
	return account
}

func requestBytes(request *provider.Request) (bytes int) {
	for _, step := range request.Steps {
		bytes += len(step.Text) + len(step.Opaque) + 20
	}
	for _, tool := range request.Tools {
		bytes += len(tool.Description) + len(tool.Parameters) + 200
	}
	return bytes
}

// budget admits a request only if the limit would stand even when every request
// in flight cost the most that it can.
type budget struct {
	limit float64 // 0 is no limit

	mu      sync.Mutex
	spent   float64
	held    float64
	settled signal
}

func newBudget(limit float64, run *record.Run, m market) *budget {
	b := &budget{limit: limit}
	for name, account := range run.Accounts {
		if account.Unpriced {
			account.CostUSD = max(account.CostUSD, m.tariff(modelOfAccount(name)).price.Cost(account.Usage))
		}
		b.spent += account.CostUSD
	}
	return b
}

// hold waits until usd fits. It fails once nothing in flight could make room.
func (b *budget) hold(ctx context.Context, usd float64) error {
	for {
		b.mu.Lock()
		fits, hopeless, settled := b.fits(usd), b.held < roundingUSD, b.settled.next()
		if fits {
			b.held += usd
		}
		spent := b.spent
		b.mu.Unlock()
		if fits {
			return nil
		} else if hopeless {
			return fmt.Errorf("%w: $%.4g of $%.4g, and the next request could cost $%.2g; resume with a larger --budget", ErrBudget, spent, b.limit, usd)
		}
		if err := await(ctx, settled); err != nil {
			return err
		}
	}
}

func (b *budget) fits(usd float64) bool {
	return b.limit == 0 || usd == 0 || b.spent+b.held+usd <= b.limit
}

// tryHold is hold without the wait.
func (b *budget) tryHold(usd float64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.fits(usd) {
		return false
	}
	b.held += usd
	return true
}

// owe holds money that is committed already, whether or not it fits.
func (b *budget) owe(usd float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held += usd
}

// settle ends a hold.
func (b *budget) settle(held, cost float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.held, b.spent = b.held-held, b.spent+cost
	b.settled.fire()
}
