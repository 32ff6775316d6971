package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Stratum is a part of some trials, of which a random sample was examined.
// One on which people were split counts in part.
type Stratum struct {
	Size, Sampled int
	Count         float64
}

// Plus joins two strata that were sampled alike.
func (s Stratum) Plus(other Stratum) Stratum {
	return Stratum{s.Size + other.Size, s.Sampled + other.Sampled, s.Count + other.Count}
}

// Weighted estimates a rate from strata that were sampled at different rates. Its
// interval allows for the sample of each stratum, and for the trials being a sample too.
// It is nil when there are none, or a stratum has no sample.
func Weighted(strata ...Stratum) *Rate {
	var all Stratum
	for _, s := range strata {
		if s.Size > 0 && s.Sampled == 0 {
			return nil
		}
		all = all.Plus(s)
	}
	if all.Size == 0 {
		return nil
	}
	// Each rate has a beta posterior, and their weighted sum is taken to have one too.
	const prior = 1.0 / 3 // with which the median is the share that was seen
	var value, mean, square, variance float64
	for _, s := range strata {
		if s.Size == 0 {
			continue
		}
		weight, n := float64(s.Size)/float64(all.Size), float64(s.Sampled)
		rate := (s.Count + prior) / (n + 2*prior)
		value, mean, square = value+weight*s.Count/n, mean+weight*rate, square+weight*rate*rate
		variance += weight * weight * rate * (1 - rate) / (n + 2*prior + 1)
	}
	variance += max(0, square-mean*mean) / float64(all.Size+2)
	worth := max(2*prior, mean*(1-mean)/variance-1)
	posterior := distuv.Beta{Alpha: mean * worth, Beta: (1 - mean) * worth}
	value = min(1, Tidy(value))
	return &Rate{
		Count: int(math.Round(all.Count)), N: all.Sampled, Value: value,
		Low: min(value, Tidy(posterior.Quantile(Alpha/2))), High: max(value, Tidy(posterior.Quantile(1-Alpha/2))),
	}
}

// Apart is a − b for independent rates, with the interval that their own imply.
func Apart(a, b *Rate) *Estimate {
	change := a.Value - b.Value
	below := math.Hypot(a.Value-a.Low, b.High-b.Value)
	above := math.Hypot(a.High-a.Value, b.Value-b.Low)
	stdErr := (below + above) / 2 / Z(1-Alpha/2)
	return &Estimate{Value: change, StdErr: stdErr, Low: change - below, High: change + above}
}
