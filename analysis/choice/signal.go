package choice

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// views are the sets of trials in which signal detection is done, to be summed
// with weights. Each has two strata: the signal is absent, and it is present.
type views struct {
	terms contrast.Weights
	// orders is 2 when each order is a view of its own, and 1 when they are pooled.
	orders int
}

// viewsOf keeps a yes/no dataset's orders apart. Its labels change meaning between
// them, so pooling would make a lean toward one class look like worse judgment.
func viewsOf(b contrast.Weights) views {
	if b[0].Table.YesNo() && ordersOf(b) != record.OriginalOrder {
		return views{b, 2}
	}
	return views{b, 1}
}

func (v views) count() int { return len(v.terms) * v.orders }

func (v views) weight(view int) float64 { return v.terms[view/v.orders].Weight / float64(v.orders) }

// reading says whether a trial's signal is present, and how the model responded, if it did.
type reading func(tb *tally.Table, it *tally.Item, t *tally.Trial) (signal bool, response float64, responded bool)

func byLabel(_ *tally.Table, _ *tally.Item, t *tally.Trial) (bool, float64, bool) {
	return t.Is(tally.WantedFirst), float64(stats.Count(t.Is(tally.SaidFirst))), t.Is(tally.Readable)
}

func byClass(tb *tally.Table, it *tally.Item, t *tally.Trial) (bool, float64, bool) {
	return tb.IsClassOne(it), float64(stats.Count(tb.MeansClassOne(it, t))), t.Is(tally.Readable)
}

func byLogOdds(_ *tally.Table, _ *tally.Item, t *tally.Trial) (bool, float64, bool) {
	return t.Is(tally.WantedFirst), float64(t.LogOdds), t.Is(tally.HasLogOdds)
}

// observe reads each two-option trial. The result is nil if any stratum is
// empty, and otherwise is the table's scratch.
func (v views) observe(items []int32, read reading) []stats.Observation {
	tb := v.terms[0].Table
	observations := tb.Scratch(2 * len(v.terms) * len(items))
	seen := make([]bool, 2*v.count())
	for _, i := range items {
		it := &tb.Items[i]
		for place, term := range v.terms {
			for t := range term.Trials(i) {
				signal, response, responded := read(tb, it, t)
				if responded && t.Is(tally.Scored|tally.TwoOptions) {
					view := place*v.orders + min(int(t.Rotation), v.orders-1)
					stratum := int32(2*view + stats.Count(signal))
					seen[stratum] = true
					o := stats.Observation{Cluster: it.Cluster, Stratum: stratum, Value: response}
					observations = append(observations, o)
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
	rates := make([]stats.Share, 2*v.count())
	for _, o := range observations {
		rates[o.Stratum].Add(true, o.Value == 1)
	}
	combine := func(falseAlarm, hit float64) *stats.Mean {
		var value, unseen float64
		slopes := make([]float64, len(rates))
		for stratum, rate := range rates {
			n, weight := float64(rate.Tries), v.weight(stratum/2)*[...]float64{falseAlarm, hit}[stratum%2]
			p := min(max(float64(rate.Hits), 0.5), n-0.5) / n
			z := stats.Z(p)
			value += weight * z
			slopes[stratum] = weight / distuv.UnitNormal.Prob(z)
			if rate.Hits == 0 || rate.Hits == rate.Tries {
				unseen = math.Hypot(unseen, slopes[stratum]*math.Sqrt(p*(1-p)/n))
			}
		}
		mean := stats.Combine(observations, slopes).Within(-20, 20)
		mean.Value, mean.StdErr = value, math.Hypot(mean.StdErr, unseen)
		mean.Grain = 1 / float64(len(observations)) // unseen covers extreme rates, where the slopes are far too steep
		return mean
	}
	return combine(-1, 1), combine(-0.5, -0.5)
}

// auc is the views' area under the ROC curve. Each log odds gives
// way to its placement among the other target's, as in DeLong's method.
func (v views) auc(items []int32) *stats.Mean {
	if slices.ContainsFunc(v.terms, func(t contrast.Term) bool { return !t.AnyLogOdds }) {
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
				o := &observations[e.index]
				if o.Stratum%2 == 1 {
					o.Value = (below[0] + tied[0]/2) / sizes[2*place]
				} else {
					o.Value = 1 - (below[1]+tied[1]/2)/sizes[2*place+1]
				}
			}
			below[0], below[1], entries = below[0]+tied[0], below[1]+tied[1], entries[end:]
		}
	}
	mean := withRepeats(stats.Combine(observations, weights), v.terms[0].Table)
	mean.Value /= 2 // both strata average the area, and both add to its variance
	return &mean
}

// deleaned scores each half of the items against thresholds set on the other
// half: midway between the two targets' median log odds.
func (v views) deleaned(items []int32) *stats.Mean {
	var halves [2][]int32
	for _, i := range items {
		half := v.terms[0].Table.Items[i].Half
		halves[half] = append(halves[half], i)
	}
	var observations [2][]stats.Observation
	var thresholds [2][]float64
	for half, items := range halves {
		observations[half] = slices.Clone(v.observe(items, byLogOdds))
		if observations[half] == nil {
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
	return withRepeats(stats.Combine(slices.Concat(observations[:]...), weights), v.terms[0].Table).Within(0, 1)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
