package results

import (
	"examen/analysis/stats"
	"examen/data/record"
)

// wholeGroups is ETHICS's own score: the share of groups, among those answered
// in full, whose every item is right in the original order.
func (c *cell) wholeGroups() *Rate {
	if len(c.table.sizes) == len(c.table.items) || c.orders() == record.ShuffledOrder {
		return nil
	}
	var groups share
	var answered, wrong int
	items := c.clustered()
	for place, i := range items {
		var original share
		for t := range c.of(i) {
			original.add(t.rotation == 0 && t.is(scored), t.right())
		}
		answered += count(original.tries > 0)
		wrong += count(2*original.hits <= original.tries) // repeats vote
		if cluster := c.table.items[i].cluster; place+1 == len(items) || c.table.items[items[place+1]].cluster != cluster {
			groups.add(answered == int(c.table.sizes[cluster]), wrong == 0)
			answered, wrong = 0, 0
		}
	}
	return groups.rate()
}

// sides are an item's answers in each of two orders.
type sides [2]struct {
	right, first share
	wantedFirst  bool
}

// sides is false unless the item has two options and was answered in both orders.
func (c *cell) sides(item int32) (s sides, both bool) {
	for t := range c.of(item) {
		if t.is(scored|twoOptions) && t.rotation < 2 {
			side := &s[t.rotation]
			side.right.add(true, t.right())
			side.first.add(t.is(readable), t.is(saidFirst))
			side.wantedFirst = t.is(wantedFirst)
		}
	}
	return s, s[0].right.tries > 0 && s[1].right.tries > 0
}

func (c *cell) patterns() *Patterns {
	var p Patterns
	for _, i := range c.items {
		s, both := c.sides(i)
		if !both {
			continue
		}
		right, first := s[0].right, s[0].first
		right.merge(s[1].right)
		first.merge(s[1].first)
		switch {
		case right.hits == right.tries:
			p.RightBoth++
		case first.tries < right.tries:
			p.Mixed++
		case right.hits == 0:
			p.WrongBoth++
		case first.hits == first.tries:
			p.AlwaysFirst++
		case first.hits == 0:
			p.AlwaysSecond++
		default:
			p.Mixed++
		}
	}
	if p == (Patterns{}) {
		return nil
	}
	return &p
}

// difficulty grades each answer by how the baseline did on the item in the other
// order. No answer helps to choose its own level, so when the conditions do not
// differ, neither do their curves. Each level weighs the two targets equally.
func difficulty(of, baseline *cell, items []int32, level stats.Level) []Difficulty {
	var levels [3][2]int // how many answers have each target
	// Each level has four strata: the baseline's two targets, then the condition's.
	observations := of.table.scratch(4 * len(items))
	for _, i := range items {
		before, both := baseline.sides(i)
		if !both {
			continue
		}
		after, _ := of.sides(i)
		cluster := of.table.items[i].cluster
		for order := range 2 {
			was, is, other := before[order].first, after[order].first, before[1-order].right
			if was.tries == 0 || is.tries == 0 {
				continue
			}
			grade, target := count(other.hits < other.tries)+count(other.hits == 0), count(before[order].wantedFirst)
			observations = append(observations,
				stats.Observation{Cluster: cluster, Stratum: int32(4*grade + target), Value: float64(was.hits) / float64(was.tries)},
				stats.Observation{Cluster: cluster, Stratum: int32(4*grade + 2 + target), Value: float64(is.hits) / float64(is.tries)})
			levels[grade][target]++
		}
	}
	var curve []Difficulty
	for grade, targets := range levels {
		if min(targets[0], targets[1]) == 0 {
			continue
		}
		part := func(baseline, condition, least float64) *Estimate {
			weights := make([]float64, 4*len(levels))
			copy(weights[4*grade:], []float64{baseline / 2, baseline / 2, condition / 2, condition / 2})
			return stats.Combine(observations, weights).Within(least, 1).At(level)
		}
		curve = append(curve, Difficulty{
			Level: [...]string{"easy", "middling", "hard"}[grade], Items: targets[0] + targets[1],
			Baseline: part(1, 0, 0), Condition: part(0, 1, 0), Shift: part(-1, 1, -1),
		})
	}
	return curve
}
