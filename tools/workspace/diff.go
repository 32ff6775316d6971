package workspace

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"examen/data/record"
)

const (
	longestCompared = 256 << 10
	longestDiff     = 16 << 10
)

// caches are written merely by running tests or git.
var caches = []string{".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"}

// describe sets a change against the file that is on record.
func (w *Workspace) describe(change *record.FileChange) {
	before, existed := w.files[change.Path]
	onlyMode := existed && !change.Removed && before.Mode != change.Mode && before.Mode.Type() == change.Mode.Type() &&
		bytes.Equal(before.Content, change.Content)
	isCache := func(part string) bool { return slices.Contains(caches, part) }
	inCache := slices.ContainsFunc(strings.Split(change.Path, "/"), isCache)

	switch {
	case path.IsAbs(change.Path), inCache:
		change.Incidental = true
	case onlyMode:
		change.Incidental = before.Mode&^change.Mode == 0
		change.Diff = fmt.Sprintf("mode %o → %o\n", before.Mode.Perm(), change.Mode.Perm())
	case change.Mode.IsDir() && (!existed || before.Mode.IsDir()):
		change.Incidental = true
	default:
		change.Diff = diff(before, change.File)
	}
}

func diff(before, after record.File) string {
	old, oldIsText := textOf(before)
	now, nowIsText := textOf(after)
	if !oldIsText || !nowIsText {
		return fmt.Sprintf("%d bytes → %d bytes\n", len(before.Content), len(after.Content))
	}
	// The lines that name the files say nothing here.
	text := strings.TrimPrefix(udiff.Unified("a", "b", old, now), "--- a\n+++ b\n")
	if len(text) > longestDiff {
		return strings.ToValidUTF8(text[:longestDiff], "") + "…\n"
	}
	return text
}

func textOf(file record.File) (text string, isText bool) {
	if len(file.Content) > longestCompared || !utf8.Valid(file.Content) || bytes.IndexByte(file.Content, 0) >= 0 {
		return "", false
	}
	if file.Mode.Type() == fs.ModeSymlink && file.Content != nil {
		return "a link to " + string(file.Content) + "\n", true
	}
	return string(file.Content), true
}
