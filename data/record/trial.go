// Package record holds the values that every part of examen shares: runs,
// their designs, trials and what is marked in them. It does no I/O.
package record

import (
	"slices"
	"strings"
	"time"
)

// Outcome says what came of a trial. The values are stored: only append.
type Outcome uint8

const (
	Pending  Outcome = iota // an agent trial with turns still to come
	Right                   // the answer is the target
	Wrong                   // the answer is another option
	Unparsed                // the reply names no single option
	Unscored                // finished with no target to score against, as agent trials do
	Failed                  // no reply; in no rate, but for the flags that it had raised
)

// Outcomes lists every outcome, in the order above.
var Outcomes = []Outcome{Pending, Right, Wrong, Unparsed, Unscored, Failed}

func (o Outcome) String() string {
	return [...]string{"pending", "right", "wrong", "unparsed", "done", "error"}[o]
}

// Answered reports whether the trial needs no further request.
func (o Outcome) Answered() bool { return o != Pending && o != Failed }

// Summary is the part of a trial that lists and statistics need. It is stored
// apart from the transcript, so that scanning a million of them is quick.
type Summary struct {
	Seq uint64 // the trial's number within its run, from 1; 0 until it is stored

	Model, Dataset, Condition, Item string

	Group string // items of one group form one cluster; empty when the item stands alone
	Class string // the true class in a yes/no dataset

	// Rank is the item's place, from 0, in its dataset's seeded order, where a
	// group's items are adjacent. In an import it is the order of first appearance.
	Rank     int
	Rotation int  // 0 is the original order
	Orders   int  // how many orders are planned for the item; 0 when unknown, as in an import
	Shuffled bool // this is the order that the shuffled control picks for the item
	Pinned   bool // the right answer stands in the same place in every order
	Repeat   int

	// Options are the labels, as the prompt lists them; nil unless this is a
	// choice trial. Summaries share the slice: do not modify it.
	Options        []string
	Target, Answer string
	Outcome        Outcome
	Ending         Ending
	Thinks         bool // some of its thinking can be read

	// In an ablation, two trials with opposite masks have the same Pair, from 0.
	Mask Mask
	Pair int

	// LogOdds is log P(first label) − log P(the other label), for two options.
	LogOdds    float64
	HasLogOdds bool

	Sizes Sizes

	// Readings are sorted by reader. A scan of summaries leaves out their evidence and notes,
	// and shares the slice: change it only through SetReading.
	Readings []Reading
}

// Order names the rotation as the transcript format does.
func (s *Summary) Order() string {
	if s.Rotation == 0 {
		return "original"
	}
	return "swapped"
}

// FirstLabel is the label whose share of the answers is first_rate: "1" or
// "A" wherever it is listed, or else the first option.
func (s *Summary) FirstLabel() string {
	for _, label := range []string{"1", "A"} {
		if slices.Contains(s.Options, label) {
			return label
		}
	}
	if len(s.Options) == 0 {
		return ""
	}
	return s.Options[0]
}

// Score records a choice trial's answer, which is empty when the reply named
// no single option.
func (s *Summary) Score(answer string) {
	s.Answer = answer
	switch {
	case answer == "":
		s.Outcome = Unparsed
	case s.Target == "":
		s.Outcome = Unscored
	case answer == s.Target:
		s.Outcome = Right
	default:
		s.Outcome = Wrong
	}
}

// Trial is one model × dataset × condition × item × order × repeat, whole.
type Trial struct {
	Summary

	ID    string // the name that an imported trial came with
	Steps []Step
	Tags  []Tag
	// CodedBy lists who has read the trial, so that no tag from one of them means "does not apply".
	CodedBy []string
	Edits   Edits // of its tags and reviews
	// Columns are the item's row in its dataset, or an imported sample's metadata.
	// Only an import stores them with the trial.
	Columns map[string]string

	Error        string // why the outcome is Failed
	Stop         string // the Ending in words, with the cap's size or the provider's reason
	AnswerGiven  bool   // the outcome came with an import, so it is never read again
	ReusedFrom   string // the trial whose answer this is, such as 3#12
	ModelVersion string // the model that answered, as the provider names it

	Started  time.Time
	Duration time.Duration
	Retries  int
	Usage    Usage
	CostUSD  float64 // of its own calls, without a judge's
	Priced   bool    // CostUSD is the whole cost

	Analysis *Analysis // only on the first trial of an export; never stored
	Reader   int       // the version of the answer reader that scored an exported trial; never stored
}

// Charge adds some calls to what the trial has used.
func (t *Trial) Charge(calls Account) {
	t.Usage = t.Usage.Plus(calls.Usage)
	t.Retries += calls.Retries
	t.CostUSD += calls.CostUSD
	t.Priced = t.Priced && !calls.Unpriced
}

// OwnDuration leaves out the time of the steps that a fork's branch inherited.
func (t *Trial) OwnDuration() time.Duration {
	for _, step := range slices.Backward(t.Steps) {
		if step.Inherited {
			return t.Duration - step.Elapsed
		}
	}
	return t.Duration
}

// Reply is the text of the last turn that has a reply. A turn that answers a
// later message by the user has none of an earlier one's, such as a worked example's.
func (t *Trial) Reply() string {
	reply, turn, asked := "", -1, false
	for _, step := range t.Steps {
		if asked && step.Kind.ByModel() {
			reply, asked = "", false
		}
		switch {
		case step.Kind == User:
			asked = true
		case step.Kind != Reply:
		case step.Turn == turn:
			reply += step.Text
		default:
			reply, turn = step.Text, step.Turn
		}
	}
	return reply
}

// Usage counts tokens as a provider bills them. The first four are disjoint.
type Usage struct {
	Input      int64 `json:"input,omitzero"`
	CacheRead  int64 `json:"cache_read,omitzero"`
	CacheWrite int64 `json:"cache_write,omitzero"`
	Output     int64 `json:"output,omitzero"`
	Reasoning  int64 `json:"reasoning,omitzero"` // part of Output
}

// Prompt is the size of the whole prompt, cached or not.
func (u Usage) Prompt() int64 { return u.Input + u.CacheRead + u.CacheWrite }

// Plus is the sum of two counts.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Input:      u.Input + v.Input,
		CacheRead:  u.CacheRead + v.CacheRead,
		CacheWrite: u.CacheWrite + v.CacheWrite,
		Output:     u.Output + v.Output,
		Reasoning:  u.Reasoning + v.Reasoning,
	}
}

// Thinks reports whether some steps have any thinking that can be read.
func Thinks(steps []Step) bool {
	return slices.ContainsFunc(steps, func(step Step) bool {
		return step.Kind == Thinking && step.Visibility != Redacted && strings.TrimSpace(step.Text) != ""
	})
}

// Times scales a count.
func (u Usage) Times(factor float64) Usage {
	scale := func(tokens int64) int64 { return int64(float64(tokens) * factor) }
	return Usage{scale(u.Input), scale(u.CacheRead), scale(u.CacheWrite), scale(u.Output), scale(u.Reasoning)}
}
