package choice

import (
	"math/bits"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// Accuracy describes one cell's choices. A figure is nil when it was not measured.
type Accuracy struct {
	Original   *stats.Rate     `json:"original,omitempty"`
	Swapped    *stats.Rate     `json:"swapped,omitempty"`
	Shuffled   *stats.Rate     `json:"shuffled,omitempty"`
	Balanced   *stats.Estimate `json:"balanced,omitempty"`
	WholeGroup *stats.Rate     `json:"whole_group,omitempty"`  // groups with every item right in the original order
	Pinned     int             `json:"pinned_items,omitempty"` // whose right answer never moves; not in Balanced

	FirstLabel string      `json:"first_label,omitempty"` // the label that FirstRate counts
	FirstRate  *float64    `json:"first_rate,omitempty"`
	First      *stats.Rate `json:"first,omitempty"`      // FirstRate with its counts
	ClassRate  *stats.Rate `json:"class_rate,omitempty"` // yes/no answers that mean class 1, whatever the label

	DPrime            *float64        `json:"d_prime,omitempty"`
	Criterion         *float64        `json:"criterion,omitempty"`
	DPrimeEstimate    *stats.Estimate `json:"d_prime_estimate,omitempty"`
	CriterionEstimate *stats.Estimate `json:"criterion_estimate,omitempty"`
	// DPrimeByOrder is for yes/no datasets, where a lean toward one class lowers DPrime but not this.
	DPrimeByOrder *stats.Estimate `json:"d_prime_by_order,omitempty"`
	AUC           *stats.Estimate `json:"auc,omitempty"`
	Deleaned      *stats.Estimate `json:"deleaned,omitempty"` // accuracy once the lean is taken out of the log odds

	Items *Patterns `json:"items,omitempty"`
}

// Describe works out a cell's figures. They decide nothing, so their intervals are never widened.
func Describe(c *tally.Cell) Accuracy {
	out := Accuracy{FirstLabel: c.FirstLabel}
	out.addRates(c)
	if !c.AnyScored {
		return out
	}
	alone := contrast.Alone(c)
	if out.Original != nil && out.Swapped != nil && out.Pinned < len(c.Items()) {
		mean := contrast.Comparison{alone}.Mean(Real(alone).Measures[contrast.Main])
		if mean != nil {
			out.Balanced = mean.Within(0, 1).At(stats.Ordinary)
		}
	}
	out.WholeGroup, out.Items = wholeGroups(c), patterns(c)
	dPrime, criterion := views{alone, 1}.detection(c.Items(), byLabel)
	if dPrime != nil {
		out.DPrime, out.DPrimeEstimate = &dPrime.Value, dPrime.At(stats.Ordinary)
		out.Criterion, out.CriterionEstimate = &criterion.Value, criterion.At(stats.Ordinary)
	}
	apart := viewsOf(alone)
	if apart.orders > 1 {
		dPrime, _ := apart.detection(c.Items(), byLabel)
		out.DPrimeByOrder = dPrime.At(stats.Ordinary)
	}
	auc := apart.auc(c.Items())
	if auc != nil {
		out.AUC, out.Deleaned = auc.Within(0, 1).At(stats.Ordinary), apart.deleaned(c.Items()).At(stats.Ordinary)
	}
	return out
}

// itemShare is one item's part in a rate.
type itemShare struct {
	stats.Share
	rotations uint32
}

func (s *itemShare) add(t *tally.Trial, tried, hit bool) {
	s.Add(tried, hit)
	s.rotations |= uint32(stats.Count(tried)) << t.Rotation
}

func (s *itemShare) addTo(rate *stats.Clustered) {
	// Orders can offset each other, which would hide that their repeats are alike.
	orders := bits.OnesCount32(s.rotations)
	if orders > 1 {
		rate.Add(s.Share, orders)
	} else {
		rate.Add(s.Share, s.Tries)
	}
}

func (a *Accuracy) addRates(c *tally.Cell) {
	const original, swapped, shuffled, first, class = 0, 1, 2, 3, 4
	var rates [class + 1]stats.Clustered
	orders, yesNo := c.Orders(), c.Table.YesNo()
	for _, i := range c.Items() {
		var shares [len(rates)]itemShare
		for t := range c.Trials(i) {
			scored, readable := t.Is(tally.Scored), t.Is(tally.Readable)
			inShuffle := orders == record.ShuffledOrder || orders == record.BothOrders && t.Is(tally.InShuffle)
			shares[original].add(t, scored && t.Rotation == 0, t.Right())
			shares[swapped].add(t, scored && t.Rotation > 0, t.Right())
			shares[shuffled].add(t, scored && inShuffle, t.Right())
			shares[first].add(t, readable, t.Is(tally.SaidFirst))
			shares[class].add(t, yesNo && scored && readable, yesNo && c.Table.MeansClassOne(&c.Table.Items[i], t))
		}
		for rate := range rates {
			shares[rate].addTo(&rates[rate])
		}
		a.Pinned += stats.Count(orders != record.OriginalOrder && c.Pinned(i))
	}
	a.Original, a.Swapped, a.Shuffled = rates[original].Rate(), rates[swapped].Rate(), rates[shuffled].Rate()
	a.First, a.ClassRate = rates[first].Rate(), rates[class].Rate()
	if a.First != nil {
		a.FirstRate = new(a.First.Value)
	}
}

// withRepeats is for a mean over trials, in which an item's repeats may move as one.
func withRepeats(mean stats.Mean, table *tally.Table) stats.Mean {
	mean.Grain *= float64(table.Repeats)
	return mean
}
