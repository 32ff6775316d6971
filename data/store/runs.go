package store

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// What a run's bucket holds.
var (
	designKey       = []byte("design")
	setupKey        = []byte("setup")     // absent unless its scenario has a setup
	reportKey       = []byte("report")    // a cache, which may be absent or stale
	itemsBucket     = []byte("items")     // dataset number, chunk number → packed items
	summariesBucket = []byte("summaries") // trial number → summary
	bodiesBucket    = []byte("bodies")    // trial number → the rest of the trial
	textsBucket     = []byte("texts")     // text number → a prompt that trials share
	readingsBucket  = []byte("readings")  // as in readings.go
	batchesBucket   = []byte("batches")   // token → Batch
)

// Create stores a new run with its design and items, gives it its ID, and
// returns its writer, which holds the run's lease.
func (s *Store) Create(run *record.Run, design *record.Design) (*Writer, error) {
	chunks, err := packItems(design) // before the lock is taken
	if err != nil {
		return nil, err
	}
	if err := s.checkWritable(); err != nil {
		return nil, err
	}
	var w *Writer
	err = s.transact(toCreate, func(tx *bolt.Tx) error {
		if err := s.dropAbandonedImports(tx); err != nil {
			return err
		}
		n, err := tx.Bucket(runsBucket).NextSequence()
		if err != nil {
			return err
		}
		run.ID = strconv.FormatUint(n, 10)
		lease, err := takeLease(s.sidecar(run.ID))
		if err != nil {
			return inUse(run.ID, err)
		}
		w = s.newWriter(run.ID, lease)
		run.History.Lease, w.created = w.token, run.Created
		data, err := createRun(tx, run, design)
		if err != nil {
			return err
		}
		for _, chunk := range chunks {
			if err := data.Bucket(itemsBucket).Put(chunk.key, chunk.packed); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		if w != nil {
			w.Close()
		}
		return nil, err
	}
	w.texts.share(design)
	return w, w.reserveSpare()
}

// runBuckets are those that every run has.
var runBuckets = [][]byte{itemsBucket, summariesBucket, bodiesBucket, textsBucket, readingsBucket, batchesBucket}

func createRun(tx *bolt.Tx, run *record.Run, design *record.Design) (*bolt.Bucket, error) {
	data, err := tx.Bucket(dataBucket).CreateBucket(runKey(run.ID))
	if err != nil {
		return nil, err
	}
	for _, name := range runBuckets {
		if _, err := data.CreateBucket(name); err != nil {
			return nil, err
		}
	}
	return data, errors.Join(putDesign(data, design), putJSON(tx.Bucket(runsBucket), runKey(run.ID), run))
}

func putDesign(data *bolt.Bucket, design *record.Design) error {
	packed, err := pack(design)
	if err != nil {
		return err
	}
	if err := data.Put(designKey, packed); err != nil || design.Setup == nil {
		return err
	}
	if packed, err = pack(design.Setup); err != nil {
		return err
	}
	return data.Put(setupKey, packed)
}

// Setup is nil for a run that has none.
func (s *Store) Setup(id string) (setup record.Setup, err error) {
	err = s.inRun(s.view, id, func(data *bolt.Bucket) error {
		if packed := data.Get(setupKey); packed != nil {
			return unpack(packed, &setup)
		}
		return nil
	})
	return setup, err
}

func runKey(id string) []byte {
	n, _ := strconv.ParseUint(id, 10, 64) // no run has the number 0
	return key(n)
}

func (s *Store) noRun(id string) error {
	return record.InputErrorf("%s: run %q %w; `examen runs` lists them", s.name, id, ErrNotFound)
}

// inRun runs use in a transaction, with the run's bucket.
func (s *Store) inRun(transact func(func(*bolt.Tx) error) error, id string, use func(data *bolt.Bucket) error) error {
	return s.inUncheckedRun(transact, id, func(data *bolt.Bucket) error {
		for _, name := range runBuckets {
			if data.Bucket(name) == nil {
				return fmt.Errorf("%w: run %s has lost its %s", ErrDamaged, id, name)
			}
		}
		return use(data)
	})
}

// inUncheckedRun is inRun even if buckets are missing, so that a damaged run can be named and deleted.
func (s *Store) inUncheckedRun(
	transact func(func(*bolt.Tx) error) error, id string, use func(data *bolt.Bucket) error,
) error {
	found := false
	err := transact(func(tx *bolt.Tx) error {
		data := tx.Bucket(dataBucket).Bucket(runKey(id))
		if found = data != nil; !found {
			return s.noRun(id)
		}
		return use(data)
	})
	if err == nil && !found {
		return s.noRun(id)
	}
	return err
}

// Runs lists every run, newest first.
func (s *Store) Runs() (runs []*record.Run, err error) {
	err = s.view(func(tx *bolt.Tx) (err error) {
		runs, err = s.readRuns(tx)
		return err
	})
	return runs, err
}

func (s *Store) readRuns(tx *bolt.Tx) (runs []*record.Run, err error) {
	cursor := tx.Bucket(runsBucket).Cursor()
	for k, value := cursor.Last(); k != nil; k, value = cursor.Prev() {
		run, err := s.readRun(value)
		if err != nil {
			return nil, err
		}
		if !run.Importing {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// Run finds a run by its ID.
func (s *Store) Run(id string) (run *record.Run, err error) {
	err = s.inUncheckedRun(s.view, id, func(data *bolt.Bucket) (err error) {
		run, err = s.readRun(data.Tx().Bucket(runsBucket).Get(runKey(id)))
		return err
	})
	return run, err
}

// storedRun reads a run with the status that was written, whether or not its process lives.
func (s *Store) storedRun(id string) (run *record.Run, err error) {
	err = s.inUncheckedRun(s.view, id, func(data *bolt.Bucket) error {
		run, err = decodeRun(data.Tx().Bucket(runsBucket).Get(runKey(id)))
		return err
	})
	return run, err
}

// Named finds the run that a user means: by ID, the newest of a study, or the
// newest of all when the name is empty.
func (s *Store) Named(name string) (*record.Run, error) {
	runs, err := s.Runs()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(runs, func(run *record.Run) bool { return run.ID == name || name == "" })
	if i < 0 {
		i = slices.IndexFunc(runs, func(run *record.Run) bool { return run.Study == name })
	}
	switch {
	case i >= 0:
		return runs[i], nil
	case name == "":
		return nil, record.InputErrorf("%s holds no runs yet; try `examen run demo`", s.name)
	}
	return nil, s.noRun(name)
}

// readRun is called inside a transaction, so the run cannot end between the
// reading of its status and the test of its lease.
func (s *Store) readRun(value []byte) (*record.Run, error) {
	run, err := decodeRun(value)
	if err != nil {
		return nil, err
	}
	if run.Status.Live() && !s.leased(run.ID) {
		run.Status, run.Reason = record.Stopped, "its process ended"
	}
	return run, nil
}

// Update changes a run's record.
func (s *Store) Update(id string, change func(*record.Run)) error {
	return s.inRun(s.update, id, func(data *bolt.Bucket) error {
		_, err := changeRun(data, id, func(run *record.Run) error {
			change(run)
			return nil
		})
		return err
	})
}

func changeRun(data *bolt.Bucket, id string, change func(*record.Run) error) (*record.Run, error) {
	runs := data.Tx().Bucket(runsBucket)
	run, err := decodeRun(runs.Get(runKey(id)))
	if err != nil {
		return nil, err
	}
	if err := change(run); err != nil {
		return nil, err
	}
	return run, putJSON(runs, runKey(id), run)
}

// Design is a run's design, without its items.
func (s *Store) Design(id string) (design *record.Design, err error) {
	err = s.inRun(s.view, id, func(data *bolt.Bucket) error {
		design, err = decodeDesign(data.Get(designKey))
		return err
	})
	return design, err
}

// CachedReport fills in what CacheReport last stored, if anything.
func (s *Store) CachedReport(id string, report any) error {
	return s.inRun(s.view, id, func(data *bolt.Bucket) error {
		if packed := data.Get(reportKey); packed != nil {
			return unpack(packed, report)
		}
		return nil
	})
}

// CacheReport keeps figures that took long to work out.
func (s *Store) CacheReport(id string, report any) error {
	packed, err := pack(report)
	if err != nil {
		return err
	}
	return s.inRun(s.update, id, func(data *bolt.Bucket) error { return data.Put(reportKey, packed) })
}

// Batches lists the batches of a run whose results are still to be stored.
func (s *Store) Batches(id string) (batches []record.Batch, err error) {
	err = s.inRun(s.view, id, func(data *bolt.Bucket) error {
		return data.Bucket(batchesBucket).ForEach(func(_, value []byte) error {
			batches = append(batches, record.Batch{})
			return fromJSON(value, &batches[len(batches)-1])
		})
	})
	return batches, err
}
