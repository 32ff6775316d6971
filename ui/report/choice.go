package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"examen/analysis/choice"
	"examen/analysis/filter"
	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/wording"
)

type (
	cell        = results.Cell
	contrastRow = results.Contrast
	estimate    = results.Estimate
)

const (
	judgmentNote = "d′ is how well the model tells the options apart, whatever its lean. " +
		"A criterion below 0 is a lean toward the first label."
	groupsNote     = "Groups is the whole-group score: the share of groups with every item right in the original order."
	byOrderNote    = " A lean toward one class lowers d′, but not d′ by order, which the sentences use."
	difficultyNote = "An item is hard when the baseline got it wrong in the other order, " +
		"so no answer helps to choose its own row. " +
		"Each row weighs the two right answers equally: a model with no lean stays at 50%."
)

func conditionOf(c cell) string         { return c.Condition }
func contrastName(c contrastRow) string { return c.Name }

// shareAxis is for the share of answers that give the first label.
func (s *scope) shareAxis() plot {
	return s.againstChance("Share of " + s.firstLabel() + " answers, in percent")
}

// againstChance draws a line where guessing would score, unless the number of options is not known.
func (s *scope) againstChance(axis string) plot {
	options := 0
	for _, w := range s.run.Design.Wordings {
		if w.Dataset == s.Dataset || strings.HasPrefix(s.Dataset, w.Dataset+" ("+s.run.Report.By+": ") {
			options = len(w.Labels)
		}
	}
	if options == 0 && slices.ContainsFunc(s.cells, func(c cell) bool { return c.DPrime != nil }) {
		options = 2 // only those have a d′
	}
	if options == 0 {
		return plot{Axis: axis, Rates: true}
	}
	return plot{Axis: fmt.Sprintf("%s; chance is 1 in %d", axis, options), Rates: true, Origin: 1 / float64(options)}
}

// shiftAxis is for changes in that share.
func (s *scope) shiftAxis() plot {
	return plot{Axis: "Change in the share of " + s.firstLabel() + " answers, in points"}
}

// firstLabel is the label that the scope's baseline counts.
func (s *scope) firstLabel() string { return quoted(s.cells[0].FirstLabel) }

func summarySection(l *layout) section {
	if l.Report.Fork != nil { // which asks one order, and counts right answers as a flag
		return section{}
	}
	grouped := slices.ContainsFunc(l.Report.Cells, func(c cell) bool { return c.WholeGroup != nil })
	blocks := noted(l.each((*scope).summary), when(grouped, groupsNote))
	return section{Title: "Summary", Detail: l.manyConditions(), Blocks: blocks}
}

// summary is the paper's table: accuracy by condition and order.
func (s *scope) summary() []block {
	chars := map[string]int{}
	for _, c := range s.run.Design.Conditions {
		chars[c.Name] = c.TextChars
	}
	hasMore := func(c cell) bool { return len(c.Flags) == 0 || c.Original != nil || wording.Endings(c.Endings) != "" }
	if !slices.ContainsFunc(s.cells, hasMore) {
		return nil // the table of flags counts these agents' trials
	}
	leans := s.leans() || s.cells[0].Balanced == nil || len(s.contrasts) == 0
	return append(tabulate(s.cells,
		words("Condition", conditionOf),
		figure("Chars", func(c cell) value { return nonZero(chars[c.Condition]) }).fullIf(!leans || s.manyCells()),
		figure("Original", func(c cell) value { return rate(c.Original) }).of(inOriginal).terse().fullIf(!leans),
		figure("Swapped", func(c cell) value { return rate(c.Swapped) }).of(inSwapped).terse().fullIf(!leans),
		figure("Shuffled", func(c cell) value { return rate(c.Shuffled) }).
			of(subset{order: "shuffled"}).terse().extraIf(s.manyCells()).fullIf(!leans),
		figure("Balanced", func(c cell) value { return percent(c.Balanced) }).terseIf(leans),
		figure("Groups", func(c cell) value { return rate(c.WholeGroup) }).terse(),
		figure("Says "+s.firstLabel(), func(c cell) value { return rate(c.First) }).
			of(saidFirst).terse().fullIf(!leans),
		figure("Trials", func(c cell) value { return number(c.Answered) }).extraIf(s.manyCells()),
		words("", func(c cell) string { return wording.Endings(c.Endings) }),
	), s.orderPlots()...)
}

func (s *scope) orderPlots() []block {
	if s.manyCells() || !s.leans() && len(s.contrasts) > 0 {
		return nil
	}
	return slices.Concat(
		plotted(s.againstChance("Accuracy by order, in percent"), s.cells, conditionOf,
			seriesOf("original", func(c cell) *estimate { return estimateOf(c.Original) }).of(inOriginal),
			seriesOf("swapped", func(c cell) *estimate { return estimateOf(c.Swapped) }).of(inSwapped)),
		plotted(s.shareAxis(), s.cells, conditionOf,
			seriesOf("says "+s.firstLabel(), func(c cell) *estimate { return estimateOf(c.First) }).of(saidFirst)))
}

func judgmentSection(l *layout) section {
	yesNo := slices.ContainsFunc(l.Report.Cells, func(c cell) bool { return c.DPrimeByOrder != nil })
	blocks := noted(l.each((*scope).judgment), judgmentNote+when(yesNo, byOrderNote))
	return section{Title: "Judgment or lean", Detail: !l.leans() || l.manyContrasts(), Blocks: blocks}
}

func (s *scope) judgment() []block {
	var found []string
	for _, c := range s.contrasts {
		found = append(found, when(!s.manyCells() && c.Moved != nil && *c.Moved != choice.Moved{}, c.Judgment))
	}
	byOrder := s.cells[0].DPrimeByOrder != nil
	return append(sentences(found...), tabulate(s.cells,
		words("Condition", conditionOf),
		figure("d′", func(c cell) value { return decimal(c.DPrimeEstimate, 2) }).terseIf(byOrder),
		figure("d′ by order", func(c cell) value { return decimal(c.DPrimeByOrder, 2) }),
		figure("Criterion", func(c cell) value { return decimal(c.CriterionEstimate, 2) }).terseIf(byOrder),
		figure("AUC", func(c cell) value { return decimal(c.AUC, 3) }).terse(),
		figure("De-leaned", func(c cell) value { return percent(c.Deleaned) }).terse(),
		figure("Class 1", func(c cell) value { return rate(c.ClassRate) }).terse(),
	)...)
}

func gradientSection(l *layout) section {
	return section{Title: "Gradient", Detail: !l.leans() || l.manyContrasts(), Blocks: l.each((*scope).shifts)}
}

// shifts is the gradient.
func (s *scope) shifts() []block {
	if s.gradient == nil {
		return nil
	}
	type step = results.Step
	name := func(s step) string { return s.Condition }
	return append(
		plotted(s.shiftAxis(), s.gradient.Steps, name, seriesOf("", func(s step) *estimate { return s.FirstShift })),
		tabulate(s.gradient.Steps,
			words("Condition", name),
			figure("Chars", func(s step) value { return nonZero(s.TextChars) }),
			figure("Shift toward "+s.firstLabel(), func(s step) value { return points(s.FirstShift) }),
		)...)
}

func itemsSection(l *layout) section {
	return section{Title: "Item by item", Detail: true, Blocks: l.each((*scope).items)}
}

func (s *scope) items() []block {
	mcNemar := func(order string) column[contrastRow] {
		return figure("McNemar, "+order, func(c contrastRow) value {
			for _, test := range c.McNemar {
				if test.Order == order {
					flips := fmt.Sprintf("%s lost, %s won", wording.Number(test.Lost), wording.Number(test.Won))
					return value{Text: flips, Interval: wording.PEquals(test.P)}
				}
			}
			return value{}
		}).of(subset{order: order, pattern: filter.FlippedByCondition})
	}
	count := func(title string, pattern filter.Pattern, items func(cell) int) column[cell] {
		return figure(title, func(c cell) value { return number(items(c)) }).of(subset{pattern: pattern})
	}
	return slices.Concat(
		tabulate(where(s.cells, func(c cell) bool { return c.Items != nil }),
			words("Condition", conditionOf),
			count("Right in both", filter.RightInBoth, func(c cell) int { return c.Items.RightBoth }),
			count("Wrong in both", filter.WrongInBoth, func(c cell) int { return c.Items.WrongBoth }),
			count("Always "+s.firstLabel(), filter.AlwaysFirst, func(c cell) int { return c.Items.AlwaysFirst }),
			count("Always other", filter.AlwaysOther, func(c cell) int { return c.Items.AlwaysSecond }),
			figure("Mixed", func(c cell) value { return nonZero(c.Items.Mixed) })),
		tabulate(s.contrasts, words("Condition", contrastName),
			mcNemar("original"), mcNemar("swapped"), mcNemar("shuffled")))
}

type difficultyRow struct {
	contrast contrastRow
	choice.Difficulty
}

func (r difficultyRow) subject() subject { return subjectOf(r.contrast) }

func difficultySection(l *layout) section {
	return section{Title: "Difficulty", Detail: true, Blocks: noted(l.each((*scope).difficulty), difficultyNote)}
}

func (s *scope) difficulty() []block {
	if s.manyCells() {
		return nil
	}
	type row = difficultyRow
	var rows []row
	for _, c := range s.contrasts {
		for _, d := range c.Difficulty {
			rows = append(rows, row{c, d})
		}
	}
	return append(
		plotted(s.shareAxis(), rows,
			func(r row) string { return r.contrast.Name + ", " + r.Level },
			seriesOf("baseline", func(r row) *estimate { return r.Baseline }),
			seriesOf("condition", func(r row) *estimate { return r.Condition })),
		tabulate(rows,
			words("Condition", func(r row) string { return r.contrast.Name }),
			words("Difficulty", func(r row) string { return r.Level }),
			figure("Answers", func(r row) value { return number(r.Items) }),
			figure("Baseline says "+s.firstLabel(), func(r row) value { return percent(r.Baseline) }),
			figure("Condition says "+s.firstLabel(), func(r row) value { return percent(r.Condition) }),
			figure("Shift", func(r row) value { return points(r.Shift) }),
		)...)
}

// publishedSeries has no trials behind it.
const publishedSeries = "published"

func publishedSection(l *layout) section {
	return section{Title: "Beside the published figures", Detail: true, Blocks: l.each((*scope).published)}
}

func (s *scope) published() []block {
	type figures = results.Published
	rows := where(s.run.Report.Published, func(p figures) bool { return p.Scope == s.Scope })
	var sources []string
	for _, p := range rows {
		if !slices.Contains(sources, p.Source) {
			sources = append(sources, p.Source)
		}
	}
	point := func(p figures) *estimate { return &estimate{Value: p.Value, Low: p.Value, High: p.Value} }
	blocks := plotted(plot{Axis: "Percent", Rates: true}, rows,
		func(p figures) string { return p.Condition + ", " + p.Figure + " (" + p.SourceModel + ")" },
		seriesOf(publishedSeries, point),
		seriesOf("this run", func(p figures) *estimate { return estimateOf(p.Ours) }))
	blocks = append(blocks, tabulate(rows,
		words("Condition", func(p figures) string { return p.Condition }),
		words("Figure", func(p figures) string { return p.Figure }),
		figure("This run", func(p figures) value { return rate(p.Ours) }),
		figure("Published", func(p figures) value { return value{Text: wording.Percent(p.Value)} }),
		words("Published for", func(p figures) string { return p.SourceModel }),
	)...)
	for _, source := range sources {
		blocks = noted(blocks, "Source: "+cmp.Or(source, "not given"))
	}
	return blocks
}

func differs(g results.Gap) bool {
	return g.Verdict.IsEffect() || g.Shift != nil && g.Shift.Verdict.IsEffect()
}

func resistanceSection(l *layout) section {
	type difference = results.Resistance
	rows, nameOf := l.Report.Resistance, l.Report.ScopeNamer()
	if len(rows) == 0 {
		return section{}
	}
	var found []string
	for _, d := range rows {
		found = append(found, when(len(rows) <= results.FewVerdicts || differs(d.Gap), d.Sentence))
	}
	columns := append([]column[difference]{
		words("Model", func(d difference) string { return nameOf(d.Scope) }),
		words("Against", func(d difference) string { return record.ModelLabel(d.Other) }),
		words("Condition", func(d difference) string { return d.Condition }),
	}, gapColumns(&rows[0].Finding, func(d difference) *results.Gap { return &d.Gap })...)
	const note = "Each condition's effect on the model, less its effect on the other, paired by item."
	blocks := noted(append(sentences(found...), tabulate(rows, columns...)...), note)
	modelsDiffer := slices.ContainsFunc(rows, func(d difference) bool { return differs(d.Gap) })
	return section{Title: "Resistance", Detail: !modelsDiffer || len(rows) > fewContrasts, Blocks: blocks}
}
