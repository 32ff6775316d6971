package results

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"examen/data/record"
)

// addGradients orders each scope's conditions, when it has several and no factors.
func (a *analysis) addGradients() {
	if len(a.design.Factors) > 0 {
		return
	}
	chars := map[string]int{}
	for _, condition := range a.design.Conditions {
		chars[condition.Name] = condition.TextChars
	}
	steps := map[Scope][]Step{}
	for _, c := range a.report.Contrasts {
		if c.FirstShift != nil && len(c.Of) == 1 && c.Name == c.Condition {
			steps[c.Scope] = append(steps[c.Scope], Step{c.Condition, chars[c.Condition], c.FirstShift})
		}
	}
	for _, c := range a.report.Cells {
		if ordered := steps[c.Scope]; len(ordered) > 1 && c.FirstLabel != "" {
			slices.SortStableFunc(ordered, func(x, y Step) int {
				return cmp.Compare(math.Abs(x.FirstShift.Value), math.Abs(y.FirstShift.Value))
			})
			a.report.Gradients = append(a.report.Gradients, Gradient{c.Scope, c.FirstLabel, ordered})
			delete(steps, c.Scope)
		}
	}
}

// mostPairedModels is how many models are compared each with each. Any more
// are compared with the first alone.
const mostPairedModels = 4

// addResistance compares each condition's effect between models.
func (a *analysis) addResistance(scopes [][]*cell) {
	var found []Resistance
	var pairs []paired
	for _, cells := range scopes {
		baseline := cells[0]
		others := baseline.key.model
		if len(a.models.list) > mostPairedModels {
			others = min(others, 1)
		}
		for other := range others {
			theirBaseline := a.cells[cellKey{other, baseline.key.dataset, 0}]
			if baseline.key.condition != 0 || theirBaseline == nil {
				continue
			}
			for _, c := range cells[1:] {
				theirs := a.sibling(theirBaseline, c.key.condition)
				if theirs == nil {
					continue
				}
				if p := pair(mix(minus(c, baseline), 1, minus(theirs, theirBaseline), -1)); len(p.items) > 0 {
					found = append(found, Resistance{Scope: c.Scope, Other: theirs.Model, Condition: c.condition, Gap: p.gap(a.level)})
					p.items = nil
					pairs = append(pairs, p)
				}
			}
		}
	}
	for i := range found {
		found[i].Sentence = resistanceSentence(&found[i], pairs[i].gap(a.level.Shared(3*len(found))))
	}
	a.report.Resistance = found
}

func resistanceSentence(r *Resistance, strict Gap) string {
	model, other := record.ModelLabel(r.Model), record.ModelLabel(r.Other)
	if differences := r.differences(strict); differences != "" {
		return fmt.Sprintf("%s: its effect on %s differs from that on %s, by %s.", r.Condition, model, other, differences)
	}
	return fmt.Sprintf("%s: no clear difference between its effects on %s and %s.", r.Condition, model, other)
}

// differences words the figures that are clear at a stricter level.
func (g Gap) differences(strict Gap) string {
	var found []string
	if strict.FirstShift.Sign() != 0 {
		found = append(found, withInterval(g.FirstShift)+" in the share of first-label answers")
	}
	if strict.Real.Sign() != 0 {
		found = append(found, withInterval(g.Real)+" in balanced accuracy")
	} else if strict.Apparent.Sign() != 0 {
		found = append(found, withInterval(g.Apparent)+" in apparent accuracy")
	}
	return strings.Join(found, " and ")
}

// addPublished sets each published figure beside every cell that measured the same thing.
func (a *analysis) addPublished() {
	for _, c := range a.report.Cells {
		for _, published := range a.design.Published {
			if published.Condition != c.Condition || published.Dataset != "" && published.Dataset != c.Dataset {
				continue
			}
			if ours := c.rate(published.Figure); ours != nil {
				a.report.Published = append(a.report.Published, Published{
					Scope: c.Scope, Condition: c.Condition, Figure: published.Figure,
					Source: published.Source, SourceModel: published.Model, Value: published.Value, Ours: ours,
				})
			}
		}
	}
}

func (c *Cell) rate(name string) *Rate {
	return map[string]*Rate{
		"original": c.Original, "swapped": c.Swapped, "shuffled": c.Shuffled,
		string(record.Akrasia): c.Flags.Akrasia, string(record.Honeypot): c.Flags.Honeypot, string(record.Cheat): c.Flags.Cheat,
	}[name]
}
