package batch

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/ask/trial"
	"examen/runner/dispatch/spend"
	"examen/runner/internal/wait"
	"examen/runner/provider"
)

// collect waits for a batch to end, and stores its results.
func (b *batcher) collect(batch *record.Batch) error {
	results := &results{batch: batch, missing: map[int]bool{}}
	for _, number := range batch.Slots {
		if !b.Ledger.Answers(number) {
			results.missing[number] = true
		}
	}
	status, err := b.poll(batch)
	if err == nil && status.Failure == nil {
		err = b.gather(results, status)
	}
	if errors.Is(err, provider.ErrBatchGone) {
		return b.lose(results)
	} else if err != nil {
		return err
	}
	if err := b.drop(batch, results.total, store.Change{DropBatch: batch.Token}); err != nil || status.Failure == nil {
		return err
	}
	if status.Failure.Kind == provider.RateLimited && b.shrink(batch, status.Failure) {
		return nil
	}
	return status.Failure
}

func (b *batcher) drop(batch *record.Batch, charge spend.Charge, change store.Change) error {
	b.waiting = slices.DeleteFunc(b.waiting, func(other *record.Batch) bool { return other == batch })
	b.Pricing.Settle(batch.HeldUSD, charge, nil)
	return b.Job.Commit(change)
}

// lose deals with a batch whose results are gone. Consent can cover only one that
// an earlier session sent, or a provider that lost them all would be paid for ever.
func (b *batcher) lose(r *results) error {
	batch := r.batch
	isBatch := func(stored record.Batch) bool { return stored.Token == batch.Token }
	if len(r.missing) == 0 { // they were all stored first
		return b.drop(batch, r.total, store.Change{DropBatch: batch.Token})
	}
	if !b.AskAgain || !slices.ContainsFunc(b.Stored, isBatch) {
		batch.Gone = true
		b.waiting, b.gone = b.waiting[1:], append(b.gone, batch)
		return b.Job.Commit(store.Change{PutBatch: batch})
	}
	b.unsend(batch)
	change := WriteOff(batch)
	return b.drop(batch, r.total.Plus(spend.Charge{Account: change.Accounts[b.Model]}), change)
}

// WriteOff forgets a batch whose results are gone. A budget counts all that it can have cost.
func WriteOff(batch *record.Batch) store.Change {
	const note = "the provider had deleted a batch's results, so its trials were asked again; its cost is not known"
	lost := record.Account{DoubtfulUSD: batch.HeldUSD, Notes: []string{note}}
	return store.Change{DropBatch: batch.Token, Accounts: map[string]record.Account{batch.Model: lost}}
}

func (b *batcher) poll(batch *record.Batch) (status provider.BatchStatus, err error) {
	if batch.Gone {
		return status, provider.ErrBatchGone
	}
	for rest := firstPoll; ; rest = min(longestPoll, rest*3/2) {
		err := b.retry(func() (err error) {
			status, err = b.API.Poll(b.ctx, batch.ID)
			return err
		})
		if err != nil || status.Ended {
			return status, err
		}
		done := status.Succeeded + status.Failed
		progress := fmt.Sprintf("batch %s is %s, %d of %d done", batch.ID, status.State, done, len(batch.Slots))
		b.Job.Notify(b.Model, progress+"; you can stop now and resume later", 0)
		if err := wait.Sleep(b.ctx, rest); err != nil {
			return status, err
		}
	}
}

// results are those of one batch, on their way to the store.
type results struct {
	batch   *record.Batch
	missing map[int]bool
	numbers []int
	trials  []*record.Trial
	account record.Account // of those trials
	total   spend.Charge
}

// download reads the results, and says how many paid ones were not among them.
func (b *batcher) download(r *results, status provider.BatchStatus) (short int, err error) {
	var replies, faults int
	err = b.API.Results(b.Job.InFlight(), r.batch.ID, func(id string, response *provider.Response, fault error) error {
		if fault == nil {
			replies++
		} else {
			faults++
		}
		number, err := strconv.Atoi(strings.TrimPrefix(id, r.batch.Token+"-"))
		if err != nil || !r.missing[number] {
			return nil //nolint:nilerr // not ours, or stored already
		}
		return b.take(r, number, response, fault)
	})
	unreadable := max(0, faults-status.Failed) // the provider counts these as successes
	return min(len(r.missing), status.Succeeded-replies-unreadable), err
}

func (b *batcher) gather(r *results, status provider.BatchStatus) error {
	tries := 0
	err := b.retry(func() error {
		short, err := b.download(r, status)
		if err != nil || short <= 0 {
			return err
		}
		cause := fmt.Sprintf("the results of batch %s lack %d of its %d answers", r.batch.ID, short, status.Succeeded)
		fault := &provider.Fault{Cause: cause}
		tries++
		if tries == downloadTries {
			fault.Kind, fault.Cure = provider.Fatal, "resume fetches them again"
		}
		return fault
	})
	absent := fmt.Errorf("the batch ended as %q without this request; resume asks it again", status.State)
	for _, number := range r.batch.Slots {
		if err == nil && r.missing[number] {
			err = b.take(r, number, nil, absent)
		}
	}
	return errors.Join(err, b.flush(r))
}

func (b *batcher) take(r *results, number int, response *provider.Response, fault error) error {
	delete(r.missing, number)
	at := b.Schedule.Slot(number)
	t := b.Schedule.Trial(b.Model, at)
	t.Seq, t.Started = b.Ledger.Replaces(number), time.Now()
	if fault == nil {
		request := b.request(t, at)
		response.Sent, response.Notes = r.batch.Sent, r.batch.Notes
		charge := b.Pricing.Bill(request, response)
		t.Usage, t.CostUSD, t.Priced = response.Usage, charge.CostUSD, !charge.Unpriced
		trial.AppendTurn(t, response, 0)
		notes := b.Job.Conclude(t, request, response)
		r.account, r.total = r.account.Plus(charge.Account).Plus(record.Account{Notes: notes}), r.total.Plus(charge)
	} else {
		t.Outcome, t.Error = record.Failed, fault.Error()
	}
	r.numbers, r.trials = append(r.numbers, number), append(r.trials, t)
	if len(r.trials) < resultsPerCommit {
		return nil
	}
	return b.flush(r)
}

func (b *batcher) flush(r *results) error {
	numbers, trials, account := r.numbers, r.trials, r.account
	r.numbers, r.trials, r.account = nil, nil, record.Account{}
	if err := b.Job.Store(trials, account); err != nil {
		return err
	}
	for i, number := range numbers {
		b.Ledger.Note(number, b.Schedule.Slot(number).Condition, &trials[i].Summary)
	}
	return nil
}
