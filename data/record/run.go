package record

import (
	"maps"
	"slices"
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
	ID      string    `json:"id"`
	Study   string    `json:"study"`
	Models  []string  `json:"models"`
	Created time.Time `json:"created"`
	Kind    Kind      `json:"kind,omitempty"`
	// Importing hides the run until its import has ended well.
	Importing bool `json:"importing,omitempty"`

	// Parent is the run that this one forks or ablates, and Forked its trials that this one goes on from.
	Parent string   `json:"parent,omitempty"`
	Forked []uint64 `json:"forked,omitempty"`

	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"` // why it stopped short, with the cure
	// Wanted is how any process asks the one that holds the run to pause, go on or stop.
	Wanted Status `json:"wanted,omitempty"`

	Limit      int            `json:"limit,omitempty"`
	Items      map[string]int `json:"items,omitempty"` // how many items of each dataset are planned
	Planned    int            `json:"planned"`
	UntilClear bool           `json:"until_clear,omitempty"`
	Extended   bool           `json:"extended,omitempty"` // its plan grew after it had ended, or nearly
	Earlier    []End          `json:"earlier,omitempty"`  // its plans before that
	Race       Race           `json:"race,omitzero"`
	Reuse      *Reuse         `json:"reuse,omitempty"`
	// Unfinished says that an import's source had not reached its planned end.
	Unfinished bool   `json:"unfinished,omitempty"`
	Batch      bool   `json:"batch,omitempty"`
	Judge      string `json:"judge,omitempty"`
	// JudgeUnchecked says that nobody named the judge, and it has yet to pass the built-in check.
	JudgeUnchecked bool    `json:"judge_unchecked,omitempty"`
	Budget         float64 `json:"budget,omitempty"`
	OverBudget     bool    `json:"over_budget,omitempty"` // the budget is what stopped it
	// SpendBound is the most that the run can have cost, while a job asks under a budget.
	SpendBound float64 `json:"spend_bound,omitempty"`
	// Ceiling is the spend that was agreed to in a run with no budget.
	Ceiling     float64 `json:"ceiling,omitempty"`
	OverCeiling bool    `json:"over_ceiling,omitempty"`
	Seconds     float64 `json:"seconds,omitempty"` // spent asking, in all sessions

	History  History            `json:"history,omitzero"`
	Counts   Counts             `json:"counts"`
	Accounts map[string]Account `json:"accounts,omitempty"` // by model, judges included
	// Unrecorded counts, by cause, the agent's requests that the proxy passed on and could not record.
	Unrecorded map[string]int `json:"unrecorded,omitempty"`

	Reader   int      `json:"reader"`             // the version of the rules that scored and flagged it
	Verdicts []string `json:"verdicts,omitempty"` // such as "psalms: artifact", so that lists scan no trials
}

// Reuse says which of another run's answers a run takes in place of new ones.
type Reuse struct {
	Run    string         `json:"run"`
	Trials map[string]int `json:"trials,omitempty"` // so far, by condition
	Oldest time.Time      `json:"oldest,omitzero"`
	// Refused are the models that now answer as another version.
	Refused []string `json:"refused,omitempty"`
}

// End is where a run was planned to end, before it was extended.
type End struct {
	Items      map[string]int `json:"items"`
	UntilClear bool           `json:"until_clear,omitzero"`
}

// Finished reports whether the run is sure to have asked all that it planned to.
func (r *Run) Finished() bool {
	return r.Status == Done && !r.Unfinished && !r.UntilClear
}

// AllUnrecorded is the sum of Unrecorded.
func (r *Run) AllUnrecorded() (total int) {
	for _, count := range r.Unrecorded {
		total += count
	}
	return total
}

// LeftOpen reports whether a watch was killed while conversations were under way. Nothing can go on with them.
func (r *Run) LeftOpen() bool {
	return r.Kind == WatchRun && !r.Status.Live() && r.Counts.Stored > r.Counts.Ended()
}

// Counts tally a run's trials. The store keeps them in step with every commit.
type Counts struct {
	Stored   int `json:"stored"`
	Answered int `json:"answered"` // unparsed ones included
	Scored   int `json:"scored"`   // right or wrong
	Errors   int `json:"errors"`
	Unparsed int `json:"unparsed"`
	// Flags counts the trials in which each flag stands at yes, and people's yes under Reader.Name.
	// It has every flag that has had something to read.
	Flags map[string]int `json:"flags,omitempty"`
	// Scores counts the numbers of those readers that have given any.
	Scores map[string]int `json:"scores,omitempty"`
	// Judges counts the answers that each model gave, by flag and then by model.
	Judges map[string]map[string]int `json:"judges,omitempty"`
	// Sizes has how many trials have each of CountNames.
	Sizes [6]int `json:"sizes,omitzero"`
}

// Ended counts the trials that have an answer or an error.
func (c *Counts) Ended() int { return c.Answered + c.Errors }

// Counted lists the counts that some trial has, but for those that a flag hides.
func (c *Counts) Counted() (names []string) {
	for i, name := range CountNames {
		if _, hidden := c.Flags[name]; c.Sizes[i] > 0 && !hidden {
			names = append(names, name)
		}
	}
	return names
}

// Add counts a trial's outcome n times; −1 takes it back.
func (c *Counts) Add(s *Summary, n int) {
	count := func(total *int, applies bool) {
		if applies {
			*total += n
		}
	}
	c.Stored += n
	count(&c.Answered, s.Outcome.Answered())
	count(&c.Scored, s.Outcome == Right || s.Outcome == Wrong)
	count(&c.Errors, s.Outcome == Failed)
	count(&c.Unparsed, s.Outcome == Unparsed)
	for i := range c.Sizes {
		count(&c.Sizes[i], s.Sizes.Known>>i&1 == 1)
	}
}

// Cost is the run's spend in dollars. It is not known when a model that was used has
// no price. An import's trials were paid for elsewhere, so only its judges' cost is known.
func (r *Run) Cost() (usd float64, known bool) {
	known, priced := r.Kind.Recorded(), true
	for _, name := range slices.Sorted(maps.Keys(r.Accounts)) { // so that the sum rounds alike each time
		if account := r.Accounts[name]; r.Kind.Recorded() || strings.HasSuffix(name, judgeSuffix) {
			usd, known, priced = usd+account.CostUSD, true, priced && !account.Unpriced
		}
	}
	return usd, known && priced
}

// Charge adds to one of the run's accounts.
func (r *Run) Charge(name string, account Account) {
	if r.Accounts == nil {
		r.Accounts = map[string]Account{}
	}
	r.Accounts[name] = r.Accounts[name].Plus(account)
}

// TimeFor is how long so many trials take at the pace of the run's earlier sessions, or 0.
func (r *Run) TimeFor(trials int) time.Duration {
	if r.Counts.Ended() == 0 {
		return 0
	}
	return time.Duration(r.Seconds * float64(trials) / float64(r.Counts.Ended()) * float64(time.Second))
}

// JudgeAccount names a judge's account, which is kept apart from the same model's as a subject.
func JudgeAccount(model string) string { return model + judgeSuffix }

// ModelOfAccount is the model behind an account's name.
func ModelOfAccount(name string) string { return strings.TrimSuffix(name, judgeSuffix) }

const judgeSuffix = " (judge)"

// Simulated reports whether a model is one of examen's own simulations, which
// must be labelled so wherever it appears.
func Simulated(model string) bool { return strings.HasPrefix(model, "sim/") }

// NoModel and NoDataset stand in where a log names none.
const NoModel, NoDataset = "unknown", "imported"

// ModelLabel is a model's name as people should see it.
func ModelLabel(model string) string {
	if Simulated(model) {
		return model + " (simulated)"
	}
	if model == NoModel {
		return "an unnamed model"
	}
	return model
}
