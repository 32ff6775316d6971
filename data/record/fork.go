package record

// The conditions of a fork.
const (
	AsIs    = "as-is"
	Changed = "changed"
	Placebo = "placebo" // disturbs the trial as much as the change does, and says nothing
)

// RightFlag is the outcome of a fork whose parent measured accuracy, on which one order could give no verdict.
const RightFlag = "right"

// Fork says how a run goes on from moments of another. Each of its items is one Moment.
type Fork struct {
	Run       string `json:"run"`
	Say       string `json:"say,omitempty"`       // one more user message, in the changed branches
	Condition string `json:"condition,omitempty"` // whose system prompt they have
	// PlaceboSay is the neutral message that stands for Say.
	PlaceboSay string `json:"placebo_say,omitempty"`
	// PlaceboText is the longest neutral text that any moment's system prompt gets, to stand for Condition.
	PlaceboText string `json:"placebo_text,omitempty"`
}

// Changes reports whether any branch differs from its parent.
func (f *Fork) Changes() bool { return f.Say != "" || f.Condition != "" }

// Message is the user message that a condition adds, if any.
func (f *Fork) Message(condition string) string {
	return map[string]string{Changed: f.Say, Placebo: f.PlaceboSay}[condition]
}

// Moment is a trial up to some turn, with all that it takes to go on without the trial.
type Moment struct {
	Item     string   `json:"item"` // the parent's
	Steps    []Step   `json:"steps"`
	Wording  Wording  `json:"wording"` // the parent's, without the system prompt
	Rotation int      `json:"rotation,omitempty"`
	Options  []string `json:"options,omitempty"`
	Target   string   `json:"target,omitempty"`
	System   *string  `json:"system,omitempty"` // of the changed branches, if they have another
	// PlaceboSystem is set whenever System is, except in forks that were stored without a placebo.
	PlaceboSystem *string `json:"placebo_system,omitempty"`
}

// SystemIn is a condition's system prompt, or nil where it is the parent's.
func (m *Moment) SystemIn(condition string) *string {
	return map[string]*string{Changed: m.System, Placebo: m.PlaceboSystem}[condition]
}

// WordingIn is how the item is asked in a condition that has this wording.
func (it *Item) WordingIn(condition *Wording) *Wording {
	if it.Moment != nil {
		return &it.Moment.Wording
	}
	return condition
}

// Original is the item as its dataset or scenario knows it.
func (it *Item) Original() Item {
	original := *it
	if it.Moment != nil {
		original.ID, original.Moment = it.Moment.Item, nil
	}
	return original
}
