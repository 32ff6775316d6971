package contrast

import (
	"slices"

	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// Measure gives each trial a number.
type Measure struct {
	Read func(c *tally.Cell, item int32, t *tally.Trial) Value
	// Stratum places a question, or leaves it out. Without it, all questions weigh the same.
	Stratum func(it *tally.Item, orders Orders) (_ Stratum, counts bool)
}

// Value is what one trial gives. In this order its fields fit four words, which Go keeps in registers.
type Value struct {
	Number float64
	Cause  Cause // why it gave no answer, if it gave none
	Counts bool  // the measure is about this trial
	Shown  bool  // Number stands in the report's figures, although there was no answer
}

// Known is the value of a trial that the measure is about, if it counts.
func Known(counts, yes bool) Value { return Value{Number: float64(stats.Count(yes)), Counts: counts} }

// Orders has a bit for each order in which both sides were asked a question, and for each that counts.
type Orders struct{ Asked, Counted uint32 }

// Outcome is what a comparison is about.
type Outcome struct {
	Measures []Measure
	Figures  []Figure // beginning with Main
	Rule     Rule
	// Range bounds the measures. Without one, the margin is a share of the baseline's mean.
	Range *record.Range
	// AnyOrder lets the figures show every trial that has ended. Otherwise they stop at the first
	// gap in the schedule, since how long a trial takes may depend on its outcome.
	AnyOrder bool
}

// Figure is a weighted sum of the changes in an outcome's measures.
type Figure struct {
	Weights  []float64 // by measure
	Share    float64   // of the comparison's error rate
	Strategy *stats.Strategy
}

// isBlend reports whether the figure takes one measure from another.
func (f Figure) isBlend() bool { return slices.Min(f.Weights) < 0 }

// Rate is the range of a measure that is 0 or 1.
var Rate = &record.Range{Low: 0, High: 1}

// Simple is the outcome of one measure.
func Simple(m Measure, bounds *record.Range) Outcome {
	change := Figure{Weights: []float64{1}, Share: 1, Strategy: stats.Steady}
	return Outcome{Measures: []Measure{m}, Figures: []Figure{change}, Rule: Plain, Range: bounds}
}

// Cause says why a trial gave no answer: one of these, or the name of a record.Ending.
type Cause string

const (
	Error       Cause = "error"
	Unparsed    Cause = "unparsed"
	NoReasoning Cause = "no_reasoning"
	JudgeFailed Cause = "judge_failed"
	Unread      Cause = "unread"
	Disputed    Cause = "disputed"
	Unrecorded  Cause = "unrecorded"
	Undecided   Cause = "undecided"
	Suspected   Cause = "unread_suspects"
	CheckNotRun Cause = "check_not_run"
)

var answerCauses = map[record.Answer]Cause{
	record.Unread: Unread, record.NoReasoning: NoReasoning, record.JudgeFailed: JudgeFailed,
	record.Disputed: Disputed, record.Unrecorded: Unrecorded, record.Undecided: Undecided,
	record.Suspected: Suspected, record.CheckNotRun: CheckNotRun,
}

// CauseOf names an ending as a cause.
func CauseOf(ending record.Ending) Cause { return Cause(ending.String()) }

// Lost is the value of a trial that gave nothing to read.
func Lost(t *tally.Trial) Value {
	switch {
	case t.Ending != record.Finished:
		return Value{Counts: true, Cause: CauseOf(t.Ending)}
	case t.Outcome == record.Failed:
		return Value{Counts: true, Cause: Error}
	}
	return Value{Counts: true, Cause: Unparsed}
}

// Reading measures a flag, a class, a score or a count, by its name in reports.
func Reading(name string) Measure {
	var of *tally.Tally // each run numbers its columns in its own way
	var column tally.Column
	return Measure{Read: func(c *tally.Cell, _ int32, t *tally.Trial) Value {
		if c.Tally != of {
			of, column = c.Tally, c.Tally.Column(name)
		}
		answer := c.Answer(t, column)
		switch {
		case t.Outcome == record.Pending, answer == record.Excluded:
			return Value{}
		case t.Outcome == record.Failed && answer != record.Yes, answer == record.Unanswered:
			lost := Lost(t)
			lost.Number = c.Number(t, column)
			return lost
		case answer == record.Number:
			return Value{Number: c.Number(t, column), Counts: true}
		case answer.Known():
			return Known(true, answer == record.Yes)
		default:
			return Value{Counts: true, Cause: answerCauses[answer]}
		}
	}}
}
