package results

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"examen/analysis/stats"
	"examen/data/record"
)

// views are the sets of trials in which signal detection is done, to be summed
// with weights. Each has two strata: the signal is absent, and it is present.
type views struct {
	blend blend
	// orders is 2 when each order is a view of its own, and 1 when they are pooled.
	orders int
}

func (b blend) pooled() views { return views{b, 1} }

// apart keeps a yes/no dataset's orders apart. Its labels change meaning between
// them, so pooling would make a lean toward one class look like worse judgment.
func (b blend) apart() views {
	if b[0].table.yesNo() && b.orders() != record.OriginalOrder {
		return views{b, 2}
	}
	return b.pooled()
}

func (v views) count() int { return len(v.blend) * v.orders }

func (v views) weight(view int) float64 { return v.blend[view/v.orders].weight / float64(v.orders) }

// reading says whether a trial's signal is present, and how the model responded, if it did.
type reading func(tb *table, it *item, t *trial) (signal bool, response float64, responded bool)

func byLabel(_ *table, _ *item, t *trial) (bool, float64, bool) {
	return t.is(wantedFirst), float64(count(t.is(saidFirst))), t.is(readable)
}

func byClass(tb *table, it *item, t *trial) (bool, float64, bool) {
	return tb.classes.list[it.class] == "1", float64(count(tb.meansClassOne(it, t))), t.is(readable)
}

func byLogOdds(_ *table, _ *item, t *trial) (bool, float64, bool) {
	return t.is(wantedFirst), float64(t.logOdds), t.marks.Has(record.HasLogOdds)
}

// observe reads each two-option trial. The result is nil if any stratum is
// empty, and otherwise is the table's scratch.
func (v views) observe(items []int32, read reading) []stats.Observation {
	tb := v.blend[0].table
	observations := tb.scratch(2 * len(v.blend) * len(items))
	seen := make([]bool, 2*v.count())
	for _, i := range items {
		it := &tb.items[i]
		for place, term := range v.blend {
			for t := range term.of(i) {
				if signal, response, responded := read(tb, it, t); responded && t.is(scored|twoOptions) {
					layer := 2*(place*v.orders+min(int(t.rotation), v.orders-1)) + count(signal)
					seen[layer] = true
					observations = append(observations, stats.Observation{Cluster: it.cluster, Stratum: int32(layer), Value: response})
				}
			}
		}
	}
	if slices.Contains(seen, false) {
		return nil
	}
	return observations
}

// detection is the views' d′ and criterion, with standard errors by the delta method.
func (v views) detection(items []int32, read reading) (dPrime, criterion *stats.Mean) {
	observations := v.observe(items, read)
	if observations == nil {
		return nil, nil
	}
	rates := make([]share, 2*v.count())
	for _, o := range observations {
		rates[o.Stratum].add(true, o.Value == 1)
	}
	combine := func(falseAlarm, hit float64) *stats.Mean {
		var value, unseen float64
		slopes := make([]float64, len(rates))
		for layer, rate := range rates {
			n, weight := float64(rate.tries), v.weight(layer/2)*[...]float64{falseAlarm, hit}[layer%2]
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
		mean.Grain = 1 / float64(len(observations)) // unseen covers extreme rates, where the slopes are far too steep
		return &mean
	}
	return combine(-1, 1), combine(-0.5, -0.5)
}

// auc is the views' area under the ROC curve. Each log odds gives
// way to its placement among the other target's, as in DeLong's method.
func (v views) auc(items []int32) *stats.Mean {
	if slices.ContainsFunc(v.blend, func(t term) bool { return !t.anyLogOdds }) {
		return nil
	}
	observations := v.observe(items, byLogOdds)
	if observations == nil {
		return nil
	}
	type entry struct {
		value float32
		index int32
	}
	byView, sizes := make([][]entry, v.count()), make([]float64, 2*v.count())
	for place := range byView {
		byView[place] = make([]entry, 0, len(observations)/v.count())
	}
	for i, o := range observations {
		byView[o.Stratum/2] = append(byView[o.Stratum/2], entry{float32(o.Value), int32(i)})
		sizes[o.Stratum]++
	}
	var weights []float64
	for place, entries := range byView {
		weights = append(weights, v.weight(place), v.weight(place))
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

// deleaned scores each half of the items against thresholds set on the other
// half: midway between the two targets' median log odds.
func (v views) deleaned(items []int32) *stats.Mean {
	var halves [2][]int32
	for _, i := range items {
		half := v.blend[0].table.items[i].half
		halves[half] = append(halves[half], i)
	}
	var observations [2][]stats.Observation
	var thresholds [2][]float64
	for half, items := range halves {
		if observations[half] = slices.Clone(v.observe(items, byLogOdds)); observations[half] == nil {
			return nil
		}
		values := make([][]float64, 2*v.count())
		for _, o := range observations[half] {
			values[o.Stratum] = append(values[o.Stratum], o.Value)
		}
		for view := range v.count() {
			thresholds[1-half] = append(thresholds[1-half], (median(values[2*view])+median(values[2*view+1]))/2)
		}
	}
	for half := range halves {
		for i := range observations[half] {
			o := &observations[half][i]
			side := cmp.Compare(o.Value, thresholds[half][o.Stratum/2]) * int(2*(o.Stratum%2)-1)
			o.Value = float64(1+side) / 2
		}
	}
	weights := slices.Repeat([]float64{v.weight(0) / 2}, 2*v.count())
	return new(stats.Combine(slices.Concat(observations[:]...), weights).Within(0, 1))
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
