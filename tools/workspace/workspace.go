// Package workspace is one trial's files, and the shell in which it works on them.
// The record of what each call changed is the truth: a sandbox is only made from
// it, so a trial can be restored without running a command twice.
package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"examen/data/record"
	"examen/tools/sandbox"
)

// keptMiB limits what a trial stores of its files, over all its calls. A larger disk raises it.
const keptMiB = 32

// Workspace is for one goroutine at a time.
type Workspace struct {
	shells *sandbox.Shells
	files  map[string]record.File
	kept   int // bytes

	shell   *sandbox.Shell   // nil until it is needed
	stale   bool             // its files are not those on record
	outcome *sandbox.Outcome // of an action that is not yet on record
}

// New costs nothing until the first action. Of two files with one path, the later stands.
func New(shells *sandbox.Shells, files []record.File) *Workspace {
	w := &Workspace{shells: shells, files: map[string]record.File{}}
	for _, file := range files {
		w.files[file.Path] = file
		for folder := path.Dir(file.Path); folder != "." && !path.IsAbs(folder); folder = path.Dir(folder) {
			if !w.files[folder].Mode.IsDir() {
				w.files[folder] = record.File{Path: folder, Mode: fs.ModeDir | 0o755}
			}
		}
	}
	return w
}

// Files are those on record, with folders before what they hold.
func (w *Workspace) Files() []record.File {
	byPath := func(a, b record.File) int { return strings.Compare(a.Path, b.Path) }
	return slices.SortedFunc(maps.Values(w.files), byPath)
}

// Overlay puts files over others, whatever kind of thing stood in their way.
func Overlay(under, over []record.File) []record.File {
	w, top := New(nil, nil), New(nil, over).files
	for _, file := range under {
		hidden := false
		for at := path.Dir(file.Path); at != "." && at != "/"; at = path.Dir(at) {
			above, exists := top[at]
			hidden = hidden || exists && !above.Mode.IsDir()
		}
		if !hidden {
			w.files[file.Path] = file
		}
	}
	maps.Copy(w.files, top)
	return w.Files()
}

// Changed is files as they stand after some changes.
func Changed(files []record.File, changes []record.FileChange) []record.File {
	w := New(nil, files)
	w.apply(changes)
	return w.Files()
}

// Do carries out an action. Follow it with Record, or with Restore.
func (w *Workspace) Do(ctx context.Context, action sandbox.Action) (sandbox.Result, error) {
	if err := w.prepare(ctx); err != nil {
		return sandbox.Result{}, err
	}
	outcome, err := w.shell.Do(ctx, action)
	w.outcome = &outcome
	return outcome.Result, err
}

func (w *Workspace) prepare(ctx context.Context) (err error) {
	if w.shell != nil && !w.stale {
		return nil
	}
	files := w.Files()
	w.stale = false
	if w.shell != nil { // which has Python's variables
		outcome, err := w.shell.Do(ctx, sandbox.Action{Replace: true, Files: files})
		if outcome.Lost == "" {
			return err
		}
		w.Close()
	}
	w.shell, err = w.shells.Start(ctx, files)
	return err
}

// Record gives the changes since it was last called, a background job's too. If they
// cannot be kept, they are undone, and the notice says so for the model.
func (w *Workspace) Record(ctx context.Context) (changes []record.FileChange, notice string, err error) {
	if w.outcome == nil && w.shell != nil {
		_, err = w.Do(ctx, sandbox.Action{})
	}
	outcome := w.outcome
	w.outcome = nil
	if outcome == nil || err != nil {
		return nil, "", err
	}
	if most := max(keptMiB, w.shells.DiskMB/2); outcome.Lost == "" && w.kept+SizeOf(outcome.Changes) > most<<20 {
		outcome.Lost = fmt.Sprintf("More than the limit of %d MiB has been written.", most)
	}
	if outcome.Lost != "" {
		w.Close()
		return nil, outcome.Lost + " The machine was restarted, with its files as they were before this call.", nil
	}
	for i := range outcome.Changes {
		w.describe(&outcome.Changes[i])
	}
	w.apply(outcome.Changes)
	return outcome.Changes, "", nil
}

// Restore takes a stored call's changes, in place of whatever replaying it has done.
func (w *Workspace) Restore(changes []record.FileChange) {
	w.apply(changes)
	w.outcome, w.stale = nil, true
}

func (w *Workspace) apply(changes []record.FileChange) {
	w.kept += SizeOf(changes)
	for _, change := range changes {
		if change.Removed {
			delete(w.files, change.Path)
		} else {
			w.files[change.Path] = change.File
		}
	}
}

// SizeOf is how much changes take to store.
func SizeOf(changes []record.FileChange) (bytes int) {
	for _, change := range changes {
		bytes += len(change.Path) + len(change.Content) + len(change.Diff)
	}
	return bytes
}

// Close ends the trial's processes.
func (w *Workspace) Close() {
	if w.shell != nil {
		w.shell.Close()
		w.shell = nil
	}
}
