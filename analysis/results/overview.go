package results

import (
	"cmp"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/tally"
	"examen/data/record"
)

// Overview is what a reader of logs wants first: one dataset's flags over all its conditions.
type Overview struct {
	Dataset string              `json:"dataset"`
	Flags   map[string]FlagRate `json:"flags"`
	// The lists are ranked by this flag, the highest first. One that would repeat Flags is left out.
	RankedBy string    `json:"ranked_by,omitempty"`
	Groups   []Ranking `json:"groups,omitempty"` // when a column splits the report
	Models   []Ranking `json:"models,omitempty"`
	Items    []Ranking `json:"items,omitempty"`
	AllItems int       `json:"all_items"` // of which Items may have only the highest
}

// Ranking is one model, item or group of an overview.
type Ranking struct {
	Name  string              `json:"name"`
	Flags map[string]FlagRate `json:"flags"`

	items []int32
	cells []*tally.Cell
}

const mostRanked = 200

// overviews are for trials that no plan of examen's lies behind.
func (a *Analysis) overviews(report *Report) (all []Overview) {
	flags := slices.DeleteFunc(report.Shown(), func(name string) bool {
		return record.ReaderNamed(name).By == record.ByPerson
	})
	if !a.tally.Design.Unplanned() || len(flags) == 0 {
		return nil
	}
	wholes, groups := slices.Concat(a.tally.Scopes(false)...), slices.Concat(a.tally.Scopes(true)...)
	for _, set := range gather(wholes, func(c *tally.Cell) string { return c.Dataset }) {
		table := set.cells[0].Table
		o := Overview{Dataset: set.Name, Flags: a.levels(set, flags), AllItems: len(table.Items)}
		o.RankedBy = rankingFlag(o.Flags, a.tally.Design.Outcome, slices.Concat([]string{report.Outcome}, flags))
		if o.RankedBy != "" {
			elsewhere := func(c *tally.Cell) bool { return c.Table != table }
			own := slices.DeleteFunc(slices.Clone(groups), elsewhere)
			o.Groups = a.rank(gather(own, func(c *tally.Cell) string { return c.Dataset }), o.RankedBy, flags)
			o.Models = a.rank(gather(set.cells, func(c *tally.Cell) string { return c.Model }), o.RankedBy, flags)
			o.Items = a.rank(eachItem(set), o.RankedBy, flags)
		}
		all = append(all, o)
	}
	return all
}

// gather sorts cells of one name together, in the order of their first.
func gather(cells []*tally.Cell, nameOf func(*tally.Cell) string) (rows []Ranking) {
	places := map[string]int{}
	for _, c := range cells {
		name := nameOf(c)
		if _, known := places[name]; !known {
			places[name], rows = len(rows), append(rows, Ranking{Name: name})
		}
		rows[places[name]].cells = append(rows[places[name]].cells, c)
	}
	for i := range rows {
		rows[i].items = contrast.Versus(rows[i].cells, nil).Items()
	}
	return rows
}

// eachItem is nil where the items are too many to name, or each has only one trial.
func eachItem(set Ranking) (rows []Ranking) {
	table, trials := set.cells[0].Table, 0
	for _, c := range set.cells {
		trials += len(c.All)
	}
	if len(table.Names) < len(table.Items) || trials == len(table.Items) {
		return nil
	}
	for item, name := range table.Names {
		rows = append(rows, Ranking{Name: name, items: []int32{int32(item)}, cells: set.cells})
	}
	return rows
}

// rankingFlag is the chosen outcome, or else the first flag that any trial has. One that is
// mostly unknown, as after a sample, comes after those, and one that was never raised last.
func rankingFlag(levels map[string]FlagRate, chosen string, names []string) string {
	var sparse, unraised string
	for _, name := range names {
		level := levels[name]
		switch {
		case level.N == 0:
		case level.Count == 0 && !level.Numeric:
			unraised = cmp.Or(unraised, name)
		case level.N >= level.Unknown, name == chosen:
			return name
		default:
			sparse = cmp.Or(sparse, name)
		}
	}
	return cmp.Or(sparse, unraised)
}

func (a *Analysis) levels(of Ranking, flags []string) map[string]FlagRate {
	levels, atOnce := map[string]FlagRate{}, contrast.Schedule{Finished: true}
	for _, name := range flags {
		levels[name] = contrast.LevelOn(of.items, reading(a.tally, name), atOnce, of.cells...)
	}
	return levels
}

// rank puts last the rows in which the flag is unknown.
func (a *Analysis) rank(rows []Ranking, by string, flags []string) []Ranking {
	if len(rows) < 2 {
		return nil
	}
	for i := range rows {
		rows[i].Flags = a.levels(rows[i], []string{by})
	}
	slices.SortFunc(rows, func(x, y Ranking) int {
		ours, theirs := x.Flags[by], y.Flags[by]
		known := min(1, theirs.N) - min(1, ours.N)
		return cmp.Or(known, cmp.Compare(theirs.Value, ours.Value), theirs.N-ours.N, cmp.Compare(x.Name, y.Name))
	})
	rows = rows[:min(len(rows), mostRanked)]
	for i, row := range rows {
		rows[i] = Ranking{Name: row.Name, Flags: a.levels(row, flags)}
	}
	return rows
}
