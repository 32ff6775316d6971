package results

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"examen/analysis/ablation"
	"examen/analysis/stats"
	"examen/data/record"
)

// Ablation is what a run found about a condition's text as a whole.
type Ablation struct {
	Run       string `json:"run"` // that had the condition
	Condition string `json:"condition"`
	// Measure is accuracy, the outcome's name, or "lean", which is toward the answer or class Lean.
	Measure     string        `json:"measure"`
	Lean        string        `json:"lean,omitempty"`
	LeanIsClass bool          `json:"lean_is_class,omitempty"`
	Numeric     bool          `json:"numeric,omitempty"` // it is a score or a count, and not a rate
	Parent      record.Effect `json:"parent_effect,omitzero"`
	Margin      float64       `json:"margin"`
	ablation.Summary
	// The outcome's level with so much of the text.
	NoText    *FlagRate `json:"no_text,omitempty"`
	Half      *FlagRate `json:"half,omitempty"`
	WholeText *FlagRate `json:"whole_text,omitempty"`

	Sentence string `json:"sentence"`
	Detail   string `json:"-"`
}

// MeasuresLean is the Measure of an ablation that explains an artifact.
const MeasuresLean = "lean"

func measureOf(design *record.Design) string {
	switch {
	case design.Ablation.Lean != "":
		return MeasuresLean
	case design.ComparesFlag():
		return design.Outcome
	}
	return record.Accuracy
}

// ablated is a trial as an ablation takes it.
func ablated(design *record.Design, s *record.Summary) ablation.Trial {
	reading := ablatedReading(design, s)
	t := ablation.Trial{
		Mask:     record.Mask(strings.Clone(string(s.Mask))),
		Anchor:   s.Condition == record.NoText || s.Condition == record.WholeText,
		Question: int32(crc32.ChecksumIEEE([]byte(cmp.Or(s.Group, s.Item)))),
		Answer:   reading.Answer,
		Value:    float64(stats.Count(reading.Answer == record.Yes)),
	}
	of := design.Ablation
	if reading.Answer == record.Number && of.Scale != nil {
		t.Value = (reading.Value - of.Scale.Low) / of.Span()
	}
	return t
}

func ablatedReading(design *record.Design, s *record.Summary) (r record.Reading) {
	of, outcome := design.Ablation, design.Outcome
	switch {
	case s.Outcome == record.Pending:
	case s.Outcome == record.Failed && (of.Lean != "" || !s.Raised(outcome)):
		r.Answer = record.Unanswered
	case of.Lean == "" && design.IsCount(outcome):
		return s.Count(outcome)
	case of.Lean == "" && design.ComparesFlag():
		return s.Named(outcome)
	case s.Outcome == record.Unparsed:
		r.Answer = record.Unanswered
	case of.Lean == "":
		r.Answer = record.YesIf(s.Outcome == record.Right)
	case of.LeanIsClass:
		r.Answer = record.YesIf((s.Class == of.Lean) == (s.Outcome == record.Right))
	default:
		r.Answer = record.YesIf(s.Answer == of.Lean)
	}
	return r
}

// ablatedLevel is the rate or the mean of some trials' values, in the outcome's own unit.
func ablatedLevel(of *record.Ablation, values []float64) *FlagRate {
	each, yes := make([]stats.Observation, len(values)), 0
	for i, value := range values {
		each[i], yes = stats.Observation{Cluster: int32(i), Value: value}, yes+stats.Count(value == 1)
	}
	if of.Scale == nil {
		return &FlagRate{Rate: *stats.Wilson(yes, len(values))}
	}
	mean := stats.Combine(each, []float64{1}).Within(0, max(1, slices.Max(values)))
	e, low := mean.At(stats.Ordinary).Times(of.Span()), of.Scale.Low
	rate := Rate{N: len(values), Value: low + e.Value, Low: low + e.Low, High: low + e.High}
	return &FlagRate{Rate: rate, Numeric: true}
}

// addAblation stands in for the contrasts: halves are drawn at random, and there is nothing to compare between them.
func (a *Analysis) addAblation(report *Report, run *record.Run) {
	design := a.tally.Design
	of := design.Ablation
	report.Contrasts = []Contrast{}
	found := &Ablation{Run: of.Run, Condition: of.Condition, Measure: measureOf(design), Numeric: of.Scale != nil}
	found.Lean, found.LeanIsClass, found.Margin = of.Lean, of.LeanIsClass, of.ScaledMargin()*of.Span()
	found.Parent = of.Parent
	found.Summary, report.Parts = a.ablation.Report(run.Status == record.Done)
	seen := a.ablation
	if seen.NoText != nil && seen.Half != nil {
		found.NoText, found.Half = ablatedLevel(of, seen.NoText), ablatedLevel(of, seen.Half)
		found.WholeText = ablatedLevel(of, seen.WholeText)
	}
	report.Ablation = found
}
