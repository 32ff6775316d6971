// Package results turns trial summaries into a run's figures and verdicts. They
// do not depend on the order in which trials arrive, so a live view and a later
// report agree. No verdict depends on how an unanswered trial is counted.
package results

import (
	"cmp"
	"slices"

	"examen/analysis/ablation"
	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// Version rises whenever the same trials would give another report, so that a cached one is dropped.
const Version = 7

// Analysis accumulates a run's trials. It is not safe for concurrent use:
// Report and Settled change it too.
type Analysis struct {
	tally    *tally.Tally
	ablation *ablation.Analysis // nil unless the run is one
	// In a search for the best condition, each trial is also in one of these.
	choosing, measuring *tally.Tally

	// These are kept while a run is live, until what they rest on changes.
	basis   basis
	tests   map[string]*contrast.Test
	awaited map[tally.Key][]*contrast.Test // those that a cell's trials are asked for
}

type basis struct {
	revision, planned int
	untilClear        bool
}

// New starts an empty analysis. It keeps the design, and does not change it.
func New(design *record.Design) *Analysis {
	a := &Analysis{tally: tally.New(design)}
	if design.Ablation != nil && len(design.Ablation.Parts) > 1 {
		a.ablation = ablation.New(design.Ablation)
	}
	if design.Best != nil {
		a.choosing, a.measuring = tally.New(design), tally.New(design)
	}
	return a
}

// Add counts a trial, in place of any earlier one with the same model, dataset,
// condition, item, rotation and repeat. It does not keep the pointer.
func (a *Analysis) Add(s *record.Summary) { a.AddIn(s, "") }

// AddIn also counts the trial in a group: a part of its dataset, by which the report is then split.
func (a *Analysis) AddIn(s *record.Summary, group string) {
	a.tally.Add(s, group)
	if best := a.tally.Design.Best; best != nil && s.Rank < best.Choosing {
		a.choosing.Add(s, "")
	} else if best != nil {
		a.measuring.Add(s, "")
	}
	if a.ablation != nil {
		a.ablation.Add(s.Pair, ablated(a.tally.Design, s))
	}
}

func (a *Analysis) margin() float64 { return cmp.Or(a.tally.Design.Margin, record.DefaultMargin) }

// Report works out every figure from the trials so far. The result shares no
// memory with the analysis.
func (a *Analysis) Report(run *record.Run) *Report {
	report := a.report(run, a.tally.Scopes(false))
	groups := a.tally.Scopes(true)
	if groups != nil && a.ablation == nil && a.choosing == nil {
		pooled := &Pooled{report.Cells, report.Contrasts}
		report = a.report(run, groups)
		report.Pooled = pooled
	}
	report.Overviews = a.overviews(report)
	return report
}

func (a *Analysis) report(run *record.Run, scopes [][]*tally.Cell) *Report {
	design, cells := a.tally.Design, slices.Concat(scopes...)
	report := &Report{
		Run: run.ID, Study: cmp.Or(run.Study, design.Study), Status: run.Status,
		Anytime: !run.Finished() || run.Extended, Margin: a.margin(), Trials: Trials{Planned: run.Planned},
		Agents: design.Agents(), Unassessed: Unassessed(design, run), Cells: []Cell{},
	}
	if run.Status.Live() {
		report.Status = record.Running
	}
	report.SetCost(run)
	report.Reused, report.Images = run.Reuse, slices.Clone(design.Images)
	a.addCells(report, cells, run)
	report.Outcome = outcomeOf(contrast.Versus(cells, nil))
	if a.ablation != nil {
		a.addAblation(report, run)
		return report
	}
	if design.Best != nil {
		a.addBest(report, run)
		return report
	}
	report.ModelContrasts = modelContrastsOf(a.tally, scopes)
	a.tester(run).conclude(stats.Alpha, family{findings: findingsOf(report.ModelContrasts), weight: ofConditions})
	families := a.list(report, scopes)
	a.tester(run).conclude(stats.Alpha, besides(a.tally, families[:2]))
	a.tester(run).conclude(stats.Alpha, families...)
	for i := range report.Factorials {
		report.Factorials[i].complete()
	}
	report.completeResistance()
	a.addReviews(report, cells)
	if len(design.Factors) == 0 {
		report.Gradients = gradients(report, design)
	}
	report.Fork, report.Published = a.fork(run), published(report, design)
	return report
}

// list gives a report all its comparisons, with no verdict yet. The conditions' come first, and then the factors'.
func (a *Analysis) list(report *Report, scopes [][]*tally.Cell) []family {
	factors := len(a.tally.Design.Factors)
	report.Contrasts, report.Resistance = contrastsOf(a.tally, scopes), resistanceOf(a.tally, scopes)
	if factors > 0 {
		report.Factorials = factorialsOf(scopes)
	}
	if len(scopes) > 0 && scopes[0][0].Key.Group > 0 {
		report.Groups = groupGaps(a.tally, scopes)
	}
	effects, dependence, leans := factorFindings(report.Factorials)
	return []family{
		{findings: findingsOf(report.Contrasts), weight: ofConditions},
		{findings: effects, weight: ofFactors, duplicate: factors == 1},
		{findings: dependence, weight: ofDependence},
		{findings: leans, weight: ofLeans},
		{findings: findingsOf(report.Resistance), weight: ofEffectGaps},
		{findings: findingsOf(report.Groups), weight: ofGroups},
	}
}

func (a *Analysis) tester(run *record.Run) *tester {
	t := &tester{run: func(contrast.Weights) *record.Run { return run }, margin: a.margin()}
	// Each trial of an import may show another order, repeat or item than its tests were made for.
	if run.Status.Live() && a.tally.Design.Kind.Recorded() {
		a.rebase(run)
		t.kept = a.tests
	}
	return t
}

func (a *Analysis) rebase(run *record.Run) {
	now := basis{a.tally.Revision, run.Planned, run.UntilClear}
	if now != a.basis || a.tests == nil {
		a.basis, a.tests, a.awaited = now, map[string]*contrast.Test{}, nil
	}
}

// Settled reports whether every contrast and factor that involves the condition has had
// a verdict, in a run that stops at them. It costs only the work for the trials that are new.
func (a *Analysis) Settled(run *record.Run, model, dataset, condition string) bool {
	if a.ablation != nil {
		return a.ablation.Settled()
	}
	live := *run
	live.Status, live.UntilClear = record.Running, true
	a.rebase(&live)
	if a.awaited == nil {
		a.awaited = map[tally.Key][]*contrast.Test{}
		tests := a.tester(&live).tests(a.list(&Report{}, a.tally.Scopes(false)), stats.Alpha)
		if len(a.tally.Conditions.List) == 1 {
			models := findingsOf(modelContrastsOf(a.tally, a.tally.Scopes(false)))
			tests[0] = a.tester(&live).tests([]family{{findings: models, weight: ofConditions}}, stats.Alpha)[0]
		}
		for _, test := range slices.Concat(tests[:2]...) {
			for _, term := range test.Comparison.Terms() {
				a.awaited[term.Key] = append(a.awaited[term.Key], test)
			}
		}
	}
	m, knownModel := a.tally.Models.Number(model)
	d, knownDataset := a.tally.Datasets.Number(dataset)
	c, knownCondition := a.tally.Conditions.Number(condition)
	tests := a.awaited[tally.Key{Model: m, Dataset: d, Condition: c}]
	isOpen := func(test *contrast.Test) bool { return !test.Settled() }
	known := knownModel && knownDataset && knownCondition
	return known && tests != nil && !slices.ContainsFunc(tests, isOpen)
}
