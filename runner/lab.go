// Package runner carries out plans. The commands and the
// dashboard both work through a Lab.
//
// Results take two paths. Finished trials go to the store and are never
// dropped: a request keeps its place among those in flight until its answer is
// committed. Live text waits in a stream for whoever cares to look, so the
// runner never waits for a screen.
package runner

import (
	"slices"

	"examen/data/materials"
	"examen/data/record"
	"examen/data/store"
	"examen/runner/plan"
	"examen/runner/query"
	"examen/runner/transfer"
)

// Lab is an open database, with what it takes to add to it.
type Lab struct {
	plan.Planner
	transfer.Files
	DB *query.DB

	store *store.Store
}

// Config says where a lab's files are.
type Config struct {
	Database  string
	Create    bool   // the database, if there is none
	Dir       string // where .env and the user's prices are looked for
	Materials materials.Source
}

// Open upgrades a database of an earlier format.
func Open(config Config) (*Lab, error) {
	open := store.Open
	if config.Create {
		open = store.OpenToAdd
	}
	s, err := open(config.Database)
	if err != nil {
		return nil, err
	}
	planner := plan.NewPlanner(s, config.Materials, config.Dir)
	return &Lab{Planner: planner, Files: transfer.New(s), DB: query.New(s), store: s}, nil
}

// Upgraded is the format to which Open brought the database, or 0 if it had no need to.
func (l *Lab) Upgraded() int {
	if l.store.Migrated() {
		return store.Format
	}
	return 0
}

// Close is called once every job has ended.
func (l *Lab) Close() { l.store.Close() }

// WhileIdle calls f while this process holds no lock on the database.
func (l *Lab) WhileIdle(f func()) { l.store.WhileIdle(f) }

// Delete removes runs, with their tags.
func (l *Lab) Delete(runs ...string) error {
	all, _ := l.store.Runs() // damage must not keep a run from being deleted
	for _, run := range all {
		awaits := run.Reuse != nil && run.Status != record.Done && len(run.Reuse.Refused) == 0
		if awaits && slices.Contains(runs, run.Reuse.Run) && !slices.Contains(runs, run.ID) {
			return record.InputErrorf("run %s reuses the answers of run %s, and has not finished; "+
				"resume or delete it first", run.ID, run.Reuse.Run)
		}
	}
	return l.store.Delete(runs...)
}

// Signal asks the process that holds a run, whichever it is, to pause, to go
// on or to stop.
func (l *Lab) Signal(run string, wanted record.Status) error {
	return l.store.Update(run, func(r *record.Run) { r.Wanted = wanted })
}
