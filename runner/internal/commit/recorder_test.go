package commit

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"examen/data/record"
	"examen/data/store"
)

const savers = 50

type job struct {
	commits atomic.Int64
	halted  atomic.Bool
}

func (*job) Stamp(*record.Run)                     {}
func (j *job) Committed(*record.Run, store.Change) { j.commits.Add(1) }
func (*job) Polled(*record.Run)                    {}
func (j *job) Halt(error)                          { j.halted.Store(true) }
func (*job) Waiting(error) bool                    { return true }
func (*job) TrialsInFlight() int                   { return savers }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T) (*store.Store, *store.Writer, *Recorder, *job) {
	db, err := store.OpenToAdd(filepath.Join(t.TempDir(), "examen.db"))
	must(t, err)
	writer, err := db.Create(&record.Run{}, &record.Design{})
	must(t, err)
	j := &job{}
	recorder := New(j, writer)
	go recorder.Run()
	return db, writer, recorder, j
}

// saveAll has each saver save a trial that cost a dollar.
func saveAll(recorder *Recorder, saved func(*record.Trial, error)) {
	var all sync.WaitGroup
	for range savers {
		all.Go(func() {
			trial := &record.Trial{}
			saved(trial, recorder.Save(store.Change{Trials: []*record.Trial{trial}, Accounts: map[string]record.Account{"m": {CostUSD: 1}}}))
		})
	}
	all.Wait()
}

func checkAllStored(t *testing.T, db *store.Store) {
	t.Helper()
	run, err := db.Run("1")
	must(t, err)
	if run.Counts.Stored != savers || run.Accounts["m"].CostUSD != savers {
		t.Errorf("%d trials, for $%v", run.Counts.Stored, run.Accounts["m"].CostUSD)
	}
}

func TestSavesShareCommitsAndEachIsStoredWhenItReturns(t *testing.T) {
	db, writer, recorder, j := start(t)
	defer writer.Close()
	saveAll(recorder, func(trial *record.Trial, err error) {
		if _, absent := db.Trial("1", trial.Seq); err != nil || absent != nil {
			t.Error(err, absent)
		}
	})
	must(t, recorder.Close())
	checkAllStored(t, db)
	if j.commits.Load() >= savers {
		t.Errorf("%d commits", j.commits.Load())
	}
}

func TestWhatCannotBeCommittedHaltsTheJobAndReachesTheNextWriter(t *testing.T) {
	db, writer, recorder, j := start(t)
	whole, err := os.ReadFile(db.Name())
	must(t, err)
	must(t, os.WriteFile(db.Name(), make([]byte, len(whole)), 0o600))
	saveAll(recorder, func(_ *record.Trial, err error) {
		if err == nil {
			t.Error("a save seemed to work")
		}
	})
	if recorder.Close() == nil || !j.halted.Load() {
		t.Error("the job was not told")
	}
	writer.Close()

	must(t, os.WriteFile(db.Name(), whole, 0o600))
	writer, err = db.Acquire("1")
	must(t, err)
	writer.Close()
	checkAllStored(t, db)
}
