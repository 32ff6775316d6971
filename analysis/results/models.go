package results

import (
	"examen/analysis/contrast"
	"examen/analysis/tally"
	"examen/data/record"
)

// ModelContrast is one model less another, in the same condition and on the same items.
type ModelContrast struct {
	Scope
	Against   string `json:"against"`
	Condition string `json:"condition"`
	Finding
}

// modelContrastsOf compares them in the baseline alone, unless the conditions are few.
func modelContrastsOf(t *tally.Tally, scopes [][]*tally.Cell) (found []ModelContrast) {
	if t.Design.Unplanned() || t.Design.Fork != nil {
		return nil
	}
	for _, cells := range scopes {
		if len(cells) > FewVerdicts {
			cells = cells[:1]
		}
		for _, ours := range cells {
			key := ours.Key
			for key.Model = range rivals(t, ours.Key.Model) {
				theirs := t.Cell(key)
				if theirs == nil || !measurable(contrast.Alone(ours)) {
					continue
				}
				name := record.ModelLabel(ours.Model)
				if len(t.Conditions.List) > 1 {
					name += ", in " + ours.Condition
				}
				f := newFinding(name, withLeans, contrast.Alone(ours).Less(contrast.Alone(theirs)))
				found = append(found, ModelContrast{ours.Scope, theirs.Model, ours.Condition, f})
			}
		}
	}
	return found
}

// rivals is how many of the first models one is compared with: all before it, or among many, only the first.
func rivals(t *tally.Tally, model int) int {
	const mostPaired = 4
	if len(t.Models.List) > mostPaired {
		return min(model, 1)
	}
	return model
}
