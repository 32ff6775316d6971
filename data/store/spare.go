package store

import (
	"errors"
	"fmt"
	"os"

	"examen/data/record"
)

// While a run is live, a spare file beside its lease reserves some disk space.
// When the database cannot grow, the answers that were in flight go there.

const (
	spareSize   = 1 << 20
	spareSuffix = ".spare"
)

// rescue is what the spare file holds, packed, after its length.
type rescue struct {
	Lease    string // the writer's token, which the run keeps only until the next writer claims it
	Commits  int    // a copy of the database with fewer is too old to take it
	Trials   []*record.Trial
	Readings []record.TrialReading
	Accounts map[string]record.Account
}

func (s *Store) sparePath(id string) string { return s.sidecar(id + spareSuffix) }

// reserveSpare closes the writer if it fails.
func (w *Writer) reserveSpare() error {
	if err := os.WriteFile(w.store.sparePath(w.id), make([]byte, spareSize), 0o600); err != nil {
		w.Close()
		return fmt.Errorf("no room on the disk for %s: %w; free some space, then try again", w.store.name, err)
	}
	return nil
}

func (w *Writer) dropSpare() { _ = os.Remove(w.lease.path + spareSuffix) }

// Rescue sets aside what Commit could not store, for the next Acquire. It is
// the writer's last act before Close.
func (w *Writer) Rescue(change Change) error {
	packed, err := pack(rescue{w.token, w.commits, change.Trials, change.Readings, change.Accounts})
	if err != nil {
		return err
	}
	// Truncating the file would give its blocks back to a disk that is full.
	file, err := os.OpenFile(w.lease.path+spareSuffix, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(key(uint64(len(packed))), packed...))
	err = errors.Join(err, file.Sync(), file.Close())
	w.rescued = err == nil
	return err
}

// rescuedChange is empty unless the run's last writer set something aside.
func (w *Writer) rescuedChange(run *record.Run) Change {
	var saved rescue
	err := unpack(readSpare(w.store.sparePath(w.id)), &saved)
	followsRun := saved.Lease == run.History.Lease && saved.Commits <= run.History.Commits
	if err != nil || !followsRun {
		return Change{}
	}
	return Change{Trials: saved.Trials, Readings: saved.Readings, Accounts: saved.Accounts}
}

// readSpare is empty for a file that is absent or unused.
func readSpare(path string) []byte {
	raw, err := os.ReadFile(path)
	if err != nil || len(raw) < 8 || numberOf(raw) > uint64(len(raw)-8) {
		return nil
	}
	return raw[8 : 8+numberOf(raw)]
}
