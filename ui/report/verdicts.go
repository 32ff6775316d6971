package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/ui/wording"
)

func findingOf(name string, f *results.Finding, about any) finding {
	return finding{Name: name, Verdict: f.Verdict, Tone: f.Tone(), Text: f.Detail, subject: subjectOf(about), of: f}
}

// manyCells says that the factors speak for the conditions, which are too many to plot.
func (s *scope) manyCells() bool { return s.factorial != nil && len(s.contrasts) > results.FewVerdicts }

func verdictsSection(l *layout) section {
	verdicts := ranked(l.gather(true, (*scope).verdicts))
	leads := l.Report.Overviews == nil || !l.overviewLeads()
	return section{Title: "Verdicts", Lead: leads, Blocks: slices.Concat(l.winner(), l.fork(), verdicts)}
}

func (s *scope) verdicts() []block {
	var findings []finding
	var leans []string
	if s.factorial != nil {
		leans = wording.Leans(s.factorial)
		for _, e := range s.factorial.Effects {
			if len(e.DependsOn) > 0 {
				findings = append(findings, finding{Text: e.Sentence, subject: subjectOf(e)})
			} else {
				findings = append(findings, findingOf(e.Name, &e.Finding, e))
			}
		}
		return slices.Concat(listed(findings), sentences(leans...))
	}
	for _, c := range s.contrasts {
		findings = append(findings, findingOf(c.Name, &c.Finding, c))
	}
	if len(findings) > fewContrasts || s.joined {
		return listed(findings)
	}
	return append(listed(findings), s.changePlot()...)
}

func conditionsSection(l *layout) section {
	detail := len(l.Design.Factors) < 2 || slices.ContainsFunc(l.scopes, (*scope).manyCells)
	return section{Title: "Conditions", Detail: detail, Blocks: ranked(l.each((*scope).conditionVerdicts))}
}

// conditionVerdicts are those of a crossed design's single conditions.
func (s *scope) conditionVerdicts() (blocks []block) {
	var findings []finding
	for i := 0; i < len(s.contrasts) && s.factorial != nil; i++ {
		findings = append(findings, findingOf(s.contrasts[i].Name, &s.contrasts[i].Finding, s.contrasts[i]))
	}
	return listed(findings)
}

// ranked orders each long list of verdicts by the change, and counts those that show nothing.
func ranked(blocks []block) (all []block) {
	for _, b := range blocks {
		hasVerdict := func(f finding) bool { return f.of != nil }
		verdicts := where(b.Findings, hasVerdict)
		if len(verdicts) <= results.FewVerdicts {
			all = append(all, b)
			continue
		}
		slices.SortStableFunc(verdicts, func(a, b finding) int { return cmp.Compare(b.of.Size(), a.of.Size()) })
		var counts []string
		total, about := len(verdicts), aboutAll(verdicts)
		for _, verdict := range []contrast.Verdict{contrast.Unclear, contrast.None} {
			rest := where(verdicts, func(f finding) bool { return f.Verdict != verdict })
			if len(rest) < len(verdicts) {
				count := wording.Number(len(verdicts) - len(rest))
				counts, verdicts = append(counts, fmt.Sprintf("%s %s (%s)", count, verdict, meanings[verdict])), rest
			}
		}
		b.Findings = append(where(b.Findings, func(f finding) bool { return !hasVerdict(f) }), verdicts...)
		if len(b.Findings) > 0 {
			all = append(all, b)
		}
		if counts != nil {
			note := fmt.Sprintf("Of %s of %s: %s.",
				wording.Counted(total, "comparison"), about, strings.Join(counts, "; "))
			note += when(len(verdicts) > 1, " The others are ranked by their change.")
			all = append(all, block{Scope: b.Scope, Note: note})
		}
	}
	return all
}

var meanings = map[contrast.Verdict]string{
	contrast.Unclear: "too few trials to tell an effect from none",
	contrast.None:    "any change is within the margin",
}

// aboutAll names the outcome that some verdicts share, and their condition if that is the same too.
func aboutAll(verdicts []finding) string {
	first := verdicts[0].of
	switch {
	case slices.ContainsFunc(verdicts, func(f finding) bool { return f.of.Flag != first.Flag }):
		return "the labels"
	case slices.ContainsFunc(verdicts, func(f finding) bool { return f.of.Name != first.Name }):
		return wording.Outcome(first)
	}
	return wording.Outcome(first) + " under " + first.Name
}

func changeAxis(f *results.Finding) plot {
	title := "Change in " + wording.Outcome(f) + when(f.Among != "", " among "+f.Among) +
		when(!f.Numeric, ", in points")
	return plot{Axis: title, Unit: wording.TableUnit(f), Margin: f.Margin}
}

func (s *scope) changePlot() []block {
	if len(s.contrasts) == 0 {
		return nil
	}
	lines := []series[contrastRow]{seriesOf("", func(c contrastRow) *estimate { return c.Difference })}
	if s.leans() {
		lines = []series[contrastRow]{
			seriesOf("apparent", func(c contrastRow) *estimate { return c.Apparent }).of(inOriginal),
			seriesOf("real", func(c contrastRow) *estimate { return c.Real }),
		}
	}
	return plotted(changeAxis(&s.contrasts[0].Finding), s.contrasts, contrastName, lines...)
}

// leans reports whether the order of the options, or a habit of answering, plays a part in some change.
func (s *scope) leans() bool {
	if s.factorial != nil && wording.Leans(s.factorial) != nil {
		return true
	}
	leans := func(c contrastRow) bool { return c.Leans || c.FromLean || c.Verdict == contrast.Artifact }
	return slices.ContainsFunc(s.contrasts, leans)
}

const changesNote = "With 95% intervals. p allows for every look and comparison, and for unanswered trials."

const leanNote = " Apparent is the change in the original order, as a benchmark would report it. " +
	"Real is the change in balanced accuracy, and lean is the rest."

func changesSection(l *layout) section {
	many := l.manyContrasts() || len(l.Report.Contrasts) > results.FewVerdicts*len(l.scopes)
	blocks := noted(l.each((*scope).changes), changesNote+when(l.leans(), leanNote))
	return section{Title: "Changes", Detail: many || l.Report.Factorials != nil, Blocks: blocks}
}

func (s *scope) changes() []block {
	if len(s.contrasts) == 0 {
		return nil
	}
	type row = contrastRow
	unit, leans := wording.TableUnit(&s.contrasts[0].Finding), s.leans()
	rows := slices.Clone(s.contrasts)
	if len(rows) > results.FewVerdicts && s.factorial == nil {
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.Size(), a.Size()) })
	}
	plainP := cmp.Or(when(rows[0].Rate != nil, "Fisher p"), "Plain p")
	return tabulate(rows,
		words("Condition", contrastName),
		figure("Items", func(c row) value { return nonZero(c.Items) }).extraIf(leans),
		figure("Apparent", func(c row) value { return points(c.Apparent) }).of(inOriginal).fullIf(!leans),
		figure(cmp.Or(when(leans, "Real"), "Change"), func(c row) value { return span(c.Difference, unit.Change) }),
		figure("Lean", func(c row) value { return points(c.Lean) }).terse().fullIf(!leans),
		figure("Mirror", func(c row) value { return points(c.Mirror) }).fullIf(true),
		figure("Reviewed", func(c row) value { return points(cmp.Or(c.Reviewed, &results.Corrected{}).Difference) }),
		figure("p", func(c row) value { return pValue(c.PVerdict) }),
		figure(plainP, func(c row) value { return pValue(c.P) }).fullIf(true),
		figure("Stratified p", func(c row) value { return pValue(c.PStratified) }).fullIf(true),
		figure("Across questions", func(c row) value { return pValue(c.PQuestions) }).fullIf(true),
		figure("Holm", func(c row) value { return pValue(c.PHolm) }).fullIf(true),
		words("Verdict", func(c row) string { return when(len(rows) > results.FewVerdicts, string(c.Verdict)) }),
	)
}

func groupsSection(l *layout) section {
	return section{Title: "By " + l.Report.By, Detail: l.Report.Overviews != nil && l.joined, Blocks: l.groups()}
}

// groups has the pooled result of a split report, and whether its groups differ.
func (r *Run) groups() []block {
	if r.Report.Pooled == nil {
		return nil
	}
	pool := r.Report.Pooled
	report := &results.Report{Cells: pool.Cells, Contrasts: pool.Contrasts, Flags: r.Report.Flags}
	whole := Run{Report: report, Run: r.Run, Design: r.Design}
	var pooled []block
	scopes := whole.scopes()
	for _, s := range scopes {
		blocks := where(s.verdicts(), func(b block) bool { return b.Plot == nil })
		if len(blocks) == 0 {
			blocks = where(slices.Concat(s.summary(), s.flags()), func(b block) bool { return b.Plot == nil })
		}
		title := "All groups together" + when(len(scopes) > 1, ": "+s.String())
		pooled = append(pooled, inScope(s, headed(title, blocks))...)
	}
	var gaps []finding
	for _, g := range r.Report.Groups {
		gaps = append(gaps, findingOf(when(len(scopes) > 1, g.Model+", ")+g.Name, &g.Finding, g))
	}
	return ranked(append(pooled, headed("Do the groups differ?", listed(gaps))...))
}
