package report

import (
	"cmp"
	"slices"

	"examen/analysis/results"
	"examen/data/record"
	"examen/ui/wording"
)

func (doc Document) page() page {
	var p page
	if doc.Comparison != nil {
		p.Parts = append(p.Parts, comparisonPart(doc))
	}
	for i := range doc.Runs {
		p.Parts = append(p.Parts, doc.Runs[i].part(doc.Version))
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
	joined    bool // its tables and plots are joined with those of other models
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

// layout is what a run's sections are built from.
type layout struct {
	*Run
	scopes  []*scope
	joined  bool // the scopes are so many that they share tables and plots
	version string
}

func (r *Run) part(version string) part {
	l := &layout{Run: r, scopes: r.scopes(), version: version}
	manyGroups := r.Report.By != "" && len(l.scopes) > results.FewVerdicts
	if l.joined = manyModels(l.scopes) || manyGroups; l.joined {
		for _, s := range l.scopes {
			s.joined = true
		}
		slices.SortStableFunc(l.scopes, func(a, b *scope) int { return cmp.Compare(b.level(), a.level()) })
	}
	p := part{Title: cmp.Or(r.Report.Study, "examen"), Facts: r.headline(), Asked: r.asked(), run: r}
	if len(l.scopes) == 1 && l.scopes[0].String() != "" && len(l.scopes[0].verdicts()) == 0 {
		p.Facts = append(p.Facts, l.scopes[0].String()) // which otherwise heads the verdicts
	}
	kind := contrasts
	if r.Report.Ablation != nil {
		kind = ablations
	}
	for _, s := range sections {
		if s.of&kind != 0 {
			p.add(s.build(l))
		}
	}
	return p
}

// each gathers every scope's blocks, under its name if there are several.
func (l *layout) each(blocks func(*scope) []block) []block {
	return l.gather(len(l.scopes) > 1, blocks)
}

func (l *layout) gather(named bool, blocks func(*scope) []block) (all []block) {
	for _, s := range l.scopes {
		all = append(all, inScope(s, headed(when(named, s.String()), blocks(s)))...)
	}
	if !l.joined {
		return all
	}
	return joinScopes(all, l.Report.ScopeNamer())
}

func (l *layout) leans() bool { return slices.ContainsFunc(l.scopes, (*scope).leans) }

func (l *layout) manyContrasts() bool { return len(l.Report.Contrasts) > fewContrasts }

func (l *layout) manyConditions() bool {
	return len(l.Design.Conditions) > fewContrasts && len(l.Report.Contrasts) > 0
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
		accuracy := cmp.Or(c.Balanced, estimateOf(c.Shuffled), estimateOf(c.Original))
		if accuracy != nil && s.run.Report.Outcome == "" {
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

func warningsSection(l *layout) section {
	return section{Title: "Warnings", Blocks: sentences(l.warnings()...)}
}

func (r *Run) warnings() []string {
	var warnings []string
	if r.Report.Simulated {
		warnings = append(warnings, "Simulated models show how examen works. They say nothing about any real model.")
	}
	if r.Run.Reason != "" && r.Report.Status == record.Stopped {
		warnings = append(warnings, "The run stopped short: "+r.Run.Reason)
	}
	for _, name := range r.Report.Outdated {
		warnings = append(warnings, wording.EarlierDefinition(r.Run.ID, r.Design.Flag(name)))
	}
	return append(warnings, r.Report.Warnings...)
}
