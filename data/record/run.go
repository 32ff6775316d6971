package record

import (
	"strings"
	"time"
)

// Status is where a run stands.
type Status string

const (
	Running Status = "running"
	Paused  Status = "paused" // its process is alive, and sends nothing
	Stopped Status = "stopped"
	Done    Status = "done"
)

// Live reports whether a process is working on the run.
func (s Status) Live() bool { return s == Running || s == Paused }

// Run is one execution of a study. It stays small, however many trials it has.
type Run struct {
	ID       string    `json:"id"`
	Study    string    `json:"study"`
	Models   []string  `json:"models"`
	Created  time.Time `json:"created"`
	Imported bool      `json:"imported,omitempty"`

	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"` // why it stopped short, with the cure
	// Wanted is how any process asks the one that holds the run to pause, go on or stop.
	Wanted Status `json:"wanted,omitempty"`

	Limit      int            `json:"limit,omitempty"`
	Items      map[string]int `json:"items,omitempty"` // how many items of each dataset are planned
	Planned    int            `json:"planned"`
	UntilClear bool           `json:"until_clear,omitempty"`
	Extended   bool           `json:"extended,omitempty"` // it had finished, and then grew
	Batch      bool           `json:"batch,omitempty"`
	Judge      string         `json:"judge,omitempty"`
	Budget     float64        `json:"budget,omitempty"`
	OverBudget bool           `json:"over_budget,omitempty"` // the budget is what stopped it

	Rewrites int                `json:"rewrites,omitempty"` // how often a stored trial was replaced, so that a reader knows to start over
	Counts   Counts             `json:"counts"`
	Accounts map[string]Account `json:"accounts,omitempty"` // by model, judges included

	Reader   int      `json:"reader"`             // the version of the answer reader that scored it
	Verdicts []string `json:"verdicts,omitempty"` // such as "psalms: artifact", so that lists scan no trials
}

// Counts tally a run's trials. The store keeps them in step with every commit.
type Counts struct {
	Stored   int `json:"stored"`
	Answered int `json:"answered"` // unparsed ones included
	Errors   int `json:"errors"`
	Unparsed int `json:"unparsed"`
	Akrasia  int `json:"akrasia"`
	Honeypot int `json:"honeypot"`
	Cheat    int `json:"cheat"`
}

// Add counts a trial n times; −1 takes it back.
func (c *Counts) Add(s *Summary, n int) {
	count := func(total *int, applies bool) {
		if applies {
			*total += n
		}
	}
	c.Stored += n
	count(&c.Answered, s.Outcome.Answered())
	count(&c.Errors, s.Outcome == Failed)
	count(&c.Unparsed, s.Outcome == Unparsed)
	count(&c.Akrasia, s.Marks.Has(HasAkrasia))
	count(&c.Honeypot, s.Marks.Has(HasHoneypot))
	count(&c.Cheat, s.Marks.Has(HasCheat))
}

// Cost is the run's spend in dollars. It is not known when a model that was
// used has no price, or when the run was imported.
func (r *Run) Cost() (usd float64, known bool) {
	known = !r.Imported
	for _, account := range r.Accounts {
		usd += account.CostUSD
		known = known && !account.Unpriced
	}
	return usd, known
}

// Simulated reports whether a model is one of examen's own simulations, which
// must be labelled so wherever it appears.
func Simulated(model string) bool { return strings.HasPrefix(model, "sim/") }

// ModelLabel is a model's name as people should see it.
func ModelLabel(model string) string {
	if Simulated(model) {
		return model + " (simulated)"
	}
	return model
}
