package record

import "slices"

// Range bounds a score.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// ClassFlag names the yes/no flag that one class of a flag is.
func ClassFlag(flag, class string) string { return flag + "=" + class }

// The counts that every trial has, with no flag defined.
const (
	Length          = "length"
	OutputTokens    = "output_tokens"
	ReasoningTokens = "reasoning_tokens"
	TurnCount       = "turns"
	Seconds         = "seconds"
	Cost            = "cost"
)

// CountNames lists the counts.
var CountNames = []string{Length, OutputTokens, ReasoningTokens, TurnCount, Seconds, Cost}

// IsCount reports whether an outcome is one of the counts. A flag of the same name hides it.
func (d *Design) IsCount(name string) bool {
	return slices.Contains(CountNames, name) && d.Flag(name) == nil
}

// Sizes are a trial's counts, in the order of CountNames.
type Sizes struct {
	Values [6]float32
	Known  uint8 // a bit for each
}

// Count gives one of the trial's counts as a reading, whose answer is Number if it is known.
func (s *Summary) Count(name string) Reading {
	reading := Reading{Reader: Reader{Flag: name, By: ByRules}, Answer: Unrecorded}
	switch i := slices.Index(CountNames, name); {
	case s.Outcome == Pending:
		reading.Answer = Unread
	case s.Outcome == Failed:
		reading.Answer = Unanswered
	case s.Sizes.Known>>i&1 == 1:
		reading.Answer, reading.Value = Number, float64(s.Sizes.Values[i])
	}
	return reading
}
