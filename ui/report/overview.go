package report

import (
	"cmp"
	"fmt"
	"slices"

	"examen/analysis/filter"
	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/wording"
)

// fewItems is as many as the brief report ranks, unless it is split by them.
const fewItems = 10

// overviewLeads reports whether a run of logs has no verdicts, or too many to read first.
func (l *layout) overviewLeads() bool {
	return len(l.Report.Contrasts) == 0 || len(l.Report.Contrasts) > results.FewVerdicts
}

func leadingOverviewSection(l *layout) section {
	if !l.overviewLeads() {
		return section{}
	}
	return section{Title: "Overview", Lead: true, Blocks: l.overview()}
}

func overviewSection(l *layout) section {
	if l.overviewLeads() {
		return section{}
	}
	return section{Title: "Overview", Blocks: l.overview()}
}

// rankedRow is a flag, a model, an item or a group, with the trials that it stands for.
type rankedRow struct {
	results.Ranking
	trials filter.Filter
}

func (r rankedRow) subject() subject { return subject{trials: r.trials} }

func (l *layout) overview() (blocks []block) {
	for _, o := range l.Report.Overviews {
		on, by := when(len(l.Report.Overviews) > 1, " on "+o.Dataset), l.Report.By
		list := func(name string, rows []results.Ranking, row func(results.Ranking) rankedRow) {
			var shown []rankedRow
			for _, r := range rows {
				shown = append(shown, row(r))
			}
			title := "By " + name + on + ", ranked by " + o.RankedBy
			if name == "item" && len(rows) < o.AllItems {
				title += fmt.Sprintf(" (%d of %s; split by item for more)", len(rows), wording.Number(o.AllItems))
			}
			blocks = append(blocks, headed(title, l.ranking(o, name, shown))...)
		}
		blocks = append(blocks, headed(when(on != "", "All trials"+on), l.overall(o))...)
		if by != "" {
			list(by, o.Groups, func(r results.Ranking) rankedRow {
				row := rankedRow{r, filter.Filter{Dataset: r.Name}}
				row.Name = results.GroupValue(r.Name, o.Dataset, by)
				return row
			})
			continue
		}
		list("model", o.Models, func(r results.Ranking) rankedRow {
			row := rankedRow{r, filter.Filter{Dataset: o.Dataset, Model: r.Name}}
			row.Name = record.ModelLabel(r.Name)
			return row
		})
		list("item", o.Items[:min(len(o.Items), fewItems)], func(r results.Ranking) rankedRow {
			return rankedRow{r, filter.Filter{Dataset: o.Dataset, Item: r.Name}}
		})
	}
	return noted(blocks, l.akrasiaReaders())
}

func (l *layout) overviewFlags(o results.Overview) []string {
	return where(l.Report.Shown(), func(name string) bool {
		_, has := o.Flags[name]
		return has && !l.unusedAkrasia(name)
	})
}

func (l *layout) level(name string, level results.FlagRate) value {
	if unit, numeric := l.unitOf(name); numeric {
		return mean(level, unit)
	}
	return counted(level)
}

func (l *layout) overall(o results.Overview) []block {
	var rows []rankedRow
	for _, name := range l.overviewFlags(o) {
		trials := filter.Filter{Dataset: when(l.Report.By == "", o.Dataset), Flag: name}
		rows = append(rows, rankedRow{results.Ranking{Name: name}, trials})
	}
	return tabulate(rows,
		words("Flag", func(r rankedRow) string { return l.flagTitle(r.Name) }),
		figure("All trials", func(r rankedRow) value { return l.level(r.Name, o.Flags[r.Name]) }))
}

var titles = map[string]string{"model": "Model", "item": "Item"}

// ranking leaves out the flags that no trial has an answer to.
func (l *layout) ranking(o results.Overview, name string, rows []rankedRow) []block {
	columns := []column[rankedRow]{words(cmp.Or(titles[name], name), func(r rankedRow) string { return r.Name })}
	others := where(l.overviewFlags(o), func(flag string) bool { return flag != o.RankedBy && o.Flags[flag].N > 0 })
	for _, flag := range slices.Insert(others, 0, o.RankedBy) {
		column := figure(l.flagTitle(flag), func(r rankedRow) value { return l.level(flag, r.Flags[flag]) })
		columns = append(columns, column.of(subset{flag: flag}).terseIf(flag != o.RankedBy))
	}
	return tabulate(rows, columns...)
}
