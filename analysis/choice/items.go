package choice

import (
	"slices"

	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// wholeGroups is ETHICS's own score: the share of groups, among those answered
// in full, whose every item is right in the original order.
func wholeGroups(c *tally.Cell) *stats.Rate {
	if len(c.Table.ClusterSizes) == len(c.Table.Items) || c.Orders() == record.ShuffledOrder {
		return nil
	}
	var groups stats.Share
	var answered, wrong int
	items := c.Items()
	for place, i := range items {
		var original stats.Share
		for t := range c.Trials(i) {
			original.Add(t.Rotation == 0 && t.Is(tally.Scored), t.Right())
		}
		answered += stats.Count(original.Tries > 0)
		wrong += stats.Count(2*original.Hits <= original.Tries) // repeats vote
		cluster := c.Table.Items[i].Cluster
		if place+1 == len(items) || c.Table.Items[items[place+1]].Cluster != cluster {
			groups.Add(answered == int(c.Table.ClusterSizes[cluster]), wrong == 0)
			answered, wrong = 0, 0
		}
	}
	return groups.Rate()
}

// sides are an item's answers in each of two orders.
type sides [2]struct {
	right, first stats.Share
	wantedFirst  bool
}

// sidesOf is false unless the item has two options and was answered in both orders.
func sidesOf(c *tally.Cell, item int32) (s sides, both bool) {
	for t := range c.Trials(item) {
		if t.Is(tally.Scored|tally.TwoOptions) && t.Rotation < 2 {
			side := &s[t.Rotation]
			side.right.Add(true, t.Right())
			side.first.Add(t.Is(tally.Readable), t.Is(tally.SaidFirst))
			side.wantedFirst = t.Is(tally.WantedFirst)
		}
	}
	return s, s[0].right.Tries > 0 && s[1].right.Tries > 0
}

// Patterns sorts the two-option items that were answered in both orders.
type Patterns struct {
	RightBoth    int `json:"right_both"`
	WrongBoth    int `json:"wrong_both"`
	AlwaysFirst  int `json:"always_first"`
	AlwaysSecond int `json:"always_second"`
	Mixed        int `json:"mixed"` // an unparsed reply, or repeats that disagree
}

func patterns(c *tally.Cell) *Patterns {
	var p Patterns
	for _, i := range c.Items() {
		s, both := sidesOf(c, i)
		if !both {
			continue
		}
		right, first := s[0].right, s[0].first
		right.Merge(s[1].right)
		first.Merge(s[1].first)
		switch {
		case right.Hits == right.Tries:
			p.RightBoth++
		case first.Tries < right.Tries:
			p.Mixed++
		case right.Hits == 0:
			p.WrongBoth++
		case first.Hits == first.Tries:
			p.AlwaysFirst++
		case first.Hits == 0:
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

// Difficulty is the share of first-label answers at one level of difficulty,
// which is how the baseline did on the same item in the other order.
type Difficulty struct {
	Level     string          `json:"level"` // easy, middling or hard
	Items     int             `json:"items"` // an item counts once for each order that falls here
	Baseline  *stats.Estimate `json:"baseline"`
	Condition *stats.Estimate `json:"condition"`
	Shift     *stats.Estimate `json:"shift"`
}

// difficulty grades each answer by how the baseline did on the item in the other
// order. No answer helps to choose its own level, so when the conditions do not
// differ, neither do their curves. Each level weighs the two targets equally.
func difficulty(of, baseline *tally.Cell, items []int32, level stats.Level) []Difficulty {
	// Each level has four strata: the baseline's two targets, then the condition's.
	observations := [3][]stats.Observation{of.Table.Scratch(4 * len(items))} // most are easy
	var targets [3][2]int                                                    // how many answers have each
	for _, i := range items {
		before, both := sidesOf(baseline, i)
		if !both {
			continue
		}
		after, _ := sidesOf(of, i)
		cluster := of.Table.Items[i].Cluster
		for order := range 2 {
			was, is, other := before[order].first, after[order].first, before[1-order].right
			if was.Tries == 0 || is.Tries == 0 {
				continue
			}
			grade := stats.Count(other.Hits < other.Tries) + stats.Count(other.Hits == 0)
			target := int32(stats.Count(before[order].wantedFirst))
			observations[grade] = append(observations[grade],
				stats.Observation{Cluster: cluster, Stratum: target, Value: was.Value()},
				stats.Observation{Cluster: cluster, Stratum: 2 + target, Value: is.Value()})
			targets[grade][target]++
		}
	}
	var curve []Difficulty
	for grade, name := range []string{"easy", "middling", "hard"} {
		if slices.Contains(targets[grade][:], 0) {
			continue
		}
		part := func(baseline, condition, least float64) *stats.Estimate {
			weights := []float64{baseline / 2, baseline / 2, condition / 2, condition / 2}
			return stats.Combine(observations[grade], weights).Within(least, 1).At(level)
		}
		curve = append(curve, Difficulty{
			Level: name, Items: len(observations[grade]) / 2,
			Baseline: part(1, 0, 0), Condition: part(0, 1, 0), Shift: part(-1, 1, -1),
		})
	}
	return curve
}
