// Package format says what a format of logs must offer. Package logs has the table of them.
package format

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"examen/data/record"
	"examen/data/textfile"
)

// Format can be imported if it has Open, and exported if it has NewWriter.
type Format struct {
	Name string // as --format spells it

	// Recognises tells a file of this format from all others. It must not read from a pipe.
	Recognises func(path string) bool
	Extensions []string // of the files that are looked at in a folder, less any .gz
	Open       func(path string) (Source, error)
	// OpenFolder is for a format whose files are not each a log of its own. It gets those that were recognised.
	OpenFolder func(paths []string) ([]Source, error)
	// Align is for a format whose logs bear on each other. It gets all the sources of an import, of any format,
	// and gives those that remain.
	Align func([]Source) []Source

	NewWriter func(io.Writer, Export) Writer
}

// NoRank is the Rank of a trial that came without one. The importer then assigns both Rank and Shuffled.
const NoRank = -1

// Source is one log to import.
type Source struct {
	Path    string
	Folder  string // the one that was named, or else the file's own
	Checked bool   // Open saw that it holds a trial
	// Read calls each with every trial, and returns its first error as it is. It may be called again.
	Read func(each func(*record.Trial) error) error

	Condition string   // for trials that name none; by default, the file's Stem
	Shared    bool     // logs of other tasks or models may have the same condition
	Model     string   // replaces the trials' own
	Outcome   string   // the score that stands in for accuracy
	Notes     []string // what is not scored, and why
	Skipped   bool     // Align found that it only repeats another log
	Detail    any      // the format's own, for Align
}

// NotALog is Open's error for a file of no known shape. In a folder, such a file is skipped.
type NotALog struct{ Cause error }

func (e NotALog) Error() string { return e.Cause.Error() }
func (e NotALog) Unwrap() error { return e.Cause }

var errFound = errors.New("found")

// Contains reads only as far as the first trial that fits.
func (s Source) Contains(fits func(*record.Trial) bool) (bool, error) {
	err := s.Read(func(t *record.Trial) error {
		if fits(t) {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}

// Stem is a file's name without its folder and extensions.
func Stem(path string) string {
	name := textfile.WithoutGz(filepath.Base(path))
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Export is what a writer may need to know before the first trial.
type Export struct {
	Path   string // empty for standard output
	Run    *record.Run
	Design *record.Design
}

// Writer writes one run. Flush is called once, after the last trial.
type Writer interface {
	Write(*record.Trial) error
	Flush() error
}
