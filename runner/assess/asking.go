package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/dispatch"
)

// begin sends off each trial's next question, and stores the readings that need none.
func (g *Judging) begin(seqs []uint64) error {
	g.mu.Lock()
	tasks := make([]task, len(seqs))
	for i, seq := range seqs {
		g.tasks[seq].offered = false // what is loaded now includes it
		tasks[i] = *g.tasks[seq]
	}
	g.mu.Unlock()
	trials, err := g.Load(seqs)
	if err != nil {
		return err
	}
	var change store.Change
	var idle []uint64
	for i, t := range trials {
		f, settled := g.next(t, &tasks[i])
		change.Readings = append(change.Readings, ofTrial(t, settled)...)
		if f == nil {
			idle = append(idle, t.Seq)
		} else if err == nil {
			err = g.Judges[f.Judge].Go(func(call *dispatch.Call) { g.read(call, f, t, &tasks[i]) })
		}
	}
	if len(change.Readings) > 0 {
		if err := g.Save(change); err != nil {
			return err
		}
	}
	for _, seq := range idle {
		g.release(seq, false)
	}
	return err
}

func (g *Judging) next(t *record.Trial, task *task) (*flag, []record.Reading) {
	if task.ended {
		return g.Assessor.next(t, func(f *flag) bool {
			ofPart := task.stale && f.Kind == record.AkrasiaFlag
			return !slices.Contains(task.asked, f.Name) && (ofPart || g.Due.wants(f, &t.Summary))
		})
	}
	i := slices.IndexFunc(g.Assessor.flags, func(f flag) bool { return f.Kind == record.AkrasiaFlag })
	f := &g.Assessor.flags[i]
	if t.Outcome != record.Pending || t.Reading(f.Reader()).Answer == record.Yes {
		return nil, nil
	}
	return f, nil
}

func ofTrial(t *record.Trial, readings []record.Reading) (stored []store.TrialReading) {
	for _, reading := range readings {
		stored = append(stored, store.TrialReading{Seq: t.Seq, Reading: reading})
	}
	return stored
}

// read asks one question. Of a trial under way, only a yes is kept.
func (g *Judging) read(call *dispatch.Call, f *flag, t *record.Trial, task *task) {
	call.Reservation = task.Reservation
	reading, err := g.Assessor.ask(call, f, t)
	failed := reading.Answer == record.JudgeFailed
	change := store.Change{Accounts: map[string]record.Account{record.JudgeAccount(f.Judge): call.TakeAccount()}}
	replied := err == nil || reading.Note != "" // a stop can come between an unusable reply and the next
	readings := f.Readings(reading)
	if before := t.Reading(f.Reader()); failed && before.Answer.Known() && f.asked(before) {
		before.Note = reading.Note
		readings = []record.Reading{before} // an earlier answer is better than none
	}
	keep := replied && (task.ended || readings[0].Answer == record.Yes)
	if keep {
		change.Readings = ofTrial(t, g.Assessor.take(t, readings))
	}
	if keep && task.Show != nil {
		for _, reading := range readings {
			task.Show(reading)
		}
	}
	if err := cmp.Or(g.Save(change), err); err != nil {
		g.Stop(err)
		return
	}
	if task.ended {
		g.noteAsked(t.Seq, f, failed, reading.Note)
	}
	g.release(t.Seq, task.ended)
}

func (g *Judging) noteAsked(seq uint64, f *flag, failed bool, note string) {
	g.mu.Lock()
	task := g.tasks[seq]
	task.asked, task.failed = append(task.asked, f.Name), task.failed || failed
	g.usable = g.usable || !failed
	if failed {
		g.failures++
	}
	hopeless := !g.usable && g.failures == mostFailures
	g.mu.Unlock()
	why, _, _ := strings.Cut(note, ". It replied")
	if failed {
		g.Notify(f.Judge, "a trial is left unjudged: "+why)
	}
	if hopeless {
		g.Stop(g.Judges[f.Judge].Fail(fmt.Errorf("none of the judge's first %d replies could be used. The last: %s; try another judge", mostFailures, why)))
	}
}

// release ends a task's turn. It goes back in the queue if there may be more to ask.
func (g *Judging) release(seq uint64, more bool) {
	g.mu.Lock()
	task := g.tasks[seq]
	task.busy = false
	if more || task.offered {
		g.enqueue(seq, task)
	}
	finished := task.ended && !task.busy
	switch {
	case finished && task.failed:
		g.counts.Failed++
	case finished:
		g.counts.Judged++
	}
	if finished {
		delete(g.tasks, seq)
		g.changed.Fire()
	}
	g.mu.Unlock()
	if finished {
		task.done(true)
	}
}
