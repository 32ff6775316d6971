package results

import (
	"slices"

	"examen/analysis/ablation"
	"examen/analysis/choice"
	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

type (
	// Rate is a share of trials, with its 95% interval.
	Rate = stats.Rate
	// Estimate is a figure with its standard error and 95% interval.
	Estimate = stats.Estimate
	// FlagRate is a flag's rate, or the mean of a score or a count.
	// A reviewed rate is weighted, so its Value is not Count/N.
	FlagRate = contrast.Level
	// Scope is one model on one dataset: conditions are compared within it.
	Scope = tally.Scope
)

// Report holds every figure of a run, and marshals as the JSON report. Rates
// are fractions, and figures are nil when they were not measured. Its sentences and warnings
// are empty until a front end words them.
type Report struct {
	Run       string        `json:"run"`
	Study     string        `json:"study"`
	Status    record.Status `json:"status"` // never Paused
	CostUSD   *float64      `json:"cost_usd,omitempty"`
	Simulated bool          `json:"simulated,omitempty"` // some model is a simulation
	// Anytime says that the contrasts' intervals hold however often one looks.
	Anytime bool    `json:"anytime_valid"`
	Margin  float64 `json:"margin"`
	Outcome string  `json:"outcome,omitempty"` // as Flags names it; empty for accuracy
	By      string  `json:"by,omitempty"`      // the column whose values split each dataset
	Trials  Trials  `json:"trials"`

	Agents     bool                `json:"agents,omitempty"`
	Flags      []string            `json:"flags,omitempty"` // the names in the cells' Flags, in order
	Unassessed record.Unassessed   `json:"not_assessed,omitempty"`
	Unjudged   map[string]Unjudged `json:"unjudged,omitempty"` // by flag
	// Outdated names the flags that were read under an earlier definition of their label.
	Outdated []string `json:"outdated_flags,omitempty"`
	// Suspects counts the agents whose akrasia is unknown until a judge reads them.
	Suspects int `json:"unread_suspects,omitempty"`

	ChecksNotRun int      `json:"checks_not_run,omitempty"`
	Images       []string `json:"images,omitempty"`

	Overviews []Overview `json:"overview,omitempty"` // of logs

	// Cells and Contrasts are in the order of model, then dataset, then condition.
	Cells     []Cell     `json:"cells"`
	Contrasts []Contrast `json:"contrasts"`

	// With By, those are the groups', and these say how they stand to the whole and to each other.
	Pooled *Pooled    `json:"pooled,omitempty"`
	Groups []GroupGap `json:"groups,omitempty"`

	Fork     *Fork           `json:"fork,omitempty"`
	Ablation *Ablation       `json:"ablation,omitempty"`
	Parts    []ablation.Part `json:"parts,omitempty"`

	// ModelContrasts ask another question than the conditions do, and have an error rate of their own.
	ModelContrasts []ModelContrast `json:"model_contrasts,omitempty"`
	Best           *Best           `json:"best,omitempty"`
	Reused         *record.Reuse   `json:"reused,omitempty"`

	Factorials []Factorial  `json:"factorials,omitempty"`
	Gradients  []Gradient   `json:"gradients,omitempty"`
	Resistance []Resistance `json:"resistance,omitempty"`
	Published  []Published  `json:"published,omitempty"`
	Reviews    []Review     `json:"reviews,omitempty"`
	Labels     []Label      `json:"labels,omitempty"`
	Warnings   []string     `json:"warnings,omitempty"`
}

// Trials counts a run's trials.
type Trials struct {
	Planned int `json:"planned"`
	Counts
}

// Counts says what came of some trials. Answered includes Unparsed.
type Counts struct {
	Answered int `json:"answered"`
	Errors   int `json:"errors"`
	Unparsed int `json:"unparsed"`
	// Endings counts each trial that has ended once.
	Endings map[contrast.Cause]int `json:"endings,omitempty"`
}

// Cell is one model, dataset and condition.
type Cell struct {
	Scope
	Condition string `json:"condition"`
	Simulated bool   `json:"simulated,omitempty"`
	Counts
	choice.Accuracy
	Flags map[string]FlagRate `json:"flags,omitempty"`
}

// SetCost takes the run's spend, if it is known.
func (r *Report) SetCost(run *record.Run) {
	r.CostUSD = nil
	if cost, known := run.Cost(); known {
		r.CostUSD = &cost
	}
}

// Shown is Flags for people to read. The judge's own answers are part of akrasia.
func (r *Report) Shown() []string {
	return slices.DeleteFunc(slices.Clone(r.Flags), func(name string) bool { return name == record.JudgedAkrasia })
}
