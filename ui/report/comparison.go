package report

import (
	"fmt"
	"slices"
	"strings"

	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/wording"
)

func comparisonPart(doc Document) part {
	p := part{Title: "comparison", run: &doc.Runs[0], Asked: []string{
		"Do the runs differ?", "Each later run is compared with the baseline, run " + doc.Runs[0].Run.ID + ".",
	}}
	for _, run := range doc.Runs {
		p.Facts = append(p.Facts, fmt.Sprintf("run %s (%s)", run.Report.Run, run.Report.Study))
	}
	var verdicts, tables []block
	for pairs := doc.Comparison.Pairs; len(pairs) > 0; {
		title := pairTitle(pairs[0])
		end := slices.IndexFunc(pairs, func(p results.Pair) bool { return pairTitle(p) != title })
		if end < 0 {
			end = len(pairs)
		}
		var findings []finding
		for _, pair := range pairs[:end] {
			findings = append(findings, findingOf(pair.Name, &pair.Finding, pair))
		}
		verdicts = append(verdicts, headed(title, slices.Concat(listed(findings), pairPlot(pairs[:end])))...)
		tables, pairs = append(tables, headed(title, pairTables(pairs[:end]))...), pairs[end:]
	}
	p.add(section{Title: "Verdicts", Lead: true, Blocks: ranked(verdicts)})
	const note = "On shared items: the later run less the first. " +
		"An effect is a condition's change from its own run's baseline."
	p.add(section{Title: "Differences between the runs", Blocks: noted(tables, note)})
	p.add(section{Title: "Warnings", Blocks: sentences(doc.Comparison.Warnings...)})
	return p
}

func pairTitle(p results.Pair) string {
	side := func(s results.Side) string {
		return strings.TrimSpace("run " + s.Run + " " + record.ModelLabel(s.Model))
	}
	return side(p.Of) + " against " + side(p.Against) + when(p.Dataset != "", ", on "+p.Dataset)
}

func pairPlot(pairs []results.Pair) []block {
	return plotted(changeAxis(&pairs[0].Finding), pairs, func(p results.Pair) string { return p.Name },
		seriesOf("", func(p results.Pair) *results.Estimate { return p.Difference }))
}

func pairTables(pairs []results.Pair) []block {
	type P = results.Pair
	name, unit := words("Condition", func(p P) string { return p.Name }), wording.TableUnit(&pairs[0].Finding)
	leans := slices.ContainsFunc(pairs, func(p P) bool { return p.Leans || p.FromLean })
	gaps := gapColumns(&pairs[0].Finding, func(p P) *results.Gap { return p.Effect })
	effects := append([]column[P]{name}, gaps...)
	return slices.Concat(
		tabulate(pairs, name,
			figure("Apparent", func(p P) value { return points(p.Apparent) }).of(inOriginal).fullIf(!leans),
			figure("Change", func(p P) value { return span(p.Difference, unit.Change) }),
			figure("First label", func(p P) value { return points(p.FirstShift) }).fullIf(!leans),
			figure("p", func(p P) value { return pValue(p.PVerdict) }),
			figure("Holm", func(p P) value { return pValue(p.PHolm) }).fullIf(true)),
		tabulate(where(pairs, func(p P) bool { return p.Effect != nil }), effects...))
}

func gapColumns[R any](like *results.Finding, gap func(R) *results.Gap) []column[R] {
	unit := wording.TableUnit(like)
	return []column[R]{
		figure("Effect on "+wording.Outcome(like), func(r R) value { return span(gap(r).Difference, unit.Change) }),
		words("Verdict", func(r R) string { return string(gap(r).Verdict) }),
		figure("Effect on the first label", func(r R) value { return points(gap(r).FirstShift) }),
	}
}
