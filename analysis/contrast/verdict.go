// Package contrast makes every verdict. Each trial gives a number, a comparison is a
// set of weights over the questions' means, and Decide says what its evidence shows.
// No verdict depends on how an unanswered trial is counted, or on when anyone looked.
package contrast

import (
	"math"
	"slices"

	"examen/analysis/stats"
)

// Verdict is what a comparison shows.
type Verdict string

const (
	Higher     Verdict = "higher"
	Lower      Verdict = "lower"
	None       Verdict = "none" // any change is within the margin
	Unclear    Verdict = "unclear"
	Incomplete Verdict = "incomplete" // it depends on the trials that gave no answer

	// These are for accuracy.
	Gain      Verdict = "gain"
	Loss      Verdict = "loss"
	Artifact  Verdict = "artifact"
	Unchecked Verdict = "unchecked" // no right answer was moved
)

// IsEffect reports whether the verdict says that the sides differ.
func (v Verdict) IsEffect() bool {
	return v == Higher || v == Lower || v == Gain || v == Loss || v == Artifact
}

// Counting is a way to treat the trials that gave no answer.
type Counting int

const (
	AsShown Counting = iota // left out, unless the measure gives them a number
	AsNo                    // the least that the measure can be, on both sides alike
	AsYes                   // the most
	// AsUnchanged counts no change where either side has no answer. It catches two
	// sides that lose equal shares of trials, but on different questions.
	AsUnchanged
	AsLost // 1 for a trial with no answer and 0 for any other, to compare the losses themselves
	Countings
)

// Deciding are the ways in which a verdict must hold, since unanswered trials are seldom a random sample.
var Deciding = []Counting{AsNo, AsYes, AsUnchanged}

// Main is the figure that every outcome has: the change in its measure.
const Main = 0

// Hypothesis says that a figure lies above 0 (Side +1) or below it (Side −1).
type Hypothesis struct {
	Figure, Side int
	// Nearly allows it to fall short of 0 by less than the margin.
	Nearly bool
}

// hypothesesAbout lists a figure's hypotheses, each at its index.
func hypothesesAbout(figure int) [4]Hypothesis {
	return [...]Hypothesis{{figure, +1, false}, {figure, +1, true}, {figure, -1, false}, {figure, -1, true}}
}

func (h Hypothesis) index() int { return 1 - h.Side + stats.Count(h.Nearly) }

// P is the two-sided p-value with which Student's test supports a hypothesis.
func (h Hypothesis) P(mean stats.Mean, margin float64) float64 {
	if h.Nearly {
		mean.Step = 1 // a question that has not been met may change by any amount
	}
	return mean.Beyond(h.threshold(margin), h.Side)
}

func (h Hypothesis) threshold(margin float64) float64 {
	if h.Nearly {
		return -float64(h.Side) * margin
	}
	return 0
}

// Facts are what a rule goes by.
type Facts struct {
	Holds     func(Hypothesis) bool
	Estimates []float64 // by figure
	Margin    float64
	Patient   bool // more trials are planned, so a verdict may wait for them
}

// Side is +1 or −1 when a figure is established to lie on that side of 0, and otherwise 0.
func (f Facts) Side(figure int) int {
	for _, side := range [...]int{+1, -1} {
		if f.Holds(Hypothesis{Figure: figure, Side: side}) {
			return side
		}
	}
	return 0
}

// Small reports whether a figure is established to lie within the margin.
func (f Facts) Small(figure int) bool {
	return f.Holds(Hypothesis{figure, +1, true}) && f.Holds(Hypothesis{figure, -1, true})
}

// Rule gives the verdict that some facts support.
type Rule func(Facts) Verdict

// Plain is the rule for any outcome but accuracy, whose own builds on it.
func Plain(f Facts) Verdict {
	if f.Small(Main) {
		return None
	}
	if f.Patient && math.Abs(f.Estimates[Main]) < f.Margin { // it may yet prove to be none
		return Unclear
	}
	return [...]Verdict{Lower, Unclear, Higher}[1+f.Side(Main)]
}

// Evidence is all that a verdict rests on. Its figures are shares of the outcome's scale.
type Evidence struct {
	Holds     func(Counting, Hypothesis) bool
	Estimates []float64
	Patient   bool
	Final     bool // no trial is on its way
	Margin    float64
	Questions int
	// Missing is the share of comparisons that lack an answer on either side.
	Missing float64
	// AsNo and AsYes are the main figure in those ways of counting.
	AsNo, AsYes float64
}

const (
	mostMissingForNone = 0.1
	// Past this share, more questions are no cure. A live run waits for a few before it says so.
	mostMissing, leastQuestions = 0.5, 30
)

// Facts are those that hold in all of some ways of counting.
func (e *Evidence) Facts(countings ...Counting) Facts {
	holds := func(h Hypothesis) bool {
		for _, counting := range countings {
			if !e.Holds(counting, h) {
				return false
			}
		}
		return true
	}
	return Facts{holds, e.Estimates, e.Margin, e.Patient}
}

// Decide gives the verdict that holds however the unanswered trials are counted.
func Decide(rule Rule, e *Evidence) Verdict {
	verdict := rule(e.Facts(Deciding...))
	mostlyMissing := e.Missing > mostMissing && (e.Final || e.Questions >= leastQuestions)
	isEffectOneWay := func(c Counting) bool { return rule(e.Facts(c)).IsEffect() }
	switch {
	case e.Missing == 0, verdict.IsEffect():
		return verdict
	case verdict == None && e.Missing <= mostMissingForNone:
		return None
	case verdict == None, mostlyMissing, e.lossesExplain(), e.Final && slices.ContainsFunc(Deciding, isEffectOneWay):
		return Incomplete
	}
	return verdict
}

// uneven reports whether the sides clearly lose different shares of their trials.
func (e *Evidence) uneven() bool { return e.Facts(AsLost).Side(Main) != 0 }

// lossesExplain reports whether the sides differ in their unanswered trials by enough
// to account for the change: counted one way or the other, little or none is left.
func (e *Evidence) lossesExplain() bool {
	gap := math.Abs(e.AsYes - e.AsNo)
	return gap >= e.Margin && min(math.Abs(e.AsNo), math.Abs(e.AsYes)) <= gap/2+1e-9 && e.uneven()
}
