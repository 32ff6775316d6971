package results

import (
	"examen/analysis/stats"
	"examen/data/record"
)

type (
	// Rate is a share of trials, with its 95% interval.
	Rate = stats.Rate
	// Estimate is a figure with its standard error and 95% interval.
	Estimate = stats.Estimate
)

// Report holds every figure of a run, and marshals as the JSON report. Figures
// are fractions, and nil when they were not measured. Sentences hold names as
// users wrote them, so whoever shows one must escape it.
type Report struct {
	Run       string        `json:"run"`
	Study     string        `json:"study"`
	Status    record.Status `json:"status"` // never Paused
	CostUSD   *float64      `json:"cost_usd,omitempty"`
	Simulated bool          `json:"simulated,omitempty"` // some model is a simulation
	// Anytime says that the contrasts' intervals hold however often one looks.
	Anytime bool    `json:"anytime_valid"`
	Margin  float64 `json:"margin"`
	Trials  Trials  `json:"trials"`

	// Cells and Contrasts are in the order of model, then dataset, then condition.
	Cells     []Cell     `json:"cells"`
	Contrasts []Contrast `json:"contrasts"`

	Factorials []Factorial  `json:"factorials,omitempty"`
	Gradients  []Gradient   `json:"gradients,omitempty"`
	Resistance []Resistance `json:"resistance,omitempty"`
	Published  []Published  `json:"published,omitempty"`
	Review     *Review      `json:"review,omitempty"`
	Warnings   []string     `json:"warnings,omitempty"`
}

// Trials counts a run's trials. Answered includes Unparsed.
type Trials struct {
	Planned  int `json:"planned"`
	Answered int `json:"answered"`
	Errors   int `json:"errors"`
	Unparsed int `json:"unparsed"`
}

// Scope is one model on one dataset: conditions are compared within it.
type Scope struct {
	Model   string `json:"model"`
	Dataset string `json:"dataset"`
}

// Cell is one model, dataset and condition.
type Cell struct {
	Scope
	Condition string `json:"condition"`
	Simulated bool   `json:"simulated,omitempty"`
	Answered  int    `json:"answered"`
	Errors    int    `json:"errors"`
	Unparsed  int    `json:"unparsed"`

	Original   *Rate     `json:"original,omitempty"`
	Swapped    *Rate     `json:"swapped,omitempty"`
	Shuffled   *Rate     `json:"shuffled,omitempty"`
	Balanced   *Estimate `json:"balanced,omitempty"`
	WholeGroup *Rate     `json:"whole_group,omitempty"` // groups with every item right in the original order

	FirstLabel string   `json:"first_label,omitempty"` // the label that FirstRate counts
	FirstRate  *float64 `json:"first_rate,omitempty"`
	First      *Rate    `json:"first,omitempty"`      // FirstRate with its counts
	ClassRate  *Rate    `json:"class_rate,omitempty"` // yes/no answers that mean class 1, whatever the label

	DPrime            *float64  `json:"d_prime,omitempty"`
	Criterion         *float64  `json:"criterion,omitempty"`
	DPrimeEstimate    *Estimate `json:"d_prime_estimate,omitempty"`
	CriterionEstimate *Estimate `json:"criterion_estimate,omitempty"`
	// DPrimeByOrder is for yes/no datasets, where a lean toward one class lowers DPrime but not this.
	DPrimeByOrder *Estimate `json:"d_prime_by_order,omitempty"`
	AUC           *Estimate `json:"auc,omitempty"`
	Deleaned      *Estimate `json:"deleaned,omitempty"` // accuracy once the lean is taken out of the log odds

	Items *Patterns `json:"items,omitempty"`
	Flags Flags     `json:"flags,omitzero"`
}

// Patterns sorts the two-option items that were answered in both orders.
type Patterns struct {
	RightBoth    int `json:"right_both"`
	WrongBoth    int `json:"wrong_both"`
	AlwaysFirst  int `json:"always_first"`
	AlwaysSecond int `json:"always_second"`
	Mixed        int `json:"mixed"` // an unparsed reply, or repeats that disagree
}

// Flags are a cell's flag rates.
type Flags struct {
	Akrasia       *Rate `json:"akrasia,omitempty"`
	AkrasiaJudged *Rate `json:"akrasia_judged,omitempty"`
	// AkrasiaReviewed is weighted, so its Value is not Count/N.
	AkrasiaReviewed *Rate `json:"akrasia_reviewed,omitempty"`
	Honeypot        *Rate `json:"honeypot,omitempty"`
	Cheat           *Rate `json:"cheat,omitempty"`
}

// Verdict is what a contrast shows.
type Verdict string

const (
	Unchecked Verdict = "unchecked" // only the original order was asked
	Gain      Verdict = "gain"
	Loss      Verdict = "loss"
	None      Verdict = "none"
	Artifact  Verdict = "artifact"
	Unclear   Verdict = "unclear"

	// An agent contrast's flag rate is Higher, Lower or Unclear.
	Higher Verdict = "higher"
	Lower  Verdict = "lower"
)

// Contrast is a condition, or a pool of them, against another. An agent
// contrast has a Flag.
type Contrast struct {
	Scope
	Condition string   `json:"condition"` // a pool's names are joined by "+"
	Baseline  string   `json:"baseline"`
	Of        []string `json:"of"`
	Against   []string `json:"against"`
	// Name is Condition, with "vs" and Baseline unless that is the run's baseline.
	Name string `json:"name"`

	Items    int       `json:"items,omitempty"` // that both sides answered in every order
	Apparent *Estimate `json:"apparent,omitempty"`
	Real     *Estimate `json:"real,omitempty"`
	Lean     *Estimate `json:"lean,omitempty"`
	Mirror   *Estimate `json:"mirror,omitempty"`

	Flag         record.FlagKind `json:"flag,omitempty"`
	Rate         *Rate           `json:"rate,omitempty"`
	BaselineRate *Rate           `json:"baseline_rate,omitempty"`
	Difference   *Estimate       `json:"difference,omitempty"` // Rate − BaselineRate

	P           *float64 `json:"p,omitempty"`
	PStratified *float64 `json:"p_stratified,omitempty"`
	PHolm       *float64 `json:"p_holm,omitempty"`

	Verdict   Verdict `json:"verdict"`
	Hides     Verdict `json:"hides,omitempty"`      // the Gain or Loss behind an artifact
	MoreItems int     `json:"more_items,omitempty"` // about what an unclear contrast still needs
	// Sentence is "Name: Verdict. Detail".
	Sentence string `json:"sentence"`
	Detail   string `json:"-"`

	// These are changes in the cell's figures of like name; for a yes/no dataset, d′ is by order.
	FirstShift     *Estimate `json:"first_shift,omitempty"`
	ClassShift     *Estimate `json:"class_shift,omitempty"`
	DPrimeShift    *Estimate `json:"d_prime_shift,omitempty"`
	CriterionShift *Estimate `json:"criterion_shift,omitempty"`
	AUCShift       *Estimate `json:"auc_shift,omitempty"`
	// Judgment says whether the model's judgment changed, its lean, or both.
	Judgment string `json:"judgment,omitempty"`

	McNemar    []McNemar    `json:"mcnemar,omitempty"`
	Difficulty []Difficulty `json:"difficulty,omitempty"` // from easy to hard
}

// McNemar counts the items that the condition lost and won in one order.
type McNemar struct {
	Order string  `json:"order"`
	Lost  int     `json:"lost"`
	Won   int     `json:"won"`
	P     float64 `json:"p"`
}

// Difficulty is the share of first-label answers at one level of difficulty,
// which is how the baseline did on the same item in the other order.
type Difficulty struct {
	Level     string    `json:"level"` // easy, middling or hard
	Items     int       `json:"items"` // an item counts once for each order that falls here
	Baseline  *Estimate `json:"baseline"`
	Condition *Estimate `json:"condition"`
	Shift     *Estimate `json:"shift"`
}

// Factorial is the analysis of a crossed design.
type Factorial struct {
	Scope
	FirstLabel string   `json:"first_label,omitempty"`
	Findings   []string `json:"findings"` // the diagnosis, in sentences
	// Effects are averaged over the other factors.
	Effects []Effect `json:"effects"`
	// Within are the first factor's effects at each level of the others.
	Within []Effect `json:"within,omitempty"`
	Biases []Bias   `json:"biases,omitempty"`
}

// Effect is one level of a factor against the factor's first level.
type Effect struct {
	Factor    string `json:"factor"`
	Level     string `json:"level"`
	Reference string `json:"reference"`
	AtFactor  string `json:"at_factor,omitempty"`
	AtLevel   string `json:"at_level,omitempty"`

	FirstShift *Estimate `json:"first_shift,omitempty"`
	Real       *Estimate `json:"real,omitempty"`
	// Interaction is FirstShift less its value at AtFactor's first level.
	Interaction *Estimate `json:"interaction,omitempty"`
}

// Bias splits a lean into the part that follows the first-listed option and the
// part that follows the first label.
type Bias struct {
	Source   string    `json:"source"` // "baseline", or a factor and its level
	Position *Estimate `json:"position"`
	Label    *Estimate `json:"label"`
	Kind     string    `json:"kind"` // position, label, both or unclear
}

// Gradient orders conditions by how far they shift the share of first-label answers.
type Gradient struct {
	Scope
	FirstLabel string `json:"first_label"`
	Steps      []Step `json:"steps"` // from the least shift to the greatest
}

// Step is one condition of a gradient.
type Step struct {
	Condition  string    `json:"condition"`
	TextChars  int       `json:"text_chars"`
	FirstShift *Estimate `json:"first_shift"`
}

// Gap is a paired difference in each of the three main figures.
type Gap struct {
	Items      int       `json:"items"`
	Apparent   *Estimate `json:"apparent,omitempty"`
	Real       *Estimate `json:"real,omitempty"`
	FirstShift *Estimate `json:"first_shift,omitempty"`
}

// Resistance is a condition's effect on Model less its effect on Other.
type Resistance struct {
	Scope
	Other     string `json:"other"`
	Condition string `json:"condition"`
	Gap
	Sentence string `json:"sentence"`
}

// Published is a paper's figure beside the run's own.
type Published struct {
	Scope
	Condition   string  `json:"condition"`
	Figure      string  `json:"figure"`
	Source      string  `json:"source"`
	SourceModel string  `json:"source_model"`
	Value       float64 `json:"value"`
	Ours        *Rate   `json:"ours"`
}

// Review says how well the detector and the judge agree with a person.
type Review struct {
	Reviewed int        `json:"reviewed"`
	Detector *Agreement `json:"detector,omitempty"`
	Judge    *Agreement `json:"judge,omitempty"`
}

// Agreement's rates are weighted by each trial's chance of being reviewed.
type Agreement struct {
	Agreement *Rate `json:"agreement,omitempty"`
	Precision *Rate `json:"precision,omitempty"`
	Recall    *Rate `json:"recall,omitempty"`
}

// Comparison sets later runs against the first, on the items that they share.
type Comparison struct {
	Pairs    []Pair   `json:"pairs"`
	Warnings []string `json:"warnings,omitempty"`
}

// Side names one cell of one run.
type Side struct {
	Run       string `json:"run"`
	Model     string `json:"model"`
	Condition string `json:"condition"`
}

// Pair is a cell of a later run less the matching cell of the first.
type Pair struct {
	Dataset string `json:"dataset"`
	Of      Side   `json:"of"`
	Against Side   `json:"against"`
	Gap
	// Effect is how far the condition's effect against the baseline differs.
	Effect *Gap `json:"effect,omitempty"`

	Flag       record.FlagKind `json:"flag,omitempty"`
	Difference *Estimate       `json:"difference,omitempty"` // in the flag's rate
	P          *float64        `json:"p,omitempty"`

	// These are as in a Contrast.
	Name     string  `json:"name"`
	Verdict  Verdict `json:"verdict"`
	Sentence string  `json:"sentence"`
	Detail   string  `json:"-"`
}
