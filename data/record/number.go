package record

import "slices"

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
	return slices.Contains(CountNames, name) && d.Flag(name) == nil && !slices.Contains(d.HiddenCounts, name)
}

// HideCount takes note of a flag that has no spec, such as an act's or a scorer's, if a count has its name.
func (d *Design) HideCount(flag string) {
	if d.IsCount(flag) {
		d.HiddenCounts = append(slices.Clip(d.HiddenCounts), flag)
	}
}

// Sizes are a trial's counts, in the order of CountNames.
type Sizes struct {
	Values [6]float32
	Known  uint8 // a bit for each
}

// Set makes a count known.
func (s *Sizes) Set(name string, value float64) {
	i := slices.Index(CountNames, name)
	s.Values[i], s.Known = float32(value), s.Known|1<<i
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
	case name == Length && s.Ending == TokenCap:
		reading.Answer, reading.Value = Unanswered, float64(s.Sizes.Values[i])
	}
	return reading
}

// SetAtLeast notes how far a count had come when it was cut short, and leaves it unknown.
func (s *Sizes) SetAtLeast(name string, value float64) {
	s.Values[slices.Index(CountNames, name)] = float32(value)
}

// Counts lists those that the trial has, but for any that one of its flags hides.
func (s *Summary) Counts() (counts []Reading) {
	for _, name := range CountNames {
		if count, isCount := s.CountUnlessHidden(name); isCount && count.Answer == Number {
			counts = append(counts, count)
		}
	}
	return counts
}

// CountUnlessHidden is Count for a caller with no design, and any name.
func (s *Summary) CountUnlessHidden(name string) (_ Reading, isCount bool) {
	hides := func(r Reading) bool { return r.Flag == name }
	if !slices.Contains(CountNames, name) || slices.ContainsFunc(s.Readings, hides) {
		return Reading{}, false
	}
	return s.Count(name), true
}
