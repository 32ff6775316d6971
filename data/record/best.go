package record

// Best is the plan of a search for the best condition. Every contender is asked the first
// items, until it falls behind. Only the winner and the baseline are asked the rest.
type Best struct {
	By       string `json:"by"`       // the outcome that chooses
	Choosing int    `json:"choosing"` // how many items come first
	// Rounds has how many items each contender has been asked when those that trail are dropped.
	Rounds []int `json:"rounds"`
}

// Race is how far that search has come.
type Race struct {
	Decided int            `json:"decided"`           // of the rounds
	Dropped map[string]int `json:"dropped,omitempty"` // those that are asked no more in choosing, with their items
	Winner  string         `json:"winner,omitempty"`
}

// Asks reports whether a contender is asked the item of some rank. Until there
// is a winner, the items that will measure it are asked of none.
func (r Race) Asks(plan *Best, condition string, rank int) bool {
	if rank >= plan.Choosing {
		return condition == r.Winner
	}
	items, dropped := r.Dropped[condition]
	return !dropped || rank < items
}
