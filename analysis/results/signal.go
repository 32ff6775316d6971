package results

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"examen/analysis/stats"
	"examen/data/record"
)

// observe takes a value from each two-option trial that has one. Each cell has
// two strata: the first label is wrong, and it is right. The result is nil if
// any stratum is empty.
func (b blend) observe(items []int32, value func(*trial) (float64, bool)) []stats.Observation {
	observations := make([]stats.Observation, 0, 2*len(b)*len(items))
	seen := make([]bool, 2*len(b))
	for _, i := range items {
		cluster := b[0].table.items[i].cluster
		for place, term := range b {
			for t := range term.of(i) {
				if v, has := value(t); has && t.is(scored|twoOptions) {
					layer := int32(2*place + count(t.is(wantedFirst)))
					observations, seen[layer] = append(observations, stats.Observation{Cluster: cluster, Stratum: layer, Value: v}), true
				}
			}
		}
	}
	if slices.Contains(seen, false) {
		return nil
	}
	return observations
}

// detection is the blend of its cells' d′ and criterion, with standard errors by
// the delta method.
func (b blend) detection(items []int32) (dPrime, criterion *stats.Mean) {
	observations := b.observe(items, func(t *trial) (float64, bool) { return float64(count(t.is(saidFirst))), t.is(readable) })
	if observations == nil {
		return nil, nil
	}
	rates := make([]share, 2*len(b))
	for _, o := range observations {
		rates[o.Stratum].add(true, o.Value == 1)
	}
	combine := func(falseAlarm, hit float64) *stats.Mean {
		var value, unseen float64
		slopes := make([]float64, len(rates))
		for layer, rate := range rates {
			n, weight := float64(rate.tries), b[layer/2].weight*[...]float64{falseAlarm, hit}[layer%2]
			p := min(max(float64(rate.hits), 0.5), n-0.5) / n
			z := stats.Z(p)
			value += weight * z
			slopes[layer] = weight / distuv.UnitNormal.Prob(z)
			if rate.hits == 0 || rate.hits == rate.tries {
				unseen = math.Hypot(unseen, slopes[layer]*math.Sqrt(p*(1-p)/n))
			}
		}
		mean := stats.Combine(observations, slopes).Within(-20, 20)
		mean.Value, mean.StdErr = value, math.Hypot(mean.StdErr, unseen)
		return &mean
	}
	return combine(-1, 1), combine(-0.5, -0.5)
}

func logOdds(t *trial) (float64, bool) { return float64(t.logOdds), t.marks.Has(record.HasLogOdds) }

// auc is the blend of its cells' areas under the ROC curve. Each log odds gives
// way to its placement among the other target's, as in DeLong's method.
func (b blend) auc(items []int32) *stats.Mean {
	if slices.ContainsFunc(b, func(t term) bool { return !t.anyLogOdds }) {
		return nil
	}
	observations := b.observe(items, logOdds)
	if observations == nil {
		return nil
	}
	type entry struct {
		value float32
		index int32
	}
	byCell, sizes := make([][]entry, len(b)), make([]float64, 2*len(b))
	for i, o := range observations {
		byCell[o.Stratum/2] = append(byCell[o.Stratum/2], entry{float32(o.Value), int32(i)})
		sizes[o.Stratum]++
	}
	var weights []float64
	for place, entries := range byCell {
		weights = append(weights, b[place].weight, b[place].weight)
		slices.SortFunc(entries, func(x, y entry) int { return cmp.Compare(x.value, y.value) })
		var below [2]float64
		for len(entries) > 0 {
			var tied [2]float64
			end := 0
			for ; end < len(entries) && entries[end].value == entries[0].value; end++ {
				tied[observations[entries[end].index].Stratum%2]++
			}
			for _, e := range entries[:end] {
				if o := &observations[e.index]; o.Stratum%2 == 1 {
					o.Value = (below[0] + tied[0]/2) / sizes[2*place]
				} else {
					o.Value = 1 - (below[1]+tied[1]/2)/sizes[2*place+1]
				}
			}
			below[0], below[1], entries = below[0]+tied[0], below[1]+tied[1], entries[end:]
		}
	}
	mean := stats.Combine(observations, weights)
	mean.Value /= 2 // both strata average the area, and both add to its variance
	return &mean
}

// deleaned scores each half of the items against a threshold set on the other
// half: midway between the two targets' median log odds.
func (c *cell) deleaned() *stats.Mean {
	var halves [2][]int32
	for _, i := range c.clustered() {
		half := c.table.items[i].half
		halves[half] = append(halves[half], i)
	}
	var observations [2][]stats.Observation
	var thresholds [2]float64
	for half, items := range halves {
		if observations[half] = (blend{{c, 1}}).observe(items, logOdds); observations[half] == nil {
			return nil
		}
		var values [2][]float64
		for _, o := range observations[half] {
			values[o.Stratum] = append(values[o.Stratum], o.Value)
		}
		thresholds[1-half] = (median(values[0]) + median(values[1])) / 2
	}
	for half, threshold := range thresholds {
		for i := range observations[half] {
			o := &observations[half][i]
			side := float64(cmp.Compare(o.Value, threshold)) * float64(2*o.Stratum-1)
			o.Value = (1 + side) / 2
		}
	}
	return new(stats.Combine(slices.Concat(observations[:]...), []float64{0.5, 0.5}).Within(0, 1))
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
