package ablation

import (
	"cmp"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
)

// claim is that a part or the whole text moves the outcome to one side (0 for either).
type claim struct {
	part, side          int
	alpha, margin, lost float64
	pairs               []pair
	bets                *contrast.Bets
	confirmed           bool
}

func (c *claim) add(p pair) {
	var rounds contrast.Rounds
	for counting := range contrast.Countings {
		x := max(-1, min(p.difference(c.part, counting), 1)) // a count has no bound
		rounds[counting] = stats.Round{Sum: x, Weight: 1}
	}
	c.bets.Add(&rounds)
	c.pairs = append(c.pairs, p)
	c.lost += float64(stats.Count(!p.known()))
}

// unspent is what a dropped claim gives back of its error rate: as much as its poorest bet has left.
func (c *claim) unspent() float64 {
	left := 1.0
	for _, counting := range contrast.Deciding {
		left = min(left, c.bets.On(counting, contrast.Claim{Side: c.side}).Wealth())
	}
	return c.alpha * left
}

func (c *claim) decide(final bool) contrast.Verdict {
	holds := func(counting contrast.Counting, claim contrast.Claim) bool {
		alpha := c.alpha * float64(1+c.side*claim.Side) // p-values are two-sided
		if claim.Nearly || counting == contrast.AsLost {
			alpha = stats.Alpha // these claim no effect
		}
		if c.bets.P(counting, claim) > alpha && (!final || !claim.Nearly) {
			return false
		}
		// Bets take each pair as new, so a claim must hold across questions too, and more surely as they repeat.
		mean := c.mean(counting)
		fresh := mean.Units / float64(len(c.pairs)+1)
		return claim.P(mean, c.margin) <= alpha*fresh*fresh
	}
	e := contrast.Evidence{Holds: holds, Final: final, Margin: c.margin, Questions: len(c.pairs)}
	if c.lost > 0 {
		e.Missing = c.lost / float64(len(c.pairs))
		e.AsNo, e.AsYes = c.mean(contrast.AsNo).Value, c.mean(contrast.AsYes).Value
	}
	return contrast.Decide(contrast.Plain, &e)
}

// mean takes questions as its units, or pairs where those are few.
func (c *claim) mean(counting contrast.Counting) stats.Mean {
	var all []stats.Observation
	for _, p := range c.pairs {
		if p.known() || counting != contrast.AsShown {
			all = append(all, stats.Observation{Cluster: p[0].Question, Value: p.difference(c.part, counting)})
		}
	}
	slices.SortFunc(all, func(x, y stats.Observation) int { return cmp.Compare(x.Cluster, y.Cluster) })
	const few = 8
	if stats.Combine(all, []float64{1}).Units < few {
		for i := range all {
			all[i].Cluster = int32(i)
		}
	}
	return stats.Combine(all, []float64{1})
}
