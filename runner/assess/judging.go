package assess

import (
	"context"
	"slices"
	"sync"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/dispatch"
	"examen/runner/internal/wait"
	"examen/runner/spend"
)

// mostFailures is how many of a judge's first replies may be unusable before it is stopped.
const mostFailures = 100

// Judging has judges read trials: those that are stored, and those that a job
// offers as they go on and as they end. It never holds up whoever offers one.
type Judging struct {
	Assessor *Assessor
	Due      Due
	Judges   map[string]*dispatch.Dispatcher // by model
	Load     func(seqs []uint64) ([]*record.Trial, error)
	Save     func(store.Change) error
	Notify   func(model, cause string)

	mu    sync.Mutex
	tasks map[uint64]*task
	// A suspect is being watched, and a trial that is part read should be finished, so those go first.
	urgent, queue []uint64
	closed        bool
	stopped       error
	counts        Counts
	usable        bool // some reply has been
	failures      int
	changed       wait.Signal
}

// Counts say how far the judges have got, in trials.
type Counts struct{ Offered, Judged, Failed int }

// Offer is what the judges are told of a trial, besides what is stored.
type Offer struct {
	Show        func(record.Reading) // may be nil
	Reservation *spend.Reservation
	// Done is called for a trial that has ended, once it is read or given up. It may be nil.
	Done func(read bool)
}

// task is one trial's place with the judges. It is in the queue or being worked
// on, never both, so that its readings are stored in order.
type task struct {
	Offer
	ended    bool
	busy     bool
	offered  bool // again, while it was busy
	suspects suspicions
	stale    bool     // it has a reading from before its end
	asked    []string // the flags asked about since its end
	failed   bool
}

// Suspect offers a stored trial that is still under way, if it has a new qualm or a new kind of act.
func (g *Judging) Suspect(t *record.Trial, offer Offer) {
	moments := t.Reading(record.Reader{Flag: record.Suspect, By: record.ByRules}).Evidence
	if len(moments) == 0 || g.Assessor.design.Flag(record.Akrasia) == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if task := g.task(t.Seq); task.suspects.add(t, moments) {
		task.Offer = offer
		g.enqueue(t.Seq, task)
	}
}

// Ended offers a stored trial that has ended. fresh says that it did so just now,
// so that any reading it has is of only a part.
func (g *Judging) Ended(t *record.Summary, fresh bool, offer Offer) {
	wanted := func(f flag) bool { return fresh && f.Kind == record.AkrasiaFlag || g.Due.wants(&f, t) }
	g.mu.Lock()
	if g.stopped != nil || !t.Outcome.Answered() || !slices.ContainsFunc(g.Assessor.flags, wanted) {
		stopped := g.stopped != nil
		g.mu.Unlock()
		offer.done(!stopped)
		return
	}
	defer g.mu.Unlock()
	task := g.task(t.Seq)
	task.Offer, task.ended, task.stale = offer, true, fresh
	g.counts.Offered++
	g.enqueue(t.Seq, task)
}

func (o Offer) done(read bool) {
	if o.Done != nil {
		o.Done(read)
	}
}

func (g *Judging) task(seq uint64) *task {
	if g.tasks == nil {
		g.tasks = map[uint64]*task{}
	}
	if g.tasks[seq] == nil {
		g.tasks[seq] = &task{}
	}
	return g.tasks[seq]
}

func (g *Judging) enqueue(seq uint64, task *task) {
	if task.busy {
		task.offered = true
		return
	}
	task.busy = true
	if task.ended && len(task.asked) == 0 {
		g.queue = append(g.queue, seq)
	} else {
		g.urgent = append(g.urgent, seq)
	}
	g.changed.Fire()
}

// Close says that nothing more will be offered.
func (g *Judging) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
	g.changed.Fire()
}

// Counts can be called at any time.
func (g *Judging) Counts() Counts {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.counts
}

// Busy reports whether trials that have ended are still to be read.
func (g *Judging) Busy() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.stopped == nil && g.counts.Judged+g.counts.Failed < g.counts.Offered
}

// Usable reports whether any judge has given an answer that could be used.
func (g *Judging) Usable() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.usable
}

// Run works until all that was offered is read, and Close has been called, or until a judge stops.
func (g *Judging) Run(ctx context.Context) error {
	for {
		seqs, more := g.take(ctx)
		if !more {
			break
		}
		if err := g.begin(seqs); err != nil {
			g.Stop(err)
		}
	}
	for _, judge := range g.Judges {
		judge.Wait()
	}
	g.mu.Lock()
	left, stopped := g.tasks, g.stopped
	g.tasks = nil
	g.mu.Unlock()
	for _, task := range left {
		task.done(false)
	}
	return stopped
}

// Stop gives up all that is not yet being asked.
func (g *Judging) Stop(cause error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stopped == nil {
		g.stopped = cause
	}
	g.changed.Fire()
}

// take waits for some of the queue.
func (g *Judging) take(ctx context.Context) (seqs []uint64, more bool) {
	const most = 64
	for {
		g.mu.Lock()
		from := &g.queue
		if len(g.urgent) > 0 {
			from = &g.urgent
		}
		seqs = slices.Clone((*from)[:min(most, len(*from))])
		*from = (*from)[len(seqs):]
		finished := g.closed && g.counts.Judged+g.counts.Failed == g.counts.Offered
		stopped, changed := g.stopped != nil, g.changed.Next()
		g.mu.Unlock()
		if stopped || finished || len(seqs) > 0 {
			return seqs, !stopped && !finished
		}
		if err := wait.For(ctx, changed); err != nil {
			g.Stop(err)
		}
	}
}
