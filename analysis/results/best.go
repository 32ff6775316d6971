package results

import (
	"cmp"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// Best is the result of a search for the best condition. Its Finding sets the
// Candidate against the baseline, on items that played no part in choosing it.
type Best struct {
	Condition string `json:"condition,omitempty"` // the candidate, if it beats the baseline
	Candidate string `json:"candidate,omitempty"`
	// ChosenBy is the outcome that chose the candidate, if the report is about another.
	ChosenBy string `json:"chosen_by,omitempty"`
	// Tied were never clearly behind the candidate.
	Tied []string `json:"tied,omitempty"`
	Finding
	Contenders []Contender `json:"contenders"` // by the items that each was asked, then by its change
}

// Contender is a condition against the baseline, on the items that chose the winner.
type Contender struct {
	Condition  string    `json:"condition"`
	Items      int       `json:"items"`
	Difference *Estimate `json:"difference,omitempty"`
	Dropped    bool      `json:"dropped,omitempty"`
}

// addBest goes by what was asked, so that an import gives the same report as its run.
func (a *Analysis) addBest(report *Report, run *record.Run) {
	report.Best = &Best{Finding: Finding{Flag: report.Outcome, Verdict: contrast.Unclear}}
	report.Contrasts = []Contrast{}
	best, chosen, measured := report.Best, a.choosing.Scopes(false), a.measuring.Scopes(false)
	if len(chosen) == 0 || len(measured) == 0 {
		return
	}
	best.Numeric = report.Outcome != "" && reading(a.tally, report.Outcome).Range != contrast.Rate
	best.Contenders = a.contenders(chosen[0])
	plan := a.tally.Design.Best
	if plan.By != "" && plan.By != cmp.Or(report.Outcome, record.Accuracy) {
		best.ChosenBy = plan.By
	}
	cells := measured[0]
	winner := slices.IndexFunc(cells[1:], func(c *tally.Cell) bool { return len(c.All) > 0 })
	if winner < 0 {
		return
	}
	best.Candidate = cells[1+winner].Condition
	for i, c := range best.Contenders {
		switch {
		case c.Condition == best.Candidate:
		case c.Items < plan.Choosing:
			best.Contenders[i].Dropped = true
		case best.ChosenBy != "": // this outcome cannot say how it stood in the last round
		case a.trails(chosen[0], c.Condition, best.Candidate):
			best.Contenders[i].Dropped = true
		default:
			best.Tied = append(best.Tied, c.Condition)
		}
	}
	if !run.Finished() { // it has one look, at the end
		return
	}
	c := Contrast{Scope: cells[0].Scope, Condition: best.Candidate, Baseline: cells[0].Condition}
	c.Of, c.Against = []string{c.Condition}, []string{c.Baseline}
	c.Finding = newFinding(c.Condition, withLeans, contrast.Alone(cells[1+winner]).Less(contrast.Alone(cells[0])))
	test := &contrast.Test{
		Comparison: c.comparison, Outcome: withLeans.outcome(c.comparison[0], c.Flag),
		Schedule: contrast.Schedule{Finished: true}, Margin: a.margin(), Alpha: stats.Alpha,
	}
	c.fill(test, contrast.Conclude(test)[0])
	c.MoreItems = 0 // it cannot be extended
	report.Contrasts, best.Finding = []Contrast{c}, c.Finding
	if best.ChosenBy == "" && (c.Tone() == record.Good || c.Verdict == contrast.Higher && c.Rise == "") {
		best.Condition = c.Condition
	}
}

func (a *Analysis) trails(cells []*tally.Cell, name, leader string) bool {
	named := func(name string) *tally.Cell {
		return cells[max(0, slices.IndexFunc(cells, func(c *tally.Cell) bool { return c.Condition == name }))]
	}
	lead := a.lead(named(name), named(leader))
	return lead == nil || lead.High < 0
}

func (a *Analysis) contenders(cells []*tally.Cell) (all []Contender) {
	for _, c := range cells[1:] {
		w := contrast.Alone(c).Less(contrast.Alone(cells[0]))
		difference := contrast.Comparison{w}.Estimate(mainOnly.outcome(w, outcomeOf(w)))
		all = append(all, Contender{Condition: c.Condition, Items: len(c.Items()), Difference: difference})
	}
	sign := float64(1 - 2*stats.Count(a.lowerIsBetter(cells[0])))
	slices.SortStableFunc(all, func(x, y Contender) int {
		ours, theirs := cmp.Or(x.Difference, &Estimate{}), cmp.Or(y.Difference, &Estimate{})
		return cmp.Or(y.Items-x.Items, cmp.Compare(sign*theirs.Value, sign*ours.Value))
	})
	return all
}
