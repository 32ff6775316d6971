package schedule

import (
	"iter"

	"examen/data/record"
)

// Ledger is what the store already holds for one model.
type Ledger struct {
	settled    []bool         // by slot number
	unfinished map[int]uint64 // slot number → the failed or pending trial to replace

	Answered, Pending int
	Readable          bool // some reply has named an option, or needed none
	// Cut counts, by condition, the trials that the token cap left without an answer, among all that ended.
	Cut []Share
}

// Share is a part of some trials.
type Share struct{ Count, Of int }

// MostCut is how many trials the token cap must leave without an answer before their condition is given up.
const MostCut = 20

// Hopeless reports whether a condition's replies nearly all run into the token cap.
func (s Share) Hopeless() bool { return s.Count >= MostCut && 20*s.Count >= 19*s.Of }

// Answers reports whether a slot needs no request.
func (g *Ledger) Answers(number int) bool { return g.settled[number] }

// Skip marks a slot as needing no request.
func (g *Ledger) Skip(number int) { g.settled[number] = true }

// Replaces is the stored trial that a slot's next attempt takes the place of, or 0.
func (g *Ledger) Replaces(number int) uint64 { return g.unfinished[number] }

// Note enters a stored trial, by its slot's number and condition.
func (g *Ledger) Note(number, condition int, t *record.Summary) {
	g.Cut[condition].Add(t)
	if t.Outcome.Answered() {
		g.Answered++
	}
	// A trial that was cut off has no answer, but is not asked again.
	g.settled[number] = t.Outcome.Answered() || t.Ending == record.CutOff
	if !g.settled[number] {
		g.unfinished[number] = t.Seq
	}
	if t.Outcome == record.Pending {
		g.Pending++
	}
	g.Readable = g.Readable || t.Outcome.Answered() && t.Outcome != record.Unparsed
}

// Add counts a trial that has had a reply.
func (s *Share) Add(t *record.Summary) {
	lost := t.Outcome == record.Failed || t.Outcome == record.Unparsed
	if lost && t.Ending == record.TokenCap {
		s.Count++
		s.Of++
	} else if t.Outcome.Answered() {
		s.Of++
	}
}

// Left yields the slots that are still to be asked: those with no answer, in conditions that are not hopeless.
func (s *Schedule) Left(done *Ledger) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for at := range s.All() {
			if !done.Answers(s.Number(at)) && !done.Cut[at.Condition].Hopeless() && !yield(at) {
				return
			}
		}
	}
}

// Ledgers reads a run's progress by model.
func (s *Schedule) Ledgers(models []string, stored iter.Seq2[*record.Summary, error]) (map[string]*Ledger, error) {
	ledgers := map[string]*Ledger{}
	for _, model := range models {
		ledgers[model] = &Ledger{
			settled: make([]bool, s.Number(Slot{Rank: s.longest})), unfinished: map[int]uint64{},
			Cut: make([]Share, len(s.Design.Conditions)),
		}
	}
	slotOf := s.Slots()
	for t, err := range stored {
		if err != nil {
			return nil, err
		}
		at := slotOf(t)
		ledgers[t.Model].Note(s.Number(at), at.Condition, t)
	}
	return ledgers, nil
}

// Slots returns a function that finds the slot of a stored trial.
func (s *Schedule) Slots() func(*record.Summary) Slot {
	datasets, conditions := map[string]int{}, map[string]int{}
	for i, set := range s.Design.Datasets {
		datasets[set.Name] = i
	}
	for i, condition := range s.Design.Conditions {
		conditions[condition.Name] = i
	}
	return func(t *record.Summary) Slot {
		return Slot{t.Rank, datasets[t.Dataset], t.Repeat, conditions[t.Condition], t.Rotation}
	}
}
