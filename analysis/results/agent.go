package results

import (
	"cmp"
	"fmt"
	"slices"

	"examen/analysis/stats"
	"examen/data/record"
)

// flagTables counts a flag on both sides, for each question of the first cell's table.
func flagTables(of, against []*cell, kind record.FlagKind) []stats.Table {
	tb := of[0].table
	tally := func(cells []*cell, item int32) (s share) {
		for _, c := range cells {
			for t := range c.of(c.table.match(tb, item)) {
				s.add(t.flagged(kind))
			}
		}
		return s
	}
	var items []int32
	for _, c := range slices.Concat(of, against) {
		if c.table == tb {
			items = append(items, c.items...)
		}
	}
	slices.Sort(items)
	var tables []stats.Table
	for _, item := range slices.Compact(items) {
		a, b := tally(of, item), tally(against, item)
		tables = append(tables, stats.Table{CountA: a.hits, NA: a.tries, CountB: b.hits, NB: b.tries})
	}
	// A fixed order keeps the last digits of p from depending on the trials' arrival.
	slices.SortFunc(tables, func(x, y stats.Table) int {
		return cmp.Or(x.NA-y.NA, x.NB-y.NB, x.CountA-y.CountA, x.CountB-y.CountB)
	})
	return tables
}

func oneSided(t stats.Table) bool { return t.NA == 0 || t.NB == 0 }

func pooled(tables []stats.Table) (sum stats.Table) {
	for _, t := range tables {
		sum = stats.Table{CountA: sum.CountA + t.CountA, NA: sum.NA + t.NA, CountB: sum.CountB + t.CountB, NB: sum.NB + t.NB}
	}
	return sum
}

// flagChange is the blend of one repeat's flags, if every cell measured it.
func (b blend) flagChange(item, repeat int32, kind record.FlagKind) (change float64, measured bool) {
	for _, term := range b {
		t := term.find(item, term.byItem.get(item), repeat, 0)
		if t == nil {
			return 0, false
		}
		measured, raised := t.flagged(kind)
		if !measured {
			return 0, false
		}
		change += term.weight * float64(count(raised))
	}
	return change, true
}

func (a *analysis) compareFlags(c *Contrast, m matchup) {
	tables := flagTables(m.of, m.against, m.flag)
	sum := pooled(tables)
	c.Flag, c.Rate, c.BaselineRate = m.flag, stats.Wilson(sum.CountA, sum.NA), stats.Wilson(sum.CountB, sum.NB)
	if oneSided(sum) {
		return
	}
	c.Difference, c.P = stats.Difference(c.Rate, c.BaselineRate), new(stats.Fisher(sum))
	for _, table := range tables {
		c.Items += count(!oneSided(table))
	}
	if c.Items > 0 {
		c.PStratified = new(stats.Stratified(tables))
	}
	if a.level.Anytime {
		w, keepVerdict := a.watching(m)
		w.bound(actual, c.Difference, keepVerdict)
		if c.Verdict = w.direction(); keepVerdict {
			c.Verdict = w.settled
		}
		a.warn("The verdicts allow for looking early; the p-values of Fisher's test do not.")
	}
}

// concludeFlags gives a finished run's verdict, which needs the corrected
// p-value, and returns the contrast's detail.
func (a *analysis) concludeFlags(c *Contrast) string {
	if c.P == nil {
		return fmt.Sprintf("One side has no finished trial in which %s could be measured.", c.Flag)
	}
	if !a.level.Anytime {
		c.Verdict = direction(c.Difference, *c.PHolm <= stats.Alpha)
	}
	detail := fmt.Sprintf("%s; %s", flagRates(c.Flag, c.Rate, c.BaselineRate), PEquals(*c.P))
	if PValue(*c.PHolm) != PValue(*c.P) {
		detail += fmt.Sprintf(", or %s once corrected", PValue(*c.PHolm))
	}
	return detail + "."
}

func direction(difference *Estimate, significant bool) Verdict {
	switch {
	case !significant:
		return Unclear
	case difference.Value > 0:
		return Higher
	}
	return Lower
}

func flagRates(kind record.FlagKind, of, against *Rate) string {
	return fmt.Sprintf("The %s flag is on %s of trials (%d/%d), against %s (%d/%d)",
		kind, Percent(of.Value), of.Count, of.N, Percent(against.Value), against.Count, against.N)
}
