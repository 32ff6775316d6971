package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// Backup copies a database to a new file, in the format that it has. Runs may be live meanwhile.
func Backup(db, path string) error {
	s, err := locate(db)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return record.InputErrorf("%s exists already; name a new file", path)
	}
	if s.size() <= 0 {
		return record.InputErrorf("%s holds no runs yet", s.name)
	}
	err = writeWhole(path, s.copyTo)
	failure, ok := errors.AsType[*fs.PathError](err)
	if ok && failure.Path == partialName(path) {
		return record.InputErrorf("%s: %w", path, failure.Err)
	}
	return err
}

// copyTo writes a consistent copy of the file. Writers wait until it ends.
func (s *Store) copyTo(w io.Writer) error {
	return s.viewAnyFormat(func(tx *bolt.Tx) error {
		if _, err := s.checkFormat(tx); err != nil && !errors.Is(err, errOlderFormat) {
			return err
		}
		_, err := tx.WriteTo(w)
		return err
	})
}

// partialName is where a file is written until it is whole.
func partialName(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".partial")
}

// writeWhole makes a private file, which a crash leaves either whole or absent.
func writeWhole(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(partialName(path), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return moveInto(path)
}

func moveInto(path string) error {
	if err := os.Rename(partialName(path), path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // some systems cannot sync a folder
		folder.Close()
	}
	return nil
}

// rewrite replaces the file with a fresh one. It holds the lock throughout, and
// a crash leaves the old file as it was.
func (s *Store) rewrite(fill func(to, from *bolt.DB) error) error {
	return s.with(toWrite, func(from *bolt.DB, file fs.FileInfo) error {
		partial := partialName(s.path)
		defer os.Remove(partial)
		if err := fillNew(partial, func(to *bolt.DB) error { return fill(to, from) }); err != nil {
			return err
		}
		_ = os.Chmod(partial, file.Mode().Perm()) // some file systems have no modes
		keepOwner(partial, file)
		if runtime.GOOS == "windows" {
			from.Close() // Windows cannot replace a file that any process has open
		}
		return moveInto(s.path)
	})
}

// beingRewritten reports whether a rewrite is under way and still writing, in which case others wait for it.
func (s *Store) beingRewritten() bool {
	info, err := os.Stat(partialName(s.path))
	return err == nil && time.Since(info.ModTime()).Abs() < lockPatience
}

func fillNew(path string, fill func(*bolt.DB) error) error {
	_ = os.Remove(path) // what a crash left
	to, err := bolt.Open(path, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true})
	if err != nil {
		return err
	}
	defer to.Close()
	to.AllocSize = growthStep
	if err := fill(to); err != nil {
		return err
	}
	return to.Sync()
}
