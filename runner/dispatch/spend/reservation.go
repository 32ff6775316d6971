package spend

import (
	"cmp"
	"container/list"
	"context"
)

// TrialCosts is what one model's trials cost, where each takes several requests.
// It lets a budget buy finished trials, and not many half-done ones: a trial goes
// on only while there is money to finish it and every older one.
type TrialCosts struct {
	budget *Budget
	worst  float64

	// The budget's mutex guards these.
	open, finished int
	total, dearest float64 // of the finished ones
	highest        float64 // the most that any has cost, finished or not
}

// Reservation is one trial's claim on the budget. A nil one never waits.
type Reservation struct {
	costs *TrialCosts
	spent float64
	place *list.Element // nil once it is closed
}

// TrialCosts starts from the most that a trial could cost, and the mean of those
// finished before, if any. It is nil, and reserves nothing, without a strict limit.
func (b *Budget) TrialCosts(worst, mean float64) *TrialCosts {
	if !b.strict || worst == 0 {
		return nil
	}
	costs := &TrialCosts{budget: b, worst: worst}
	if mean > 0 {
		costs.finished, costs.total, costs.dearest = 1, mean, mean
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.costs = append(b.costs, costs)
	return costs
}

// expected is what to keep for a whole trial. Short trials finish first, so one
// that has already passed them all is taken to be half done.
func (c *TrialCosts) expected() float64 {
	switch {
	case c.finished == 0:
		return max(c.worst, c.highest)
	case c.highest > c.dearest:
		return 2 * c.highest
	}
	return c.dearest
}

// Reserve waits until a trial may begin. spent is what it has cost already.
func (c *TrialCosts) Reserve(ctx context.Context, spent float64) (*Reservation, error) {
	if c == nil {
		return nil, nil
	}
	r := &Reservation{costs: c}
	c.budget.mu.Lock()
	r.place = c.budget.trials.PushBack(r)
	c.open++
	r.add(spent)
	c.budget.mu.Unlock()
	if err := r.Wait(ctx); err != nil {
		r.Close(false)
		return nil, err
	}
	return r, nil
}

// add is called with the budget's mutex held.
func (r *Reservation) add(usd float64) {
	if r != nil {
		r.spent += usd
		r.costs.highest = max(r.costs.highest, r.spent)
	}
}

// Affordable reports whether Wait would let the trial go on at once.
func (r *Reservation) Affordable() bool {
	if r == nil {
		return true
	}
	r.costs.budget.mu.Lock()
	defer r.costs.budget.mu.Unlock()
	return r.affordable()
}

func (r *Reservation) affordable() bool {
	b := r.costs.budget
	if r.isOldest() { // the last of the money is worth risking on one trial
		return r.usualRest() <= b.unspent()+roundingUSD
	}
	room := b.unspent() - b.largestHold // a trial's last request needs more than it will cost
	var all float64
	for _, c := range b.costs {
		all += float64(c.open) * c.expected()
	}
	if all <= room {
		return true // without a walk through what may be a long queue for the judge
	}
	for place := r.place; place != nil && room >= 0; place = place.Prev() {
		older := place.Value.(*Reservation)
		room -= older.costs.expected() - older.spent
	}
	return room >= 0
}

func (r *Reservation) isOldest() bool { return r.place == nil || r.place.Prev() == nil }

// usualRest is what the trial has yet to cost, if it is like the mean.
func (r *Reservation) usualRest() float64 {
	return r.costs.total/float64(max(1, r.costs.finished)) - r.spent
}

// Wait returns when the trial may go on. It fails if the trial is the oldest, and
// a usual one could not be finished.
func (r *Reservation) Wait(ctx context.Context) error {
	b := r.costs.budget
	var refusal error
	err := b.changed.Until(ctx, &b.mu, func() bool {
		affordable := r.affordable()
		if !affordable && r.isOldest() {
			refusal = b.refusal("the next trial needs about", r.usualRest())
		}
		return affordable || refusal != nil
	})
	return cmp.Or(err, refusal)
}

// Close ends the claim, if it has not ended. finished says that the trial's cost is a fair example.
func (r *Reservation) Close(finished bool) {
	if r == nil {
		return
	}
	c, b := r.costs, r.costs.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if r.place == nil {
		return
	}
	b.trials.Remove(r.place)
	r.place = nil
	c.open--
	if finished {
		c.finished++
		c.total += r.spent
		c.dearest = max(c.dearest, r.spent)
	}
	b.changed.Fire()
}
