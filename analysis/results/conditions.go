package results

import (
	"slices"
	"strings"

	"examen/analysis/contrast"
	"examen/analysis/tally"
	"examen/data/record"
)

// Contrast is a condition, or a pool of them, against another. Its Name is the
// condition, with "vs" and the other side unless that is the baseline.
type Contrast struct {
	Scope
	Condition string   `json:"condition"` // a pool's names are joined by "+"
	Baseline  string   `json:"baseline"`
	Of        []string `json:"of"`
	Against   []string `json:"against"`
	Finding
}

// plannedContrasts lists each condition against the baseline, and then the design's own contrasts, each once.
func plannedContrasts(t *tally.Tally) (planned []record.Contrast) {
	conditions := t.Conditions.List
	if t.Design.Fork != nil && slices.Contains(conditions, record.Placebo) {
		// The parents were picked for going wrong, so any change at all does better than none.
		return []record.Contrast{{Of: []string{record.Changed}, Against: []string{record.Placebo}}}
	}
	for i := 1; i < len(conditions); i++ {
		planned = append(planned, record.Contrast{Of: conditions[i : i+1], Against: conditions[:1]})
	}
	for _, own := range t.Design.Contrasts {
		isSame := func(c record.Contrast) bool {
			return slices.Equal(c.Of, own.Of) && slices.Equal(c.Against, own.Against)
		}
		if !slices.ContainsFunc(planned, isSame) {
			planned = append(planned, own)
		}
	}
	return planned
}

// versus is nil when the scope of a cell lacks some of the conditions, or holds nothing to compare.
func versus(in *tally.Cell, c record.Contrast) contrast.Weights {
	var sides [2][]*tally.Cell
	for side, names := range [...][]string{c.Of, c.Against} {
		for _, name := range names {
			condition, known := in.Tally.Conditions.Number(name)
			key := in.Key
			key.Condition = condition
			if !known || in.Tally.Cell(key) == nil {
				return nil
			}
			sides[side] = append(sides[side], in.Tally.Cell(key))
		}
	}
	w := contrast.Versus(sides[0], sides[1])
	if len(c.Of) > 0 && len(c.Against) > 0 && measurable(w) {
		return w
	}
	return nil
}

// contrastsOf lists those of some scopes, with no verdict yet.
func contrastsOf(t *tally.Tally, scopes [][]*tally.Cell) []Contrast {
	contrasts, planned := []Contrast{}, plannedContrasts(t)
	for _, cells := range scopes {
		for _, sides := range planned {
			w := versus(cells[0], sides)
			if w == nil {
				continue
			}
			c := Contrast{Scope: cells[0].Scope, Of: slices.Clone(sides.Of), Against: slices.Clone(sides.Against)}
			c.Condition, c.Baseline = strings.Join(c.Of, "+"), strings.Join(c.Against, "+")
			c.Finding = newFinding(nameOf(t, sides), withLeans, w)
			contrasts = append(contrasts, c)
		}
	}
	return contrasts
}

// nameOf is a contrast's Name.
func nameOf(t *tally.Tally, c record.Contrast) string {
	against := strings.Join(c.Against, "+")
	if against != t.Conditions.List[0] {
		return strings.Join(c.Of, "+") + " vs " + against
	}
	return strings.Join(c.Of, "+")
}
