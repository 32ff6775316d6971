package runner

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/provider"
)

// collect waits for a batch to end, and stores its results.
func (b *batching) collect(batch *record.Batch) error {
	var status provider.BatchStatus
	for wait := firstPoll; ; wait = min(longestPoll, wait*3/2) {
		err := b.persist(func() (err error) {
			status, err = b.api.Poll(b.ctx, batch.ID)
			return err
		})
		if err != nil {
			return err
		} else if status.Ended {
			break
		}
		b.job.notify(b.model, fmt.Sprintf("batch %s is %s, %d of %d done; you can stop now and resume later", batch.ID, status.State, status.Succeeded+status.Failed, len(batch.Slots)), 0)
		if err := sleep(b.ctx, wait); err != nil {
			return err
		}
	}
	harvest := &harvest{batching: b, missing: map[int]bool{}}
	for _, number := range batch.Slots {
		if !b.ledger.answered[number] {
			harvest.missing[number] = true
		}
	}
	if status.Failure == nil {
		if err := harvest.gather(batch, status); err != nil {
			return err
		}
	}
	b.waiting = slices.Delete(b.waiting, 0, 1)
	b.job.budget.settle(batch.HeldUSD, harvest.cost)
	if err := b.job.recorder.commit(store.Change{DropBatch: batch.Token}); err != nil || status.Failure == nil {
		return err
	}
	return status.Failure
}

// harvest turns one batch's results into trials.
type harvest struct {
	*batching
	missing map[int]bool
	numbers []int
	trials  []*record.Trial
	account record.Account
	cost    float64
}

func (h *harvest) gather(batch *record.Batch, status provider.BatchStatus) error {
	err := h.persist(func() error {
		return h.api.Results(h.job.wire, batch.ID, func(id string, response *provider.Response, fault error) error {
			number, err := strconv.Atoi(strings.TrimPrefix(id, batch.Token+"-"))
			if err != nil || !h.missing[number] {
				return nil //nolint:nilerr // not ours, or stored already
			}
			return h.take(number, response, fault)
		})
	})
	for _, number := range batch.Slots {
		if err == nil && h.missing[number] {
			err = h.take(number, nil, fmt.Errorf("the batch ended as %q without this request; resume asks it again", status.State))
		}
	}
	return errors.Join(err, h.flush())
}

func (h *harvest) take(number int, response *provider.Response, fault error) error {
	delete(h.missing, number)
	t := h.job.schedule.trial(h.model, h.job.schedule.slot(number))
	t.Seq, t.Started = h.ledger.unfinished[number], time.Now()
	if request := h.request(t); fault == nil {
		response.Sent, response.Notes = h.api.Describe(request)
		account, cost := h.tariff.bill(response, h.tariff.most(h.model, request))
		h.account, h.cost, t.Usage = h.account.Plus(account), h.cost+cost, response.Usage
		appendTurn(t, response, 0)
		fault = h.score(t, request, response)
	}
	if fault != nil {
		t.Outcome, t.Error = record.Failed, fault.Error()
	}
	if h.numbers, h.trials = append(h.numbers, number), append(h.trials, t); len(h.trials) < resultsPerCommit {
		return nil
	}
	return h.flush()
}

func (h *harvest) flush() error {
	numbers, trials, account := h.numbers, h.trials, h.account
	h.numbers, h.trials, h.account = nil, nil, record.Account{}
	if err := h.job.recorder.save(store.Change{Trials: trials, Accounts: map[string]record.Account{h.model: account}}); err != nil {
		return err
	}
	for i, number := range numbers {
		h.ledger.note(number, &trials[i].Summary)
	}
	return nil
}
