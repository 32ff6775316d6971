package query

import (
	"context"
	"strconv"
	"strings"

	"examen/data/record"
	"examen/data/store"
)

// NamedRun finds the run that a user means, with its trials read by today's rules.
func (db *DB) NamedRun(ctx context.Context, name string) (*record.Run, error) {
	run, err := db.Named(name)
	if err != nil {
		return nil, err
	}
	return db.Refresh(ctx, run.ID)
}

// NamedTrial finds the trial that a user means by RUN#TRIAL: by its number, or by the id that it was imported with.
func (db *DB) NamedTrial(ctx context.Context, name string) (*record.Run, *record.Trial, error) {
	runName, trialName, found := strings.Cut(name, "#")
	if !found || trialName == "" {
		return nil, nil, record.InputErrorf("name a trial as RUN#TRIAL, such as 3#17, not %.40q; "+
			"`examen search` prints such names", name)
	}
	run, err := db.NamedRun(ctx, runName)
	if err != nil {
		return nil, nil, err
	}
	seq, _ := strconv.ParseUint(trialName, 10, 64)
	if seq == 0 || seq > uint64(run.Counts.Stored) {
		if seq, err = seqOfID(ctx, db, run, trialName); err != nil {
			return nil, nil, err
		}
	}
	t, err := db.Trial(run.ID, seq)
	return run, t, err
}

func seqOfID(ctx context.Context, db *DB, run *record.Run, id string) (seq uint64, _ error) {
	mayHave := func(stored string) bool { return strings.Contains(stored, id) }
	for has, err := range store.Skim(ctx, db.store, run.ID, mayHave, func(t *record.Trial) bool { return t.ID == id }) {
		if seq++; err != nil || *has {
			return seq, err
		}
	}
	return 0, record.InputErrorf("run %s has no trial %.40q; its trials are numbered from 1 to %d",
		run.ID, id, run.Counts.Stored)
}
