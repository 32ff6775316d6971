package report

import (
	"slices"

	"examen/analysis/coding"
	"examen/analysis/results"
	"examen/ui/wording"
)

func labelsTable(labels []coding.Label) []block {
	type L = coding.Label
	shared := slices.ContainsFunc(labels, func(l L) bool { return l.Shared > 0 })
	return noted(tabulate(labels,
		words("Label", func(l L) string { return l.Name }),
		figure("Tags", func(l L) value { return number(l.Count) }),
		figure("Trials", func(l L) value { return number(l.Trials) }),
		figure("Alpha", alphaOf),
		figure("Disagreements", func(l L) value { return nonZero(l.Disagreements) }),
		words("Definition", func(l L) string { return l.Definition }).extra(),
	), when(shared, "Alpha is Krippendorff's, over the trials that two or more coders read."))
}

func alphaOf(l coding.Label) value {
	if l.Alpha == nil {
		return value{}
	}
	return decimal(&estimate{Value: *l.Alpha, Low: *l.AlphaLow, High: *l.AlphaHigh}, 2)
}

// labelsSection has each label's rates over the trials that were read.
func labelsSection(l *layout) section {
	var used []coding.Label
	var findings []finding
	var rows []labelRow
	prefix := l.Report.Labeller()
	for _, label := range l.Report.Labels {
		used = append(used, label.Label)
		for _, c := range label.Cells {
			rows = append(rows, labelRow{label.Name, c})
		}
		for _, c := range label.Contrasts {
			f := findingOf(prefix(c.Scope)+c.Name, &c.Finding, c)
			f.subject.label, f.subject.outcome = label.Name, subset{}
			findings = append(findings, f)
		}
		for _, judge := range label.Judges {
			outdated := when(slices.Contains(l.Report.Outdated, judge.Flag), " That was under an earlier definition.")
			findings = append(findings, finding{Text: wording.LabelJudge(label.Name, judge) + outdated})
		}
	}
	blocks := slices.Concat(labelsTable(used), tabulate(rows,
		words("Label", func(row labelRow) string { return row.label }),
		words("Condition", func(row labelRow) string { return prefix(row.Scope) + row.Condition }),
		figure("Of the trials read", func(row labelRow) value { return counted(row.Rate) }),
	), ranked(listed(findings)))
	return section{Title: "Labels", Blocks: blocks}
}

type labelRow struct {
	label string
	results.LabelCell
}

func (r labelRow) subject() subject {
	s := subjectOf(cell{Scope: r.Scope, Condition: r.Condition})
	s.label = r.label
	return s
}
