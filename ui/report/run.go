package report

import (
	"cmp"
	"slices"
	"strings"

	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/wording"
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
	run       *Run
	cells     []results.Cell
	contrasts []results.Contrast
	factorial *results.Factorial
	gradient  *results.Gradient
	oneOfMany bool // its tables and plots are joined with those of other models
}

func (r *Run) scopes() []*scope {
	var all []*scope
	find := map[results.Scope]*scope{}
	for _, c := range r.Report.Cells {
		if find[c.Scope] == nil {
			find[c.Scope] = &scope{Scope: c.Scope, run: r}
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
	return all
}

// fewContrasts is as many as a terminal can explain one by one.
const fewContrasts = 14

func (r *Run) part(version string) part {
	scopes := r.scopes()
	joined, prefix := manyModels(scopes) || r.Report.By != "" && len(scopes) > results.FewVerdicts, r.Report.Labeller()
	for _, s := range scopes {
		s.oneOfMany = joined
	}
	if joined {
		slices.SortStableFunc(scopes, func(a, b *scope) int { return cmp.Compare(b.level(), a.level()) })
	}
	eachUnder := func(headings bool, blocks func(*scope) []block) (all []block) {
		for _, s := range scopes {
			all = append(all, inScope(s, headed(when(headings, s.String()), blocks(s)))...)
		}
		if joined {
			return across(all, func(s results.Scope) string { return strings.TrimSuffix(prefix(s), ", ") })
		}
		return all
	}
	each := func(blocks func(*scope) []block) []block { return eachUnder(len(scopes) > 1, blocks) }
	many, manyConditions := len(r.Report.Contrasts) > fewContrasts, len(r.Design.Conditions) > fewContrasts && len(r.Report.Contrasts) > 0
	p := part{Title: cmp.Or(r.Report.Study, "examen"), Facts: r.headline(), Transcripts: r.transcripts}
	verdicts := ranked(eachUnder(true, (*scope).verdicts))
	if len(scopes) == 1 && len(verdicts) == 0 && scopes[0].String() != "" {
		p.Facts = append(p.Facts, scopes[0].String())
	}
	if r.Report.Ablation != nil {
		for _, s := range r.ablationSections(version) {
			p.add(s)
		}
		return p
	}
	grouped := slices.ContainsFunc(r.Report.Cells, func(c cell) bool { return c.WholeGroup != nil })
	yesNo := slices.ContainsFunc(r.Report.Cells, func(c cell) bool { return c.DPrimeByOrder != nil })
	leans := slices.ContainsFunc(scopes, (*scope).leans)
	crossed, leansShown := r.Report.Factorials != nil, leans && !many
	modelsDiffer := slices.ContainsFunc(r.Report.Resistance, func(d results.Resistance) bool { return differs(d.Gap) })
	anyFlag := slices.ContainsFunc(r.Report.Flags, func(name string) bool { return !r.silent(name) })
	p.add(section{Title: "Verdicts", Lead: true, Blocks: append(r.why(), verdicts...)})
	p.add(section{Title: "By " + r.Report.By, Blocks: r.groups()})
	p.add(section{Title: "Factors", Blocks: noted(each((*scope).factors), factorsNote)})
	p.add(section{Title: "Factors and leans", Detail: !leans, Blocks: each((*scope).factorLeans)})
	if r.Report.Fork == nil { // which asks one order, and counts right answers as a flag
		p.add(section{Title: "Summary", Detail: manyConditions, Blocks: noted(each((*scope).summary), when(grouped, groupsNote))})
	}
	p.add(section{Title: "Warnings", Blocks: sentences(r.warnings()...)})
	flags := noted(each((*scope).flags), when(!r.silent(record.Akrasia), wording.AkrasiaReaders(r.Report, r.Run)))
	p.add(section{Title: "Flags", Detail: manyConditions || !anyFlag, Blocks: slices.Concat(flags, r.review())})
	p.add(section{Title: "Conditions", Detail: len(r.Design.Factors) < 2 || slices.ContainsFunc(scopes, (*scope).crowded), Blocks: ranked(each((*scope).conditionVerdicts))})
	p.add(section{Title: "Changes", Detail: crossed || len(r.Report.Contrasts) > results.FewVerdicts*len(scopes) || many, Blocks: noted(each((*scope).changes), changesNote+when(leans, leanNote))})
	p.add(section{Title: "Labels", Blocks: r.labels()})
	p.add(section{Title: "Judgment or lean", Detail: !leansShown, Blocks: noted(each((*scope).judgment), judgmentNote+when(yesNo, byOrderNote))})
	p.add(section{Title: "Gradient", Detail: !leansShown, Blocks: each((*scope).shifts)})
	p.add(section{Title: "Resistance", Detail: !modelsDiffer || len(r.Report.Resistance) > fewContrasts, Blocks: r.resistance()})
	p.add(section{Title: "Item by item", Detail: true, Blocks: each((*scope).items)})
	p.add(section{Title: "Difficulty", Detail: true, Blocks: noted(each((*scope).difficulty), difficultyNote)})
	p.add(section{Title: "Beside the published figures", Detail: true, Blocks: each((*scope).published)})
	p.add(section{Title: "Evidence", Detail: true, Blocks: r.evidenceBlocks()})
	p.add(section{Title: "Methods", Detail: true, Blocks: r.methods(version)})
	return p
}

func inScope(s *scope, blocks []block) []block {
	for i := range blocks {
		blocks[i].Scope = s.Scope
	}
	return blocks
}

// level is what many models are ranked by: the mean of their accuracy, or else of the run's outcome or first flag.
func (s *scope) level() (mean float64) {
	name := s.run.Report.Outcome
	if name == "" && len(s.run.Report.Flags) > 0 {
		name = s.run.Report.Flags[0]
	}
	for _, c := range s.cells {
		if accuracy := cmp.Or(c.Balanced, estimateOf(c.Shuffled), estimateOf(c.Original)); accuracy != nil && s.run.Report.Outcome == "" {
			mean += accuracy.Value
		} else {
			mean += c.Flags[name].Value
		}
	}
	return mean / float64(len(s.cells))
}

func (r *Run) headline() []string {
	report, trials := r.Report, r.Report.Trials
	facts := []string{"run " + report.Run, string(report.Status)}
	if r.Run.Parent != "" {
		facts = append(facts, "from run "+r.Run.Parent)
	}
	answered := wording.Counted(trials.Planned, "trial")
	if report.Ablation != nil && report.Status == record.Done {
		answered = wording.Counted(trials.Answered, "trial")
	} else if trials.Answered != trials.Planned {
		answered = wording.Number(trials.Answered) + " of " + answered
	}
	facts = append(facts, answered)
	if lost := wording.Endings(trials.Endings); lost != "" {
		facts = append(facts, lost)
	}
	if report.CostUSD != nil && *report.CostUSD > 0 {
		facts = append(facts, wording.Dollars(*report.CostUSD, true))
	}
	return facts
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
