// Package filter picks trials by what their summaries say.
package filter

import (
	"cmp"
	"hash/maphash"
	"slices"

	"examen/data/record"
)

// Filter keeps the trials that fit every field that is set.
type Filter struct {
	Model, Dataset, Item string
	Conditions           []string
	Order                string // one of Orders
	Outcome              string // as record.Outcome names it, or FirstLabel
	Flag                 string // AnyFlag, a name that reports give a flag or a count, or what ParseFlag took
	Answer               Answer // to Flag
	comparison           comparison
	Pattern              Pattern
}

// FirstLabel is the outcome of answering "1", or the first letter.
const FirstLabel = "first label"

// Orders are the values that a filter knows.
var Orders = []string{"original", "swapped", "shuffled"}

// And fills the fields that f leaves open from g.
func (f Filter) And(g Filter) Filter {
	if f.Conditions == nil {
		f.Conditions = g.Conditions
	}
	if f.Flag == "" {
		f.Flag, f.Answer, f.comparison = g.Flag, g.Answer, g.comparison
	}
	f.Model, f.Dataset, f.Item = cmp.Or(f.Model, g.Model), cmp.Or(f.Dataset, g.Dataset), cmp.Or(f.Item, g.Item)
	f.Order, f.Outcome, f.Pattern = cmp.Or(f.Order, g.Order), cmp.Or(f.Outcome, g.Outcome), cmp.Or(f.Pattern, g.Pattern)
	return f
}

// Keeps tests all but Pattern, which depends on other trials: see Patterns.
func (f *Filter) Keeps(s *record.Summary) bool {
	inOrder := f.Order == "" || f.Order == s.Order() || f.Order == "shuffled" && s.Shuffled
	return inOrder && f.inScope(s) && f.hasOutcome(s) && (f.Flag == "" || f.hasFlag(s))
}

func (f *Filter) hasOutcome(s *record.Summary) bool {
	if f.Outcome == FirstLabel {
		return s.Answer != "" && s.Answer == s.FirstLabel()
	}
	return f.Outcome == "" || f.Outcome == s.Outcome.String()
}

func (f *Filter) inScope(s *record.Summary) bool {
	return (f.Model == "" || f.Model == s.Model) && (f.Dataset == "" || f.Dataset == s.Dataset) &&
		(f.Item == "" || f.Item == s.Item) && (f.Conditions == nil || slices.Contains(f.Conditions, s.Condition))
}

// Pattern is how an item's answers stand to one another. An answer has flipped
// when it is right in one place and wrong in another.
type Pattern string

const (
	FlippedByCondition Pattern = "flipped between conditions"
	FlippedByOrder     Pattern = "flipped between orders"
	RightInBoth        Pattern = "right in every order"
	WrongInBoth        Pattern = "wrong in every order"
	AlwaysFirst        Pattern = "always the first label"
	AlwaysOther        Pattern = "never the first label"
)

// AllPatterns lists the patterns.
var AllPatterns = []Pattern{FlippedByCondition, FlippedByOrder, RightInBoth, WrongInBoth, AlwaysFirst, AlwaysOther}

// Patterns tests a filter's Pattern, once it has seen all of a run's trials.
type Patterns struct {
	filter Filter
	seed   maphash.Seed
	items  map[uint64]seen
}

type seen uint8

const (
	right seen = 1 << iota
	wrong
	first
	other
	unparsed
	original
	swapped
)

// NewPatterns starts with no trial seen.
func NewPatterns(f Filter) *Patterns {
	return &Patterns{filter: f, seed: maphash.MakeSeed(), items: map[uint64]seen{}}
}

// key is the same for the trials that the pattern compares.
func (p *Patterns) key(s *record.Summary) uint64 {
	key := struct {
		model, dataset, item, condition string
		rotation, repeat                int
	}{model: s.Model, dataset: s.Dataset, item: s.Item}
	switch p.filter.Pattern {
	case FlippedByCondition:
		key.rotation, key.repeat = s.Rotation, s.Repeat
	case FlippedByOrder:
		key.condition, key.repeat = s.Condition, s.Repeat
	default:
		key.condition = s.Condition
	}
	return maphash.Comparable(p.seed, key)
}

// Add takes note of a trial.
func (p *Patterns) Add(s *record.Summary) {
	if !p.filter.inScope(s) || !s.Outcome.Answered() {
		return
	}
	either := func(test bool, yes, no seen) seen {
		if test {
			return yes
		}
		return no
	}
	facts := unparsed
	if s.Outcome == record.Right || s.Outcome == record.Wrong {
		facts = either(s.Outcome == record.Right, right, wrong) | either(s.Answer == s.FirstLabel(), first, other)
	}
	p.items[p.key(s)] |= facts | either(s.Rotation == 0, original, swapped)
}

// Keeps reports whether the trial's item shows the pattern.
func (p *Patterns) Keeps(s *record.Summary) bool {
	facts := p.items[p.key(s)]
	never := func(fact seen) bool { return facts&(fact|unparsed|original|swapped) == original|swapped }
	switch p.filter.Pattern {
	case RightInBoth:
		return never(wrong)
	case WrongInBoth:
		return never(right)
	case AlwaysFirst:
		return never(other)
	case AlwaysOther:
		return never(first)
	}
	return facts&(right|wrong) == right|wrong
}
