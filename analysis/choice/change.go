package choice

import (
	"cmp"
	"math"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/data/record"
)

// Change says how accuracy moved between two sides, and why.
type Change struct {
	Apparent *stats.Estimate `json:"apparent,omitempty"`
	Real     *stats.Estimate `json:"real,omitempty"`
	Lean     *stats.Estimate `json:"lean,omitempty"`
	Mirror   *stats.Estimate `json:"mirror,omitempty"`
	Pinned   int             `json:"pinned_items,omitempty"` // in Apparent, and not in Real

	// These are changes in the cell's figures of like name; for a yes/no dataset, d′ is by order.
	FirstShift     *stats.Estimate `json:"first_shift,omitempty"`
	ClassShift     *stats.Estimate `json:"class_shift,omitempty"`
	DPrimeShift    *stats.Estimate `json:"d_prime_shift,omitempty"`
	CriterionShift *stats.Estimate `json:"criterion_shift,omitempty"`
	AUCShift       *stats.Estimate `json:"auc_shift,omitempty"`
	FirstLabel     string          `json:"first_label,omitempty"`
	Moved          *Moved          `json:"moved,omitempty"`
	Habit          *Habit          `json:"habit,omitempty"`

	Leans    bool             `json:"leans,omitempty"`     // the original order clearly differs from the others
	Hides    contrast.Verdict `json:"hides,omitempty"`     // the gain or loss behind an artifact
	FromLean bool             `json:"from_lean,omitempty"` // a change of lean can account for the gain or loss

	McNemar    []McNemar    `json:"mcnemar,omitempty"`
	Difficulty []Difficulty `json:"difficulty,omitempty"` // from easy to hard
}

// Moved has the direction in which each thing clearly moved, or 0.
type Moved struct {
	Judgment  int `json:"judgment"`
	Criterion int `json:"criterion"`
	Class     int `json:"class"` // the criterion for class 1
	// Confounded says that d′ moved, but with a lean large enough to move it alone.
	Confounded bool `json:"confounded,omitempty"`
}

// isFar reports whether a criterion has moved enough to distort d′, as it does
// unless the labels are flawless and the noise normal.
func isFar(shift float64) bool { return math.Abs(shift) >= 0.25 }

// McNemar counts the items that the condition lost and won in one order.
type McNemar struct {
	Order string  `json:"order"`
	Lost  int     `json:"lost"`
	Won   int     `json:"won"`
	P     float64 `json:"p"`
}

// Explain takes the finding of a comparison by its Outcome.
// Further intervals are at level, and further tests at strict.
func Explain(comparison contrast.Comparison, f *contrast.Finding, level, strict stats.Level) (c Change) {
	w := comparison.Terms()
	orders := ordersOf(w)
	switch orders {
	case record.OriginalOrder:
		c.Apparent = f.Figures[contrast.Main]
	case record.ShuffledOrder:
		c.Real = f.Figures[contrast.Main]
	default:
		c.Real, c.Apparent = f.Figures[realChange], f.Figures[apparent]
		c.Mirror, c.Lean = f.Figures[mirror], f.Figures[lean]
		c.Leans = f.Facts.Side(lean) != 0
	}
	if len(comparison) > 1 && !f.Verdict.IsEffect() { // a factor's level with nothing to explain
		return c
	}
	p := newPairing(comparison)
	c.FirstLabel, c.Habit = w[0].FirstLabel, p.habit(level, strict)
	c.FirstShift, c.ClassShift = p.first.At(level), p.class.At(level)
	for _, item := range p.items {
		c.Pinned += stats.Count(w[0].Orders() != record.OriginalOrder && w[0].Pinned(item))
	}
	if len(comparison) == 1 && f.Shown.Items > 0 {
		c.McNemar = mcNemar(comparison, f.Shown, orders)
	}
	// The rest needs both sides' items under one numbering.
	oneRun := !w.AcrossRuns()
	fairSample := f.Verdict != contrast.Incomplete
	if oneRun && fairSample && len(comparison) == 1 {
		c.addDetection(viewsOf(w), p.items, level, strict)
	}
	if oneRun && len(w) == 2 && orders == record.BothOrders {
		c.Difficulty = difficulty(w[0].Cell, w[1].Cell, p.items, level)
	}
	switch f.Verdict {
	case contrast.Artifact:
		c.acceptLean()
		hidden := gainOrLoss(f.Facts)
		if hidden.IsEffect() {
			c.Hides = hidden
		}
	case contrast.Gain, contrast.Loss:
		c.FromLean = c.leanExplains()
	}
	return c
}

func mcNemar(c contrast.Comparison, shown *contrast.Sample, orders record.Orders) []McNemar {
	test := func(order string, moved contrast.Moved) McNemar {
		return McNemar{order, moved.Fell, moved.Rose, stats.McNemar(moved.Fell, moved.Rose)}
	}
	if orders != record.BothOrders {
		return []McNemar{test(string(orders), shown.Moved[contrast.Main])}
	}
	swapped := c.Sample(contrast.Simple(contrast.Measure{Read: inOthers}, contrast.Rate))
	return []McNemar{test("original", shown.Moved[apparent]), test("swapped", swapped.Moved[contrast.Main])}
}

func (c *Change) addDetection(v views, items []int32, level, strict stats.Level) {
	dPrime, criterion := v.detection(items, byLabel)
	if dPrime == nil {
		return
	}
	var class *stats.Mean
	if v.orders > 1 {
		_, class = v.detection(items, byClass)
	}
	auc := v.auc(items)
	c.DPrimeShift, c.CriterionShift, c.AUCShift = dPrime.At(level), criterion.At(level), auc.At(level)
	c.Moved = &Moved{Judgment: dPrime.At(strict).Sign(), Criterion: criterion.At(strict).Sign()}
	c.Moved.Class = class.At(strict).Sign()
	if auc != nil { // it assumes nothing of the shape of the evidence, so it outranks d′
		c.Moved.Judgment = auc.At(strict).Sign()
	}
	leansToLabel := c.Moved.Criterion != 0 && isFar(criterion.Value)
	leansToClass := c.Moved.Class != 0 && isFar(class.Value)
	if leansToLabel || leansToClass {
		c.markConfounded()
	}
}

// markConfounded withdraws a change of judgment that rests on d′ alone.
func (c *Change) markConfounded() {
	if c.AUCShift == nil && c.Moved.Judgment != 0 {
		c.Moved.Confounded, c.Moved.Judgment = true, 0
	}
}

// acceptLean takes a far shift of the criterion as clear. It is for an artifact,
// whose verdict shows the lean sooner than the criterion's own interval does.
func (c *Change) acceptLean() {
	if c.Moved != nil && isFar(c.CriterionShift.Value) {
		c.Moved.Criterion = cmp.Compare(c.CriterionShift.Value, 0)
		c.markConfounded()
	}
}

// leanExplains reports whether a change of lean can account for all of Real. A
// stronger lean costs accuracy, and at most as much as the answers that it moved.
func (c *Change) leanExplains() bool {
	h, sign := c.Habit, c.Real.Sign()
	if h == nil || !h.Clear || sign == 0 || h.Grew != (sign < 0) {
		return false
	}
	if c.AUCShift != nil && c.Moved.Judgment == sign {
		return false
	}
	return min(math.Abs(c.Real.Low), math.Abs(c.Real.High)) <= math.Abs(h.Shift.Value)
}
