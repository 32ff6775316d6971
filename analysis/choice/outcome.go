// Package choice is the layer that choices add to a comparison: it takes accuracy apart
// into judgment, and a lean toward one answer or one place in the list.
package choice

import (
	"math"
	"math/bits"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// The figures of accuracy, when every order is asked.
const (
	realChange = contrast.Main // in balanced accuracy
	apparent   = 1             // in the original order
	mirror     = 2             // if the right answers sat elsewhere
	lean       = 3             // apparent less real
)

// ordersOf is the fullest set of orders that every cell has. An answer that never moves has only the original.
func ordersOf(w contrast.Weights) record.Orders {
	common := record.BothOrders
	for _, t := range w {
		switch {
		case t.Orders() == record.OriginalOrder, !t.AnyMoves():
			return record.OriginalOrder
		case t.Orders() == record.ShuffledOrder:
			common = record.ShuffledOrder
		}
	}
	return common
}

// Outcome is accuracy, with the checks for a lean that the cells' orders allow.
func Outcome(w contrast.Weights) contrast.Outcome {
	o := Real(w)
	switch ordersOf(w) {
	case record.OriginalOrder:
		o.Rule = inOneOrder(leanReach(w))
		return o
	case record.ShuffledOrder:
		o.Rule = gainOrLoss
		return o
	}
	o.Measures, o.Rule = append(o.Measures, contrast.Measure{Read: inOriginal}), withLean
	elsewhere := []float64{2, -1, 0} // which also swaps a yes/no dataset's common class for its rare one
	if slices.ContainsFunc(w, func(t contrast.Term) bool { return len(t.Labels) > 2 }) {
		o.Measures, elsewhere = append(o.Measures, contrast.Measure{Read: inOthers}), []float64{0, 0, 1}
	}
	// When nothing differs, a false gain or loss needs a false finding about the real change, and
	// a false artifact one about the lean, so those two shares add up to 1.
	o.Figures = []contrast.Figure{
		realChange: {Weights: []float64{1, 0, 0}, Share: 0.95, Strategy: stats.Steady},
		apparent:   {Weights: []float64{0, 1, 0}, Share: 1, Strategy: stats.Bold},
		mirror:     {Weights: elsewhere, Share: 1, Strategy: stats.Bold},
		lean:       {Weights: []float64{-1, 1, 0}, Share: 0.05, Strategy: stats.Bold},
	}
	return o
}

// Real is balanced accuracy alone, or plain accuracy where there is only one order.
func Real(w contrast.Weights) contrast.Outcome {
	m := contrast.Measure{Read: func(_ *tally.Cell, _ int32, t *tally.Trial) contrast.Value { return right(t, true) }}
	orders := ordersOf(w)
	if orders != record.OriginalOrder {
		m = balanced(orders, slices.ContainsFunc(w, func(t contrast.Term) bool { return t.Tally.Design.InPasses() }))
	}
	o := contrast.Simple(m, contrast.Rate)
	o.AnyOrder = true
	return o
}

// right leaves out a failed request, and shows a reply that names no option as not right.
func right(t *tally.Trial, counts bool) contrast.Value {
	if counts && t.Unanswered() {
		v := contrast.Lost(t)
		v.Shown = t.Is(tally.Scored)
		return v
	}
	return contrast.Known(counts && t.Is(tally.Scored), t.Right())
}

func inOriginal(_ *tally.Cell, _ int32, t *tally.Trial) contrast.Value {
	return right(t, t.Rotation == 0)
}

func inOthers(c *tally.Cell, item int32, t *tally.Trial) contrast.Value {
	return right(t, t.Rotation > 0 && !c.Pinned(item))
}

// balanced weighs each order and each true class equally. Passes spread the orders
// evenly over the items, so only there may an item count before it has had them all.
func balanced(asked record.Orders, inPasses bool) contrast.Measure {
	return contrast.Measure{
		Read: func(c *tally.Cell, item int32, t *tally.Trial) contrast.Value { return right(t, !c.Pinned(item)) },
		Stratum: func(it *tally.Item, orders contrast.Orders) (contrast.Stratum, bool) {
			if asked == record.ShuffledOrder {
				rotation := uint8(bits.TrailingZeros32(orders.Asked))
				return contrast.Stratum{Class: it.Class, Family: it.Options, Rotation: rotation}, true
			}
			hasAll := orders.Asked&1 == 1 && bits.OnesCount32(orders.Asked) >= it.Orders()
			return contrast.Stratum{Class: it.Class}, orders.Counted == orders.Asked && (inPasses || hasAll)
		},
	}
}

func gainOrLoss(f contrast.Facts) contrast.Verdict {
	verdict := contrast.Plain(f)
	switch verdict {
	case contrast.Higher:
		return contrast.Gain
	case contrast.Lower:
		return contrast.Loss
	}
	return verdict
}

// leanReach is the most that a lean alone can change accuracy: the commonest right label's share, less the rarest's.
// examen's own runs can ask in other orders, so theirs is taken to be whole.
func leanReach(w contrast.Weights) (reach float64) {
	for _, c := range w {
		if !c.Tally.Design.Unplanned() || len(c.Labels) < 2 {
			return 1
		}
		counts, scored := make([]int, tally.MaxRotations), 0
		for i := range c.All {
			if t := &c.All[i]; t.Is(tally.Scored) {
				counts[t.Target], scored = counts[t.Target]+1, scored+1
			}
		}
		counts = counts[:min(len(counts), len(c.Labels))]
		reach = max(reach, float64(slices.Max(counts)-slices.Min(counts))/float64(max(1, scored)))
	}
	return reach
}

// inOneOrder gives a verdict only where the right answers are so evenly spread that no lean could have made it.
func inOneOrder(reach float64) contrast.Rule {
	return func(f contrast.Facts) contrast.Verdict {
		verdict := gainOrLoss(f)
		if reach <= f.Margin/2 || verdict.IsEffect() && math.Abs(f.Estimates[realChange]) > 2*reach {
			return verdict
		}
		return contrast.Unchecked
	}
}

// withLean lets the real change decide. An artifact is an apparent change that it does not bear out.
// While more trials are planned, a verdict waits if the estimates point to another.
func withLean(f contrast.Facts) contrast.Verdict {
	verdict, side, seen := gainOrLoss(f), f.Side(realChange), f.Side(apparent)
	real, original := f.Estimates[realChange], f.Estimates[apparent]
	leans := seen != 0 && f.Side(lean) == seen
	switch {
	case verdict == contrast.None && f.Small(apparent):
		return verdict
	case verdict == contrast.None && leans:
		return contrast.Artifact
	case verdict == contrast.None:
		return unless(seen != 0 || f.Patient && math.Abs(original) > f.Margin, verdict)
	case leans && f.Side(mirror) == -seen && side != seen:
		mayBeBorneOut := float64(seen)*real > negligible(original, f.Margin)
		return unless(f.Patient && mayBeBorneOut, contrast.Artifact)
	case side == 0:
		return verdict
	}
	pointsAway := original/real < 0.25 && !f.Holds(contrast.Hypothesis{Figure: apparent, Side: side, Nearly: true})
	return unless(f.Patient && pointsAway, verdict)
}

// negligible is the real change that may go with an early artifact. A strong lean dwarfs a small one.
// Beside a weaker lean it may be a gain that has yet to show, so less is allowed.
func negligible(apparent, margin float64) float64 {
	const strong = 0.3
	if math.Abs(apparent) < strong {
		return margin / 2
	}
	return max(margin, math.Abs(apparent)/6)
}

func unless(waits bool, verdict contrast.Verdict) contrast.Verdict {
	if waits {
		return contrast.Unclear
	}
	return verdict
}

// says is a trial's part in a share of the readable answers.
func says(t *tally.Trial, yes bool) contrast.Value {
	if t.Unanswered() {
		return contrast.Lost(t)
	}
	return contrast.Known(t.Is(tally.Readable), yes)
}

func saysFirst(_ *tally.Cell, _ int32, t *tally.Trial) contrast.Value {
	return says(t, t.Is(tally.SaidFirst))
}

func saysClassOne(c *tally.Cell, item int32, t *tally.Trial) contrast.Value {
	return says(t, c.Table.MeansClassOne(&c.Table.Items[item], t))
}

// Shift is the outcome of a lean: the share of answers that are the first label, beyond what chance gives it.
func Shift(w contrast.Weights) contrast.Outcome {
	chance := 1 / float64(max(2, len(w[0].Labels)))
	o := contrast.Simple(contrast.Measure{Read: func(_ *tally.Cell, _ int32, t *tally.Trial) contrast.Value {
		v := says(t, t.Is(tally.SaidFirst))
		v.Number -= chance
		return v
	}}, &record.Range{Low: -chance, High: 1 - chance})
	o.AnyOrder = true
	return o
}
