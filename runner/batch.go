package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"iter"
	"strconv"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/provider"
)

const (
	batchBytes       = 64 << 20 // a batch is built in memory
	smallestSplit    = 16
	resultsPerCommit = 500
	downloadTries    = 4
	firstPoll        = 250 * time.Millisecond
	longestPoll      = time.Minute
)

// batching takes a lane through a provider's batch API.
type batching struct {
	*lane
	api     provider.Batcher
	tariff  tariff
	waiting []*record.Batch
	sent    map[int]bool // slots that this job need not submit
	// Once the provider has refused a batch for its size, smaller ones go one at a time.
	mostLines int
	singly    bool
}

func (l *lane) runBatches() error {
	api, err := provider.OpenBatcher(l.model, l.job.plan.market.env)
	if err != nil {
		return err
	}
	b := &batching{lane: l, api: api, tariff: tariff{l.tariff.price.Batch(), l.tariff.known}, sent: map[int]bool{}}
	b.mostLines, _ = api.Limits()
	defer func() {
		for _, batch := range b.waiting { // still owed, so no other lane may spend it
			l.job.budget.settle(batch.HeldUSD, batch.HeldUSD)
		}
	}()
	if err := b.work(); errors.Is(err, ErrBudget) {
		return err
	} else if err != nil {
		return l.fail(errors.New(err.Error()))
	}
	return nil
}

func (b *batching) work() error {
	if err := b.adopt(); err != nil {
		return err
	}
	for {
		// What was accepted is collected even when the rest is refused.
		submitErr := b.submitAll()
		if len(b.waiting) == 0 {
			return submitErr
		}
		for len(b.waiting) > 0 {
			if err := b.collect(b.waiting[0]); err != nil {
				return err
			}
		}
	}
}

// adopt takes over the batches of an earlier process.
func (b *batching) adopt() error {
	stored, err := b.job.lab.Store.Batches(b.job.ID)
	if err != nil {
		return err
	}
	for i := range stored {
		batch := &stored[i]
		if batch.Model != b.model {
			continue
		}
		if batch.ID == "" {
			if err := b.find(batch); err != nil {
				return err
			}
		}
		if batch.ID == "" { // it never arrived
			if err := b.job.recorder.commit(store.Change{DropBatch: batch.Token}); err != nil {
				return err
			}
			continue
		}
		b.job.budget.owe(batch.HeldUSD)
		if err := b.await(batch); err != nil {
			return err
		}
	}
	return nil
}

func (b *batching) await(batch *record.Batch) error {
	b.waiting = append(b.waiting, batch)
	for _, number := range batch.Slots {
		b.sent[number] = true
	}
	return b.job.recorder.commit(store.Change{PutBatch: batch})
}

func (b *batching) find(batch *record.Batch) error {
	return b.persist(func() (err error) {
		batch.ID, err = b.api.Find(b.ctx, batch.Token, batch.Created, len(batch.Slots))
		return err
	})
}

// persist retries passing faults for as long as the job lasts: a laptop may be
// off the network for hours while its batch runs.
func (b *batching) persist(try func() error) error {
	for attempts := 1; ; attempts++ {
		err := try()
		fault, ok := errors.AsType[*provider.Fault](err)
		if !ok || !passing(fault) {
			return err
		}
		if err := b.rest(attempts, fault); err != nil {
			return err
		}
	}
}

func passing(fault *provider.Fault) bool {
	return fault.Kind != provider.Fatal && fault.Kind != provider.Rejected
}

func (b *batching) rest(attempts int, fault *provider.Fault) error {
	wait := backoff(attempts, longestPoll, fault)
	b.job.notify(b.model, fault.Cause, wait)
	return sleep(b.ctx, wait)
}

func (b *batching) unsent() iter.Seq[slot] {
	return func(yield func(slot) bool) {
		for at := range b.job.schedule.all() {
			if number := b.job.schedule.number(at); !b.ledger.answered[number] && !b.sent[number] && !yield(at) {
				return
			}
		}
	}
}

// submitAll sends as many batches as the budget has room for.
func (b *batching) submitAll() error {
	for !b.singly || len(b.waiting) == 0 {
		batch, lines, err := b.fill()
		if err != nil || batch == nil {
			return err
		}
		if err := b.submit(batch, lines); err != nil {
			b.job.budget.settle(batch.HeldUSD, 0)
			if fault, ok := errors.AsType[*provider.Fault](err); !ok || fault.Kind != provider.Rejected || !b.shrink(batch, fault) {
				return err
			}
		} else if err := b.await(batch); err != nil {
			return err
		}
	}
	return nil
}

// shrink has a refused batch's trials sent again in smaller ones, unless it was
// too small for size to be the cause.
func (b *batching) shrink(refused *record.Batch, fault *provider.Fault) bool {
	if len(refused.Slots) < smallestSplit {
		return false
	}
	b.mostLines, b.singly = min(b.mostLines, (len(refused.Slots)+1)/2), true
	for _, number := range refused.Slots {
		delete(b.sent, number)
	}
	b.job.notify(b.model, fault.Cause+"; sending smaller batches", 0)
	return true
}

// fill builds the next batch, and holds its cost. It is nil when none can go now.
func (b *batching) fill() (batch *record.Batch, lines [][]byte, err error) {
	if err := b.job.whilePaused(b.ctx); err != nil {
		return nil, nil, err
	}
	batch = &record.Batch{Token: rand.Text(), Model: b.model, Created: time.Now().UTC()}
	_, room := b.api.Limits()
	room = min(room, batchBytes)
	for at := range b.unsent() {
		number, request := b.job.schedule.number(at), b.request(b.job.schedule.trial(b.model, at))
		line, err := b.api.Encode(batch.Token+"-"+strconv.Itoa(number), request)
		if err != nil {
			b.job.budget.settle(batch.HeldUSD, 0)
			return nil, nil, err
		}
		if room -= len(line); len(lines) == b.mostLines || room < 0 && len(lines) > 0 {
			break
		}
		most := b.tariff.most(b.model, request)
		if len(lines) == 0 && len(b.waiting) == 0 {
			if err := b.job.budget.hold(b.ctx, most); err != nil {
				return nil, nil, err
			}
		} else if !b.job.budget.tryHold(most) {
			break
		}
		if len(lines) == 0 {
			batch.Sent, batch.Notes = b.api.Describe(request)
		}
		lines, batch.Slots, batch.HeldUSD = append(lines, line), append(batch.Slots, number), batch.HeldUSD+most
	}
	if len(lines) == 0 {
		return nil, nil, nil
	}
	return batch, lines, nil
}

// submit stores the intent first. After any doubt about whether the provider got
// the batch, it looks before it sends again.
func (b *batching) submit(batch *record.Batch, lines [][]byte) error {
	if err := b.job.recorder.commit(store.Change{PutBatch: batch}); err != nil {
		return err
	}
	for attempts := 1; batch.ID == ""; attempts++ {
		id, err := b.api.Submit(b.job.wire, batch.Token, lines)
		if batch.ID = id; err == nil {
			break
		}
		fault, isFault := errors.AsType[*provider.Fault](err)
		if !isFault {
			return context.Cause(b.ctx)
		}
		if !passing(fault) || fault.Kind == provider.Unreachable && attempts >= absentAttempts {
			return errors.Join(err, b.job.recorder.commit(store.Change{DropBatch: batch.Token}))
		}
		if err := b.rest(attempts, fault); err != nil {
			return err
		}
		if fault.Kind == provider.Passing {
			if err := b.find(batch); err != nil {
				return err
			}
		}
	}
	return nil
}
