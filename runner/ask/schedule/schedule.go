// Package schedule lists a run's trials, in the order in which they are asked.
// Every item is asked once before any is asked again, so a run that stops early has seen
// many items. Any prefix, cut to the trials that every condition has reached, is a fair, paired sample.
package schedule

import (
	"iter"
	"slices"

	"examen/data/record"
	"examen/prompts"
)

// Slot is one of a model's trials, as places in the design.
type Slot struct{ Rank, Dataset, Repeat, Condition, Rotation int }

// Schedule is the same for every model. It is safe for concurrent use.
type Schedule struct {
	Design    *record.Design
	items     []int   // planned, by dataset
	ends      [][]int // the same, before each extension and now
	longest   int
	rotations int // the most that any item has, planned or not, so that numbers outlast a change of limit
	shuffle   *record.Shuffle
	race      record.Race
}

// New takes a design with its items.
func New(design *record.Design, run *record.Run) *Schedule {
	s := &Schedule{Design: design, rotations: 1, shuffle: record.NewShuffle(design.Seed), race: run.Race}
	for _, set := range design.Datasets {
		s.items = append(s.items, run.Items[set.Name])
		s.longest = max(s.longest, run.Items[set.Name])
		for i := range set.Items {
			s.rotations = max(s.rotations, set.Items[i].Rotations())
			s.shuffle.Rotation(set.Items[i].Row, 1) // drawn now, so that later calls only read
		}
	}
	for _, end := range run.Earlier {
		var items []int
		for _, set := range design.Datasets {
			items = append(items, end.Items[set.Name])
		}
		s.ends = append(s.ends, items)
	}
	s.ends = append(s.ends, s.items)
	return s
}

// Item is what a slot asks.
func (s *Schedule) Item(at Slot) *record.Item { return &s.Design.Datasets[at.Dataset].Items[at.Rank] }

// Wording is how a slot asks it.
func (s *Schedule) Wording(at Slot) *record.Wording {
	return &s.Design.Wordings[at.Condition*len(s.items)+at.Dataset]
}

// orders gives the rotations in which an item is asked.
func (s *Schedule) orders(item *record.Item) (first, count int) {
	if item.Moment != nil {
		return item.Moment.Rotation, 1
	}
	switch s.Design.Orders {
	case record.OriginalOrder:
		return 0, 1
	case record.ShuffledOrder:
		return s.shuffle.Rotation(item.Row, item.Rotations()), 1
	}
	return 0, item.Rotations()
}

// Size counts one model's trials.
func (s *Schedule) Size() (trials int) {
	if s.Design.Best != nil {
		for range s.All() {
			trials++
		}
		return trials
	}
	for d, planned := range s.items {
		for rank := range planned {
			_, count := s.orders(s.Item(Slot{Rank: rank, Dataset: d}))
			trials += count
		}
	}
	_, conditions := s.conditions(Slot{})
	return trials * conditions * s.Design.Repeats
}

// Spread is how many trials in a row may share one item, within reason.
func (s *Schedule) Spread() int {
	const widest = 200
	if s.Design.InPasses() {
		return min(widest, len(s.Design.Conditions))
	}
	return min(widest, s.rotations*len(s.Design.Conditions)*s.Design.Repeats)
}

// units yields each trial of one condition. All that was planned at first comes before any extension.
func (s *Schedule) units(yield func(Slot) bool) {
	passes := 1
	if s.Design.InPasses() {
		passes = s.rotations * s.Design.Repeats
	}
	from := make([]int, len(s.items))
	for _, to := range s.ends {
		for pass := range passes {
			for rank := slices.Min(from); rank < slices.Max(to); rank++ {
				for d := range s.items {
					planned := from[d] <= rank && rank < to[d]
					if planned && !s.inPass(Slot{Rank: rank, Dataset: d}, pass, yield) {
						return
					}
				}
			}
		}
		from = to
	}
}

// inPass yields an item's trial of one pass, if it has one: its next order, or its next repeat.
func (s *Schedule) inPass(at Slot, pass int, yield func(Slot) bool) bool {
	first, orders := s.orders(s.Item(at))
	from, to := 0, orders*s.Design.Repeats
	if s.Design.InPasses() {
		from, to = pass, min(to, pass+1)
	}
	for turn := from; turn < to; turn++ {
		if at.Repeat, at.Rotation = turn/orders, first+(record.FirstRotation(at.Rank, orders)+turn)%orders; !yield(at) {
			return false
		}
	}
	return true
}

// All goes pass by pass, and asks each item in every condition before the next.
func (s *Schedule) All() iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		for at := range s.units {
			from, conditions := s.conditions(at)
			for at.Condition = from; at.Condition < from+conditions; at.Condition++ {
				if s.asks(at) && !yield(at) {
					return
				}
			}
		}
	}
}

// asks is false for what a search for the best leaves out. Until that has a winner, any one condition stands in for it.
func (s *Schedule) asks(at Slot) bool {
	best := s.Design.Best
	if best == nil || at.Rank >= best.Choosing && (at.Condition == 0 || at.Condition == 1 && s.race.Winner == "") {
		return true
	}
	return s.race.Asks(best, s.Design.Conditions[at.Condition].Name, at.Rank)
}

// After is the schedule once a search for the best has come so far.
func (s Schedule) After(race record.Race) *Schedule {
	s.race = race
	return &s
}

// Number names a slot in ledgers and stored batches.
func (s *Schedule) Number(at Slot) int {
	n := at.Rank*len(s.items) + at.Dataset
	n = n*s.Design.Repeats + at.Repeat
	n = n*len(s.Design.Conditions) + at.Condition
	return n*s.rotations + at.Rotation
}

// Slot is the inverse of Number.
func (s *Schedule) Slot(number int) (at Slot) {
	take := func(size int) (digit int) {
		number, digit = number/size, number%size
		return digit
	}
	at.Rotation, at.Condition = take(s.rotations), take(len(s.Design.Conditions))
	at.Repeat, at.Dataset = take(s.Design.Repeats), take(len(s.items))
	at.Rank = number
	return at
}

// Trial is a slot's trial, with its prompt and no reply.
func (s *Schedule) Trial(model string, at Slot) *record.Trial {
	item, wording := s.Item(at), s.Wording(at)
	_, orders := s.orders(item)
	t := &record.Trial{Summary: record.Summary{
		Model: model, Dataset: wording.Dataset, Condition: wording.Condition,
		Item: item.ID, Group: item.Group, Class: item.Class,
		Rank: at.Rank, Rotation: at.Rotation, Orders: orders, Repeat: at.Repeat, Pinned: item.Pinned(),
	}}
	if item.Moment != nil {
		s.branch(t, item.Moment)
		return t
	}
	if s.Design.Ablation != nil {
		wording = s.ablate(t, at, *wording)
	}
	prompt := prompts.Render(wording, item, at.Rotation)
	t.Steps, t.Options, t.Target = prompt.Steps, prompt.Options, prompt.Target
	t.Shuffled = len(item.Options) > 0 && at.Rotation == s.shuffle.Rotation(item.Row, item.Rotations())
	return t
}
