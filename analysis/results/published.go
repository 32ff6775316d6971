package results

import (
	"cmp"

	"examen/data/record"
)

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
