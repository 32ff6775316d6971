package record

import (
	"slices"
	"time"
)

// Account is what one model was sent, and what it cost.
type Account struct {
	Usage    Usage   `json:"usage,omitzero"`
	CostUSD  float64 `json:"cost_usd,omitempty"`
	Unpriced bool    `json:"unpriced,omitempty"` // CostUSD is not the whole cost
	// DoubtfulUSD is what broken requests may have cost beyond the estimate that CostUSD has for them.
	DoubtfulUSD float64  `json:"doubtful_usd,omitempty"`
	DearestUSD  float64  `json:"dearest_usd,omitempty"` // of one request
	Replies     int      `json:"replies,omitempty"`     // that came whole
	Retries     int      `json:"retries,omitempty"`
	Versions    []string `json:"versions,omitempty"` // as the provider names them
	Sent        string   `json:"sent,omitempty"`     // the settings that really went out
	Notes       []string `json:"notes,omitempty"`    // such as a setting that the model refused
}

// Plus is the account after a later one is added to it.
func (a Account) Plus(later Account) Account {
	a.Usage = a.Usage.Plus(later.Usage)
	a.CostUSD += later.CostUSD
	a.Unpriced = a.Unpriced || later.Unpriced
	a.DoubtfulUSD += later.DoubtfulUSD
	a.DearestUSD = max(a.DearestUSD, later.DearestUSD)
	a.Replies += later.Replies
	a.Retries += later.Retries
	a.Versions = union(a.Versions, later.Versions)
	a.Notes = union(a.Notes, later.Notes)
	if later.Sent != "" {
		a.Sent = later.Sent
	}
	return a
}

// union merges two lists up to a limit, since a server can name a new version in every reply.
func union(list, more []string) []string {
	const most = 20
	for _, text := range more {
		if text != "" && len(list) < most && !slices.Contains(list, text) {
			list = append(slices.Clip(list), text)
		}
	}
	return list
}

// Batch is a set of trials sent to a provider's batch API. It is stored before
// it is sent, so that a crash cannot have it sent twice.
type Batch struct {
	Token   string    `json:"token"`
	ID      string    `json:"id,omitempty"` // the provider's; empty until it has confirmed the batch
	Model   string    `json:"model"`
	Created time.Time `json:"created"`
	Slots   []int     `json:"slots"`              // which of the model's trials it holds
	HeldUSD float64   `json:"held_usd,omitempty"` // the most that it can cost
	Gone    bool      `json:"gone,omitempty"`     // the provider has deleted its results
	Sent    string    `json:"sent,omitempty"`     // as in an Account, when it was submitted
	Notes   []string  `json:"notes,omitempty"`
}
