package state

import (
	"context"
	"errors"
	"time"

	"examen/data/record"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/task"
	"examen/ui/wording"
)

// Figures keeps up with one run's report at a time, using a small share of a core
// however large the run is.
type Figures struct {
	tasks *task.Runner
	view  query.View

	run      string
	results  query.Results
	refusal  error
	follower *query.Follower // only work may use it
	stamp    Stamp
	rested   time.Time
	loading  task.Slot
}

// NewFigures looks at runs in one way.
func NewFigures(tasks *task.Runner, view query.View) *Figures {
	return &Figures{tasks: tasks, view: view}
}

// Of is a run's results. Their Report is nil until Follow has read them.
func (f *Figures) Of(run *record.Run) query.Results {
	if run == nil || run.ID != f.run {
		return query.Results{}
	}
	return f.results
}

// View is how the run is looked at.
func (f *Figures) View() query.View { return f.view }

// Refusal is why the view does not fit the run, if it does not.
func (f *Figures) Refusal() error { return f.refusal }

// Loading reports whether the first results are on their way.
func (f *Figures) Loading() bool { return f.results.Report == nil && f.loading.Busy() }

// Stop drops what is being read.
func (f *Figures) Stop() {
	f.loading.Cancel()
	*f = Figures{tasks: f.tasks, view: f.view}
}

// Follow brings a run's results up to date, if they are behind.
func (f *Figures) Follow(run *record.Run) {
	if run.ID != f.run {
		f.Stop()
		f.run = run.ID
	}
	resting := run.Status.Live() && time.Now().Before(f.rested)
	if f.stamp == StampOf(run) || !f.loading.Ready() || resting {
		return
	}
	type update struct {
		follower *query.Follower
		results  query.Results
		refusal  error
	}
	follower, view, began := f.follower, f.view, time.Now()
	task.Load(f.tasks, &f.loading, func(ctx context.Context, lab *runner.Lab) (update, error) {
		if follower == nil {
			follower = lab.DB.Follow(run.ID, view)
		}
		results, err := follower.Results(ctx)
		if errors.Is(err, record.ErrInput) {
			return update{refusal: err}, nil
		}
		if err == nil {
			wording.Describe(results.Report, results.Run)
		}
		return update{follower: follower, results: results}, err
	}, func(u update) {
		f.rested = time.Now().Add(pollGap)
		if f.results.Report != nil { // the first read is long, and later ones are not
			f.rested = f.rested.Add(20 * time.Since(began))
		}
		f.follower, f.results, f.refusal, f.stamp = u.follower, u.results, u.refusal, StampOf(run)
	})
}
