package schedule

import (
	"examen/data/record"
	"examen/prompts"
)

// AblationConditions are in the order that Slot.Condition counts. Each pair is adjacent.
var AblationConditions = []string{record.NoText, record.WholeText, record.Half, record.OtherHalf}

// firstHalf is the place of record.Half among those.
const firstHalf = 2

// IsHalf reports whether a slot has a random half of an ablation's text.
func (s *Schedule) IsHalf(at Slot) bool { return s.Design.Ablation != nil && at.Condition >= firstHalf }

func (s *Schedule) pair(at Slot) int { return at.Repeat*s.longest + at.Rank }

// conditions gives those in which an item is asked.
func (s *Schedule) conditions(at Slot) (first, count int) {
	switch {
	case s.Design.Ablation == nil:
		return 0, len(s.Design.Conditions)
	case record.IsAnchor(s.pair(at), len(s.Design.Ablation.Parts)):
		return 0, 2
	}
	return firstHalf, 2
}

// ablate gives a trial its parts of the text, and returns its wording.
func (s *Schedule) ablate(t *record.Trial, at Slot, wording record.Wording) *record.Wording {
	t.Pair = s.pair(at)
	t.Mask = record.DrawMask(s.Design.Seed, t.Pair, at.Condition%2, len(s.Design.Ablation.Parts))
	wording.System = prompts.Masked(s.Design.Ablation, t.Mask)
	return &wording
}
