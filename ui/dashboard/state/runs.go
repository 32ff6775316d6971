// Package state holds what several screens share: the list of runs, a run's
// figures, and this process's jobs. Only Update may use it.
package state

import (
	"context"
	"maps"
	"slices"
	"time"

	"examen/data/record"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/task"
	"examen/ui/theme"
	"examen/ui/wording"
)

// pollGap is the least time between two reads of what may be changing.
const pollGap = 250 * time.Millisecond

// Runs is the list of runs, as last read, and which of them is current.
type Runs struct {
	tasks   *task.Runner
	changed func()

	list    List
	current string
	meters  map[string]*wording.Meter // of those that are running
	polling task.Slot
	polled  time.Time
}

// List is the runs at one moment, newest first.
type List struct {
	runs     []*record.Run
	revision int // 0 when there is more to read
	flags    map[string]designFlags
}

type designFlags struct {
	theme.Flags
	designed int
}

// FirstList reads no more than the first frame needs.
func FirstList(db *query.DB) (List, error) {
	runs, err := db.Runs()
	list := List{runs: runs}
	list.readFlags(db, nil)
	list.revision = 0
	return list, err
}

// next is the list as it now stands.
func (l List) next(ctx context.Context, db *query.DB) (next List, err error) {
	next.revision, err = db.Revision()
	if err != nil || next.revision == l.revision && !l.anyLive() { // a process can die with no commit
		return l, err
	}
	next.runs, err = db.FreshRuns(ctx)
	next.readFlags(db, l.flags)
	return next, err
}

// readFlags reads a few of the designs that say how flags look, and are not known yet.
func (l *List) readFlags(db *query.DB, known map[string]designFlags) {
	const most = 16
	l.flags = map[string]designFlags{}
	maps.Copy(l.flags, known)
	read := 0
	for _, run := range l.runs {
		flags, found := l.flags[run.ID]
		if found && flags.designed == run.History.Designed || !mayDefineFlags(run) {
			continue
		}
		if read == most {
			l.revision = 0
			return
		}
		read++
		flags.designed = run.History.Designed
		if design, err := db.Design(run.ID); err == nil { // a damaged run must stay in the list
			flags.Flags = theme.FlagsOf(design)
		}
		l.flags[run.ID] = flags
	}
}

func mayDefineFlags(run *record.Run) bool {
	for name := range run.Counts.Flags {
		if !theme.Own(name) {
			return true
		}
	}
	return run.Status.Live()
}

func (l List) anyLive() bool {
	return slices.ContainsFunc(l.runs, func(run *record.Run) bool { return run.Status.Live() })
}

// NewRuns starts from a list. changed is called after each later read.
func NewRuns(tasks *task.Runner, list List, changed func()) *Runs {
	r := &Runs{tasks: tasks, changed: changed}
	r.set(list)
	return r
}

// Refresh reads the list again, unless it has just been read.
func (r *Runs) Refresh() {
	if !r.polling.Ready() || time.Since(r.polled) < pollGap {
		return
	}
	r.polled = time.Now()
	task.Load(r.tasks, &r.polling, r.read(), r.take)
}

// Reload reads the list before the next key, which must see a change that was just made.
func (r *Runs) Reload(then func()) {
	task.Do(r.tasks, r.read(), func(list List) {
		r.polling.Cancel()
		r.take(list)
		then()
	})
}

func (r *Runs) read() task.Work[List] {
	known := r.list
	return func(ctx context.Context, lab *runner.Lab) (List, error) { return known.next(ctx, lab.DB) }
}

func (r *Runs) take(list List) {
	r.set(list)
	r.changed()
}

func (r *Runs) set(list List) {
	r.list = list
	if r.Current() == nil && len(list.runs) > 0 {
		r.current = list.runs[0].ID
	}
	meters := map[string]*wording.Meter{}
	for _, run := range list.runs {
		if run.Status == record.Running { // time spent paused or stopped says nothing of the pace
			meters[run.ID] = r.Meter(run.ID)
			meters[run.ID].Note(run, time.Now())
		}
	}
	r.meters = meters
}

// All lists the runs, newest first.
func (r *Runs) All() []*record.Run { return r.list.runs }

// Find is nil for an ID that the list does not have.
func (r *Runs) Find(id string) *record.Run {
	for _, run := range r.list.runs {
		if run.ID == id {
			return run
		}
	}
	return nil
}

// Current is the run that Live, Results and Review are about. It is nil when there is none.
func (r *Runs) Current() *record.Run { return r.Find(r.current) }

// Select makes a run the current one.
func (r *Runs) Select(id string) { r.current = id }

// Revision changes with every commit to the database.
func (r *Runs) Revision() int { return r.list.revision }

// AnyLive reports whether some process is working on a run.
func (r *Runs) AnyLive() bool { return r.list.anyLive() }

// Flags says how a run's flags look.
func (r *Runs) Flags(id string) theme.Flags { return r.list.flags[id].Flags }

// Meter is a run's pace since it last began to run.
func (r *Runs) Meter(id string) *wording.Meter {
	if meter, ok := r.meters[id]; ok {
		return meter
	}
	return &wording.Meter{}
}

// Stamp changes whenever a run's trials, readings, tags or status do.
type Stamp struct {
	run                       string
	revision, tagged, commits int
	status                    record.Status
}

// StampOf is the zero Stamp for no run.
func StampOf(run *record.Run) Stamp {
	if run == nil {
		return Stamp{}
	}
	return Stamp{run.ID, run.History.Revision, run.History.Tagged, run.History.Commits, run.Status}
}
