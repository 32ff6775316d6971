package results

import (
	"math"
	"math/bits"
	"slices"

	"examen/analysis/stats"
	"examen/data/record"
)

// blend is a weighted sum of cells, taken item by item. Contrasts, factor
// effects and differences between effects are all blends.
type blend []term

type term struct {
	*cell
	weight float64
}

// versus is the mean of some cells less the mean of others.
func versus(of, against []*cell) blend {
	var b blend
	for _, c := range of {
		b = append(b, term{c, 1 / float64(len(of))})
	}
	for _, c := range against {
		b = append(b, term{c, -1 / float64(len(against))})
	}
	return b
}

func minus(of, against *cell) blend { return blend{{of, 1}, {against, -1}} }

// mix is the sum of two blends, each times a weight.
func mix(a blend, weightA float64, b blend, weightB float64) blend {
	sum := slices.Concat(a, b)
	for i := range sum {
		if i < len(a) {
			sum[i].weight *= weightA
		} else {
			sum[i].weight *= weightB
		}
	}
	return sum
}

// orders is the fullest set of orders that every cell has.
func (b blend) orders() record.Orders {
	common := record.BothOrders
	for _, t := range b {
		switch t.orders() {
		case record.OriginalOrder:
			return record.OriginalOrder
		case record.ShuffledOrder:
			common = record.ShuffledOrder
		}
	}
	return common
}

// score is the blend's value on an item of the first cell's table. The set of
// rotations is empty unless every cell has answered the same, full set.
func (b blend) score(item int32, orders record.Orders) (sum score, rotations uint32) {
	for i, t := range b {
		s, answered := t.score(t.table.match(b[0].table, item), orders)
		if answered == 0 || i > 0 && answered != rotations {
			return score{}, 0
		}
		rotations = answered
		sum.add(&s, t.weight)
	}
	return sum, rotations
}

// stratumOf places an item's overall score. In both orders that score already
// weighs the rotations equally.
func stratumOf(it *item, orders record.Orders, rotations uint32) stratum {
	if orders != record.ShuffledOrder {
		return stratum{class: it.class}
	}
	return stratum{it.class, it.options, uint8(bits.TrailingZeros32(rotations))}
}

// figure names one of the changes in accuracy.
type figure int

const (
	apparent figure = iota
	actual          // "real" is taken by the language
	lean
	mirror
	figures
)

// parts is each figure as a sum of apparent and real.
var parts = [figures]struct{ apparent, actual float64 }{{1, 0}, {0, 1}, {1, -1}, {-1, 2}}

// measuredIn reports whether a run in these orders can give the figure.
func (f figure) measuredIn(orders record.Orders) bool {
	return orders == record.BothOrders || f == apparent && orders == record.OriginalOrder ||
		f == actual && orders == record.ShuffledOrder
}

// paired is a blend's mean over the items that enter it.
type paired struct {
	orders       record.Orders
	items        []int32 // with each cluster's adjacent
	accuracy     [figures]*stats.Mean
	first, class *stats.Mean
	// changes counts the items lost and won in the original order, the swapped, and overall.
	changes [3]struct{ lost, won int }
}

// pair averages blends over their items. An item counts with whichever of the
// blends it is complete in, so one failure does not cost it all of them.
func pair(blends ...blend) paired {
	all := slices.Concat(blends...)
	if len(all) == 0 {
		return paired{}
	}
	p, lead := paired{orders: all.orders()}, all[0].cell
	for _, b := range blends {
		if len(b[0].items) > len(lead.items) {
			lead = b[0].cell
		}
	}
	yesNo := lead.table.yesNo()
	var layers strata
	n := len(lead.items)
	room := lead.table.scratch((3 + count(yesNo)) * n)
	accuracy, first, class := room[:0:2*n], room[2*n:2*n:3*n], room[3*n:3*n]
	p.items = make([]int32, 0, n)
	for _, i := range lead.clustered() {
		s, rotations := average(blends, i, p.orders)
		if rotations == 0 {
			continue
		}
		it := &lead.table.items[i]
		p.items = append(p.items, i)
		accuracy = append(accuracy,
			stats.Observation{Cluster: it.cluster, Value: s.original},
			stats.Observation{Cluster: it.cluster, Value: s.overall, Stratum: 1 + layers.add(stratumOf(it, p.orders, rotations), 1)})
		if !math.IsNaN(s.first) {
			first = append(first, stats.Observation{Cluster: it.cluster, Value: s.first})
			if yesNo {
				class = append(class, stats.Observation{Cluster: it.cluster, Value: s.class})
			}
		}
		for order, change := range [...]float64{s.original, s.swapped, s.overall} {
			p.changes[order].lost += count(change < -1e-9)
			p.changes[order].won += count(change > 1e-9)
		}
	}
	if len(p.items) > 0 {
		p.estimate(accuracy, layers.weights())
		p.first, p.class = plainMean(first), plainMean(class)
	}
	return p
}

func average(blends []blend, item int32, orders record.Orders) (mean score, rotations uint32) {
	if len(blends) == 1 {
		return blends[0].score(item, orders)
	}
	var complete, read float64
	for _, b := range blends {
		s, answered := b.score(item, orders)
		if answered == 0 {
			continue
		}
		rotations = answered
		complete++
		if math.IsNaN(s.first) {
			s.first, s.class = 0, 0
		} else {
			read++
		}
		mean.add(&s, 1)
	}
	return score{
		mean.original / complete, mean.swapped / complete, mean.overall / complete,
		mean.first / read, mean.class / read,
	}, rotations
}

// estimate takes observations whose stratum 0 is the original order.
func (p *paired) estimate(accuracy []stats.Observation, balanced []float64) {
	for f := range figures {
		if !f.measuredIn(p.orders) {
			continue
		}
		weights := []float64{parts[f].apparent}
		for _, weight := range balanced {
			weights = append(weights, parts[f].actual*weight)
		}
		mean := stats.Combine(accuracy, weights)
		if f > actual {
			// Their terms largely cancel, so one item moves them about as it moves real.
			mean.Grain, mean.Clusters = p.accuracy[actual].Grain, p.accuracy[actual].Clusters
		}
		p.accuracy[f] = new(stretched(mean))
	}
}

func plainMean(observations []stats.Observation) *stats.Mean {
	if len(observations) == 0 {
		return nil
	}
	return new(stretched(stats.Combine(observations, []float64{1})))
}

// stretched lifts the bounds for a difference of differences that passes ±1.
func stretched(mean stats.Mean) stats.Mean {
	limit := max(1, math.Ceil(math.Abs(mean.Value)))
	return mean.Within(-limit, limit)
}

// at is a figure's estimate, or nil when it was not measured.
func at(mean *stats.Mean, level stats.Level) *Estimate {
	if mean == nil {
		return nil
	}
	return mean.At(level)
}

func (p *paired) gap(level stats.Level) Gap {
	return Gap{
		Items:      len(p.items),
		Apparent:   at(p.accuracy[apparent], level),
		Real:       at(p.accuracy[actual], level),
		FirstShift: at(p.first, level),
	}
}
