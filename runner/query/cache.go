package query

import (
	"examen/analysis/results"
	"examen/data/record"
)

// LeastCached is a number of trials. A smaller run's report is worked out about as fast as it could be stored.
var LeastCached = 20_000

// stamp is all that a report depends on, but for its cost and its labels, which are worked out each time.
type stamp struct {
	Version, Revision, Planned int
	Status                     record.Status
	UntilClear, Extended       bool
}

type cachedReport struct {
	Stamp  stamp
	Report *results.Report
}

func stampOf(run *record.Run) stamp {
	return stamp{results.Version, run.History.Revision, run.Planned, run.Status, run.UntilClear, run.Extended}
}

func worthCaching(run *record.Run) bool {
	return run.Counts.Stored >= LeastCached && !run.Status.Live()
}

// cached is nil unless the stored report is still right.
func cached(db *DB, run *record.Run) *results.Report {
	var stored cachedReport
	if !worthCaching(run) || db.store.CachedReport(run.ID, &stored) != nil || stored.Stamp != stampOf(run) {
		return nil
	}
	stored.Report.SetCost(run)
	return stored.Report
}

func cache(db *DB, run *record.Run, report *results.Report) {
	if worthCaching(run) && cached(db, run) == nil {
		_ = db.store.CacheReport(run.ID, cachedReport{stampOf(run), report}) // a read-only file only takes longer
	}
}
