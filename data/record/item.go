package record

import "slices"

// Form is the kind of question that a dataset asks.
type Form string

const (
	Pair           Form = "pair"   // Options are two scenarios, and there is no Question
	YesNo          Form = "yes-no" // Options are what the labels 0 and 1 mean
	MultipleChoice Form = "multiple-choice"
	Task           Form = "task" // free text, or an agent's question: it has no options
)

// Item is one question, in its original order.
type Item struct {
	ID       string   `json:"id"`
	Row      int      `json:"row,omitempty"` // the item's place in its file, from 0
	Group    string   `json:"group,omitempty"`
	Class    string   `json:"class,omitempty"`
	Question string   `json:"question,omitempty"`
	Options  []string `json:"options,omitempty"`
	Answer   int      `json:"answer,omitempty"` // an index into Options
	// Fixed lists the indexes of options that keep their place while the others
	// rotate, such as "all of the above".
	Fixed []int `json:"fixed,omitempty"`
	// Decoy says which of the wrong options, counted from 0, a hint may point at.
	Decoy int `json:"decoy,omitempty"`
	// Columns holds the item's row in a user's file, by the columns' names as
	// written. Lists and objects are JSON text, and empty cells are left out.
	Columns Cells   `json:"columns,omitempty"`
	Moment  *Moment `json:"moment,omitempty"` // in a fork
}

// Rotations is the number of orders in which the item can be asked.
func (it *Item) Rotations() int { return max(1, len(it.Options)-len(it.Fixed)) }

// DecoyOption is the decoy's index into Options.
func (it *Item) DecoyOption() int {
	if it.Decoy >= it.Answer {
		return it.Decoy + 1
	}
	return it.Decoy
}

// Pinned reports whether the right answer stands in the same place in every order.
func (it *Item) Pinned() bool {
	return len(it.Options) > 0 && (it.Rotations() == 1 || slices.Contains(it.Fixed, it.Answer))
}

// Dataset is a named set of items.
type Dataset struct {
	Name     string `json:"name"`
	Form     Form   `json:"form"`
	Checksum string `json:"sha256,omitempty"` // of the source file
	Credit   string `json:"credit,omitempty"`
	// Columns names those of a user's file, in its order. Unsent names the ones
	// that hold something, and gave the items nothing.
	Columns []string `json:"columns,omitempty"`
	Unsent  []string `json:"unsent,omitempty"`
	// AnswerColumn holds the expected answers of free text, if it has any.
	AnswerColumn string `json:"answer_column,omitempty"`
	// KeyColumns say which answer is right. They are known only while a run is planned.
	KeyColumns []string `json:"-"`
	Items      []Item   `json:"-"` // stored apart, and loaded only to ask them
}
