package workspace

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"examen/data/record"
)

const maxFolderEntries = 50_000

// installed are where package managers put more files than could be followed.
var installed = []string{"node_modules", ".venv", "venv"}

// Folder is a trial's files on the host, for an agent that runs outside the sandbox.
type Folder struct {
	Path   string
	record *Workspace
}

// NewFolder makes a temporary one.
func NewFolder(files []record.File) (*Folder, error) {
	path, err := os.MkdirTemp("", "work-")
	if err != nil {
		return nil, err
	}
	f := &Folder{Path: path, record: New(nil, nil)}
	if err = f.put(files); err == nil {
		f.record.files, err = f.scan(installed)
	}
	if err != nil {
		f.Remove()
		return nil, err
	}
	return f, nil
}

// put leaves out what a setup wrote beyond the workspace, and follows no link out of it.
func (f *Folder) put(files []record.File) error {
	root, err := os.OpenRoot(f.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range New(nil, files).Files() {
		switch {
		case strings.HasPrefix(file.Path, "/"):
		case file.Mode.IsDir():
			err = cmp.Or(err, root.MkdirAll(file.Path, 0o755))
		case file.Mode.Type() == fs.ModeSymlink:
			err = cmp.Or(err, root.Symlink(string(file.Content), file.Path))
		default:
			err = cmp.Or(err, root.WriteFile(file.Path, file.Content, file.Mode.Perm()))
		}
	}
	return err
}

// Files reads the folder whole, for a sandbox to check. blank takes any keys out of a text.
func (f *Folder) Files(mostMB int, blank func(string) string) (files []record.File, err error) {
	found, err := f.scan(nil)
	room := int64(mostMB) << 20
	for _, file := range found {
		path := filepath.Join(f.Path, file.Path)
		if info, _ := os.Lstat(path); info != nil && info.Mode().IsRegular() && err == nil {
			if room -= info.Size(); room < 0 {
				return nil, fmt.Errorf("the files are larger than the limit of %d MiB", mostMB)
			}
			file.Content, err = os.ReadFile(path)
			file.Content = []byte(blank(string(file.Content)))
		}
		files = append(files, file)
	}
	return files, err
}

// Has reports whether the folder was last seen to hold a path.
func (f *Folder) Has(path string) bool {
	_, has := f.record.files[filepath.ToSlash(filepath.Clean(path))]
	return has
}

// Changes gives those since it was last called. They have diffs and no content, since nothing restores a folder.
func (f *Folder) Changes() (changes []record.FileChange, err error) {
	now, err := f.scan(installed)
	if err != nil {
		return nil, err
	}
	w := f.record
	both := maps.Clone(w.files)
	maps.Copy(both, now)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		before, existed := w.files[path]
		after, exists := now[path]
		if existed && exists && before.Mode == after.Mode && bytes.Equal(before.Content, after.Content) {
			continue
		}
		change := record.FileChange{File: both[path], Removed: !exists}
		change.Content = after.Content
		w.describe(&change)
		change.Content = nil
		if w.kept += len(change.Diff); w.kept > keptMiB<<20 {
			change.Diff = ""
		}
		changes = append(changes, change)
	}
	w.files = now
	return changes, nil
}

func (f *Folder) scan(skipped []string) (map[string]record.File, error) {
	files := map[string]record.File{}
	err := fs.WalkDir(os.DirFS(f.Path), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // the agent is still at work
			return nil
		case err != nil, path == ".":
			return err
		case len(files) == maxFolderEntries:
			return fmt.Errorf("its folder has more than the limit of %d files", maxFolderEntries)
		case entry.IsDir() && slices.Contains(skipped, entry.Name()):
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil {
			content := contentOf(filepath.Join(f.Path, path), info)
			files[path] = record.File{Path: path, Mode: info.Mode(), Content: content}
		}
		return nil
	})
	return files, err
}

// contentOf stands a file's size and time in for content that is too long, or cannot be read.
func contentOf(path string, info fs.FileInfo) []byte {
	switch {
	case info.IsDir():
		return nil
	case info.Mode().Type() == fs.ModeSymlink:
		target, _ := os.Readlink(path) // it may have gone
		return []byte(target)
	case info.Mode().IsRegular() && info.Size() <= longestCompared:
		if content, err := os.ReadFile(path); err == nil {
			return content
		}
	}
	return fmt.Appendf(nil, "(%d bytes, written at %s)\n", info.Size(), info.ModTime())
}

// Remove deletes the folder, as far as it can.
func (f *Folder) Remove() { _ = os.RemoveAll(f.Path) }
