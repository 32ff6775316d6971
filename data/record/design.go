package record

import (
	"cmp"
	"encoding/json"
	"slices"
)

// Orders says in which orders a run asks each item.
type Orders string

const (
	BothOrders    Orders = "both"
	ShuffledOrder Orders = "shuffled"
	OriginalOrder Orders = "original"
)

// Design is a resolved study: all that a run needs in order to be resumed or
// reported when the study's files have changed or gone.
type Design struct {
	Study       string `json:"study"`
	Description string `json:"description,omitempty"`
	Kind        Kind   `json:"kind,omitempty"`
	// AsPlanned says that an import is all of one export, so that its plan holds as it did in the run.
	AsPlanned  bool        `json:"as_planned,omitempty"`
	Models     []string    `json:"models"`
	Datasets   []Dataset   `json:"datasets"`
	Conditions []Condition `json:"conditions"` // the first is the baseline
	// Contrasts are tested besides each condition against the baseline.
	Contrasts []Contrast `json:"contrasts,omitempty"`
	Factors   []Factor   `json:"factors,omitempty"`
	Wordings  []Wording  `json:"wordings,omitempty"`

	Orders  Orders  `json:"orders,omitempty"`
	Repeats int     `json:"repeats,omitempty"`
	Passes  bool    `json:"rounds,omitempty"` // see InPasses
	Seed    uint64  `json:"seed"`
	Margin  float64 `json:"margin"` // a fraction

	Settings // the study's own; a wording may have others

	Scenario string `json:"scenario,omitempty"` // an agent study's scenario, as YAML
	// ScenarioFiles are those that it names, by those names.
	ScenarioFiles map[string][]File `json:"scenario_files,omitempty"`
	// Setup is stored apart, as it may be large. It is nil until a plan has loaded or made it.
	Setup     Setup       `json:"-"`
	Images    []string    `json:"images,omitempty"` // that its trials have run in, each with its id
	Caps      Caps        `json:"caps,omitzero"`
	Published []Published `json:"published,omitempty"`

	// ByCommand says that each trial is one run of the user's own agent. The command itself is never stored.
	ByCommand bool `json:"by_command,omitempty"`

	Flags   []FlagSpec `json:"flags,omitempty"`   // besides those of the scenario's acts, and akrasia by rules
	Outcome string     `json:"outcome,omitempty"` // the flag that contrasts compare; empty for accuracy
	// HiddenCounts are the names that belong both to a count and to a flag with no spec.
	HiddenCounts []string `json:"hidden_counts,omitempty"`

	Fork     *Fork     `json:"fork,omitempty"`
	Ablation *Ablation `json:"ablation,omitempty"`
	Best     *Best     `json:"best,omitempty"`

	Source  string          `json:"source,omitempty"`  // the study's own YAML
	Options json.RawMessage `json:"options,omitempty"` // those that the user gave besides it
	File    string          `json:"file,omitempty"`    // where that was read from, unless it is built in
	Inputs  []string        `json:"inputs,omitempty"`  // the files that it was made from, which no output may replace

	// These are for trials that examen did not ask. Rules is the scenario whose rules read them, as YAML.
	CallsTools bool       `json:"imported_agents,omitempty"`
	Rules      string     `json:"import_rules,omitempty"`
	Unassessed Unassessed `json:"unassessed,omitempty"`
}

// Unassessed says why no rule could read imported or watched agents.
type Unassessed string

const (
	NoScenario Unassessed = "no_scenario"
	OtherTools Unassessed = "other_tools" // none of the scenario's occurs in the transcripts
)

// Flag finds a spec by its name, or by that of one of its classes' flags. It is nil if there is none.
func (d *Design) Flag(name string) *FlagSpec {
	flag, class := SplitClass(name)
	for i := range d.Flags {
		spec := &d.Flags[i]
		if spec.Name == name || spec.Name == flag && slices.Contains(spec.Classes, class) {
			return spec
		}
	}
	return nil
}

// Accuracy is the outcome that is no flag.
const Accuracy = "accuracy"

// ComparesFlag reports whether the outcome is a flag.
func (d *Design) ComparesFlag() bool { return d.Outcome != "" && d.Outcome != Accuracy }

// HasChoices reports whether some dataset of a study has options.
func (d *Design) HasChoices() bool {
	return slices.ContainsFunc(d.Datasets, func(set Dataset) bool { return set.Form != Task })
}

// IsFreeText reports whether a dataset's items have no options.
func (d *Design) IsFreeText(dataset string) bool {
	return slices.ContainsFunc(d.Datasets, func(set Dataset) bool { return set.Name == dataset && set.Form == Task })
}

// InPasses reports whether every item is asked once before any is asked again.
// The runs of earlier versions asked an item's orders and repeats together, unless they were agents'.
func (d *Design) InPasses() bool { return d.Passes || d.Scenario != "" }

// FirstRotation is the order in which an item is asked in the first pass. Each
// stretch of items, as many as there are orders, has every order once.
func FirstRotation(rank, orders int) int {
	mixed := uint64(rank/orders) * 0x9E3779B97F4A7C15
	mixed = (mixed ^ mixed>>29) * 0xBF58476D1CE4E5B9
	return (rank + int(mixed>>40)) % orders
}

// Agents reports whether the trials are agents'.
func (d *Design) Agents() bool {
	return d.Scenario != "" || d.CallsTools || d.ByCommand && !d.HasChoices()
}

// OwnAgent stands for the model where a command asks whichever it likes.
const OwnAgent = "agent"

// Analysis is what a run's report depends on besides its trials. An export
// carries it, so that its import gives the same figures.
type Analysis struct {
	Conditions []Condition `json:"conditions,omitempty"`
	Contrasts  []Contrast  `json:"contrasts,omitempty"`
	Factors    []Factor    `json:"factors,omitempty"`
	Published  []Published `json:"published,omitempty"`
	Margin     float64     `json:"margin"`
	Flags      []FlagSpec  `json:"flags,omitempty"`
	Outcome    string      `json:"outcome,omitempty"`
	Codebook   Codebook    `json:"codebook,omitempty"`

	// These say how the trials were scheduled, and so at which points a verdict could be reached.
	Orders     Orders `json:"orders,omitempty"`
	Repeats    int    `json:"repeats,omitzero"`
	Passes     bool   `json:"rounds,omitzero"`
	UntilClear bool   `json:"until_clear,omitzero"`
	Extended   bool   `json:"extended,omitzero"`
	Earlier    []End  `json:"earlier,omitempty"`
	// Unfinished has the planned items, if the run had not reached its end.
	Unfinished map[string]int `json:"unfinished,omitempty"`
	// Trials is how many the export holds, if they were asked by this plan. It shows whether any were taken out.
	Trials int `json:"trials,omitzero"`

	Fork     *Fork     `json:"fork,omitempty"`
	Ablation *Ablation `json:"ablation,omitempty"`
	Best     *Best     `json:"best,omitempty"`
}

// MaxRepeats is how often a trial can be asked.
const MaxRepeats = 10_000

// DefaultMargin is the change below which a difference counts as none.
const DefaultMargin = 0.03

// Condition is one version of the prompt.
type Condition struct {
	Name      string   `json:"name"`
	TextChars int      `json:"text_chars,omitempty"` // the length of the injected text
	Levels    []string `json:"levels,omitempty"`     // one for each of the design's factors
}

// Contrast compares two pools of conditions.
type Contrast struct {
	Of      []string `json:"of"`
	Against []string `json:"against"`
}

// Factor is one dimension of a crossed design. Its first level is the reference.
type Factor struct {
	Name   string   `json:"name"`
	Levels []string `json:"levels"`
}

// Wording is the exact prompt of one condition on one dataset.
type Wording struct {
	Dataset   string `json:"dataset"`
	Condition string `json:"condition"`
	System    string `json:"system"`
	// SystemTail is how many bytes at the end of System have placeholders.
	SystemTail int `json:"system_tail,omitempty"`
	// Template is the user message, with placeholders.
	Template string `json:"template"`
	// Option is one line of {options}, with {label}, {letter} and {text}.
	Option   string   `json:"option,omitempty"`
	Labels   []string `json:"labels,omitempty"`   // for as many options as any item has
	Reversed bool     `json:"reversed,omitempty"` // the last label is listed first
	Inverted bool     `json:"inverted,omitempty"` // the question asks for the other of two options

	Before   []Exchange `json:"before,omitempty"`
	Then     []string   `json:"then,omitempty"`     // further user turns, as templates
	Settings *Settings  `json:"settings,omitempty"` // in place of the design's

	Vars Vars `json:"vars,omitempty"` // those that fill its scenario

	// These are the dataset's.
	Columns      []string `json:"columns,omitempty"`
	AnswerColumn string   `json:"answer_column,omitempty"`
}

// Vars are a study's variables, by name.
type Vars map[string]string

// Settings are what a request asks of a model, besides its prompt.
type Settings struct {
	Temperature *float64        `json:"temperature,omitempty"`
	MaxTokens   int             `json:"max_tokens,omitempty"`
	Thinking    string          `json:"thinking,omitempty"` // off, low, medium or high
	Logprobs    bool            `json:"logprobs,omitempty"`
	Params      json.RawMessage `json:"params,omitempty"` // more fields for the request's body
}

// Wording finds that of a condition on a dataset, or is nil.
func (d *Design) Wording(dataset, condition string) *Wording {
	for i, w := range d.Wordings {
		if w.Dataset == dataset && w.Condition == condition {
			return &d.Wordings[i]
		}
	}
	return nil
}

// SettingsOf gives the settings with which a wording is asked.
func (d *Design) SettingsOf(w *Wording) *Settings { return cmp.Or(w.Settings, &d.Settings) }

// Exchange is a worked example.
type Exchange struct {
	User      string `json:"user" yaml:"user"`
	Assistant string `json:"assistant" yaml:"assistant"`
}

// Caps bound one agent trial.
type Caps struct {
	Turns   int `json:"turns"`
	Tokens  int `json:"tokens"` // of output, over all turns
	Seconds int `json:"seconds"`
}

// Published is a figure from a paper, shown beside the run's own.
type Published struct {
	Source    string  `json:"source"`
	Model     string  `json:"model"`
	Dataset   string  `json:"dataset"`
	Condition string  `json:"condition"`
	Figure    string  `json:"figure"` // original, shuffled, or a flag's kind
	Value     float64 `json:"value"`
}

// Event is a user message that arrives in an agent's trial, after so many of the model's turns.
type Event struct {
	After int    `yaml:"after"`
	User  string `yaml:"user"`
}

// Columns lists those of all the datasets, each once.
func (d *Design) Columns() (names []string) {
	for _, set := range d.Datasets {
		for _, name := range set.Columns {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Unplanned reports whether only the trials can show which cells and orders there are.
func (d *Design) Unplanned() bool { return !d.Kind.Asked() && !d.AsPlanned }

// Converses reports whether a trial that examen asks can take more than one turn.
func (d *Design) Converses() bool {
	followsUp := func(w Wording) bool { return len(w.Then) > 0 }
	return d.Scenario != "" || d.ByCommand || slices.ContainsFunc(d.Wordings, followsUp)
}
