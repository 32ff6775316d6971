package query

import (
	"context"
	"errors"
	"io/fs"
	"syscall"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
)

// Refresh reads a run. If older rules scored it, it first has it read again, and
// its verdicts with it.
func (db *DB) Refresh(ctx context.Context, id string) (*record.Run, error) {
	for {
		run, err := db.Run(id)
		if err != nil || isFresh(run) || run.Status.Live() {
			return run, err
		}
		writer, err := db.store.AcquireToReassess(id)
		switch {
		case err == nil:
			defer writer.Close()
			return reassess(ctx, writer, run)
		case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
			return run, nil // one version still reads all of it
		case !errors.Is(err, store.ErrInUse):
			return nil, err
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
		// Another process is reading it again, and meanwhile it mixes two versions.
	}
}

func isFresh(run *record.Run) bool { return run.Reader >= assess.Version && !run.LeftOpen() }

func reassess(ctx context.Context, writer *store.Writer, run *record.Run) (*record.Run, error) {
	db := New(writer.Store())
	// With the lease held, a run whose process died would read as live.
	held, err := writer.Commit(store.Change{Run: func(held *record.Run) {
		if held.Status.Live() {
			held.Status, held.Reason = record.Stopped, run.Reason
		}
	}})
	if err != nil || isFresh(held) {
		return held, err
	}
	design, err := db.Design(run.ID)
	if err != nil {
		return nil, err
	}
	assessor, err := assess.ForRun(db.store, run.ID, design)
	if err != nil {
		return nil, err
	}
	if err := assessor.Update(ctx, writer, held); err != nil {
		return nil, err
	}
	// The version goes in with the verdicts, so that a crash cannot leave old ones for good.
	concluded, err := db.Conclude(ctx, run.ID, func(held *record.Run) { held.Reader = assess.Version }, writer.Apply)
	return concluded.Run, err
}

// FreshRuns lists every run, newest first, with verdicts by today's rules.
func (db *DB) FreshRuns(ctx context.Context) ([]*record.Run, error) {
	runs, err := db.Runs()
	for i, run := range runs {
		if isFresh(run) {
			continue
		}
		// A run that is damaged stays in the list, so that it can be deleted.
		if refreshed, err := db.Refresh(ctx, run.ID); err == nil {
			runs[i] = refreshed
		}
	}
	return runs, err
}
