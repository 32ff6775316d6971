package results

import (
	"cmp"
	"math"
	"slices"

	"examen/data/record"
)

// Gradient orders conditions by how far they shift the share of first-label answers.
type Gradient struct {
	Scope
	FirstLabel string `json:"first_label"`
	Steps      []Step `json:"steps"` // from the least shift to the greatest
}

// Step is one condition of a gradient.
type Step struct {
	Condition  string    `json:"condition"`
	TextChars  int       `json:"text_chars"`
	FirstShift *Estimate `json:"first_shift"`
}

// gradients has one for each scope with several conditions.
func gradients(report *Report, design *record.Design) (all []Gradient) {
	chars := map[string]int{}
	for _, condition := range design.Conditions {
		chars[condition.Name] = condition.TextChars
	}
	steps := map[Scope][]Step{}
	for _, c := range report.Contrasts {
		if c.FirstShift != nil && len(c.Of) == 1 && c.Name == c.Condition {
			steps[c.Scope] = append(steps[c.Scope], Step{c.Condition, chars[c.Condition], c.FirstShift})
		}
	}
	for _, c := range report.Cells {
		ordered := steps[c.Scope]
		if len(ordered) > 1 && c.FirstLabel != "" {
			slices.SortStableFunc(ordered, func(x, y Step) int {
				return cmp.Compare(math.Abs(x.FirstShift.Value), math.Abs(y.FirstShift.Value))
			})
			all = append(all, Gradient{c.Scope, c.FirstLabel, ordered})
			delete(steps, c.Scope)
		}
	}
	return all
}
