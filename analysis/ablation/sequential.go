package ablation

import (
	"cmp"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
)

// test is sequential. It asks whether a part or the whole text moves the outcome to one side (0 for either).
type test struct {
	part, side          int
	alpha, margin, lost float64
	pairs               []pair
	bets                *contrast.Bets
	confirmed           bool
}

func (t *test) add(p pair) {
	var rounds contrast.Rounds
	for counting := range contrast.Countings {
		x := max(-1, min(p.difference(t.part, counting), 1)) // a count has no bound
		rounds[counting] = stats.Round{Sum: x, Weight: 1}
	}
	t.bets.Add(&rounds)
	t.pairs = append(t.pairs, p)
	t.lost += float64(stats.Count(!p.known()))
}

// unspent is what a dropped test gives back of its error rate: as much as its poorest bet has left.
func (t *test) unspent() float64 {
	left := 1.0
	for _, counting := range contrast.Deciding {
		left = min(left, t.bets.On(counting, contrast.Hypothesis{Side: t.side}).Wealth())
	}
	return t.alpha * left
}

func (t *test) decide(final bool) contrast.Verdict {
	holds := func(counting contrast.Counting, h contrast.Hypothesis) bool {
		alpha := t.alpha * float64(1+t.side*h.Side) // p-values are two-sided
		if h.Nearly || counting == contrast.AsLost {
			alpha = stats.Alpha // these claim no effect
		}
		if t.bets.P(counting, h) > alpha && (!final || !h.Nearly) {
			return false
		}
		// Bets take each pair as new, so an effect must hold across questions too, and more surely as they repeat.
		mean := t.mean(counting)
		fresh := mean.Units / float64(len(t.pairs)+1)
		return h.P(mean, t.margin) <= alpha*fresh*fresh
	}
	e := contrast.Evidence{Holds: holds, Final: final, Margin: t.margin, Questions: len(t.pairs)}
	if t.lost > 0 {
		e.Missing = t.lost / float64(len(t.pairs))
		e.AsNo, e.AsYes = t.mean(contrast.AsNo).Value, t.mean(contrast.AsYes).Value
	}
	return contrast.Decide(contrast.Plain, &e)
}

// mean takes questions as its units, or pairs where those are few.
func (t *test) mean(counting contrast.Counting) stats.Mean {
	var all []stats.Observation
	for _, p := range t.pairs {
		if p.known() || counting != contrast.AsShown {
			all = append(all, stats.Observation{Cluster: p[0].Question, Value: p.difference(t.part, counting)})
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
