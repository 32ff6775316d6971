package contrast

import (
	"math"
	"math/bits"

	"examen/analysis/stats"
)

// dealer turns the questions of the first pass, one group after another, into rounds to bet on.
// The strata's weights come from the questions so far, and never from their answers.
type dealer struct {
	*reader
	strata  []strata    // by measure
	weights [][]float64 // by measure, then stratum: they average 1 over all items
	// By figure, the most that a round could have changed by: lately, and since weighing.
	scale, peak []float64

	items, groups, weighAt int
	group                  []dealt
	missing                float64
}

// dealt is one measure of one item of the group in hand.
type dealt struct {
	measure   int
	item      int32
	stratum   int32
	byCounted [Countings]change
}

func newDealer(r *reader) *dealer {
	measures, figures := len(r.outcome.Measures), len(r.outcome.Figures)
	return &dealer{
		reader: r, strata: make([]strata, measures), weights: make([][]float64, measures),
		scale: make([]float64, figures), peak: make([]float64, figures),
	}
}

// add takes an item of the group in hand, whose trials have all ended.
func (d *dealer) add(item int32) {
	if d.outcome.Range == nil {
		d.survey(item)
	}
	before := len(d.group)
	for m := range d.outcome.Measures {
		measure := &d.outcome.Measures[m]
		d.lost = false
		asNo := d.paired(measure, item, AsNo)
		stratum, counts := measure.place(&d.terms[0].Table.Items[item], asNo.Orders)
		if !counts {
			continue
		}
		one := dealt{m, item, d.strata[m].add(stratum), [Countings]change{asNo, asNo, asNo, asNo, {Orders: asNo.Orders}}}
		for counting := AsShown; d.lost && counting < Countings; counting++ {
			one.byCounted[counting] = d.paired(measure, item, counting)
		}
		if m == Main {
			d.missing += asNo.missing
		}
		d.group = append(d.group, one)
	}
	d.items += stats.Count(len(d.group) > before)
}

// deal ends the group in hand, and plays its round of each figure.
func (d *dealer) deal(play func(figure int, rounds *Rounds)) {
	if len(d.group) == 0 {
		return
	}
	d.groups++
	for m := range d.strata {
		if d.groups >= d.weighAt || len(d.weights[m]) < len(d.strata[m].keys) {
			d.weigh()
		}
	}
	for f := range d.outcome.Figures {
		if rounds := d.rounds(f); rounds[AsNo].Weight > 0 {
			play(f, &rounds)
		}
	}
	d.group = d.group[:0]
}

func (d *dealer) weigh() {
	for m := range d.strata {
		d.weights[m] = d.strata[m].weights()
		for i, count := range d.strata[m].counts {
			d.weights[m][i] *= float64(d.items) / count
		}
	}
	d.weighAt = d.groups*3/2 + 1
	copy(d.scale, d.peak)
	clear(d.peak)
}

// rounds is the group's part in a figure, scaled so that no bet can lose all.
func (d *dealer) rounds(f int) (rounds Rounds) {
	weights := d.outcome.Figures[f].Weights
	var byOrder [32]float64 // the weight that an item's trials have in the figure
	var swing, weight float64
	for i := range d.group {
		one := &d.group[i]
		own := weights[one.measure] * d.weights[one.measure][one.stratum]
		asked := one.byCounted[AsNo].Asked
		for rest := asked; rest != 0; rest &= rest - 1 {
			byOrder[bits.TrailingZeros32(rest)] += own / float64(bits.OnesCount32(asked))
		}
		for counting := range rounds {
			rounds[counting].Sum += own * one.byCounted[counting].value
		}
		if weights[one.measure] == 1 {
			weight += own
		}
		if lastOfItem := i+1 == len(d.group) || d.group[i+1].item != one.item; lastOfItem {
			for order := range d.terms[0].Table.Rotations {
				swing, byOrder[order] = swing+math.Abs(byOrder[order]), 0
			}
		}
	}
	if d.outcome.Figures[f].isBlend() {
		weight = d.itemsInHand()
	}
	d.peak[f] = max(d.peak[f], weight, swing*max(1, d.swing()))
	// Rounding lets equal rounds be counted together.
	scaled := func(x float64) float64 { return math.Round(x/max(d.scale[f], d.peak[f], 1e-9)*1024) / 1024 }
	for counting := range rounds {
		rounds[counting] = stats.Round{Sum: scaled(rounds[counting].Sum), Weight: scaled(weight)}
	}
	return rounds
}

func (d *dealer) itemsInHand() (items float64) {
	for i := range d.group {
		items += float64(stats.Count(i == 0 || d.group[i].item != d.group[i-1].item))
	}
	return items
}
