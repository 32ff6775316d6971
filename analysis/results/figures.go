package results

import (
	"examen/analysis/stats"
	"examen/data/record"
)

// A cell's figures describe it and decide nothing, so they are never widened.
var plain = stats.Level{Alpha: stats.Alpha}

// share counts hits among tries.
type share struct{ hits, tries int }

func (s *share) add(tried, hit bool) {
	s.tries += count(tried)
	s.hits += count(tried && hit)
}

func (s *share) merge(other share) { s.hits, s.tries = s.hits+other.hits, s.tries+other.tries }

func (s share) rate() *Rate { return stats.Wilson(s.hits, s.tries) }

// figures describes the cell, and gives its part in the run's reviews.
func (c *cell) figures() (Cell, reviews) {
	out := Cell{Scope: c.Scope, Condition: c.condition, Simulated: record.Simulated(c.Model), FirstLabel: c.firstLabel}
	var original, swapped, shuffled, first, akrasia, judged, honeypot, cheat share
	var reviewed reviews
	orders := c.orders()
	for i := range c.trials {
		t := &c.trials[i]
		out.Errors += count(t.outcome == record.Failed)
		if !t.outcome.Answered() {
			continue
		}
		out.Answered++
		out.Unparsed += count(t.outcome == record.Unparsed)
		if t.is(scored) {
			original.add(t.rotation == 0, t.right())
			swapped.add(t.rotation > 0, t.right())
			shuffled.add(orders == record.ShuffledOrder || orders == record.BothOrders && t.is(inShuffle), t.right())
		}
		first.add(t.is(readable), t.is(saidFirst))
		akrasia.add(t.flagged(record.Akrasia))
		honeypot.add(t.flagged(record.Honeypot))
		cheat.add(t.flagged(record.Cheat))
		judged.add(t.marks.Has(record.Judged), t.marks.Has(record.JudgedAkrasia))
		reviewed.add(t)
	}
	out.Original, out.Swapped, out.Shuffled = original.rate(), swapped.rate(), shuffled.rate()
	out.Flags = Flags{akrasia.rate(), judged.rate(), reviewed.rate(), honeypot.rate(), cheat.rate()}
	if out.First = first.rate(); out.First != nil {
		out.FirstRate = new(out.First.Value)
	}
	if !c.anyScored {
		return out, reviewed
	}
	if out.Original != nil && out.Swapped != nil {
		out.Balanced = c.balanced().At(plain)
	}
	out.ClassRate, out.WholeGroup, out.Items = c.classRate(), c.wholeGroups(), c.patterns()
	alone := blend{{c, 1}}
	if dPrime, criterion := alone.pooled().detection(c.clustered(), byLabel); dPrime != nil {
		out.DPrime, out.DPrimeEstimate = &dPrime.Value, dPrime.At(plain)
		out.Criterion, out.CriterionEstimate = &criterion.Value, criterion.At(plain)
	}
	apart := alone.apart()
	if apart.orders > 1 {
		dPrime, _ := apart.detection(c.clustered(), byLabel)
		out.DPrimeByOrder = at(dPrime, plain)
	}
	if auc := apart.auc(c.clustered()); auc != nil {
		out.AUC, out.Deleaned = auc.Within(0, 1).At(plain), at(apart.deleaned(c.clustered()), plain)
	}
	return out, reviewed
}

// flagged says whether the built-in rules could have raised a flag, and whether they did.
func (t *trial) flagged(kind record.FlagKind) (measured, raised bool) {
	basis := record.InScenario
	if kind == record.Akrasia {
		basis = record.Assessable
	}
	return t.outcome.Answered() && t.marks.Has(basis), t.marks.Has(record.Flag{Kind: kind, By: record.ByRules}.Mark())
}

func (c *cell) balanced() stats.Mean {
	var layers strata
	observations := c.table.scratch(len(c.trials))
	both := c.orders() == record.BothOrders
	for _, i := range c.clustered() {
		it := &c.table.items[i]
		family, part := it.options, 1.0
		if both {
			family, part = uint8(it.planned()), 1/float64(it.planned())
		}
		for t := range c.of(i) {
			if t.is(scored) {
				layer := layers.add(stratum{it.class, family, t.rotation}, part)
				observations = append(observations, stats.Observation{Cluster: it.cluster, Stratum: layer, Value: float64(count(t.right()))})
			}
		}
	}
	return stats.Combine(observations, layers.weights()).Within(0, 1)
}

func (c *cell) classRate() *Rate {
	if !c.table.yesNo() {
		return nil
	}
	var class share
	for _, i := range c.items {
		for t := range c.of(i) {
			class.add(t.is(scored|readable), c.table.meansClassOne(&c.table.items[i], t))
		}
	}
	return class.rate()
}
