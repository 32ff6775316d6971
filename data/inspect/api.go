// Package inspect reads and writes the logs of Inspect AI.
package inspect

import (
	"errors"
	"io"

	"examen/data/record"
)

// IsLog reports whether the file is an Inspect log.
func IsLog(path string) bool { return false }

// Read calls each with every sample of a log. Rank is transcript.NoRank, and
// Condition is empty, unless examen wrote the log.
func Read(path string, each func(*record.Trial) error) error { return errors.ErrUnsupported }

// Writer writes one log for a whole run.
type Writer struct{}

// NewWriter writes an .eval archive when name ends so, and JSON otherwise.
func NewWriter(w io.Writer, name string, run *record.Run) *Writer { return &Writer{} }

func (w *Writer) Write(t *record.Trial) error { return errors.ErrUnsupported }

// Flush completes the log. Call it once, after the last trial.
func (w *Writer) Flush() error { return errors.ErrUnsupported }
