package schedule

import (
	"cmp"
	"iter"
	"slices"
)

// InBlocks asks a stretch of items in one condition, and then in the next, so that
// a server which caches one system prompt seldom has to read another. size is
// asked before each block for the trials that each prompt should get, given how
// many each has had.
func (s *Schedule) InBlocks(size func(done int) int) iter.Seq[Slot] {
	return func(yield func(Slot) bool) {
		var block []Slot
		done, left, wanted := 0, s.Size()/len(s.Design.Conditions), 0
		for at := range s.units {
			if len(block) == 0 {
				wanted = size(done/len(s.items)) * len(s.items)
			}
			block, left = append(block, at), left-1
			// A short last block would not repay its changes of prompt, so it joins this one.
			if left > 0 && (len(block) < wanted || 2*left < wanted) {
				continue
			}
			if !s.acrossConditions(block, yield) {
				return
			}
			done, block = done+len(block), block[:0]
		}
	}
}

func (s *Schedule) acrossConditions(block []Slot, yield func(Slot) bool) bool {
	slices.SortStableFunc(block, func(a, b Slot) int { return cmp.Compare(a.Dataset, b.Dataset) })
	for condition := range s.Design.Conditions {
		for _, at := range block {
			at.Condition = condition
			if !yield(at) {
				return false
			}
		}
	}
	return true
}
