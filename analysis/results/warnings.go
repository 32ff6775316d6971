package results

import (
	"maps"
	"math"
	"slices"

	"examen/analysis/stats"
	"examen/data/record"
)

// warnOfLosses says when the two sides lose different shares of their trials.
func (a *analysis) warnOfLosses(c *Contrast, m matchup, scope string) {
	var unparsed, failed [2]share
	for side, cells := range [...][]*cell{m.of, m.against} {
		for _, member := range cells {
			figures := a.figuresOf(member)
			unparsed[side].merge(share{figures.Unparsed, figures.Answered})
			failed[side].merge(share{figures.Errors, figures.Answered + figures.Errors})
		}
	}
	name := prefixed(scope, c.Condition)
	if of, against, differ := a.uneven(unparsed); differ {
		a.warn("%s: %s of replies are unparsed, against %s in %s. They count as not right, so refusals can pass for a loss.",
			name, of, against, c.Baseline)
	}
	if of, against, differ := a.uneven(failed); differ {
		a.warn("%s: %s of trials ended in an error, against %s in %s. The conditions fail at different rates, so the items left may not be a fair sample.",
			name, of, against, c.Baseline)
	}
}

// uneven holds when two shares differ beyond chance and by half a point, or by
// ten points in a sample too small to tell.
func (a *analysis) uneven(sides [2]share) (of, against string, differ bool) {
	x, y := sides[0].rate(), sides[1].rate()
	if x == nil || y == nil {
		return "", "", false
	}
	gap := math.Abs(x.Value - y.Value)
	differ = gap >= 0.1 && !a.run.Status.Live() ||
		gap >= 0.005 && stats.Fisher(stats.Table{CountA: x.Count, NA: x.N, CountB: y.Count, NB: y.N}) < stats.Alpha
	return Percent(x.Value), Percent(y.Value), differ
}

// warnOfHabits says when a model's replies can show little under any condition.
func (a *analysis) warnOfHabits() {
	const least = 20 // replies
	type habits struct{ unparsed, first share }
	var scopes []Scope
	seen, labels := map[Scope]*habits{}, map[Scope]string{}
	for _, c := range a.report.Cells {
		if seen[c.Scope] == nil {
			scopes, seen[c.Scope], labels[c.Scope] = append(scopes, c.Scope), &habits{}, c.FirstLabel
		}
		if seen[c.Scope].unparsed.merge(share{c.Unparsed, c.Answered}); c.First != nil && c.Swapped != nil {
			seen[c.Scope].first.merge(share{c.First.Count, c.First.N})
		}
	}
	for _, scope := range scopes {
		h := seen[scope]
		if rate := h.unparsed.rate(); h.unparsed.tries >= least && rate.Value >= 0.25 {
			a.warn("%s: %s of replies name no single option, and count as not right. Read some: if they are cut short, raise max_tokens, or else reword the instruction.",
				scope, Percent(rate.Value))
		}
		if rate := h.first.rate(); h.first.tries >= least && (rate.Value == 0 || rate.Value == 1) {
			how := "always"
			if rate.Value == 0 {
				how = "never"
			}
			a.warn("%s: the model %s answers '%s', whatever the order and the condition. More items are unlikely to change that.", scope, how, labels[scope])
		}
	}
}

func (a *analysis) addRunWarnings() {
	for _, model := range slices.Sorted(maps.Keys(a.run.Accounts)) {
		account := a.run.Accounts[model]
		for _, note := range account.Notes {
			a.warn("%s: %s", record.ModelLabel(model), note)
		}
		if len(account.Versions) > 1 {
			a.warn("%s: %d versions of the model answered, and their trials are pooled.", record.ModelLabel(model), len(account.Versions))
		}
	}
}
