// Package store keeps runs, trials and tags in one bbolt file.
//
// The file is opened for one transaction at a time, and long reads go in short
// pages, so any number of processes can share it. Every record has a checksum.
// A file that is damaged, foreign or newer is refused and left as it is.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"examen/data/record"
)

// Format is the version of the layout that this package writes.
const Format = 1

var (
	// ErrNotFound means that there is no such run or trial.
	ErrNotFound = errors.New("not found")
	// ErrDamaged means that the file is cut short, altered, or no bbolt file.
	ErrDamaged = errors.New("damaged")
	// ErrBusy means that another program kept the file locked.
	ErrBusy = errors.New("locked by another program")
	// ErrInUse means that a live process holds the run.
	ErrInUse = errors.New("in use by a running examen")
)

var (
	metaBucket = []byte("examen") // format
	runsBucket = []byte("runs")   // run number → Run
	dataBucket = []byte("data")   // run number → a bucket laid out as in runs.go
	tagsBucket = []byte("tags")   // run number, trial number, tag number → Tag
	formatKey  = []byte("format")
)

const (
	lockPatience = 30 * time.Second
	lockPoll     = 500 * time.Microsecond // bbolt's own 50 ms would miss a busy writer's gaps
	growthStep   = 256 << 10
)

// Store is a database file, which need not exist until something is written.
// It is safe for concurrent use, and holds nothing that needs closing.
type Store struct {
	name, path string       // as the user gave it, and with links resolved
	mu         sync.RWMutex // spares this process's goroutines the polling
}

// Open checks a database for reading and changing what it holds.
func Open(path string) (*Store, error) {
	s, err := OpenToAdd(path)
	if err == nil && s.size() == 0 {
		time.Sleep(50 * time.Millisecond) // another process may be making it
		if s.size() == 0 {
			return nil, record.InputErrorf("%s is an empty file, not a database: restore it from a copy, or delete it to start afresh", path)
		}
	}
	return s, err
}

// OpenToAdd is Open for a caller that makes a new run, and so can use an empty file.
func OpenToAdd(path string) (*Store, error) {
	resolved, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if target, err := filepath.EvalSymlinks(resolved); err == nil {
		resolved = target
	}
	if info, err := os.Stat(resolved); err == nil && !info.Mode().IsRegular() {
		return nil, record.InputErrorf("%s is not a database file", path)
	}
	s := &Store{name: path, path: resolved}
	if _, err := s.Runs(); err != nil {
		return nil, err
	}
	return s, nil
}

// Name is the file's path, as it was given.
func (s *Store) Name() string { return s.name }

// SameFile reports whether a path names a database, so that nothing is written over it.
func SameFile(db, path string) bool {
	ours, _ := os.Stat(db)
	theirs, _ := os.Stat(path)
	return os.SameFile(ours, theirs) || filepath.Clean(path) == filepath.Clean(db)
}

// Revision changes with every commit, by any process.
func (s *Store) Revision() (revision int, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		revision = tx.ID()
		return nil
	})
	return revision, err
}

// size is −1 when there is no file.
func (s *Store) size() int64 {
	info, err := os.Stat(s.path)
	if err != nil {
		return -1
	}
	return info.Size()
}

// view skips read when nothing has been written yet.
func (s *Store) view(read func(*bolt.Tx) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.size() <= 0 {
		return nil
	}
	return s.with(bolt.Options{ReadOnly: true}, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error {
			if blank, err := s.vet(tx); blank || err != nil {
				return err
			}
			return read(tx)
		})
	})
}

func (s *Store) update(write func(*bolt.Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.with(bolt.Options{}, func(db *bolt.DB) error {
		db.AllocSize = growthStep
		return db.Update(func(tx *bolt.Tx) error {
			blank, err := s.vet(tx)
			if blank {
				err = s.layOut(tx)
			}
			if err != nil {
				return err
			}
			return write(tx)
		})
	})
}

// with holds the file open, and so locked, for the length of use.
func (s *Store) with(options bolt.Options, use func(*bolt.DB) error) (err error) {
	// bbolt trusts its pages: a damaged one panics, and a missing one faults.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
		err = s.explain(err)
	}()
	options.Timeout, options.NoStatistics = time.Nanosecond, true
	for start := time.Now(); time.Since(start) < lockPatience; time.Sleep(lockPoll + time.Since(start)/50) {
		db, err := bolt.Open(s.path, 0o600, &options)
		if errors.Is(err, bolterrors.ErrTimeout) {
			continue
		}
		if _, fromSystem := errors.AsType[*fs.PathError](err); err != nil && !fromSystem && options.ReadOnly {
			return fmt.Errorf("%w, or not an examen database: %w", ErrDamaged, err)
		} else if err != nil {
			return err
		}
		defer db.Close()
		return use(db)
	}
	return ErrBusy
}

func (s *Store) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, record.ErrInput):
		return err
	case errors.Is(err, ErrDamaged):
		return record.InputErrorf("%s is %w. It was left as it is; restore it from a copy, or name another file with --db", s.name, err)
	}
	return fmt.Errorf("%s: %w", s.name, err)
}

func (s *Store) vet(tx *bolt.Tx) (blank bool, err error) {
	if !tx.Writable() && s.size() < tx.Size() {
		return false, fmt.Errorf("%w: cut short at %d of %d bytes", ErrDamaged, s.size(), tx.Size())
	}
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		if first, _ := tx.Cursor().First(); first == nil {
			return true, nil
		}
		return false, record.InputErrorf("%s is another program's database, not examen's; name another file with --db", s.name)
	}
	switch format, _ := strconv.Atoi(string(meta.Get(formatKey))); {
	case format > Format:
		return false, record.InputErrorf("%s has format %d, from a newer examen; this one reads up to format %d, so upgrade it", s.name, format, Format)
	case format < 1:
		return false, fmt.Errorf("%w: it has no format version", ErrDamaged)
	}
	return false, nil
}

func (s *Store) layOut(tx *bolt.Tx) error {
	for _, name := range [][]byte{metaBucket, runsBucket, dataBucket, tagsBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	_ = os.Chmod(s.path, 0o600) // for a file that was made empty beforehand; some file systems have no modes
	return tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(Format)))
}
