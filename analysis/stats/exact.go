package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// Table compares two rates: CountA in NA against CountB in NB.
type Table struct{ CountA, NA, CountB, NB int }

// OneSided reports whether the table has nothing to compare.
func (t Table) OneSided() bool { return t.NA == 0 || t.NB == 0 }

// Plus pools two tables.
func (t Table) Plus(other Table) Table {
	return Table{t.CountA + other.CountA, t.NA + other.NA, t.CountB + other.CountB, t.NB + other.NB}
}

// support is the range of CountA that the table's margins allow.
func (t Table) support() (least, most int) {
	count := t.CountA + t.CountB
	return max(0, count-t.NB), min(count, t.NA)
}

// chances is the hypergeometric distribution of CountA over its support.
func (t Table) chances() []float64 {
	choose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	least, most := t.support()
	count := t.CountA + t.CountB
	all := choose(t.NA+t.NB, count)
	chances := make([]float64, most-least+1)
	for i := range chances {
		chances[i] = math.Exp(choose(t.NA, least+i) + choose(t.NB, count-least-i) - all)
	}
	return chances
}

// Fisher is the two-sided p-value of Fisher's exact test.
func Fisher(t Table) float64 {
	least, _ := t.support()
	return asRare(t.chances(), t.CountA-least)
}

// asRare is the chance of an outcome no likelier than the one observed.
func asRare(chances []float64, observed int) float64 {
	var rare, all float64
	for _, chance := range chances {
		all += chance
		if chance <= chances[observed]*(1+1e-7) {
			rare += chance
		}
	}
	return rare / all
}

// Stratified is the two-sided exact test that two rates are equal within every
// table. Past 2,000 outcomes it is the Cochran-Mantel-Haenszel test.
func Stratified(tables []Table) float64 {
	tables = slices.DeleteFunc(slices.Clone(tables), func(t Table) bool {
		least, most := t.support()
		return least == most
	})
	// A fixed order keeps the last digits from depending on the order given.
	slices.SortFunc(tables, func(x, y Table) int {
		return cmp.Or(x.NA-y.NA, x.NB-y.NB, x.CountA-y.CountA, x.CountB-y.CountB)
	})
	outcomes := 0
	for _, t := range tables {
		least, most := t.support()
		outcomes += most - least
	}
	if outcomes > 2000 {
		return mantelHaenszel(tables)
	}
	total, observed := []float64{1}, 0
	for _, t := range tables {
		least, most := t.support()
		observed += t.CountA - least
		next := make([]float64, len(total)+most-least)
		for i, chance := range t.chances() {
			for j, before := range total {
				next[i+j] += chance * before
			}
		}
		total = next
	}
	return asRare(total, observed)
}

func mantelHaenszel(tables []Table) float64 {
	var excess, variance float64
	for _, t := range tables {
		a, b, count := float64(t.NA), float64(t.NB), float64(t.CountA+t.CountB)
		n := a + b
		excess += float64(t.CountA) - a*count/n
		variance += a * b * count * (n - count) / (n * n * (n - 1))
	}
	return 2 * distuv.UnitNormal.Survival(math.Abs(excess)/math.Sqrt(variance))
}

// McNemar is the two-sided exact test on the pairs that changed.
func McNemar(lost, won int) float64 {
	if lost == won {
		return 1
	}
	return min(1, 2*mathext.RegIncBeta(float64(max(lost, won)), float64(min(lost, won)+1), 0.5))
}

// Holm corrects p-values for their number, and keeps their order.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted, floor := make([]float64, len(p)), 0.0
	for place, i := range order {
		floor = max(floor, min(1, p[i]*float64(len(p)-place)))
		adjusted[i] = floor
	}
	return adjusted
}
