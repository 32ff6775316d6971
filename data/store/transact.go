package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"examen/data/record"
)

const (
	lockPatience = 30 * time.Second
	lockPoll     = 500 * time.Microsecond // bbolt's own 50 ms would miss a busy writer's gaps
	growthStep   = 256 << 10
)

// access says how the file is opened.
type access int

const (
	toRead access = iota
	toWrite
	toCreate
)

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
	if s.size() <= 0 {
		return nil
	}
	return s.viewAnyFormat(func(tx *bolt.Tx) error {
		if blank, err := s.checkFormat(tx); blank || err != nil {
			return err
		}
		return read(tx)
	})
}

func (s *Store) viewAnyFormat(read func(*bolt.Tx) error) error {
	return s.with(toRead, func(db *bolt.DB, file fs.FileInfo) error {
		return db.View(func(tx *bolt.Tx) error {
			if file.Size() < tx.Size() {
				return fmt.Errorf("%w: cut short at %d of %d bytes", ErrDamaged, file.Size(), tx.Size())
			}
			return read(tx)
		})
	})
}

// update writes to the file. It refuses when the store is a temporary copy, where the change would be lost.
func (s *Store) update(write func(*bolt.Tx) error) error {
	if err := s.checkWritable(); err != nil {
		return err
	}
	return s.transact(toWrite, write)
}

func (s *Store) checkWritable() error {
	if s.whyCopy != nil {
		return record.InputErrorf("%s can only be read: it has format 1, and could not be migrated (%w)",
			s.name, s.whyCopy)
	}
	return nil
}

func (s *Store) transact(how access, write func(*bolt.Tx) error) error {
	return s.with(how, func(db *bolt.DB, _ fs.FileInfo) error {
		db.AllocSize = growthStep
		return db.Update(func(tx *bolt.Tx) error {
			blank, err := s.checkFormat(tx)
			if blank {
				err = layOut(tx)
			}
			if err != nil {
				return err
			}
			return write(tx)
		})
	})
}

// WhileIdle calls f at a moment when this store has no lock on its file, and takes none until f returns.
func (s *Store) WhileIdle(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

// with holds the file open, and so locked, for the length of use.
func (s *Store) with(how access, use func(*bolt.DB, fs.FileInfo) error) (err error) {
	if how == toRead {
		s.mu.RLock()
		defer s.mu.RUnlock()
	} else {
		s.mu.Lock()
		defer s.mu.Unlock()
	}
	// bbolt trusts its pages: a damaged one panics, and a missing one faults.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = panicError(cause)
		}
		err = s.explain(err)
	}()
	for start := time.Now(); time.Since(start) < lockPatience || s.beingRewritten(); {
		db, file, err := s.lock(how)
		if errors.Is(err, ErrBusy) {
			time.Sleep(lockPoll + min(time.Since(start), lockPatience)/50)
			continue
		} else if err != nil {
			return err
		}
		defer db.Close()
		return use(db, file)
	}
	return ErrBusy
}

// lock opens the file, or fails at once with ErrBusy.
func (s *Store) lock(how access) (*bolt.DB, fs.FileInfo, error) {
	var file *os.File
	options := bolt.Options{ReadOnly: how == toRead, Timeout: time.Nanosecond, NoStatistics: true}
	options.OpenFile = func(name string, flag int, mode fs.FileMode) (_ *os.File, err error) {
		if how != toCreate {
			flag &^= os.O_CREATE
		}
		file, err = os.OpenFile(name, flag, mode)
		return file, err
	}
	db, err := bolt.Open(s.path, 0o600, &options)
	_, fromSystem := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, nil, ErrBusy
	case err != nil && !fromSystem && how == toRead:
		return nil, nil, fmt.Errorf("%w, or not an examen database: %w", ErrDamaged, err)
	case err != nil:
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && how != toRead && !isAt(info, s.path) {
		err = ErrBusy // a compaction replaced the file just before the lock was free
	}
	if err != nil {
		db.Close()
		return nil, nil, err
	}
	return db, info, nil
}

func isAt(file fs.FileInfo, path string) bool {
	there, err := os.Stat(path)
	return err == nil && os.SameFile(file, there)
}

// panicError blames the file only for a memory fault, or a panic in bbolt's own
// code. It must be called by the deferred function that recovered.
func panicError(cause any) error {
	_, fault := cause.(interface{ Addr() uintptr })
	origin := panicOrigin()
	if fault || strings.HasPrefix(origin, "go.etcd.io/bbolt") {
		return fmt.Errorf("%w: %v", ErrDamaged, cause)
	}
	return fmt.Errorf("a bug in examen (%s: %v); the database is as it was", origin, cause)
}

// panicOrigin names the function that panicked.
func panicOrigin() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for panicking := false; ; {
		frame, more := frames.Next()
		standard := !strings.HasPrefix(frame.Function, "examen/") && !strings.HasPrefix(frame.Function, "go.etcd.io/")
		if !more || panicking && !standard {
			return frame.Function
		}
		panicking = panicking || frame.Function == "runtime.gopanic"
	}
}

func (s *Store) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, record.ErrInput):
		return err
	case errors.Is(err, ErrDamaged):
		return record.InputErrorf("%s is %w. It was left as it is; "+
			"restore it from a copy, or name another file with --db", s.name, err)
	}
	return fmt.Errorf("%s: %w", s.name, err)
}
