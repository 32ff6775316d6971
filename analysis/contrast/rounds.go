package contrast

import (
	"math"
	"math/bits"

	"examen/analysis/stats"
	"examen/analysis/tally"
)

// roundMaker turns the questions of the first pass, one group after another, into rounds to bet on.
// The strata's weights come from the questions so far, and never from their answers.
type roundMaker struct {
	*reader
	strata  []strata    // by measure
	weights [][]float64 // by measure, then stratum: they average 1 over all items
	// By figure, the most that a round could have changed by: lately, and since weighing.
	scale, peak []float64

	items, groups, weighAt int
	group                  []gathered
	missing                float64
}

// gathered is one measure of one item of the current group.
type gathered struct {
	measure int
	item    int32
	stratum int32
	orders  uint32
	values  [Countings]float64
}

func newRoundMaker(r *reader) *roundMaker {
	measures, figures := len(r.outcome.Measures), len(r.outcome.Figures)
	return &roundMaker{
		reader: r, strata: make([]strata, measures), weights: make([][]float64, measures),
		scale: make([]float64, figures), peak: make([]float64, figures),
	}
}

// add takes an item of the current group, whose trials have all ended.
func (r *roundMaker) add(item int32) {
	before := len(r.group)
	for m := range r.outcome.Measures {
		measure := &r.outcome.Measures[m]
		r.lost = false
		asNo := r.paired(measure, item, AsNo)
		stratum, counts := measure.place(&r.terms[0].Table.Items[item], asNo.Orders)
		if !counts {
			continue
		}
		one := gathered{m, item, r.strata[m].add(stratum), asNo.Asked, [Countings]float64{}}
		for counting := range Countings {
			if r.lost {
				one.values[counting] = r.paired(measure, item, counting).value
			} else if counting != AsLost {
				one.values[counting] = asNo.value
			}
		}
		if m == Main {
			r.missing += asNo.missing
		}
		r.group = append(r.group, one)
	}
	r.items += stats.Count(len(r.group) > before)
}

// leavesGroup reports whether an item belongs to another group than the current one.
func (r *roundMaker) leavesGroup(item int32) bool {
	items := r.terms[0].Table.Items
	return len(r.group) > 0 && item != tally.NoItem && items[item].Cluster != items[r.group[0].item].Cluster
}

// endGroup plays the current group's round of each figure.
func (r *roundMaker) endGroup(play func(figure int, rounds Rounds)) {
	r.groups++
	for m := range r.strata {
		if r.groups >= r.weighAt || len(r.weights[m]) < len(r.strata[m].keys) {
			r.weigh()
		}
	}
	for f := range r.outcome.Figures {
		rounds := r.rounds(f)
		if rounds[AsNo].Weight > 0 {
			play(f, rounds)
		}
	}
	r.group = r.group[:0]
}

func (r *roundMaker) weigh() {
	for m := range r.strata {
		r.weights[m] = r.strata[m].weights()
		for i, count := range r.strata[m].counts {
			r.weights[m][i] *= float64(r.items) / count
		}
	}
	r.weighAt = r.groups*3/2 + 1
	copy(r.scale, r.peak)
	clear(r.peak)
}

// rounds is the group's part in a figure, scaled so that no bet can lose all.
func (r *roundMaker) rounds(f int) (rounds Rounds) {
	weights := r.outcome.Figures[f].Weights
	var byOrder [tally.MaxRotations]float64 // the weight that an item's trials have in the figure
	var swing, weight, items float64
	for i := range r.group {
		one := &r.group[i]
		own := weights[one.measure] * r.weights[one.measure][one.stratum]
		for rest := one.orders; rest != 0; rest &= rest - 1 {
			byOrder[bits.TrailingZeros32(rest)] += own / float64(bits.OnesCount32(one.orders))
		}
		for counting := range rounds {
			rounds[counting].Sum += own * one.values[counting]
		}
		if weights[one.measure] == 1 {
			weight += own
		}
		lastOfItem := i+1 == len(r.group) || r.group[i+1].item != one.item
		if lastOfItem {
			items++
			for order := range r.terms[0].Table.Rotations {
				swing, byOrder[order] = swing+math.Abs(byOrder[order]), 0
			}
		}
	}
	if r.outcome.Figures[f].isBlend() {
		weight = items
	}
	r.peak[f] = max(r.peak[f], weight, swing*max(1, r.swing()))
	scale := max(r.scale[f], r.peak[f], 1e-9)
	// Rounding lets equal rounds be counted together.
	scaled := func(x float64) float64 { return math.Round(x/scale*1024) / 1024 }
	weight = scaled(weight)
	for counting := range rounds {
		rounds[counting] = stats.Round{Sum: scaled(rounds[counting].Sum), Weight: weight}
	}
	return rounds
}
