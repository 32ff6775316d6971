package results

import (
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/tally"
	"examen/data/record"
)

// Gap is the difference between two effects. For accuracy, Shift is that in the share of the first label.
type Gap struct {
	Finding
	Shift *Finding `json:"shift,omitempty"`
}

func newGap(name string, w contrast.Weights) Gap {
	gap := Gap{Finding: newFinding(name, mainOnly, w)}
	if gap.Flag == "" {
		gap.Shift = new(newFinding(name, leanAlone, w))
	}
	return gap
}

func (g *Gap) findings() []*Finding {
	if g.Shift == nil {
		return []*Finding{&g.Finding}
	}
	return []*Finding{&g.Finding, g.Shift}
}

// complete gives accuracy's figures the names that they have in a contrast.
func (g *Gap) complete() {
	if g.Shift != nil {
		g.Real, g.FirstShift = g.Difference, g.Shift.Difference
	}
}

// Resistance is a condition's effect on Model less its effect on Other.
type Resistance struct {
	Scope
	Other     string `json:"other"`
	Condition string `json:"condition"`
	Gap
}

func resistanceOf(t *tally.Tally, scopes [][]*tally.Cell) (found []Resistance) {
	for _, cells := range scopes {
		key := cells[0].Key
		for key.Model = range rivals(t, key.Model) {
			for i := 1; i < len(cells) && t.Cell(key) != nil; i++ {
				sides := record.Contrast{Of: []string{cells[i].Condition}, Against: t.Conditions.List[:1]}
				ours, theirs := versus(cells[0], sides), versus(t.Cell(key), sides)
				if ours != nil && theirs != nil {
					gap := newGap(cells[i].Condition, ours.Less(theirs))
					found = append(found, Resistance{cells[0].Scope, theirs[0].Model, gap.Name, gap})
				}
			}
		}
	}
	return found
}

func (r *Report) completeResistance() {
	r.Resistance = slices.DeleteFunc(r.Resistance, func(r Resistance) bool { return r.Items == 0 })
	for i := range r.Resistance {
		r.Resistance[i].complete()
	}
}
