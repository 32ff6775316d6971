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

// A lease is a lock on a file in a hidden folder beside the database. The
// system drops it when the process ends, however that happens.

func (s *Store) sidecar(name string) string {
	return filepath.Join(filepath.Dir(s.path), "."+filepath.Base(s.path)+".leases", name)
}

func (s *Store) lease(id string) (*Writer, error) {
	path := s.sidecar(id)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// Not at the first try only: leased holds the lock for an instant.
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("run %s is %w", id, ErrInUse)
	} else if err != nil {
		return nil, err
	}
	return &Writer{store: s, id: id, lock: lock}, nil
}

func (s *Store) leased(id string) bool {
	lock := flock.New(s.sidecar(id), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
