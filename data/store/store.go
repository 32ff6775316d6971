// Package store keeps runs, trials, readings and tags in one bbolt file.
//
// The file is opened for one transaction at a time, and long reads go in short
// pages, so any number of processes can share it. Every record has a checksum.
// A file that is damaged, foreign or newer is refused and left as it is. One of
// an older format is migrated when it is opened.
package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// Format is the version of the layout that this package writes.
const Format = 2

var (
	// ErrNotFound means that there is no such run or trial.
	ErrNotFound = errors.New("not found")
	// ErrDamaged means that the file is cut short, altered, or no bbolt file.
	ErrDamaged = errors.New("damaged")
	// ErrBusy means that another program kept the file locked.
	ErrBusy = errors.New("locked by another program")
	// ErrInUse means that a live process holds the run.
	ErrInUse = errors.New("in use by a running examen")

	errOlderFormat = errors.New("it has an older format; open it again to migrate it")
)

var (
	metaBucket  = []byte("examen") // formatKey, unpurgedKey, codebookKey
	runsBucket  = []byte("runs")   // run number → Run
	dataBucket  = []byte("data")   // run number → a bucket laid out as in runs.go
	tagsBucket  = []byte("tags")   // run number, trial number, tag number → Tag
	formatKey   = []byte("format")
	unpurgedKey = []byte("unpurged") // present while free pages may hold deleted runs
)

// Store is a database file, which need not exist until a run is created. It is
// safe for concurrent use.
type Store struct {
	name     string       // as the user gave it
	original string       // with links resolved
	path     string       // the original, unless whyCopy is set
	mu       sync.RWMutex // lets this process's goroutines wait without polling the file's lock
	// whyCopy is set when path is a temporary copy of a file that could not be migrated.
	whyCopy  error
	migrated bool
}

func newStore(name, path string) *Store { return &Store{name: name, original: path, path: path} }

// Open checks a database for reading and changing what it holds.
func Open(path string) (*Store, error) {
	s, err := OpenToAdd(path)
	if err == nil && s.size() == 0 {
		time.Sleep(50 * time.Millisecond) // another process may be making it
		if s.size() == 0 {
			return nil, record.InputErrorf("%s is an empty file, not a database: "+
				"restore it from a copy, or delete it to start afresh", path)
		}
	}
	return s, err
}

// OpenToAdd is Open for a caller that makes a new run, and so can use an empty file.
func OpenToAdd(path string) (*Store, error) {
	s, err := locate(path)
	if err != nil {
		return nil, err
	}
	unpurged := false
	err = s.view(func(tx *bolt.Tx) error {
		unpurged = tx.Bucket(metaBucket).Get(unpurgedKey) != nil
		_, err := s.readRuns(tx)
		return err
	})
	if errors.Is(err, errOlderFormat) {
		err = s.migrate()
	}
	if err != nil {
		return nil, err
	}
	if unpurged {
		_ = s.purge() // an rm was cut short; if the file cannot be written, it can still be read
	}
	return s, nil
}

func locate(name string) (*Store, error) {
	path, err := resolve(name)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, record.InputErrorf("%s is not a database file", name)
	}
	return newStore(name, path), nil
}

// resolve follows links, even to a file that does not exist yet, so that every
// name for a database leads to the same leases.
func resolve(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		folder, file := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder + "."); err == nil {
			folder = resolved
		}
		path = filepath.Join(folder, file)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = folder + string(filepath.Separator) + target
		}
		path = target
	}
	return filepath.Abs(path)
}

// Migrated reports whether opening the file brought it up to this Format.
func (s *Store) Migrated() bool { return s.migrated }

// Close removes the temporary copy, if there is one.
func (s *Store) Close() {
	if s.whyCopy != nil {
		_ = os.RemoveAll(filepath.Dir(s.path))
	}
}

// Name is the file's path, as it was given.
func (s *Store) Name() string { return s.name }

// IsDatabase reports whether a path names this database or any other, so that
// nothing is written over it.
func IsDatabase(db, path string) bool {
	ours, _ := resolve(db)
	theirs, _ := resolve(path)
	if ours == theirs {
		return true
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const boltMagic, at = "\xed\xda\x0c\xed", 16
	magic := make([]byte, len(boltMagic))
	_, _ = file.ReadAt(magic, at) // a short file has none
	return string(magic) == boltMagic
}

// Revision changes with every commit, by any process.
func (s *Store) Revision() (revision int, err error) {
	err = s.view(func(tx *bolt.Tx) error {
		revision = tx.ID()
		return nil
	})
	return revision, err
}

// checkFormat refuses a file of any other format, and reports whether nothing has been written yet.
func (s *Store) checkFormat(tx *bolt.Tx) (blank bool, err error) {
	meta := tx.Bucket(metaBucket)
	if meta == nil {
		if first, _ := tx.Cursor().First(); first == nil {
			return true, nil
		}
		return false, record.InputErrorf("%s is another program's database, not examen's; "+
			"name another file with --db", s.name)
	}
	switch format, _ := strconv.Atoi(string(meta.Get(formatKey))); {
	case format > Format:
		return false, record.InputErrorf("%s has format %d, from a newer examen; "+
			"this one reads up to format %d, so upgrade it", s.name, format, Format)
	case format < 1:
		return false, fmt.Errorf("%w: it has no format version", ErrDamaged)
	case format < Format:
		return false, errOlderFormat
	}
	return false, nil
}

func layOut(tx *bolt.Tx) error {
	for _, name := range [][]byte{metaBucket, runsBucket, dataBucket, tagsBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	_ = os.Chmod(tx.DB().Path(), 0o600) // for a file that was made empty beforehand; some file systems have no modes
	return tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(Format)))
}
