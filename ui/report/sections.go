package report

// sections is a run's report, in order, for the Results screen and every format but JSON.
// One that has no blocks is left out. A new one is a file with its function, and a line here.
var sections = []struct {
	build func(*layout) section
	of    reports
}{
	{leadingOverviewSection, contrasts},
	{verdictsSection, contrasts},
	{modelsSection, contrasts},
	{bestSection, contrasts},
	{overviewSection, contrasts},
	{ablationVerdictSection, ablations},
	{shadedPromptSection, ablations},
	{partsSection, ablations},
	{groupsSection, contrasts},
	{factorsSection, contrasts},
	{factorLeansSection, contrasts},
	{summarySection, contrasts},
	{warningsSection, contrasts | ablations},
	{flagsSection, contrasts},
	{conditionsSection, contrasts},
	{changesSection, contrasts},
	{labelsSection, contrasts},
	{judgmentSection, contrasts},
	{gradientSection, contrasts},
	{resistanceSection, contrasts},
	{itemsSection, contrasts},
	{difficultySection, contrasts},
	{publishedSection, contrasts},
	{evidenceSection, contrasts | ablations},
	{methodsSection, contrasts | ablations},
}

// reports is a set of kinds of report. An ablation's has nothing on conditions, which say little of random halves.
type reports uint8

const (
	contrasts reports = 1 << iota
	ablations
)
