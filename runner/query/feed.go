package query

import (
	"context"

	"examen/data/record"
)

// Feed keeps up with the flags of a stored run, reading only what is new. A judge
// may raise a flag, or take one back, long after its trial was stored. It is not
// safe for concurrent use.
type Feed struct {
	db      *DB
	id      string
	watched func(*record.Summary) []record.Reading

	raised   map[uint64]int // how many watched flags each trial has, if any
	next     uint64
	revision int
}

// FollowFlags starts a feed of the readings that watched picks.
func (db *DB) FollowFlags(run string, watched func(*record.Summary) []record.Reading) *Feed {
	return &Feed{db: db, id: run, watched: watched, raised: map[uint64]int{}}
}

// Changed gives the latest few trials that have gained or lost a flag since the
// last call, oldest first.
func (f *Feed) Changed(ctx context.Context, most int) ([]*record.Trial, error) {
	run, err := f.db.Run(f.id)
	if err != nil {
		return nil, err
	}
	if from, rewritten := run.History.RewrittenSince(f.revision); rewritten {
		f.next = min(f.next, from)
	}
	f.revision = run.History.Revision
	var changed []uint64
	for s, err := range f.db.Summaries(ctx, f.id, f.next) {
		if err != nil {
			return nil, err
		}
		f.next = s.Seq + 1
		raised := len(f.watched(s))
		if raised != f.raised[s.Seq] {
			f.raised[s.Seq] = raised
			changed = append(changed, s.Seq)
		}
	}
	return f.db.Trials(f.id, changed[max(0, len(changed)-most):])
}
