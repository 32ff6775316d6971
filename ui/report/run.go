package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"examen/analysis/results"
	"examen/data/record"
)

func (doc Document) page() page {
	var p page
	if doc.Comparison != nil {
		p.Parts = append(p.Parts, comparisonPart(doc))
	}
	for _, run := range doc.Runs {
		p.Parts = append(p.Parts, run.part(doc.Version))
	}
	return p
}

// scope is a report's figures for one model on one dataset.
type scope struct {
	results.Scope
	title     string // "" when it is the run's only one
	run       *Run
	cells     []results.Cell
	contrasts []results.Contrast
	factorial *results.Factorial
	gradient  *results.Gradient
}

func (r *Run) scopes() []*scope {
	var all []*scope
	find := map[results.Scope]*scope{}
	for _, c := range r.Report.Cells {
		if find[c.Scope] == nil {
			find[c.Scope] = &scope{Scope: c.Scope, title: c.String(), run: r}
			all = append(all, find[c.Scope])
		}
		find[c.Scope].cells = append(find[c.Scope].cells, c)
	}
	for _, c := range r.Report.Contrasts {
		find[c.Scope].contrasts = append(find[c.Scope].contrasts, c)
	}
	for i, f := range r.Report.Factorials {
		find[f.Scope].factorial = &r.Report.Factorials[i]
	}
	for i, g := range r.Report.Gradients {
		find[g.Scope].gradient = &r.Report.Gradients[i]
	}
	if len(all) == 1 {
		all[0].title = ""
	}
	return all
}

// fewContrasts is as many as a terminal can explain one by one.
const fewContrasts = 14

func (r *Run) part(version string) part {
	scopes := r.scopes()
	each := func(blocks func(*scope) []block) (all []block) {
		for _, s := range scopes {
			all = append(all, headed(s.title, blocks(s))...)
		}
		return all
	}
	many := len(r.Report.Contrasts) > fewContrasts
	p := part{Title: cmp.Or(r.Report.Study, "examen"), Facts: r.headline(scopes)}
	p.add(section{Title: "Verdicts", Lead: true, Blocks: each((*scope).verdicts)})
	p.add(section{Title: "Factors", Blocks: noted(each((*scope).factors), factorsNote)})
	p.add(section{Title: "Summary", Blocks: each((*scope).summary)})
	p.add(section{Title: "Warnings", Blocks: sentences(r.warnings()...)})
	p.add(section{Title: "Changes in accuracy", Detail: many, Blocks: noted(each((*scope).changes), changesNote)})
	p.add(section{Title: "Flags", Blocks: slices.Concat(each((*scope).flags), r.review())})
	p.add(section{Title: "Judgment or lean", Detail: many, Blocks: noted(each((*scope).judgment), judgmentNote)})
	p.add(section{Title: "Gradient", Blocks: each((*scope).shifts)})
	p.add(section{Title: "Resistance", Detail: len(r.Report.Resistance) > fewContrasts, Blocks: r.resistance()})
	p.add(section{Title: "Item by item", Detail: many, Blocks: each((*scope).items)})
	p.add(section{Title: "Difficulty", Detail: true, Blocks: noted(each((*scope).difficulty), difficultyNote)})
	p.add(section{Title: "Beside the published figures", Detail: true, Blocks: each((*scope).published)})
	p.add(section{Title: "Tagged excerpts", Detail: true, Blocks: r.excerpts()})
	p.add(section{Title: "Methods", Detail: true, Blocks: r.methods(version)})
	return p
}

func (r *Run) headline(scopes []*scope) []string {
	report, trials := r.Report, r.Report.Trials
	facts := []string{"run " + report.Run, string(report.Status)}
	if len(scopes) == 1 && scopes[0].String() != "" {
		facts = append(facts, scopes[0].String())
	}
	answered := results.Counted(trials.Planned, "trial")
	if trials.Answered != trials.Planned {
		answered = results.Number(trials.Answered) + " of " + answered
	}
	facts = append(facts, answered)
	if lost := losses(trials.Errors, trials.Unparsed); lost != "" {
		facts = append(facts, lost)
	}
	if report.CostUSD != nil && *report.CostUSD > 0 {
		facts = append(facts, dollars(*report.CostUSD))
	}
	return facts
}

func dollars(usd float64) string {
	if usd > 0 && usd < 0.005 {
		return "under $0.01"
	}
	return fmt.Sprintf("$%.2f", usd)
}

func (r *Run) warnings() []string {
	var warnings []string
	if r.Report.Simulated {
		warnings = append(warnings, "Simulated models show how examen works. They say nothing about any real model.")
	}
	if r.Run.Reason != "" && r.Report.Status == record.Stopped {
		warnings = append(warnings, "The run stopped short: "+r.Run.Reason)
	}
	return append(warnings, r.Report.Warnings...)
}

// crowded says that the factors speak for the conditions, which are too many
// for a sentence each.
func (s *scope) crowded() bool { return s.factorial != nil && len(s.contrasts) > fewContrasts/2 }

func (s *scope) verdicts() []block {
	var blocks []block
	if s.factorial != nil {
		blocks = sentences(s.factorial.Findings...)
	}
	if s.crowded() {
		return append(blocks, block{Note: s.verdictCounts()})
	}
	var findings []finding
	for _, c := range s.contrasts {
		findings = append(findings, finding{c.Name, c.Verdict, c.Detail})
	}
	return slices.Concat(blocks, listed(findings), s.changePlot())
}

func (s *scope) verdictCounts() string {
	counts := map[results.Verdict]int{}
	for _, c := range s.contrasts {
		counts[c.Verdict]++
	}
	var parts []string
	for _, c := range s.contrasts {
		if n := counts[c.Verdict]; n > 0 {
			parts, counts[c.Verdict] = append(parts, fmt.Sprintf("%d %s", n, c.Verdict)), 0
		}
	}
	return fmt.Sprintf("Of the %d contrasts: %s. The summary has each condition's verdict.", len(s.contrasts), strings.Join(parts, ", "))
}

func (r *Run) excerpts() []block {
	sorted := slices.Clone(r.Excerpts)
	slices.SortStableFunc(sorted, func(a, b Excerpt) int { return cmp.Compare(a.Label, b.Label) })
	var blocks []block
	for i := range sorted {
		if i == 0 || sorted[i].Label != sorted[i-1].Label {
			blocks = append(blocks, block{Heading: cmp.Or(sorted[i].Label, "no label")})
		}
		blocks = append(blocks, block{Excerpt: &sorted[i]})
	}
	return blocks
}

// Source says where the excerpt comes from.
func (e *Excerpt) Source() string {
	parts := []string{record.ModelLabel(e.Model), e.Condition, "item " + e.Item}
	if e.Before+e.After != "" || e.Kind != record.System {
		parts = append(parts, e.Kind.String())
	}
	return strings.Join(where(parts, func(part string) bool { return part != "" && part != "item " }), " · ")
}

func comparisonPart(doc Document) part {
	p := part{Title: "comparison"}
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
			findings = append(findings, finding{pair.Name, pair.Verdict, pair.Detail})
		}
		verdicts = append(verdicts, headed(title, slices.Concat(listed(findings), pairPlot(pairs[:end])))...)
		tables, pairs = append(tables, headed(title, pairTables(pairs[:end]))...), pairs[end:]
	}
	p.add(section{Title: "Verdicts", Lead: true, Blocks: verdicts})
	p.add(section{Title: "Differences between the runs", Blocks: noted(tables,
		"In points, on shared items: the later run less the first. An effect is a condition's change from its own run's baseline.")})
	p.add(section{Title: "Warnings", Blocks: sentences(doc.Comparison.Warnings...)})
	return p
}

func pairTitle(p results.Pair) string {
	side := func(s results.Side) string {
		return strings.TrimSpace("run " + s.Run + " " + record.ModelLabel(s.Model))
	}
	return strings.TrimSuffix(side(p.Of)+" against "+side(p.Against)+", on "+p.Dataset, ", on ")
}

func pairPlot(pairs []results.Pair) []block {
	return plotted(plot{Axis: "Difference, in points"}, pairs, func(p results.Pair) string { return p.Name },
		series[results.Pair]{"apparent", func(p results.Pair) *results.Estimate { return p.Apparent }},
		series[results.Pair]{"real", func(p results.Pair) *results.Estimate { return cmp.Or(p.Real, p.Difference) }})
}

func pairTables(pairs []results.Pair) []block {
	type P = results.Pair
	name := words("Condition", func(p P) string { return p.Name })
	changes := append([]column[P]{name}, gapColumns("", func(p P) results.Gap { return p.Gap })...)
	effects := append([]column[P]{name}, gapColumns(" effect", func(p P) results.Gap { return *p.Effect })...)
	return slices.Concat(
		tabulate(pairs, append(changes,
			figure("Flag rate", func(p P) value { return points(p.Difference) }),
			figure("Fisher p", func(p P) value { return pValue(p.P) }))...),
		tabulate(where(pairs, func(p P) bool { return p.Effect != nil }), effects...))
}

func gapColumns[R any](suffix string, gap func(R) results.Gap) []column[R] {
	return []column[R]{
		figure("Apparent"+suffix, func(r R) value { return points(gap(r).Apparent) }),
		figure("Real"+suffix, func(r R) value { return points(gap(r).Real) }),
		figure("First label"+suffix, func(r R) value { return points(gap(r).FirstShift) }),
	}
}
