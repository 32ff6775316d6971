// Package batch takes one model's trials through its provider's batch API. A batch
// is stored before it is sent, so that no crash can have it paid for twice.
package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/ask/schedule"
	"examen/runner/ask/trial"
	"examen/runner/dispatch"
	"examen/runner/dispatch/spend"
	"examen/runner/internal/wait"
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

// Config is what a model's batches are handed.
type Config struct {
	Model    string
	API      provider.Batcher
	Schedule *schedule.Schedule
	Ledger   *schedule.Ledger
	Pricing  *spend.Pricing
	// JudgingUSD is kept back for each trial, so that a budget leaves its judges enough.
	JudgingUSD float64
	Stored     []record.Batch // of any model, from earlier sessions
	// AskAgain says that the user agreed to pay again for any stored batch that the provider has deleted.
	AskAgain bool
	Job      Job
}

// Job is the run, as its batches see it.
type Job interface {
	Admitting() context.Context
	InFlight() context.Context
	WhilePaused(context.Context) error
	Notify(model, cause string, wait time.Duration)
	Commit(store.Change) error
	// Conclude scores and flags a trial that has its reply, and returns any notes.
	Conclude(t *record.Trial, request *provider.Request, response *provider.Response) []string
	// Store saves trials that have ended, with what they cost.
	Store(trials []*record.Trial, account record.Account) error
	// AwaitJudges returns once the stored trials have been read.
	AwaitJudges() error
}

type batcher struct {
	Config
	ctx     context.Context
	gone    []*record.Batch // deleted by the provider, and not to be paid for again
	waiting []*record.Batch
	sent    map[int]bool // slots that this job need not submit
	// Once the provider has refused a batch for its size, smaller ones go one at a time.
	mostLines  int
	oneAtATime bool
}

// Prepare holds the money for the model's stored batches, before anything else can
// spend it. The function that it returns must then be called, and gives nil when
// every trial has an answer or an error.
func Prepare(config Config) (run func() error) {
	b := &batcher{Config: config, ctx: config.Job.Admitting(), sent: map[int]bool{}}
	b.mostLines, _ = b.API.Limits()
	for _, batch := range b.Stored {
		if batch.Model == b.Model {
			b.Pricing.Owe(batch.HeldUSD)
			b.await(&batch)
		}
	}
	return b.run
}

func (b *batcher) run() error {
	err := b.work()
	for _, batch := range slices.Concat(b.waiting, b.gone) {
		b.Pricing.Forfeit(batch.HeldUSD) // still owed, so no other model may spend it
	}
	return err
}

func (b *batcher) request(t *record.Trial, at schedule.Slot) *provider.Request {
	request := trial.Request(t, b.Schedule.Design.SettingsOf(b.Schedule.Wording(at)), nil)
	request.OneOff = t.Mask.IsHalf()
	return request
}

func (b *batcher) work() error {
	if err := b.identify(); err != nil {
		return err
	}
	for {
		// What was accepted is collected even when the rest is refused.
		submitErr := b.submitAll()
		if len(b.waiting) == 0 {
			return submitErr
		}
		if err := b.collectAll(); err != nil {
			return err
		}
	}
}

func (b *batcher) collectAll() error {
	for len(b.waiting) > 0 {
		if err := b.collect(b.waiting[0]); err != nil {
			return err
		}
	}
	if len(b.gone) > 0 {
		return fmt.Errorf("the provider no longer has batch %s, or has deleted its results; "+
			"`examen resume --yes` pays for its trials again", cmp.Or(b.gone[0].ID, b.gone[0].Token))
	}
	if b.JudgingUSD > 0 {
		return b.Job.AwaitJudges() // or the next batch would hold their money
	}
	return nil
}

// identify looks for the stored batches whose submission was never confirmed.
func (b *batcher) identify() error {
	for _, batch := range slices.Clone(b.waiting) {
		if batch.ID != "" {
			continue
		}
		err := b.find(batch)
		batch.Gone = errors.Is(err, provider.ErrBatchGone)
		switch {
		case batch.Gone:
			continue
		case err != nil:
		case batch.ID == "": // it never arrived
			b.unsend(batch)
			err = b.drop(batch, spend.Charge{}, store.Change{DropBatch: batch.Token})
		default:
			err = b.Job.Commit(store.Change{PutBatch: batch})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *batcher) await(batch *record.Batch) {
	b.waiting = append(b.waiting, batch)
	for _, number := range batch.Slots {
		b.sent[number] = true
	}
}

// unsend has a batch's trials submitted again, but for those that have an answer.
func (b *batcher) unsend(batch *record.Batch) {
	for _, number := range batch.Slots {
		delete(b.sent, number)
	}
}

func (b *batcher) find(batch *record.Batch) error {
	return b.retry(func() (err error) {
		batch.ID, err = b.API.Find(b.ctx, batch.Token, batch.Created, len(batch.Slots))
		return err
	})
}

// retry goes on through passing faults for as long as the job lasts: a laptop may be
// off the network for hours while its batch runs.
func (b *batcher) retry(try func() error) error {
	for attempts := 1; ; attempts++ {
		err := try()
		fault, ok := errors.AsType[*provider.Fault](err)
		if !ok || !retryable(fault) || errors.Is(err, provider.ErrBatchGone) {
			return err
		}
		if err := b.rest(attempts, fault); err != nil {
			return err
		}
	}
}

func retryable(fault *provider.Fault) bool {
	return fault.Kind != provider.Fatal && fault.Kind != provider.Rejected && fault.Kind != provider.Abandoned
}

func (b *batcher) rest(attempts int, fault *provider.Fault) error {
	rest := dispatch.Backoff(attempts, longestPoll, fault)
	b.Job.Notify(b.Model, fault.Cause, rest)
	return wait.Sleep(b.ctx, rest)
}
