package store

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"examen/data/record"
)

// A live database can be moved away, deleted, or replaced by another. There is one
// rule: a writer stays with the file that it has open, and never writes into another.
// If that file has no name that can be found, the writer saves a copy under a new one.

var (
	errTakenOver   = errors.New("another process has taken the run over")
	errOverwritten = errors.New("another file was copied over it while the run was live")
)

// verify checks that a stored run is as this writer left it.
func (w *Writer) verify(run *record.Run) error {
	switch {
	case !run.Created.Equal(w.created), run.History.Commits < w.commits:
		return errOverwritten
	case run.History.Lease != w.token, run.History.Commits > w.commits:
		return errTakenOver
	}
	return nil
}

// ownRun reads the writer's run from the file that is at the store's path now.
func (w *Writer) ownRun() (*record.Run, error) {
	run, err := w.store.storedRun(w.id)
	if errors.Is(err, ErrNotFound) {
		return nil, errOverwritten
	} else if err != nil {
		return nil, err
	}
	return run, w.verify(run)
}

// On Windows an open file could not be compacted, so there a move is only an error.
const canHoldOpen = runtime.GOOS != "windows"

// holdOpen is nil where the file cannot be kept open.
func holdOpen(path string) *os.File {
	if !canHoldOpen {
		return nil
	}
	file, _ := os.Open(path)
	return file
}

func fileIsAt(file *os.File, path string) bool {
	info, err := file.Stat()
	return err == nil && isAt(info, path)
}

func (w *Writer) inPlace() bool { return w.file == nil || fileIsAt(w.file, w.store.path) }

// whereverItIs calls use with the store on the file that has the writer's run.
func (w *Writer) whereverItIs(use func() error) (err error) {
	w.lease.renew()
	for err == nil {
		if !w.inPlace() {
			err = w.findFile()
			continue
		}
		switch err = use(); {
		case err == nil:
			return nil
		case !w.inPlace(): // it moved meanwhile
			err = nil
		case errors.Is(err, errTakenOver):
			err = w.saveCopy(w.store.copyTo)
		}
	}
	return err
}

// findFile is called when the writer's open file is no longer at the store's path.
func (w *Writer) findFile() error {
	there := holdOpen(w.store.path)
	_, err := w.ownRun()
	if err == nil && fileIsAt(there, w.store.path) { // a compaction made a new file
		there, w.file = w.file, there
	}
	there.Close()
	if err == nil || errors.Is(err, ErrBusy) {
		return err
	}
	path, _ := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", w.file.Fd())) // only Linux can tell
	if fileIsAt(w.file, path) {
		w.moveTo(path)
		return nil
	}
	return w.saveCopy(func(copied io.Writer) error {
		_, err := io.Copy(copied, io.NewSectionReader(w.file, 0, math.MaxInt64))
		return err
	})
}

func (w *Writer) saveCopy(write func(io.Writer) error) error {
	path := w.store.path + ".recovered-" + time.Now().Format("20060102-150405") + "-" + w.id
	copied, err := writeAndHold(path, write)
	if err != nil {
		return fmt.Errorf("%s was replaced, and could not be saved: %w", w.store.name, err)
	}
	w.file.Close()
	w.file = copied
	w.moveTo(path)
	if err := w.claim(); w.inPlace() {
		return err
	}
	return nil // the copy has gone too, and the caller saves it again
}

// writeAndHold tries several times, since the folder may still be being deleted, and the new file with it.
func writeAndHold(path string, write func(io.Writer) error) (held *os.File, err error) {
	const tries = 20
	for range tries {
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // the write says if it cannot be made
		if err = writeWhole(path, write); err == nil && canHoldOpen {
			held, err = os.Open(path)
		}
		if !errors.Is(err, os.ErrNotExist) {
			break
		}
	}
	return held, err
}

// moveTo takes the lease along, since the old one would now block another database's run.
func (w *Writer) moveTo(path string) {
	w.moved = fmt.Errorf("%s was moved, replaced or taken over; the run is whole in %s, so resume with --db %[2]s",
		w.store.name, path)
	w.store = newStore(path, path)
	w.dropSpare()
	w.lease.moveTo(w.store.sidecar(w.id))
}

// Check reads the run, wherever it is now, and renews its lease if that was deleted.
func (w *Writer) Check() (run *record.Run, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	err = w.whereverItIs(func() (err error) {
		run, err = w.ownRun()
		return err
	})
	return run, err
}

// Trials is the store's Trials, wherever the run is now.
func (w *Writer) Trials(seqs []uint64) (found []*record.Trial, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	err = w.whereverItIs(func() (err error) {
		found, err = w.store.Trials(w.id, seqs)
		if err != nil || w.inPlace() {
			return err
		}
		return errOverwritten // they may be another database's, so they are read again
	})
	return found, err
}

// Moved says where the run is now, if it is no longer where it began.
func (w *Writer) Moved() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.moved
}
