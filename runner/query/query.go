// Package query is the database as the commands and the screens see it: it finds trials,
// follows a run's figures, compares runs, and keeps what people make of them.
package query

import (
	"context"
	"iter"

	"examen/data/record"
	"examen/data/store"
)

// ErrNotFound means that there is no such run or trial.
var ErrNotFound = store.ErrNotFound

// DB is safe for concurrent use.
type DB struct {
	Records
	Annotations
	store *store.Store
}

// Records are read just as they were stored.
type Records interface {
	// Revision changes whenever anything else does.
	Revision() (int, error)
	Runs() ([]*record.Run, error)
	Run(id string) (*record.Run, error)
	Named(name string) (*record.Run, error)
	Design(run string) (*record.Design, error)
	Summaries(ctx context.Context, run string, from uint64) iter.Seq2[*record.Summary, error]
	All(ctx context.Context, run string) iter.Seq2[*record.Trial, error]
	Trial(run string, seq uint64) (*record.Trial, error)
	Trials(run string, seqs []uint64) ([]*record.Trial, error)
	Untagged(run string, seqs []uint64) ([]*record.Trial, error)
}

// Annotations are people's tags, reviews and labels, which can change while any job runs.
type Annotations interface {
	Coding(run string) (record.Coding, error)
	PutTags(...*record.Tag) error
	DeleteTag(*record.Tag) error
	UndoTag(*record.Tag) error
	PutReadings(run string, readings ...record.TrialReading) error
	DefineLabels(...record.Label) error
	ChangeCodebook(func(record.Codebook) record.Codebook) error
}

// New reads from a store, which stays its caller's to close.
func New(s *store.Store) *DB { return &DB{s, s, s} }
