package results

import (
	"fmt"
	"slices"

	"examen/analysis/stats"
	"examen/data/record"
)

// Tallied is a run with its trials.
type Tallied struct {
	Run   *record.Run
	Tally *Tally
}

// Compare sets each later run against the first, on the items that they share
// by dataset and id. Cells are matched by model and condition where the runs
// have any in common. Otherwise every model meets every model, and every
// condition meets the first run's baseline.
func Compare(runs ...Tallied) *Comparison {
	comparison := &Comparison{Pairs: []Pair{}}
	if len(runs) == 0 {
		return comparison
	}
	var meetings []meeting
	for _, later := range runs[1:] {
		found := meet(later, runs[0])
		if len(found) == 0 {
			comparison.Warnings = append(comparison.Warnings,
				fmt.Sprintf("Runs %s and %s have no answered items in common.", runs[0].Run.ID, later.Run.ID))
		}
		meetings = append(meetings, found...)
		comparison.Warnings = append(comparison.Warnings, changedDatasets(runs[0], later)...)
	}
	for _, m := range meetings {
		comparison.Pairs = append(comparison.Pairs, m.conclude(len(meetings), runs[0].Tally.margin()))
	}
	return comparison
}

func changedDatasets(first, later Tallied) []string {
	var warnings []string
	for _, ours := range first.Tally.design.Datasets {
		for _, theirs := range later.Tally.design.Datasets {
			if ours.Name == theirs.Name && ours.Checksum != theirs.Checksum && ours.Checksum != "" && theirs.Checksum != "" {
				warnings = append(warnings, fmt.Sprintf("%s changed between runs %s and %s, so items with the same id may differ.",
					ours.Name, first.Run.ID, later.Run.ID))
			}
		}
	}
	return warnings
}

// meeting is a Pair that awaits the number of pairs, which its verdict needs.
type meeting struct {
	Pair
	level  stats.Level
	change paired
	flags  stats.Table
}

func meet(later, first Tallied) []meeting {
	overlap := func(ours, theirs names) bool {
		return slices.ContainsFunc(ours.list, func(name string) bool { _, shared := theirs.index[name]; return shared })
	}
	byModel := overlap(later.Tally.models, first.Tally.models)
	byCondition := overlap(later.Tally.conditions, first.Tally.conditions)
	level := stats.Level{Alpha: stats.Alpha, Anytime: levelOf(later.Run).Anytime || levelOf(first.Run).Anytime}
	var meetings []meeting
	firstScopes := first.Tally.scopes()
	for _, ours := range later.Tally.scopes() {
		for _, theirs := range firstScopes {
			if ours[0].Dataset != theirs[0].Dataset || byModel && ours[0].Model != theirs[0].Model {
				continue
			}
			for _, of := range ours {
				place := slices.IndexFunc(theirs, func(c *cell) bool { return !byCondition || c.condition == of.condition })
				if place < 0 {
					continue
				}
				against := theirs[place]
				m := meeting{level: level, Pair: Pair{
					Dataset: of.Dataset,
					Of:      Side{later.Run.ID, of.Model, of.condition},
					Against: Side{first.Run.ID, against.Model, against.condition},
				}}
				if m.measure(of, against); m.Items == 0 {
					continue
				}
				if m.Flag == "" && place > 0 && ours[0].condition == theirs[0].condition {
					if p := pair(mix(minus(of, ours[0]), 1, minus(against, theirs[0]), -1)); len(p.items) > 0 {
						m.Effect = new(p.gap(level))
					}
				}
				meetings = append(meetings, m)
			}
		}
	}
	return meetings
}

func (m *meeting) measure(of, against *cell) {
	if m.Flag = outcomeOf(of, against); m.Flag != "" {
		shared := slices.DeleteFunc(flagTables([]*cell{of}, []*cell{against}, m.Flag), oneSided)
		m.Items, m.flags = len(shared), pooled(shared)
		return
	}
	m.change = pair(minus(of, against))
	m.Gap = m.change.gap(m.level)
	m.change.items = nil
}

func (m *meeting) conclude(family int, margin float64) Pair {
	strict := m.level.Shared(family)
	var detail string
	if m.Flag == "" {
		m.Verdict = m.change.evidence(strict, margin, 1).verdict(m.change.orders)
		detail = changeClause(m.Apparent, m.Real)
	} else {
		of, against := stats.Wilson(m.flags.CountA, m.flags.NA), stats.Wilson(m.flags.CountB, m.flags.NB)
		m.Difference, m.P = stats.Difference(of, against), new(stats.Fisher(m.flags))
		m.Verdict = direction(m.Difference, *m.P <= strict.Tail(float64(min(of.N, against.N))))
		detail = flagRates(m.Flag, of, against)
	}
	if m.Name = m.Of.Condition; m.Against.Condition != m.Name {
		m.Name += " vs " + m.Against.Condition
	}
	m.Detail = detail + ", on " + Counted(m.Items, "shared item") + "."
	m.Sentence = sentence(m.Name, m.Verdict, m.Detail)
	return m.Pair
}
