package live

import (
	"context"
	"slices"
	"time"

	"examen/data/record"
	"examen/runner"
	"examen/runner/live"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/textview"
)

// refresh brings each pane's trial up to date, and gives the free ones another.
func (ps *panes) refresh(run *record.Run) {
	for _, p := range ps.all {
		if p.stream != nil && p.stream.State() != p.state {
			p.state = p.stream.State()
			ps.update(p, p.stream.Trial(), p.state.Ended)
		}
	}
	if ps.job != nil && ps.job.Progress().InFlight > 0 {
		ps.takeStreams()
	} else {
		ps.takeStored(run)
	}
}

func (ps *panes) take(p *pane, t *record.Trial, stream *live.Stream, ended bool) {
	text := textview.New(t, textview.Options{Compact: true, Flags: ps.flags})
	*p = pane{text: text, stream: stream, pinned: p.pinned, area: p.area}
	p.text.Following = true
	ps.update(p, t, ended)
}

func (ps *panes) update(p *pane, t *record.Trial, ended bool) {
	p.text.SetTrial(t)
	if ended && p.ongoing() {
		p.ended = time.Now()
	}
	ps.relight(p)
}

func (ps *panes) relight(p *pane) {
	light, lit := momentOf(p.text.Trial(), ps.flags, ps.watched)
	p.light = light
	switch {
	case !lit:
		p.litSince = time.Time{}
	case !p.lit():
		p.litSince = time.Now()
	}
}

// watch changes which flags light a pane.
func (ps *panes) watch(flags watchList) {
	ps.watched = flags
	for _, p := range ps.all {
		if p.text != nil {
			ps.relight(p)
		}
	}
}

// held reports whether the user is keeping a pane on its trial.
func (ps *panes) held(p *pane) bool {
	return p.text != nil && (p.pinned || !p.text.Following || ps.zoomed && p == ps.focused())
}

// free lists the panes that may take another trial, the longest free first.
func (ps *panes) free() (free []*pane) {
	for _, p := range ps.all {
		if p.seen() && !ps.held(p) {
			free = append(free, p)
		}
	}
	slices.SortStableFunc(free, func(a, b *pane) int { return a.ended.Compare(b.ended) })
	return free
}

// showing is the pane that has a stored trial, or nil.
func (ps *panes) showing(seq uint64) *pane {
	for _, p := range ps.all {
		if p.seq() == seq {
			return p
		}
	}
	return nil
}

func (ps *panes) takeStreams() {
	for _, p := range ps.all {
		if p.stream == nil && p.ongoing() {
			p.ended = time.Now().Add(-endedFor) // a stored copy of what is now streaming
		}
	}
	free := ps.free()
	if len(free) == 0 {
		return
	}
	var speaking, silent []*live.Stream
	for _, stream := range ps.job.Streams() {
		switch {
		case slices.ContainsFunc(ps.all, func(p *pane) bool { return p.stream == stream }):
		case stream.State().Version > 0:
			speaking = append(speaking, stream)
		default:
			silent = append(silent, stream)
		}
	}
	streams := slices.Concat(speaking, silent)
	for i := range min(len(free), len(streams)) {
		ps.take(free[i], streams[i].Trial(), streams[i], false)
	}
}

// takeStored fills panes from the database, for a run that is not streaming here.
func (ps *panes) takeStored(run *record.Run) {
	seqs := ps.unseen(run)
	for _, p := range ps.all {
		if p.stream == nil && p.text != nil && ps.stamp != state.StampOf(run) { // it may have gone on, or been judged
			seqs = append(seqs, p.seq())
		}
	}
	if len(seqs) == 0 || !ps.loading.Ready() {
		return
	}
	task.Load(ps.tasks, &ps.loading, func(_ context.Context, lab *runner.Lab) ([]*record.Trial, error) {
		return lab.DB.Trials(run.ID, seqs)
	}, func(trials []*record.Trial) {
		ps.stamp = state.StampOf(run)
		for _, t := range trials {
			ps.place(t, t.Outcome != record.Pending || !run.Status.Live())
		}
	})
}

// unseen lists a stored trial for each free pane: the newest, and older ones too while a pane is empty.
func (ps *panes) unseen(run *record.Run) (seqs []uint64) {
	free, newest := ps.free(), uint64(0)
	for _, p := range ps.all {
		newest = max(newest, p.seq())
	}
	empty := slices.ContainsFunc(free, func(p *pane) bool { return p.text == nil })
	for seq := uint64(run.Counts.Stored); seq > 0 && (seq > newest || empty) && len(seqs) < len(free); seq-- {
		if ps.showing(seq) == nil {
			seqs = append(seqs, seq)
		}
	}
	return seqs
}

func (ps *panes) place(t *record.Trial, ended bool) {
	p, free := ps.showing(t.Seq), ps.free()
	switch {
	case p != nil && p.stream == nil:
		ps.update(p, t, ended)
	case p == nil && len(free) > 0:
		ps.take(free[0], t, nil, ended)
	}
}

// offer gives a pane to a flagged trial that none has shown, though never most of them.
func (ps *panes) offer(t *record.Trial) {
	p := ps.showing(t.Seq)
	if p != nil {
		if !p.ongoing() {
			ps.update(p, t, true)
		}
		return
	}
	lit := 0
	for _, p := range ps.all {
		if p.lit() {
			lit++
		}
	}
	for _, p := range slices.Backward(ps.all) {
		midway := p.ongoing() && slices.ContainsFunc(t.Steps, record.IsCall) // an agent's trial is too long to leave
		if 2*lit < len(ps.all) && !ps.held(p) && !p.lit() && !midway {
			ps.take(p, t, ps.streamOf(t), t.Outcome != record.Pending)
			return
		}
	}
}

// streamOf is nil unless a stored trial is going on in this process.
func (ps *panes) streamOf(t *record.Trial) *live.Stream {
	if ps.job == nil || t.Outcome != record.Pending {
		return nil
	}
	for _, stream := range ps.job.Streams() {
		if stream.Trial().Seq == t.Seq {
			return stream
		}
	}
	return nil
}
