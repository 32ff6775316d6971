package store

import (
	"crypto/rand"
	"errors"
	"os"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// Writer adds to one run. Only one exists for a run at a time, across all
// processes. It is safe for concurrent use.
type Writer struct {
	id      string
	token   string    // names this writer in the run's History
	created time.Time // tells its run from another database's of the same number

	mu      sync.Mutex
	store   *Store
	lease   *lease
	file    *os.File // the database, kept open so that it outlasts being moved or replaced
	commits int
	texts   textIndex
	moved   error
	rescued bool
}

// Change is what one transaction does to a run. All of it happens, or none.
type Change struct {
	// Trials with no Seq are added, with their tags and readings, and get one.
	// Others replace the stored trial and its readings by rules.
	Trials   []*record.Trial
	Readings []record.TrialReading
	Column   *Column
	Accounts map[string]record.Account // added to the run's

	Design    *record.Design  // replaces the design, but not the items
	Outdated  []record.Reader // whose readings go first, since Design defines their flags differently
	Removed   string          // a flag of which nothing is to be set aside
	Recount   bool            // count the flags again, since an older examen counted them otherwise
	PutBatch  *record.Batch
	DropBatch string
	Run       func(*record.Run)
}

// Acquire takes the lease of an existing run, or fails with ErrInUse. It first
// commits any answers that a full disk kept out of the file.
func (s *Store) Acquire(id string) (*Writer, error) {
	if err := s.checkWritable(); err != nil {
		return nil, err
	}
	return s.AcquireToReassess(id)
}

// AcquireToReassess is Acquire for changes that can be worked out again, and so
// may go into the temporary copy of a file that cannot be written.
func (s *Store) AcquireToReassess(id string) (*Writer, error) {
	design, err := s.Design(id)
	if err != nil {
		return nil, err
	}
	lease, err := s.leaseOf(id)
	if err != nil {
		return nil, err
	}
	w := s.newWriter(id, lease)
	w.texts.share(design)
	if err := w.claim(); err != nil {
		w.release()
		return nil, err
	}
	return w, w.reserveSpare()
}

func (s *Store) newWriter(id string, lease *lease) *Writer {
	return &Writer{store: s, id: id, token: rand.Text(), lease: lease, file: holdOpen(s.path)}
}

// claim puts this writer's token on the run, and adds what the last writer set aside.
func (w *Writer) claim() error {
	_, err := w.change(func(ts *trials, run *record.Run) error {
		saved := w.rescuedChange(run)
		run.History.Lease, w.created = w.token, run.Created
		return saved.apply(ts, run)
	})
	return err
}

// Commit makes a change durable, and returns the run as it then stands.
func (w *Writer) Commit(change Change) (run *record.Run, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var added []*record.Trial
	for _, t := range change.Trials {
		if t.Seq == 0 {
			added = append(added, t)
		}
	}
	err = w.whereverItIs(func() (err error) {
		run, err = w.change(func(ts *trials, run *record.Run) error {
			if err := w.verify(run); err != nil {
				return err
			}
			return change.apply(ts, run)
		})
		if err != nil {
			// The rollback undid the numbering of the new trials and texts.
			w.texts.forget()
			for _, t := range added {
				t.Seq = 0
			}
		}
		return err
	})
	return run, err
}

// Apply is Commit for a caller that has no use for the run.
func (w *Writer) Apply(change Change) error {
	_, err := w.Commit(change)
	return err
}

func (w *Writer) change(write func(*trials, *record.Run) error) (run *record.Run, err error) {
	transact := func(write func(*bolt.Tx) error) error { return w.store.transact(toWrite, write) }
	err = w.store.inRun(transact, w.id, func(data *bolt.Bucket) (err error) {
		run, err = changeRun(data, w.id, func(run *record.Run) error {
			err := write(openTrials(data, &w.texts), run)
			run.History.Commits++
			return err
		})
		return err
	})
	if err == nil {
		w.commits = run.History.Commits
	}
	return run, err
}

func (c *Change) apply(ts *trials, run *record.Run) (err error) {
	if len(c.Trials)+len(c.Readings) > 0 || c.Column != nil || c.Design != nil {
		run.History.Revision++
	}
	if err := ts.drop(run, c.Outdated); err != nil {
		return err
	}
	if c.Removed != "" {
		if err := ts.forgetEarlier(c.Removed); err != nil {
			return err
		}
	}
	for _, t := range c.Trials {
		if err := ts.put(run, t); err != nil {
			return err
		}
	}
	if err := ts.putReadings(run, c.Readings); err != nil {
		return err
	}
	if c.Column != nil && len(c.Column.Answers) > 0 {
		if err := ts.putColumn(run, c.Column); err != nil {
			return err
		}
	}
	if c.Recount {
		if err := ts.recount(&run.Counts); err != nil {
			return err
		}
	}
	for model, account := range c.Accounts {
		run.Charge(model, account)
	}
	if c.Run != nil {
		c.Run(run)
	}
	if c.Design != nil {
		run.History.Designed = run.History.Revision
		err = putDesign(ts.data, c.Design)
	}
	if c.PutBatch != nil {
		err = errors.Join(err, putJSON(ts.data.Bucket(batchesBucket), []byte(c.PutBatch.Token), c.PutBatch))
	}
	if c.DropBatch != "" {
		err = errors.Join(err, ts.data.Bucket(batchesBucket).Delete([]byte(c.DropBatch)))
	}
	return err
}

// Store is the database that holds the run now.
func (w *Writer) Store() *Store {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.store
}

// Close gives up the lease.
func (w *Writer) Close() {
	if !w.rescued {
		w.dropSpare()
	}
	w.release()
}

func (w *Writer) release() {
	w.lease.release()
	w.file.Close()
}

// Discard deletes the run, and gives up the lease.
func (w *Writer) Discard() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.release()
	err := w.whereverItIs(func() error {
		return w.store.inRun(w.store.update, w.id, func(data *bolt.Bucket) error {
			if _, err := changeRun(data, w.id, w.verify); err != nil {
				return err
			}
			return deleteRun(data.Tx(), w.id)
		})
	})
	if err == nil {
		w.lease.remove()
	}
	return err
}
