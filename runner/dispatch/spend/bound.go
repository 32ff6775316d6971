package spend

import (
	"sync"

	"examen/data/record"
	"examen/runner/provider/price"
)

// A process that is killed cannot say what its last requests cost. So before a
// request goes out under a budget, the run holds a figure that its spend cannot
// pass, and the next session starts from that.

// boundHeadroom lets one write cover the next several requests.
const boundHeadroom = 1.5

type bound struct {
	save func(usd float64) error

	mu    sync.Mutex // held while it is saved
	saved float64
}

// cover returns once the stored bound covers every request that has a hold.
func (b *Budget) cover() error {
	b.bound.mu.Lock()
	defer b.bound.mu.Unlock()
	b.mu.Lock()
	spent, inFlight := b.spent, b.held-b.batched
	b.mu.Unlock()
	if spent+inFlight <= b.bound.saved+roundingUSD {
		return nil
	}
	next := min(b.limit, spent+boundHeadroom*inFlight)
	if err := b.bound.save(next); err != nil {
		return err
	}
	b.bound.saved = next
	return nil
}

// CloseBound counts what the run's last session may have spent unrecorded, if it was killed.
func CloseBound(run *record.Run, prices *price.Table) {
	recorded, _ := counted(run, prices)
	if run.SpendBound > recorded {
		run.Charge(run.Models[0], record.Account{DoubtfulUSD: run.SpendBound - recorded})
	}
	run.SpendBound = 0
}
