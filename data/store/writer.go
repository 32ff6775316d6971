package store

import (
	"errors"
	"os"
	"sync"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// Writer adds to one run. Only one exists for a run at a time, across all
// processes. It is safe for concurrent use.
type Writer struct {
	store   *Store
	id      string
	lock    *flock.Flock
	rescued bool

	mu    sync.Mutex
	texts textIndex
}

// Change is what one transaction does to a run. All of it happens, or none.
type Change struct {
	// Trials with no Seq are added, with their tags, and get one. Others replace
	// the stored trial.
	Trials []*record.Trial
	// Verdicts carry a judge's flags and marks, and change nothing else in a trial.
	Verdicts []*record.Trial
	Accounts map[string]record.Account // added to the run's

	Design    *record.Design // replaces the design, but not the items
	PutBatch  *record.Batch
	DropBatch string
	Run       func(*record.Run)
}

// Acquire takes the lease of an existing run, or fails with ErrInUse. It first
// commits any answers that a full disk kept out of the file.
func (s *Store) Acquire(id string) (*Writer, error) {
	design, err := s.Design(id)
	if err != nil {
		return nil, err
	}
	w, err := s.lease(id)
	if err != nil {
		return nil, err
	}
	w.texts.share(design)
	if err := w.recoverSpare(); err != nil {
		_ = w.lock.Close()
		return nil, err
	}
	return w, w.reserveSpare()
}

// Commit makes a change durable, and returns the run as it then stands.
func (w *Writer) Commit(change Change) (run *record.Run, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var added []*record.Trial
	err = w.store.inRun(w.store.update, w.id, func(data *bolt.Bucket) (err error) {
		run, err = changeRun(data, w.id, func(run *record.Run) error {
			trials := openTrials(data, &w.texts)
			for _, t := range change.Trials {
				if t.Seq == 0 {
					added = append(added, t)
				}
				if err := trials.put(run, t); err != nil {
					return err
				}
			}
			for _, judged := range change.Verdicts {
				if err := trials.amend(run, judged.Seq, func(t *record.Trial) { t.TakeVerdict(judged) }); err != nil {
					return err
				}
			}
			return change.applyRest(data, run)
		})
		return err
	})
	if err != nil {
		// The numbers that were handed out went with the transaction.
		w.texts.forget()
		for _, t := range added {
			t.Seq = 0
		}
	}
	return run, err
}

func (c *Change) applyRest(data *bolt.Bucket, run *record.Run) (err error) {
	for model, account := range c.Accounts {
		if run.Accounts == nil {
			run.Accounts = map[string]record.Account{}
		}
		run.Accounts[model] = run.Accounts[model].Plus(account)
	}
	if c.Run != nil {
		c.Run(run)
	}
	if c.Design != nil {
		err = putDesign(data, c.Design)
	}
	if c.PutBatch != nil {
		err = errors.Join(err, putJSON(data.Bucket(batchesBucket), []byte(c.PutBatch.Token), c.PutBatch))
	}
	if c.DropBatch != "" {
		err = errors.Join(err, data.Bucket(batchesBucket).Delete([]byte(c.DropBatch)))
	}
	return err
}

// Close gives up the lease.
func (w *Writer) Close() {
	if !w.rescued {
		_ = os.Remove(w.sparePath())
	}
	_ = w.lock.Close()
}

// Discard deletes the run, and gives up the lease.
func (w *Writer) Discard() error {
	err := w.store.inRun(w.store.update, w.id, func(data *bolt.Bucket) error {
		tx, k := data.Tx(), runKey(w.id)
		return errors.Join(deleteTags(tx, k), tx.Bucket(runsBucket).Delete(k), tx.Bucket(dataBucket).DeleteBucket(k))
	})
	w.rescued = err != nil
	w.Close()
	if err == nil {
		_ = os.Remove(w.lock.Path()) // safe, since no run gets this number again
	}
	return err
}
