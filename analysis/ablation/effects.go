package ablation

import (
	"math"
	"slices"

	"examen/analysis/stats"
)

// effects are by part: how far keeping it moves the outcome, over random halves of the others.
type effects []stats.Mean

// effects regresses the pairs' differences on their masks. The masks are
// independent, so the parts that were put forward are fitted together and each other
// one to what they leave, which works with fewer pairs than parts.
func (a *Analysis) effects() effects {
	residuals := make([]float64, len(a.halves))
	for i, p := range a.halves {
		residuals[i] = p.sign(0) * p.difference(0)
	}
	fitted := make([]float64, a.parts)
	measure := func(part int) stats.Mean {
		return meanOf(len(residuals), func(i int) float64 { return fitted[part] + a.halves[i].sign(part)*residuals[i] })
	}
	const sweeps = 4
	for range sweeps {
		for _, c := range a.claims {
			step := measure(c.part).Value - fitted[c.part]
			fitted[c.part] += step
			for i, p := range a.halves {
				residuals[i] -= step * p.sign(c.part)
			}
		}
	}
	all := make(effects, a.parts)
	for part := range all {
		all[part] = measure(part)
	}
	return all
}

// meanOf keeps some doubt when the values happen to agree, as a model's do at temperature 0.
func meanOf(count int, value func(i int) float64) stats.Mean {
	n := float64(max(1, count))
	var sum, squares float64
	for i := range count {
		x := value(i)
		sum, squares = sum+x, squares+x*x
	}
	mean := sum / n
	return stats.Mean{Value: max(-1, min(mean, 1)), StdErr: math.Sqrt(squares-n*mean*mean+1) / n, Units: n, Min: -1, Max: 1}
}

// standsOut reports whether a part does more than twice what a usual one does, by so many standard errors.
func (e effects) standsOut(part, side int, by float64) bool {
	toward := func(m stats.Mean) float64 { return float64(side) * m.Value }
	if side == 0 || toward(e[part]) < by*e[part].StdErr {
		return false
	}
	values := make([]float64, len(e))
	for i, m := range e {
		values[i] = toward(m)
	}
	slices.Sort(values)
	const leaders = 2 // who are left out of what is usual
	usual := values[:max(1, len(values)-max(leaders, len(values)/8))]
	return toward(e[part])-2*max(0, meanOf(len(usual), func(i int) float64 { return usual[i] }).Value) >= by*e[part].StdErr
}

// largest is the most that any part does, plus so many standard errors.
func (e effects) largest(plus float64) (most float64) {
	for _, m := range e {
		most = max(most, math.Abs(m.Value)+plus*m.StdErr)
	}
	return most
}

// even reports whether no part does half again as much as the average, even with so many standard errors added.
func (e effects) even(side int, within float64) bool {
	var sum float64
	for _, m := range e {
		sum += float64(side) * m.Value
	}
	return e.largest(within) < 1.5*sum/float64(len(e))
}

// wouldShow reports whether another part like this one would have been put forward by now.
func (e effects) wouldShow(part int) bool {
	// A first estimate tends to be too large, so it takes a very plain one to stop on a wide interval.
	const narrow, clear, plain = 0.068, 4.5, 7
	z := math.Abs(e[part].Value) / e[part].StdErr
	return z >= plain || z >= clear && e[part].StdErr <= narrow
}
