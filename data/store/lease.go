package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lease is a lock on a file in a hidden folder beside the database. The system
// drops it when the process ends, however that happens.
type lease struct {
	path string
	lock *flock.Flock
}

// RenewEvery is how often a long-lived writer must call Check.
const RenewEvery = 200 * time.Millisecond

func sidecarOf(db, name string) string {
	return filepath.Join(filepath.Dir(db), "."+filepath.Base(db)+".leases", name)
}

func (s *Store) sidecar(name string) string { return sidecarOf(s.path, name) }

// takeLease fails with ErrInUse if a live process has it.
func takeLease(path string) (*lease, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// It tries for a while, because leased takes the same lock for an instant.
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrInUse
	} else if err != nil {
		return nil, err
	}
	return &lease{path, lock}, nil
}

func inUse(id string, err error) error {
	if errors.Is(err, ErrInUse) {
		return fmt.Errorf("run %s is %w", id, err)
	}
	return err
}

// leaseOf takes a stored run's lease. If that was deleted while the run seems
// live, its holder first gets the time to renew it.
func (s *Store) leaseOf(id string) (*lease, error) {
	run, err := s.storedRun(id)
	if err != nil {
		return nil, err
	}
	_, absent := os.Stat(s.sidecar(run.ID))
	if absent != nil && run.Status.Live() && run.History.Lease != "" {
		time.Sleep(5 * RenewEvery)
	}
	lease, err := takeLease(s.sidecar(run.ID))
	return lease, inUse(run.ID, err)
}

// renew makes the lease's file again if it was deleted, unless the database's folder has gone too.
func (l *lease) renew() {
	if _, err := os.Stat(l.path); err == nil {
		return
	}
	databaseFolder := filepath.Dir(filepath.Dir(l.path))
	if _, err := os.Stat(databaseFolder); err == nil {
		l.moveTo(l.path)
	}
}

// moveTo does without a lease if it cannot have the new one: the writer still
// notices another before it writes.
func (l *lease) moveTo(path string) {
	l.release() // first, since it may be the same file in a folder that was renamed
	l.path = path
	if taken, err := takeLease(path); err == nil {
		*l = *taken
	}
}

func (l *lease) release() { _ = l.lock.Close() }

// remove deletes the files of a deleted run. That is safe, since a run's number is never used again.
func (l *lease) remove() {
	_ = os.Remove(l.path + spareSuffix)
	_ = os.Remove(l.path)
}

// leased reports whether a live process holds a run. It looks beside the user's file,
// even when the store reads a copy of it.
func (s *Store) leased(id string) bool {
	lock := flock.New(sidecarOf(s.original, id), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
