package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/judge"
	"examen/runner/provider"
)

// A judge's spend is kept apart from the same model's spend as a subject.
const judgeSuffix = " (judge)"

func modelOfAccount(name string) string { return strings.TrimSuffix(name, judgeSuffix) }

// judging has a model read the trials in which akrasia is possible: those that
// are stored, and those that finish while it works.
type judging struct {
	*caller

	mu               sync.Mutex
	queue            []uint64
	offered          int
	judged, unjudged int
	closed, cutShort bool
	changed          signal
}

func newJudging(ctx context.Context, job *Job) (*judging, error) {
	c, err := newCaller(job, job.plan.Run.Judge)
	if err != nil {
		return nil, err
	}
	g := &judging{caller: c}
	return g, job.lab.unjudged(ctx, job.plan, func(t *record.Trial) { g.offer(&t.Summary) })
}

// unjudged finds the stored trials that a plan's judge has yet to read. Only a
// plan made for judging replaces another judge's verdicts.
func (l *Lab) unjudged(ctx context.Context, p *Plan, each func(*record.Trial)) error {
	run := p.Run
	if run.ID == "" {
		return nil
	}
	for t, err := range l.Store.All(ctx, run.ID) {
		if err != nil {
			return err
		}
		if t.AkrasiaPossible() && (!t.Marks.Has(record.Judged) || p.judgeOnly && t.Judge != run.Judge) {
			each(t)
		}
	}
	return nil
}

func judgeRequest(t *record.Trial) *provider.Request {
	return &provider.Request{Steps: judge.Prompt(t), Temperature: new(0.0), MaxTokens: judge.MaxTokens, Thinking: "off"}
}

func (g *judging) update(change func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change()
	g.changed.fire()
}

func (g *judging) offer(s *record.Summary) {
	if s.AkrasiaPossible() {
		g.update(func() { g.queue, g.offered = append(g.queue, s.Seq), g.offered+1 })
	}
}

func (g *judging) noMore() { g.update(func() { g.closed = true }) }

func (g *judging) counts() (judged, unjudged, offered int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.judged, g.unjudged, g.offered
}

func (g *judging) run() (err error) {
	for closed := false; !closed && err == nil; {
		g.mu.Lock()
		queue, changed := g.queue, g.changed.next()
		g.queue, closed = nil, g.closed
		g.mu.Unlock()
		for i := 0; i < len(queue) && err == nil; i++ {
			seq := queue[i]
			err = g.spawn(func(k *call) { g.end(g.read(k, seq)) })
		}
		if !closed && err == nil {
			err = await(g.ctx, changed)
		}
	}
	g.finish()
	if err == nil && g.cutShort {
		return context.Cause(g.ctx)
	}
	return err
}

// read leaves a trial unjudged, neither flagged nor clean, when the judge fails.
func (g *judging) read(k *call, seq uint64) error {
	t, err := g.job.lab.Store.Trial(g.job.ID, seq)
	if err != nil {
		return err
	}
	var change store.Change
	response, err := k.ask(judgeRequest(t))
	if err == nil {
		reply := (&record.Trial{Steps: response.Steps}).Reply()
		if flags, unusable := judge.Read(t, reply); unusable != nil {
			err = &provider.Fault{Kind: provider.Rejected, Cause: unusable.Error()}
		} else {
			t.SetFlags(record.ByJudge, flags)
			t.Marks, t.Judge = t.Marks|record.Judged, g.model
			change.Verdicts = []*record.Trial{t}
		}
	}
	change.Accounts = k.takeAccount(g.model + judgeSuffix)
	if saveErr := g.job.recorder.save(change); saveErr != nil {
		return saveErr
	}
	return err
}

func (g *judging) end(err error) {
	fault, own := errors.AsType[*provider.Fault](err)
	g.update(func() {
		switch {
		case err == nil:
			g.judged++
		case own:
			g.job.notify(g.model, "a trial is left unjudged: "+fault.Error(), 0)
			if g.unjudged++; g.judged == 0 && g.unjudged == 5*trialRun {
				_ = g.fail(fmt.Errorf("none of the judge's first %d replies could be used. The last: %s; try another judge", g.unjudged, fault.Error()))
			}
		default:
			g.cutShort = true
			_ = g.fail(err) // unless it has stopped already
		}
	})
}
