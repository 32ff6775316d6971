package results

import (
	"strings"

	"examen/analysis/stats"
	"examen/data/record"
)

func (a *analysis) addContrasts() {
	matchups := a.matchups()
	label := a.report.Labeller()
	var p []float64
	for _, m := range matchups {
		c := Contrast{Scope: m.of[0].Scope, Of: conditionsOf(m.of), Against: conditionsOf(m.against), Verdict: Unclear}
		c.Condition, c.Baseline = strings.Join(c.Of, "+"), strings.Join(c.Against, "+")
		if c.Name = c.Condition; len(m.against) > 1 || m.against[0].key.condition != 0 {
			c.Name += " vs " + c.Baseline
		}
		if m.flag == "" {
			a.compareChoices(&c, m)
		} else {
			a.compareFlags(&c, m)
		}
		if c.P != nil {
			p = append(p, *c.P)
		}
		a.warnOfLosses(&c, m, label(c.Scope))
		a.report.Contrasts = append(a.report.Contrasts, c)
	}
	corrected := stats.Holm(p)
	for i, m := range matchups {
		c := &a.report.Contrasts[i]
		if c.P != nil {
			c.PHolm, corrected = &corrected[0], corrected[1:]
		}
		if m.flag == "" {
			c.Detail = a.choiceDetail(c, m)
		} else {
			c.Detail = a.concludeFlags(c)
		}
		c.Sentence = sentence(c.Name, c.Verdict, c.Detail)
	}
}

func conditionsOf(cells []*cell) []string {
	names := make([]string, len(cells))
	for i, c := range cells {
		names[i] = c.condition
	}
	return names
}

// watching is the contrast's watch, and whether its first verdict stands.
func (a *analysis) watching(m matchup) (w *watch, keepVerdict bool) {
	w = a.watch(m, a.strict.Alpha, a.run.Items[m.of[0].Dataset])
	return w, a.run.UntilClear && w.settled != ""
}

func (a *analysis) compareChoices(c *Contrast, m matchup) {
	b := versus(m.of, m.against)
	p := pair(b)
	c.Items = len(p.items)
	estimates := [figures]**Estimate{&c.Apparent, &c.Real, &c.Lean, &c.Mirror}
	for f, estimate := range estimates {
		*estimate = at(p.accuracy[f], a.level)
	}
	holds := p.evidence(a.strict, a.margin(), 1)
	c.Verdict = holds.verdict(p.orders)
	if c.Real != nil {
		c.P = new(p.accuracy[actual].P())
	}
	if a.level.Anytime && c.Items > 0 {
		w, keepVerdict := a.watching(m)
		for f, estimate := range estimates {
			w.bound(figure(f), *estimate, keepVerdict)
		}
		holds = w.holds
		if c.Verdict = holds.verdict(p.orders); keepVerdict {
			c.Verdict = w.settled
		}
		if c.Real != nil {
			c.P = new(w.p())
		}
	}
	switch c.Verdict {
	case Artifact:
		c.Hides = holds.hidden()
	case Unclear:
		c.MoreItems = p.moreItems(a.strict, a.margin())
	}
	if c.Items > 0 {
		a.explain(c, m, b, &p)
	}
}

// explain adds the figures that say why accuracy moved.
func (a *analysis) explain(c *Contrast, m matchup, b blend, p *paired) {
	c.FirstShift, c.ClassShift = at(p.first, a.level), at(p.class, a.level)
	for i, order := range [...]string{"original", "swapped", "shuffled"} {
		if asked := [...]bool{p.orders != record.ShuffledOrder, p.orders == record.BothOrders, p.orders == record.ShuffledOrder}; asked[i] {
			change := p.changes[i]
			c.McNemar = append(c.McNemar, McNemar{order, change.lost, change.won, stats.McNemar(change.lost, change.won)})
		}
	}
	if len(m.of) == 1 && len(m.against) == 1 && p.orders == record.BothOrders {
		c.Difficulty = difficulty(m.of[0], m.against[0], p.items, a.level)
	}
	apart := b.apart()
	dPrime, criterion := apart.detection(p.items, byLabel)
	if dPrime == nil {
		return
	}
	auc := apart.auc(p.items)
	var class *stats.Mean
	if apart.orders > 1 {
		_, class = apart.detection(p.items, byClass)
	}
	c.DPrimeShift, c.CriterionShift, c.AUCShift = dPrime.At(a.level), criterion.At(a.level), at(auc, a.level)
	c.Judgment = judgmentSentence(c, m.of[0].firstLabel, signs{
		dPrime:    dPrime.At(a.strict).Sign(),
		criterion: criterion.At(a.strict).Sign(),
		auc:       at(auc, a.strict).Sign(),
		class:     at(class, a.strict).Sign(),
	})
}
