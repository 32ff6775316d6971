package batch

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/dispatch"
	"examen/runner/provider"
)

// draft is a batch that has its money held, and is not yet sent.
type draft struct {
	*record.Batch
	lines [][]byte
}

// submitAll sends as many batches as the budget has room for.
func (b *batcher) submitAll() error {
	for !b.oneAtATime || len(b.waiting) == 0 {
		drafts, err := b.fill()
		if err != nil || len(drafts) == 0 {
			b.release(drafts)
			return err
		}
		if err := b.submitEach(drafts); err != nil {
			return err
		}
	}
	return nil
}

func (b *batcher) submitEach(drafts []*draft) error {
	for i, d := range drafts {
		if err := b.submit(d.Batch, d.lines); err != nil {
			b.release(drafts[i:])
			fault, ok := errors.AsType[*provider.Fault](err)
			if ok && fault.Kind == provider.Rejected && b.shrink(d.Batch, fault) {
				return nil
			}
			return err
		}
		b.await(d.Batch)
		if err := b.Job.Commit(store.Change{PutBatch: d.Batch}); err != nil {
			b.release(drafts[i+1:])
			return err
		}
	}
	return nil
}

func (b *batcher) release(drafts []*draft) {
	for _, d := range drafts {
		b.Pricing.Release(d.HeldUSD)
	}
}

// shrink has a refused batch's trials sent again in smaller ones, unless it was
// too small for size to be the cause.
func (b *batcher) shrink(refused *record.Batch, fault *provider.Fault) bool {
	if len(refused.Slots) < smallestSplit {
		return false
	}
	b.mostLines, b.oneAtATime = min(b.mostLines, (len(refused.Slots)+1)/2), true
	b.unsend(refused)
	b.Job.Notify(b.Model, fault.Cause+"; sending smaller batches", 0)
	return true
}

// fill takes the next stretch of the schedule that can go now. It makes a batch for
// each set of settings, since a batch records one, and OpenAI takes one API in each.
func (b *batcher) fill() (drafts []*draft, err error) {
	if err := b.Job.WhilePaused(b.ctx); err != nil {
		return nil, err
	}
	_, room := b.API.Limits()
	room = min(room, batchBytes)
	lines := 0
	for at := range b.Schedule.Left(b.Ledger) {
		number := b.Schedule.Number(at)
		if b.sent[number] {
			continue
		}
		request := b.request(b.Schedule.Trial(b.Model, at), at)
		d := b.draftFor(request, drafts)
		line, err := b.API.Encode(d.Token+"-"+strconv.Itoa(number), request)
		if err != nil {
			return drafts, err
		}
		room -= len(line)
		tooLarge := room < 0 && lines > 0
		if lines == b.mostLines || tooLarge {
			break
		}
		held, fits := b.Pricing.HoldLine(request, b.JudgingUSD)
		if !fits {
			if otherWork := lines > 0 || len(b.waiting) > 0; otherWork {
				break
			}
			if held, err = b.Pricing.AwaitLine(b.ctx, request, b.JudgingUSD); err != nil {
				return nil, err
			}
		}
		if len(d.lines) == 0 {
			drafts = append(drafts, d)
		}
		d.lines, d.Slots, d.HeldUSD = append(d.lines, line), append(d.Slots, number), d.HeldUSD+held
		lines++
	}
	return drafts, nil
}

// draftFor is the draft that has a request's settings, or else a new one.
func (b *batcher) draftFor(request *provider.Request, drafts []*draft) *draft {
	sent, notes := b.API.Describe(request)
	for _, d := range drafts {
		if d.Sent == sent {
			return d
		}
	}
	batch := &record.Batch{Token: rand.Text(), Model: b.Model, Created: time.Now().UTC(), Sent: sent, Notes: notes}
	return &draft{Batch: batch}
}

// submit stores the intent first. After any doubt about whether the provider got
// the batch, it looks before it sends again.
func (b *batcher) submit(batch *record.Batch, lines [][]byte) error {
	if err := b.Job.Commit(store.Change{PutBatch: batch}); err != nil {
		return err
	}
	for attempts := 1; batch.ID == ""; attempts++ {
		id, err := b.API.Submit(b.Job.InFlight(), batch.Token, lines)
		batch.ID = id
		if err == nil {
			break
		}
		fault, isFault := errors.AsType[*provider.Fault](err)
		if !isFault || fault.Kind == provider.Abandoned {
			return context.Cause(b.ctx)
		}
		absent := fault.Kind == provider.Unreachable && attempts >= dispatch.AbsentAttempts
		if !retryable(fault) || absent {
			return errors.Join(err, b.Job.Commit(store.Change{DropBatch: batch.Token}))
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
