package contrast

import (
	"cmp"
	"iter"
	"slices"

	"examen/analysis/stats"
	"examen/analysis/tally"
)

// Term is a cell's part in a comparison.
type Term struct {
	*tally.Cell
	Weight float64
}

// Side is 0 for a cell that is added, and 1 for one that is taken away.
func (t Term) Side() int { return stats.Count(t.Weight < 0) }

// Weights is a weighted sum of cells, taken question by question.
type Weights []Term

// Versus is the mean of some cells less the mean of others.
func Versus(of, against []*tally.Cell) Weights {
	var w Weights
	for _, c := range of {
		w = append(w, Term{c, 1 / float64(len(of))})
	}
	for _, c := range against {
		w = append(w, Term{c, -1 / float64(len(against))})
	}
	return w
}

// Alone is one cell's mean.
func Alone(c *tally.Cell) Weights { return Weights{{c, 1}} }

// Times scales every weight.
func (w Weights) Times(factor float64) Weights {
	scaled := slices.Clone(w)
	for i := range scaled {
		scaled[i].Weight *= factor
	}
	return scaled
}

// Less is one sum less another, such as an effect on one model less that on another.
func (w Weights) Less(other Weights) Weights { return slices.Concat(w, other.Times(-1)) }

// Comparison is the mean of some sums. A question counts with whichever of them it is
// complete in, so one failure does not cost it all the corners of a crossed design.
type Comparison []Weights

// Terms is the comparison as one sum.
func (c Comparison) Terms() Weights {
	return slices.Concat(c...).Times(1 / float64(len(c)))
}

// Items lists those that any cell has, with a group's adjacent, as the first cell's table numbers them.
func (w Weights) Items() []int32 {
	table := w[0].Table
	var items []int32
	for _, t := range w {
		if t.Table != table {
			continue
		}
		if len(t.Items()) == len(table.Items) {
			return t.Items()
		}
		items = append(items, t.Items()...)
	}
	slices.SortFunc(items, func(a, b int32) int {
		return cmp.Or(cmp.Compare(table.Items[a].Cluster, table.Items[b].Cluster), cmp.Compare(a, b))
	})
	return slices.Compact(items)
}

// Tables yields each item's counts of yes on the two sides. Across runs, it yields only the items that both have.
func (w Weights) Tables(m Measure) iter.Seq2[int32, stats.Table] {
	return func(yield func(int32, stats.Table) bool) {
		r := newReader(Comparison{w}, &Outcome{}, nil, pastAll)
		for _, item := range w.Items() {
			var sides [2]stats.Share
			for _, term := range w {
				r.each(term, &m, item, func(_ *tally.Trial, v Value) {
					sides[term.Side()].Add(v.Cause == "", v.Number == 1)
				})
			}
			table := stats.Table{CountA: sides[0].Hits, NA: sides[0].Tries, CountB: sides[1].Hits, NB: sides[1].Tries}
			counts := !table.OneSided() || !w.AcrossRuns()
			if counts && !yield(item, table) {
				return
			}
		}
	}
}

// AcrossRuns reports whether the cells are of different runs, which share only some of their questions.
func (w Weights) AcrossRuns() bool {
	return slices.ContainsFunc(w, func(t Term) bool { return t.Table != w[0].Table })
}
