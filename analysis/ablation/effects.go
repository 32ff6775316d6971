package ablation

import (
	"math"
	"slices"

	"examen/analysis/stats"
)

// effects are how far each part moves the outcome, among random halves of the others.
type effects []stats.Mean

// effects regresses the pairs' differences on their masks. The masks are
// independent, so the parts that were put forward are fitted together and each other
// one to what they leave, which works with fewer pairs than parts.
func (a *Analysis) effects() (all effects) {
	var residuals []float64
	for _, p := range a.halves {
		residuals = append(residuals, p[1].Value-p[0].Value)
	}
	fitted, values := make([]float64, len(a.of.Parts)), slices.Clone(residuals)
	measure := func(part int) stats.Mean {
		for i := range values {
			values[i] = fitted[part] + a.halves[i].sign(part)*residuals[i]
		}
		return meanOf(values)
	}
	const sweeps = 4
	for range sweeps {
		for _, t := range a.tests {
			step := measure(t.part).Value - fitted[t.part]
			fitted[t.part] += step
			for i, p := range a.halves {
				residuals[i] -= step * p.sign(t.part)
			}
		}
	}
	for part := range fitted {
		all = append(all, measure(part))
	}
	return all
}

// meanOf keeps some doubt when the values happen to agree, as a model's do at temperature 0.
func meanOf(values []float64) stats.Mean {
	n := float64(max(1, len(values)))
	var sum, squares float64
	for _, x := range values {
		sum, squares = sum+x, squares+x*x
	}
	return stats.Mean{Value: sum / n, StdErr: math.Sqrt(squares-sum*sum/n+1) / n, Units: n}
}

func (e effects) size(part int) float64 { return math.Abs(e[part].Value) }

// standsOut reports whether a part does more than twice what a usual one does, by so many standard errors.
func (e effects) standsOut(part, side int, by float64) bool {
	lead := float64(side)*e[part].Value - by*e[part].StdErr
	if lead < 0 {
		return false
	}
	var values []float64
	for _, m := range e {
		values = append(values, float64(side)*m.Value)
	}
	slices.Sort(values)
	leaders := max(2, min(3, len(e)/3), len(e)/8) // who are left out of what is usual
	usual := values[:max(1, len(values)-leaders)]
	return lead >= 2*meanOf(usual).Value
}

// spread reports whether no part has much of the whole effect, or half again
// the average, even with so many standard errors added.
func (e effects) spread(whole, plus float64) bool {
	var most, sum float64
	for part, m := range e {
		most, sum = max(most, e.size(part)+plus*m.StdErr), sum+m.Value
	}
	return most < max(0.4*math.Abs(whole), 1.5*math.Abs(sum)/float64(len(e)))
}

// unexplained is the share of the whole effect that some parts leave, if that is over a quarter and beyond noise.
func (e effects) unexplained(parts []int, whole stats.Mean) float64 {
	rest, stdErr := whole.Value, whole.StdErr
	for _, part := range parts {
		rest, stdErr = rest-e[part].Value, math.Hypot(stdErr, e[part].StdErr)
	}
	if parts == nil || rest*whole.Value <= whole.Value*whole.Value/4 || math.Abs(rest) < stdErr {
		return 0
	}
	return min(1, rest/whole.Value)
}

// wouldShow reports whether another part like this one would have been put forward by now.
func (e effects) wouldShow(part int) bool {
	// A first estimate tends to be too large, so it takes a very plain one to stop on a wide interval.
	const narrow, clear, plain = 0.068, 4.5, 7
	z := e.size(part) / e[part].StdErr
	return z >= plain || z >= clear && e[part].StdErr <= narrow
}
