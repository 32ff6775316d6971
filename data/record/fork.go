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
