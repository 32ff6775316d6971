package results

import (
	"math"
	"math/bits"

	"examen/analysis/stats"
	"examen/data/record"
)

// watch follows one contrast by betting. It takes clusters in the seeded order
// and judges after each, so the first verdict depends only on the trials, never
// on when they arrived or when anyone looked.
type watch struct {
	terms  watchTerms
	blend  blend
	margin float64

	next      int32 // the rank of the first item not yet taken
	clusters  int
	bets      [clauses]stats.Bet
	sequences [figures]stats.Sequence

	// Balancing weights come from the items so far, and never from their answers.
	layers      strata
	weights     []float64
	reweighAt   int
	scale, peak [figures]float64 // the largest swing of a cluster: lately, and since reweighing
	members     []member

	settled   Verdict // the first verdict, or ""
	settledAt [figures]Estimate
}

// watchTerms are what a watch's history rests on. It starts again if they change.
type watchTerms struct {
	orders  record.Orders
	flag    record.FlagKind
	alpha   float64
	revised int
}

type watchKey struct{ model, dataset, question int }

// member is an item of the cluster in hand.
type member struct {
	score
	stratum   int32
	rotations float64
}

// Settled reports whether every contrast that involves the condition has a
// verdict, which a run with UntilClear then reports whatever else arrives. It
// costs only the work for the trials that are new since the last call.
func (t *Tally) Settled(model, dataset, condition string) bool {
	m, knownModel := t.models.index[model]
	d, knownDataset := t.datasets.index[dataset]
	c, knownCondition := t.conditions.index[condition]
	if !knownModel || !knownDataset || !knownCondition {
		return false
	}
	involved, alpha := false, stats.Alpha/float64(max(1, t.family()))
	for i, q := range t.asked() {
		if !q.involves(c) {
			continue
		}
		if m, exists := t.matchup(watchKey{m, d, i}); !exists || t.watch(m, alpha, 0).settled == "" {
			return false
		}
		involved = true
	}
	return involved
}

// watch brings a contrast's watch up to date. The number of planned items, if
// it is known, closes the last group.
func (t *Tally) watch(m matchup, alpha float64, planned int) *watch {
	b := versus(m.of, m.against)
	terms := watchTerms{orders: b.orders(), flag: m.flag, alpha: alpha}
	for _, term := range b {
		terms.revised += term.revised
	}
	w := t.watches[m.key]
	if w == nil || w.terms != terms {
		w = &watch{terms: terms, blend: b, margin: t.margin()}
		for c, claim := range claims {
			w.bets[c] = stats.NewBet(claim.margins*w.margin, claim.side)
		}
		t.watches[m.key] = w
	}
	for end := w.ready(planned); end > w.next; end = w.ready(planned) {
		if terms.flag == "" {
			w.takeCluster(end)
		} else {
			w.takeFlags(end)
		}
		w.next = end
	}
	return w
}

// ready is the rank after the next cluster, or 0 while that still lacks trials.
func (w *watch) ready(planned int) int32 {
	tb := w.blend[0].table
	var cluster int32
	for rank := w.next; ; rank++ {
		i, known := tb.atRank(rank)
		switch {
		case !known && int(rank) == planned, known && rank > w.next && tb.items[i].cluster != cluster:
			return rank
		case !known:
			return 0
		}
		for _, term := range w.blend {
			if term.awaits(i) {
				return 0
			}
		}
		if !tb.items[i].grouped {
			return rank + 1
		}
		cluster = tb.items[i].cluster
	}
}

func (w *watch) takeCluster(end int32) {
	tb, orders := w.blend[0].table, w.terms.orders
	w.members = w.members[:0]
	for rank := w.next; rank < end; rank++ {
		i, _ := tb.atRank(rank)
		if s, rotations := w.blend.score(i, orders); rotations != 0 {
			layer := w.layers.add(stratumOf(&tb.items[i], orders, rotations), 1)
			w.members = append(w.members, member{s, layer, float64(bits.OnesCount32(rotations))})
		}
	}
	if len(w.members) == 0 {
		return
	}
	if w.clusters++; w.clusters >= w.reweighAt || len(w.weights) < len(w.layers.keys) {
		w.reweigh()
	}
	for f := range figures {
		if f.measuredIn(orders) {
			w.play(f, w.round(f))
		}
	}
	if holds := evidence(w.holds); w.settled == "" {
		if verdict := holds.verdict(orders); verdict != Unclear && (verdict != Unchecked || holds.apparentIsClear()) {
			w.settle(verdict)
		}
	}
}

// reweigh sets each stratum's weight per item, so that they average 1.
func (w *watch) reweigh() {
	var total float64
	for _, items := range w.layers.items {
		total += items
	}
	w.weights = w.layers.weights()
	for i, items := range w.layers.items {
		w.weights[i] *= total / items
	}
	w.reweighAt = w.clusters*3/2 + 1
	w.scale, w.peak = w.peak, [figures]float64{}
}

// round is the cluster's part in a figure, scaled so that no bet can lose all.
func (w *watch) round(f figure) stats.Round {
	var sum, weight, swing float64
	for _, m := range w.members {
		balanced := parts[f].actual * w.weights[m.stratum]
		sum += parts[f].apparent*m.original + balanced*m.overall
		swing += math.Abs(parts[f].apparent+balanced/m.rotations) + math.Abs(balanced)*(1-1/m.rotations)
		if f == actual {
			weight += balanced
		} else {
			weight++
		}
	}
	w.peak[f] = max(w.peak[f], swing, weight)
	scale := max(w.scale[f], w.peak[f])
	// Rounding lets equal rounds be counted together.
	round := func(x float64) float64 { return math.Round(x/scale*1e9) / 1e9 }
	return stats.Round{Sum: round(sum), Weight: round(weight)}
}

// takeFlags plays each repeat of a question as a round of its own. Rates are
// about these questions, so their repeats are independent.
func (w *watch) takeFlags(end int32) {
	for rank := w.next; rank < end; rank++ {
		i, _ := w.blend[0].table.atRank(rank)
		for repeat := range int32(max(1, w.blend[0].design.Repeats)) {
			change, measured := w.blend.flagChange(i, repeat, w.terms.flag)
			if !measured {
				continue
			}
			w.play(actual, stats.Round{Sum: change, Weight: 1})
			if verdict := w.direction(); w.settled == "" && verdict != Unclear {
				w.settle(verdict)
			}
		}
	}
}

func (w *watch) direction() Verdict {
	switch {
	case w.holds(realUp):
		return Higher
	case w.holds(realDown):
		return Lower
	}
	return Unclear
}

func (w *watch) play(f figure, round stats.Round) {
	w.sequences[f].Add(round)
	for c := range claims {
		if claims[c].figure == f {
			w.bets[c].Add(round)
		}
	}
}

func (w *watch) holds(c clause) bool { return w.bets[c].P() <= w.terms.alpha*claims[c].share/2 }

func (w *watch) settle(verdict Verdict) {
	w.settled = verdict
	for f := range figures {
		w.settledAt[f].Low, w.settledAt[f].High = w.sequences[f].Interval(stats.Alpha, 3)
	}
}

// p tests that real is 0.
func (w *watch) p() float64 { return min(1, 2*w.bets[realUp].P(), 2*w.bets[realDown].P()) }

// bound replaces an estimate's interval. A sequence's intervals all hold
// together, so one that goes with a kept verdict may narrow the present one.
func (w *watch) bound(f figure, estimate *Estimate, keepVerdict bool) {
	if estimate == nil {
		return
	}
	low, high := w.sequences[f].Interval(stats.Alpha, max(1, math.Abs(estimate.Value)))
	if keepVerdict {
		low, high = max(low, w.settledAt[f].Low), min(high, w.settledAt[f].High)
	}
	estimate.Low, estimate.High = min(low, estimate.Value), max(high, estimate.Value)
}
