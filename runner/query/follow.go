package query

import (
	"context"
	"errors"

	"examen/analysis/results"
	"examen/data/record"
	"examen/data/store"
)

// Follower keeps up with a stored run, whichever process writes it, reading only
// what is new. It is not safe for concurrent use.
type Follower struct {
	db                *DB
	id                string
	view              View
	design            *record.Design
	split             *split
	analysis          *results.Analysis
	next              uint64
	revision, planned int
}

// Results are a run at one moment.
type Results struct {
	Run    *record.Run
	Design *record.Design
	Report *results.Report
}

// Follow starts to follow a run.
func (db *DB) Follow(run string, view View) *Follower {
	return &Follower{db: db, id: run, view: view}
}

// Results brings the run's figures up to date.
func (f *Follower) Results(ctx context.Context) (Results, error) {
	run, err := f.db.Refresh(ctx, f.id)
	if err != nil {
		return Results{}, err
	}
	var report *results.Report
	if f.analysis == nil && f.view == (View{}) {
		report = cached(f.db, run)
	}
	if report != nil {
		f.design, err = f.db.Design(f.id)
	} else if err = f.catchUp(ctx, run); err == nil {
		report = f.analysis.Report(run)
	}
	if err == nil {
		err = f.complete(run, report)
	}
	if err != nil {
		return Results{}, err
	}
	return Results{run, f.design, report}, nil
}

func (f *Follower) complete(run *record.Run, report *results.Report) error {
	coded, err := f.db.Coding(f.id)
	if err != nil {
		return err
	}
	report.By, report.Outdated = f.view.By, results.OutdatedFlags(f.design, coded.Codebook)
	if report.Labels, err = f.labels(coded); err == nil && f.analysis != nil && f.view == (View{}) {
		cache(f.db, run, report)
	}
	return err
}

// catchUp reads the trials that run counts, and no newer, so that the figures agree with it.
func (f *Follower) catchUp(ctx context.Context, run *record.Run) error {
	if f.analysis == nil || run.History.Designed > f.revision || run.Planned != f.planned && f.split != nil {
		if err := f.restart(ctx, run); err != nil {
			return err
		}
	} else if from, rewritten := run.History.RewrittenSince(f.revision); rewritten {
		f.next = min(f.next, from)
	}
	f.revision, f.planned = run.History.Revision, run.Planned
	for trial, err := range f.db.Summaries(ctx, f.id, f.next) {
		if err != nil {
			return err
		}
		if trial.Seq > uint64(run.Counts.Stored) {
			break
		}
		f.next = trial.Seq + 1
		f.analysis.AddIn(trial, f.split.groupOf(trial))
	}
	return nil
}

func (f *Follower) restart(ctx context.Context, run *record.Run) (err error) {
	if f.design, err = f.db.Design(f.id); err != nil {
		return err
	}
	analysed, err := f.view.design(run, f.design)
	if err != nil {
		return err
	}
	if f.split, err = newSplit(ctx, f.db, run, f.view.By); err != nil {
		return err
	}
	f.analysis, f.next = results.New(analysed), 0
	return nil
}

// Conclude applies end to a run that a writer holds, and stores that with the
// verdicts, which lists show without reading a trial.
func (db *DB) Conclude(
	ctx context.Context, id string, end func(*record.Run), commit func(store.Change) error,
) (Results, error) {
	f := db.Follow(id, View{})
	run, err := db.Run(id)
	if err == nil {
		err = f.catchUp(ctx, run)
	}
	if err != nil {
		return Results{}, err
	}
	end(run)
	report := f.analysis.Report(run)
	run.Verdicts = report.Verdicts()
	err = commit(store.Change{Run: func(stored *record.Run) {
		end(stored)
		stored.Verdicts = run.Verdicts
	}})
	return Results{run, f.design, report}, errors.Join(err, f.complete(run, report))
}
