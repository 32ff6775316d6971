//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"examen/data/record"
)

// fileTree is the writable files as the supervisor last saw them. Paths in the
// workspace are relative to it, and the others are absolute.
type fileTree map[string]fileState

type fileState struct {
	mode     fs.FileMode
	hash     uint64
	inode    uint64
	modified syscall.Timespec
}

var hashSeed = maphash.MakeSeed()

// scan is one pass over the files. It reads every one, since times can be forged.
type scan struct {
	Limits
	before, now fileTree
	bytes       int64
	changes     []record.FileChange
}

// changes lists what has been written, moved or removed since it was last called.
func (t *fileTree) changes(limits Limits) ([]record.FileChange, error) {
	s := &scan{Limits: limits, before: *t, now: fileTree{}}
	for _, root := range writable {
		if err := errors.Join(os.Chmod(root, 0o755), s.folder(root)); err != nil {
			return nil, err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.before)) {
		if _, remains := s.now[path]; !remains {
			gone := record.File{Path: path, Mode: s.before[path].mode}
			s.changes = append(s.changes, record.FileChange{File: gone, Removed: true})
		}
	}
	*t = s.now
	return s.changes, nil
}

func (s *scan) folder(path string) error {
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		// A background job may remove a file at any time.
		if err := s.entry(filepath.Join(path, entry.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (s *scan) entry(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if len(s.now) > s.files() { // which an engine's disks do not limit
		return fmt.Errorf("there are more than the limit of %d files", s.files())
	}
	mode, content := info.Mode()&(fs.ModeType|fs.ModePerm), []byte(nil)
	if (mode.IsDir() && mode&0o500 != 0o500) || (mode.IsRegular() && mode&0o400 == 0) {
		_ = os.Chmod(path, mode|0o500) // or else reading fails, below
		defer func() { _ = os.Chmod(path, mode) }()
	}
	switch mode.Type() {
	case fs.ModeDir:
		s.note(path, mode, nil, &syscall.Stat_t{})
		return s.folder(path)
	case fs.ModeSymlink:
		var target string
		target, err = os.Readlink(path)
		content = []byte(target)
	case 0:
		content, err = s.read(path, info.Size())
	default: // a pipe or a socket holds nothing
		return nil
	}
	if err == nil {
		s.note(path, mode, content, info.Sys().(*syscall.Stat_t))
	}
	return err
}

func (s *scan) read(path string, size int64) ([]byte, error) {
	// Sparse files and hard links can add up to more than the disk holds.
	if s.bytes += min(size, past(s.DiskMB)); s.bytes > int64(s.DiskMB)<<20 {
		return nil, fmt.Errorf("the files are larger than the limit of %d MiB", s.DiskMB)
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, size)
	n, _ := io.ReadFull(file, content) // it may have shrunk
	return content[:n], nil
}

func (s *scan) note(path string, mode fs.FileMode, content []byte, stat *syscall.Stat_t) {
	path = strings.TrimPrefix(path, Folder+"/")
	before, now := s.before[path], fileState{mode, maphash.Bytes(hashSeed, content), stat.Ino, stat.Mtim}
	s.now[path] = now
	if stat.Atim == stat.Mtim { // reading moves neither, so only `touch` has set both
		before.modified = now.modified
	}
	if now != before {
		s.changes = append(s.changes, record.FileChange{File: record.File{Path: path, Mode: mode, Content: content}})
	}
}

// keepAccessTimes does for an engine's disks what the option noatime would, which Podman may refuse.
func keepAccessTimes() {
	const noAccessTimes = 0x80 // FS_NOATIME_FL, which new files inherit
	for _, folder := range writable {
		if file, err := os.Open(folder); err == nil {
			_ = unix.IoctlSetPointerInt(int(file.Fd()), unix.FS_IOC_SETFLAGS, noAccessTimes) // since Linux 6.0
			file.Close()
		}
	}
}

// put sets modes last, since a folder may be read-only.
func put(files []record.File) error {
	for _, file := range files {
		path := inWorkspace(file.Path)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		switch {
		case err != nil:
		case file.Mode.IsDir():
			err = os.MkdirAll(path, 0o755)
		case file.Mode.Type() == fs.ModeSymlink:
			err = os.Symlink(string(file.Content), path)
		default:
			err = os.WriteFile(path, file.Content, 0o600)
		}
		if err != nil {
			return err
		}
	}
	for _, file := range slices.Backward(files) {
		if file.Mode.Type() == fs.ModeSymlink {
			continue
		}
		if err := os.Chmod(inWorkspace(file.Path), file.Mode.Perm()); err != nil {
			return err
		}
	}
	return nil
}

func inWorkspace(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(Folder, path)
}
