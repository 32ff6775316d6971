package report

import (
	"slices"

	"examen/analysis/filter"
	"examen/analysis/results"
)

// fewModels is as many as get tables of their own.
const fewModels = 3

func manyModels(scopes []*scope) bool {
	var models []string
	for _, s := range scopes {
		models = append(models, s.Model)
	}
	return len(slices.Compact(models)) > fewModels
}

// joinScopes joins the scopes' tables and plots of each kind into one, and their findings into one list.
func joinScopes(blocks []block, nameOf func(results.Scope) string) (joined []block) {
	var findings []finding
	for _, b := range blocks {
		name := nameOf(b.Scope)
		within := func(s subject) subject {
			s.trials = s.trials.And(filter.Filter{Model: b.Scope.Model, Dataset: b.Scope.Dataset})
			return s
		}
		switch {
		case b.Table != nil:
			joinedTable(&joined, b.Table).add(b.Table, name, within)
		case b.Plot != nil:
			joinedPlot(&joined, b.Plot).add(b.Plot, name, within)
		case b.Note != "":
			findings = append(findings, finding{Text: name + ": " + b.Note})
		}
		for _, f := range b.Findings {
			if f.Verdict != "" {
				f.Name = name + ", " + f.Name
			} else {
				f.Text = name + ": " + f.Text
			}
			f.subject = within(f.subject)
			findings = append(findings, f)
		}
	}
	return append(listed(findings), joined...)
}

func joinedTable(blocks *[]block, like *table) *table {
	for _, b := range *blocks {
		if b.Table != nil && b.Table.kind == like.kind {
			return b.Table
		}
	}
	t := &table{Columns: []heading{{Title: "Model", Words: true}}, kind: like.kind}
	*blocks = append(*blocks, block{Table: t})
	return t
}

func (t *table) add(other *table, name string, within func(subject) subject) {
	for r, row := range other.Rows {
		t.Rows = append(t.Rows, make([]value, len(t.Columns)))
		t.Subjects = append(t.Subjects, within(other.Subjects[r]))
		last := len(t.Rows) - 1
		t.Rows[last][0].Text = name
		for i, h := range other.Columns {
			at := slices.IndexFunc(t.Columns[1:], func(known heading) bool { return known.Title == h.Title }) + 1
			if at == 0 {
				at, t.Columns = len(t.Columns), append(t.Columns, h)
				for r := range t.Rows {
					t.Rows[r] = append(t.Rows[r], value{})
				}
			}
			t.Rows[last][at] = row[i]
		}
	}
}

func joinedPlot(blocks *[]block, like *plot) *plot {
	for _, b := range *blocks {
		if b.Plot != nil && b.Plot.Axis == like.Axis {
			return b.Plot
		}
	}
	p := &plot{Axis: like.Axis, Rates: like.Rates, Unit: like.Unit, Origin: like.Origin, Margin: like.Margin}
	*blocks = append(*blocks, block{Plot: p})
	return p
}

func (p *plot) add(other *plot, name string, within func(subject) subject) {
	for _, series := range other.Series {
		if !slices.Contains(p.Series, series) {
			p.Series = append(p.Series, series)
		}
	}
	for _, row := range other.Rows {
		estimates := make([]*estimate, len(p.Series))
		for i, e := range row.estimates {
			estimates[slices.Index(p.Series, other.Series[i])] = e
		}
		row.name, row.subject, row.estimates = name+", "+row.name, within(row.subject), estimates
		p.Rows = append(p.Rows, row)
	}
}
