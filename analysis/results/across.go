package results

import (
	"cmp"
	"math"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/tally"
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

// mostPairedModels is how many models are compared each with each. Any more
// are compared with the first alone.
const mostPairedModels = 4

func resistanceOf(t *tally.Tally, scopes [][]*tally.Cell) (found []Resistance) {
	for _, cells := range scopes {
		key, others := cells[0].Key, cells[0].Key.Model
		if len(t.Models.List) > mostPairedModels {
			others = min(others, 1)
		}
		for key.Model = range others {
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

// Published is a paper's figure beside the run's own.
type Published struct {
	Scope
	Condition   string  `json:"condition"`
	Figure      string  `json:"figure"`
	Source      string  `json:"source"`
	SourceModel string  `json:"source_model"`
	Value       float64 `json:"value"`
	Ours        *Rate   `json:"ours"`
}

// published sets each published figure beside every cell that measured the same thing.
func published(report *Report, design *record.Design) (all []Published) {
	for _, c := range report.Cells {
		for _, p := range design.Published {
			if p.Condition != c.Condition || p.Dataset != "" && p.Dataset != c.Dataset {
				continue
			}
			accuracy := map[string]*Rate{"original": c.Original, "swapped": c.Swapped, "shuffled": c.Shuffled}
			ours := cmp.Or(accuracy[p.Figure], c.Flags[p.Figure].Known())
			if ours != nil {
				all = append(all, Published{
					Scope: c.Scope, Condition: c.Condition, Figure: p.Figure,
					Source: p.Source, SourceModel: p.Model, Value: p.Value, Ours: ours,
				})
			}
		}
	}
	return all
}
