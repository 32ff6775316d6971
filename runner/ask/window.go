package ask

import (
	"context"
	"fmt"
	"sync"
	"time"

	"examen/data/record"
	"examen/runner/ask/schedule"
	"examen/runner/internal/wait"
)

const (
	// A model gets this many trials, or two items' worth, to show one readable reply.
	openingTrials   = 20
	openingPatience = 5 * time.Second // a slow model is not held up for longer
)

// A run that stops at its verdicts keeps its newest trial close to the oldest one unread,
// so that little is spent past a verdict: within so many items, plus a share of the trials begun.
const itemsAhead, oneInAhead = 6, 16

// window decides when one model's next trial may begin, from how the earlier ones ended.
type window struct {
	opening int // the trials in which the model must show a readable reply
	ahead   int // in trials; 0 unless the run stops at its verdicts
	opened  time.Time

	mu         sync.Mutex
	begun      int
	unended    map[int]int // order of beginning → condition
	readable   bool
	unreadable int // until one is readable
	undecided  int // of the opening trials
	conditions []conditionState
	changed    wait.Signal
}

type conditionState struct {
	cut       schedule.Share
	unended   int
	takesPart bool
}

// onProbation reports whether the trials under way could already show the
// condition to be hopeless, so that more might only be wasted.
func (c *conditionState) onProbation() bool {
	neverAnswered := !c.takesPart && c.cut.Count == c.cut.Of
	return neverAnswered && c.unended > 0 && c.unended+c.cut.Count >= schedule.MostCut
}

func newWindow(done *schedule.Ledger, spread int, stops bool) *window {
	opening := max(openingTrials, 2*spread)
	w := &window{
		opening: opening, undecided: opening, opened: time.Now(),
		unended: map[int]int{}, readable: done.Readable,
	}
	if stops {
		w.ahead = itemsAhead * max(2, spread)
	}
	for _, cut := range done.Cut {
		w.conditions = append(w.conditions, conditionState{cut: cut})
	}
	return w
}

// begin waits until another trial may start, and numbers it.
func (w *window) begin(ctx context.Context, condition int) (order int, err error) {
	for {
		w.mu.Lock()
		state := &w.conditions[condition]
		unproved := state.onProbation() || !w.readable && len(w.unended)+w.unreadable >= w.opening
		var patience <-chan time.Time
		if unproved && time.Since(w.opened) < openingPatience {
			patience = time.After(openingPatience - time.Since(w.opened))
		}
		failing := state.onProbation() && state.cut.Count > 0
		if patience == nil && !failing && !w.tooFarAhead() {
			defer w.mu.Unlock()
			w.begun++
			w.unended[w.begun] = condition
			state.unended++
			return w.begun, nil
		}
		changed := w.changed.Next()
		w.mu.Unlock()
		select {
		case <-changed:
		case <-patience:
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		}
	}
}

func (w *window) tooFarAhead() bool {
	if w.ahead == 0 {
		return false
	}
	for order := range w.unended {
		if w.begun-order >= w.ahead+w.begun/oneInAhead {
			return true
		}
	}
	return false
}

// close takes a trial out of the window, once it is read or given up.
func (w *window) close(order int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if condition, ok := w.unended[order]; ok {
		w.conditions[condition].unended--
	}
	delete(w.unended, order)
	w.changed.Fire()
}

// drain waits for the trials that have begun.
func (w *window) drain(ctx context.Context) error {
	for {
		w.mu.Lock()
		empty, changed := len(w.unended) == 0, w.changed.Next()
		w.mu.Unlock()
		if empty {
			return nil
		}
		if err := wait.For(ctx, changed); err != nil {
			return err
		}
	}
}

// takesPart says that the model has made a tool call, long before its trial ends.
func (w *window) takesPart(condition int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.readable, w.conditions[condition].takesPart = true, true
	w.changed.Fire()
}

// ended hears of a stored trial. Its error means that the model is not worth asking.
func (w *window) ended(order, condition int, t *record.Trial) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.conditions[condition].cut.Add(&t.Summary)
	w.readable = w.readable || t.Outcome != record.Unparsed && t.Outcome != record.Failed
	if w.readable {
		w.changed.Fire()
		return nil
	}
	// Failures come back sooner than answers, so later trials do not speak for
	// the opening ones, unless one of those is stuck.
	w.unreadable++
	if order <= w.opening {
		w.undecided--
	}
	switch {
	case w.undecided != 0 && w.unreadable != 10*w.opening:
		return nil
	case t.Outcome == record.Failed:
		return fmt.Errorf("none of the first %d trials got a readable reply. The last failed: %s",
			w.unreadable, t.Error)
	}
	return fmt.Errorf("none of the first %d replies is readable as an answer. The last was %.80q; "+
		"raise max_tokens, or reword the study's instruction", w.unreadable, t.Reply())
}

// hopeless reports whether a condition's replies all run into the token cap.
func (w *window) hopeless(condition int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.conditions[condition].cut.Hopeless()
}
