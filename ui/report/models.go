package report

import (
	"examen/analysis/results"
	"examen/ui/wording"
)

func modelsSection(l *layout) section {
	all := l.Report.ModelContrasts
	var findings []finding
	for i, c := range all {
		on := when(len(l.Design.Datasets) > 1 || l.Report.By != "", ", on "+c.Dataset)
		findings = append(findings, findingOf(c.Name+on, &all[i].Finding, c))
	}
	return section{Title: "Model against model", Lead: len(l.Report.Contrasts) == 0, Blocks: ranked(listed(findings))}
}

func bestSection(l *layout) section {
	best := l.Report.Best
	if best == nil {
		return section{}
	}
	type row = results.Contender
	unit := wording.TableUnit(&best.Finding)
	rows := best.Contenders
	const most = 10
	note := "On the items that chose the winner, so the highest figures are overstated." +
		when(len(rows) > most, " The JSON report has the other "+wording.Number(len(rows)-most)+".")
	table := tabulate(rows[:min(len(rows), most)],
		words("Condition", func(c row) string { return c.Condition }),
		figure("Items", func(c row) value { return nonZero(c.Items) }),
		figure("Change", func(c row) value { return span(c.Difference, unit.Change) }),
		words("", func(c row) string { return when(c.Dropped, "dropped") }),
	)
	return section{Title: "Choosing the best", Blocks: noted(table, note)}
}

// winner opens the report of a search for the best condition.
func (l *layout) winner() []block {
	if l.Report.Best == nil {
		return nil
	}
	return sentences(l.Report.Best.Sentence)
}
