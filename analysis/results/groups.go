package results

import (
	"cmp"
	"slices"
	"strings"

	"examen/analysis/contrast"
	"examen/analysis/tally"
)

// Pooled has the figures of whole datasets, when a column splits the report's own.
type Pooled struct {
	Cells     []Cell     `json:"cells"`
	Contrasts []Contrast `json:"contrasts"`
}

// GroupGap is one group less its dataset's largest: in a contrast's change, or with no contrast in the outcome itself.
type GroupGap struct {
	Scope
	Against  string `json:"against"`
	Contrast string `json:"contrast,omitempty"`
	Finding
}

func groupGaps(t *tally.Tally, scopes [][]*tally.Cell) (gaps []GroupGap) {
	largest, planned := map[Scope][]*tally.Cell{}, plannedContrasts(t)
	for _, cells := range scopes {
		in := cells[0].Whole.Scope
		if largest[in] == nil || len(cells[0].All) > len(largest[in][0].All) {
			largest[in] = cells
		}
	}
	for _, cells := range scopes {
		group, other := cells[0], largest[cells[0].Whole.Scope][0]
		add := func(name string, of, against contrast.Weights) {
			if group != other && of != nil && against != nil && measurable(slices.Concat(of, against)) {
				finding := newFinding(group.Dataset, mainOnly, of.Less(against))
				gaps = append(gaps, GroupGap{group.Scope, other.Dataset, name, finding})
			}
		}
		if len(planned) == 0 {
			add("", contrast.Alone(group), contrast.Alone(other))
		}
		for _, sides := range planned {
			add(nameOf(t, sides), versus(group, sides), versus(other, sides))
		}
	}
	return gaps
}

// GroupName names the part of a dataset that has one value in a column.
func GroupName(dataset, column, value string) string {
	return dataset + " (" + column + ": " + cmp.Or(value, "none") + ")"
}

// GroupValue is the value that GroupName was given.
func GroupValue(name, dataset, column string) string {
	return strings.TrimSuffix(strings.TrimPrefix(name, dataset+" ("+column+": "), ")")
}
