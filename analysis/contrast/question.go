package contrast

import (
	"cmp"
	"math"
	"math/bits"

	"examen/analysis/stats"
	"examen/analysis/tally"
)

// reader takes a comparison's trials, up to some place in the schedule, one question at a time.
type reader struct {
	comparison Comparison
	terms      Weights
	outcome    *Outcome
	schedule   *Schedule
	upTo       position

	low, high float64     // of the numbers: the outcome's range, or else as seen so far
	baseline  stats.Round // the sum and the count of the baseline's numbers
	lost      bool        // some trial so far gave no answer
	repeated  bool        // some trial so far was a repeat

	orders [tally.MaxRotations]order // scratch
}

// order gathers a question's trials in one order: a term's own, and then all terms'.
type order struct{ total, tries, lost, sum, baseline, kept float64 }

func newReader(c Comparison, outcome *Outcome, schedule *Schedule, upTo position) *reader {
	r := &reader{comparison: c, terms: c.Terms(), outcome: outcome, schedule: schedule, upTo: upTo}
	r.low, r.high = math.Inf(1), math.Inf(-1)
	if outcome.Range != nil {
		r.low, r.high = outcome.Range.Low, outcome.Range.High
	}
	return r
}

// each visits a term's trials of an item that a measure is about.
func (r *reader) each(term Term, m *Measure, item int32, visit func(*tally.Trial, Value)) {
	own := term.Table.Match(r.terms[0].Table, item)
	for t := range term.Trials(own) {
		v := m.Read(term.Cell, own, t)
		if v.Counts && r.reaches(term.Cell, own, t) {
			visit(t, v)
		}
	}
}

// reaches holds for all of another run's trials, which are there already.
func (r *reader) reaches(c *tally.Cell, item int32, t *tally.Trial) bool {
	return r.upTo == pastAll || c.Table != r.terms[0].Table || r.schedule.positionOf(c, item, t) < r.upTo
}

// survey widens the bounds of an outcome that has no range, to hold an item's numbers.
func (r *reader) survey(item int32) {
	for _, term := range r.terms {
		r.each(term, &r.outcome.Measures[Main], item, func(_ *tally.Trial, v Value) {
			if v.Cause != "" && v.Number > 0 { // a cut reply is at least as long as what there is of it
				r.high = max(r.high, v.Number)
			}
			if v.Cause != "" {
				return
			}
			r.low, r.high = min(r.low, v.Number), max(r.high, v.Number)
			if term.Weight < 0 || len(r.terms) == 1 {
				r.baseline.Add(stats.Round{Sum: v.Number, Weight: 1})
			}
		})
	}
}

// scale is what the margin is a share of. Numbers are divided by it, so that all outcomes are alike.
func (r *reader) scale() float64 {
	if r.outcome.Range != nil {
		return r.high - r.low
	}
	return cmp.Or(math.Abs(r.baseline.Mean()), max(0, r.high-r.low), 1)
}

// number is what a value counts as, if it counts.
func (r *reader) number(v Value, counting Counting) (_ float64, counts bool) {
	lost := v.Cause != ""
	r.lost = r.lost || lost
	switch {
	case counting == AsLost:
		return float64(stats.Count(lost)) * r.scale(), true
	case !lost, counting == AsShown && v.Shown:
		return v.Number, true
	case r.low > r.high: // no trial has given a number
		return 0, counting == AsNo || counting == AsYes
	case counting == AsNo:
		return r.low, true
	}
	return r.high, counting == AsYes
}

// change is a comparison's value on one question.
type change struct {
	Orders
	value    float64
	baseline float64 // the part of it that is taken away
	missing  float64 // the share of its comparisons that lack an answer
}

// paired averages the sums in which every cell has the question.
func (r *reader) paired(m *Measure, item int32, counting Counting) (mean change) {
	if len(r.comparison) == 1 {
		return r.sum(r.comparison[0], m, item, counting)
	}
	var sums float64
	for _, w := range r.comparison {
		c := r.sum(w, m, item, counting)
		mean.Asked |= c.Asked
		if c.Counted != 0 {
			sums++
			mean.Counted |= c.Counted
			mean.value += c.value
			mean.baseline += c.baseline
			mean.missing += c.missing
		}
	}
	sums = max(1, sums)
	return change{mean.Orders, mean.value / sums, mean.baseline / sums, mean.missing / sums}
}

// sum averages a question's repeats within each order, and then the orders that every cell has.
func (r *reader) sum(w Weights, m *Measure, item int32, counting Counting) (c change) {
	orders := r.orders[:r.terms[0].Table.Rotations]
	for i := range orders {
		orders[i] = order{kept: 1}
	}
	c.Asked, c.Counted = math.MaxUint32, math.MaxUint32
	for _, term := range w {
		own, item := Orders{}, term.Table.Match(r.terms[0].Table, item)
		for t := range term.Trials(item) { // as in each, which is too slow here
			v, o := m.Read(term.Cell, item, t), &r.orders[t.Rotation]
			if !v.Counts || r.upTo != pastAll && !r.reaches(term.Cell, item, t) {
				continue
			}
			own.Asked |= 1 << t.Rotation
			r.repeated = r.repeated || t.Repeat > 0
			if v.Cause != "" || counting == AsLost {
				v.Number, v.Counts = r.number(v, counting)
			}
			if v.Counts {
				own.Counted |= 1 << t.Rotation
				o.total += v.Number
				o.tries++
				if v.Cause != "" {
					o.lost++
				}
			}
		}
		for rest := own.Counted; rest != 0; rest &= rest - 1 {
			o := &r.orders[bits.TrailingZeros32(rest)]
			part := term.Weight * o.total / o.tries
			o.sum += part
			if term.Weight < 0 {
				o.baseline -= part
			}
			if o.lost > 0 {
				o.kept *= 1 - o.lost/o.tries
			}
			o.total, o.tries, o.lost = 0, 0, 0
		}
		c.Asked &= own.Asked
		c.Counted &= own.Counted
		if c.Asked == 0 {
			return change{}
		}
	}
	for rest := c.Counted; rest != 0; rest &= rest - 1 {
		o := &orders[bits.TrailingZeros32(rest)]
		c.value += o.sum
		c.baseline += o.baseline
		c.missing += 1 - o.kept
	}
	if counting != AsShown {
		c.Counted = c.Asked // an order with no answer on one side counts as no change
	}
	each := 1 / float64(max(1, bits.OnesCount32(c.Counted)))
	scaled := each / r.scale()
	return change{c.Orders, c.value * scaled, c.baseline * scaled, c.missing * each}
}

// place gives a question's stratum, unless it does not count.
func (m *Measure) place(it *tally.Item, orders Orders) (_ Stratum, counts bool) {
	if m.Stratum == nil || orders.Counted == 0 {
		return Stratum{}, orders.Counted != 0
	}
	return m.Stratum(it, orders)
}
