package assess

import (
	"context"
	"slices"
	"sync"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/dispatch"
	"examen/runner/dispatch/spend"
	"examen/runner/internal/wait"
)

// mostFailures is how many of a judge's first replies may be unusable before it is stopped.
const mostFailures = 100

// Queue has judges read trials: those that are stored, and those that a job
// offers as they go on and as they end. It never holds up whoever offers one.
type Queue struct {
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
type Counts struct {
	Offered, Judged, Failed int
	Stopped                 error // why no more will be read, if so
}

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
	reopened int // how often it has gone on after its end
	busy     bool
	offered  bool // again, while it was busy
	suspects suspicions
	stale    bool     // it has a reading from before its end
	asked    []string // the flags asked about since its end
	failed   bool
}

// Suspect offers a stored trial that is still under way, if it has a new qualm or a new kind of act.
func (q *Queue) Suspect(t *record.Trial, offer Offer) {
	moments := t.Reading(record.Reader{Flag: record.Suspect, By: record.ByRules}).Evidence
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(moments) == 0 || q.stopped != nil || q.Assessor.design.Flag(record.Akrasia) == nil {
		return
	}
	if task := q.task(t.Seq); task.suspects.add(t, moments) {
		task.Offer = offer
		q.enqueue(t.Seq, task)
	}
}

// Ended offers a stored trial that has ended. fresh says that it did so just now,
// so that any reading it has is of only a part.
func (q *Queue) Ended(t *record.Summary, fresh bool, offer Offer) {
	wanted := func(f flag) bool { return fresh && f.Kind == record.AkrasiaFlag || q.Due.wants(&f, t) }
	q.mu.Lock()
	if q.stopped != nil || !t.Outcome.Answered() || !slices.ContainsFunc(q.Assessor.flags, wanted) {
		stopped := q.stopped != nil
		q.mu.Unlock()
		offer.done(!stopped)
		return
	}
	defer q.mu.Unlock()
	task := q.task(t.Seq)
	if !task.ended {
		q.counts.Offered++
	}
	task.Offer, task.ended, task.stale = offer, true, task.stale || fresh
	q.enqueue(t.Seq, task)
}

// Reopened says that a trial goes on after all, so that a reading under way is of only a part.
func (q *Queue) Reopened(seq uint64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if task := q.tasks[seq]; task != nil && task.ended {
		task.ended, task.asked, task.failed = false, nil, false
		task.reopened++
		q.counts.Offered--
	}
}

// Appoint gives judges to a queue that has had none, with the assessor that has their questions.
func (q *Queue) Appoint(assessor *Assessor, judges map[string]*dispatch.Dispatcher) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.Assessor, q.Judges = assessor, judges
}

func (o Offer) done(read bool) {
	if o.Done != nil {
		o.Done(read)
	}
}

func (q *Queue) task(seq uint64) *task {
	if q.tasks == nil {
		q.tasks = map[uint64]*task{}
	}
	if q.tasks[seq] == nil {
		q.tasks[seq] = &task{}
	}
	return q.tasks[seq]
}

func (q *Queue) enqueue(seq uint64, task *task) {
	if task.busy {
		task.offered = true
		return
	}
	task.busy = true
	if task.ended && len(task.asked) == 0 {
		q.queue = append(q.queue, seq)
	} else {
		q.urgent = append(q.urgent, seq)
	}
	q.changed.Fire()
}

// Close says that nothing more will be offered.
func (q *Queue) Close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Fire()
}

// Counts can be called at any time.
func (q *Queue) Counts() Counts {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.counts
}

// Busy reports whether trials that have ended are still to be read.
func (q *Queue) Busy() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.stopped == nil && q.counts.Judged+q.counts.Failed < q.counts.Offered
}

// Usable reports whether any judge has given an answer that could be used.
func (q *Queue) Usable() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.usable
}

// Run works until all that was offered is read, and Close has been called, or until a judge stops.
func (q *Queue) Run(ctx context.Context) error {
	for {
		seqs, more := q.take(ctx)
		if !more {
			break
		}
		if err := q.begin(seqs); err != nil {
			q.Stop(err)
		}
	}
	q.mu.Lock()
	judges := q.Judges
	q.mu.Unlock()
	for _, judge := range judges {
		judge.Wait()
	}
	q.mu.Lock()
	left, stopped := q.tasks, q.stopped
	q.tasks = nil
	q.mu.Unlock()
	for _, task := range left {
		task.done(false)
	}
	return stopped
}

// Stop gives up all that is not yet being asked.
func (q *Queue) Stop(cause error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.stopped == nil {
		q.stopped, q.counts.Stopped = cause, cause
	}
	q.changed.Fire()
}

// take waits for some of the queue.
func (q *Queue) take(ctx context.Context) (seqs []uint64, more bool) {
	const most = 64
	for {
		q.mu.Lock()
		from := &q.queue
		if len(q.urgent) > 0 {
			from = &q.urgent
		}
		seqs = slices.Clone((*from)[:min(most, len(*from))])
		*from = (*from)[len(seqs):]
		finished := q.closed && q.counts.Judged+q.counts.Failed == q.counts.Offered
		stopped, changed := q.stopped != nil, q.changed.Next()
		q.mu.Unlock()
		if stopped || finished || len(seqs) > 0 {
			return seqs, !stopped && !finished
		}
		if err := wait.For(ctx, changed); err != nil {
			q.Stop(err)
		}
	}
}
