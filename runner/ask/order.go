package ask

import (
	"context"
	"iter"
	"slices"
	"time"

	"examen/data/record"
	"examen/runner/ask/schedule"
	"examen/runner/provider"
)

// A short prompt is read again in no time. In a run that stops at its verdicts,
// blocks cost trials, so they stay small unless the server is slow.
const (
	longPrompt              = 300 // bytes
	slowBlock               = 5 * time.Second
	smallBlock, usualBlock  = 8, 32
	largestBlock, slowShare = 256, 4
)

// order goes in blocks for a server of the user's own, which may cache only one
// system prompt. An agent's own turns are what such a cache holds.
func (m *modelRun) order() iter.Seq[schedule.Slot] {
	design, model := m.schedule.Design, m.dispatcher.Model
	if design.Best != nil {
		return m.race
	}
	differs := func(w record.Wording) bool { return w.System != design.Wordings[0].System }
	isLong := func(w record.Wording) bool { return len(w.System) > longPrompt }
	ownServer := !provider.Hosted(model) && !record.Simulated(model)
	mayStopMidway := m.dispatcher.Budget.Strict() && !m.dispatcher.Pricing.Free()
	sharesPrompts := !design.Agents() && !design.Kind.Derived()
	worthCaching := slices.ContainsFunc(design.Wordings, differs) && slices.ContainsFunc(design.Wordings, isLong)
	if !ownServer || mayStopMidway || !sharesPrompts || !worthCaching {
		return m.schedule.All()
	}
	return func(yield func(schedule.Slot) bool) {
		goesOn := true
		probed, slow := m.probe(func(at schedule.Slot) bool {
			goesOn = yield(at)
			return goesOn
		})
		began := time.Now()
		size := func(done int) int {
			slow = slow || done > 0 && time.Since(began) > slowBlock
			if slow && m.sink.Stopping != nil {
				// The last block may bring the verdicts. If the run is stopped meanwhile, the next trial says so.
				_ = m.window.drain(m.dispatcher.Context())
			}
			began = time.Now()
			switch {
			case m.sink.Stopping == nil:
				return min(largestBlock, done+usualBlock)
			case slow:
				return min(largestBlock, done+2*usualBlock)
			}
			return min(largestBlock, max(smallBlock, done/slowShare))
		}
		for at := range m.schedule.InBlocks(size) {
			if !goesOn || !probed[at] && !yield(at) {
				return
			}
		}
	}
}

// probe times the baseline's first few trials, before a block's size
// commits the run to a round of slow changes of prompt.
func (m *modelRun) probe(yield func(schedule.Slot) bool) (asked map[schedule.Slot]bool, slow bool) {
	if m.sink.Stopping == nil || m.ledger.Answered > 0 {
		return nil, m.sink.Run.TimeFor(smallBlock) > slowBlock
	}
	asked = map[schedule.Slot]bool{}
	ctx, cancel := context.WithTimeout(m.dispatcher.Context(), slowBlock)
	defer cancel()
	for at := range m.schedule.InBlocks(func(int) int { return smallBlock }) {
		if at.Condition > 0 || len(asked) == smallBlock || !yield(at) {
			break
		}
		asked[at] = true
	}
	return asked, m.window.drain(ctx) != nil
}
