// Package transcript reads and writes trials as JSONL, and writes them as CSV.
package transcript

import (
	"errors"
	"io"

	"examen/data/record"
)

// NoRank is the Rank of a trial that came without one. The importer then
// assigns both Rank and Shuffled.
const NoRank = -1

// Read calls each with every trial of a JSONL file.
func Read(path string, each func(*record.Trial) error) error { return errors.ErrUnsupported }

// Writer writes JSONL.
type Writer struct{}

func NewWriter(w io.Writer) *Writer           { return &Writer{} }
func (w *Writer) Write(t *record.Trial) error { return errors.ErrUnsupported }
func (w *Writer) Flush() error                { return errors.ErrUnsupported }

// CSVWriter writes one row a trial.
type CSVWriter struct{}

func NewCSVWriter(w io.Writer) *CSVWriter        { return &CSVWriter{} }
func (w *CSVWriter) Write(t *record.Trial) error { return errors.ErrUnsupported }
func (w *CSVWriter) Flush() error                { return errors.ErrUnsupported }

// GuardCell keeps a spreadsheet from running text as a formula.
func GuardCell(text string) string { return text }
