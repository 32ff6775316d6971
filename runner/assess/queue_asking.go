package assess

import (
	"cmp"
	"fmt"
	"slices"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/dispatch"
)

// begin sends off each trial's next question, and stores the readings that need none.
func (q *Queue) begin(seqs []uint64) error {
	q.mu.Lock()
	tasks := make([]task, len(seqs))
	for i, seq := range seqs {
		q.tasks[seq].offered = false // what is loaded now includes it
		tasks[i] = *q.tasks[seq]
	}
	q.mu.Unlock()
	trials, err := q.Load(seqs)
	if err != nil {
		return err
	}
	var change store.Change
	var idle []uint64
	for i, t := range trials {
		f, settled := q.next(t, &tasks[i])
		change.Readings = append(change.Readings, ofTrial(t, settled)...)
		if f == nil {
			idle = append(idle, t.Seq)
		} else if err == nil {
			err = q.Judges[f.Judge].Go(func(call *dispatch.Call) { q.read(call, f, t, &tasks[i]) })
		}
	}
	if len(change.Readings) > 0 {
		if err := q.Save(change); err != nil {
			return err
		}
	}
	for _, seq := range idle {
		q.release(seq, false)
	}
	return err
}

func (q *Queue) next(t *record.Trial, task *task) (*flag, []record.Reading) {
	if task.ended {
		return q.Assessor.next(t, q.Due, func(f *flag) bool { return q.wants(f, t, task) })
	}
	f := q.Assessor.akrasia()
	if t.Outcome != record.Pending || t.Reading(f.Reader()).Answer == record.Yes {
		return nil, nil
	}
	return f, nil
}

// wants reports whether a flag is still to be read in a trial that has ended.
func (q *Queue) wants(f *flag, t *record.Trial, task *task) bool {
	ofPart := task.stale && f.Kind == record.AkrasiaFlag
	return !slices.Contains(task.asked, f.Name) && (ofPart || q.Due.wants(f, &t.Summary))
}

func ofTrial(t *record.Trial, readings []record.Reading) (stored []record.TrialReading) {
	for _, reading := range readings {
		stored = append(stored, record.TrialReading{Seq: t.Seq, Reading: reading})
	}
	return stored
}

// read asks one question. Of a trial under way, only a yes is kept.
func (q *Queue) read(call *dispatch.Call, f *flag, t *record.Trial, task *task) {
	call.Reservation = task.Reservation
	result, err := q.Assessor.ask(call, f, t)
	q.mu.Lock()
	task.ended = task.ended && task.reopened == q.tasks[t.Seq].reopened
	q.mu.Unlock()
	reading := result.Reading
	failed := reading.Answer == record.JudgeFailed
	change := store.Change{Accounts: map[string]record.Account{record.JudgeAccount(f.Judge): call.TakeAccount()}}
	replied := err == nil || result.Failure != nil // a stop can come between an unusable reply and the next
	readings := f.Readings(reading)
	if before := t.Reading(f.Reader()); failed && before.Answer.Known() && f.asked(before) {
		before.Note = reading.Note
		readings = []record.Reading{before} // an earlier answer is better than none
	}
	keep := replied && (task.ended || readings[0].Answer == record.Yes)
	if keep {
		change.Readings = ofTrial(t, q.Assessor.take(t, readings))
	}
	if keep && task.Show != nil {
		for _, reading := range readings {
			task.Show(reading)
		}
	}
	if err := cmp.Or(q.Save(change), err); err != nil {
		q.Stop(err)
		return
	}
	if task.ended {
		q.noteAsked(t.Seq, f, failed, result.Failure)
	}
	// With nothing more to read it counts at once, since a stop may come before its next turn.
	isDue := func(other flag) bool { return other.Name != f.Name && q.wants(&other, t, task) }
	q.release(t.Seq, task.ended && slices.ContainsFunc(q.Assessor.flags, isDue))
}

func (q *Queue) noteAsked(seq uint64, f *flag, failed bool, why error) {
	q.mu.Lock()
	task := q.tasks[seq]
	task.asked, task.failed = append(task.asked, f.Name), task.failed || failed
	q.usable = q.usable || !failed
	if failed {
		q.failures++
	}
	hopeless := !q.usable && q.failures == mostFailures
	q.mu.Unlock()
	if failed {
		q.Notify(f.Judge, "a trial is left unjudged: "+why.Error())
	}
	if hopeless {
		const unusable = "none of the judge's first %d replies could be used. The last: %w; try another judge"
		q.Stop(q.Judges[f.Judge].Fail(fmt.Errorf(unusable, mostFailures, why)))
	}
}

// release ends a task's turn. It goes back in the queue if there may be more to ask.
func (q *Queue) release(seq uint64, more bool) {
	q.mu.Lock()
	task := q.tasks[seq]
	task.busy = false
	if more || task.offered {
		q.enqueue(seq, task)
	}
	finished := task.ended && !task.busy
	switch {
	case finished && task.failed:
		q.counts.Failed++
	case finished && len(task.asked) == 0:
		q.counts.Offered-- // there was nothing to ask
	case finished:
		q.counts.Judged++
	}
	if finished {
		delete(q.tasks, seq)
		q.changed.Fire()
	}
	q.mu.Unlock()
	if finished {
		task.done(true)
	}
}
