package results

import (
	"cmp"
	"fmt"
	"strings"

	"examen/analysis/choice"
	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// Finding is the result of one comparison, of any kind. Its figures are in the outcome's own unit.
type Finding struct {
	Name    string      `json:"name"`
	Flag    string      `json:"flag,omitempty"`    // the outcome, unless that is accuracy
	Among   string      `json:"among,omitempty"`   // the flag that its trials must have
	Numeric bool        `json:"numeric,omitempty"` // it is a score or a count, and not a rate
	Rise    record.Tone `json:"higher_is,omitempty"`

	Verdict    contrast.Verdict `json:"verdict"`
	Difference *Estimate        `json:"difference,omitempty"`
	// BaselineValue is the second side's mean over the questions. The first side's is that plus the difference.
	BaselineValue float64 `json:"baseline_value"`
	Margin        float64 `json:"margin"`
	// Items are behind the figures, and AllItems behind the verdict too.
	Items    int `json:"items,omitempty"`
	AllItems int `json:"all_items,omitempty"`
	Unpaired int `json:"unpaired_items,omitempty"` // that only one side has
	// OnQuestions is their number when they are so few that the verdict speaks only of them.
	OnQuestions int `json:"on_questions,omitempty"`

	PVerdict *float64 `json:"p_verdict,omitempty"` // allows for every look and comparison, and for unanswered trials
	P        *float64 `json:"p,omitempty"`
	PHolm    *float64 `json:"p_holm,omitempty"`
	Classic
	choice.Change

	Why        contrast.Why         `json:"why,omitempty"`        // it is unclear
	MoreItems  int                  `json:"more_items,omitempty"` // about what it still needs
	Unanswered *contrast.Unanswered `json:"unanswered,omitempty"`
	Reviewed   *Corrected           `json:"reviewed,omitempty"`
	Members    []Member             `json:"members,omitempty"` // of a pool, when they clearly differ
	// Beside is the same comparison by a scenario's checks. Those have an error rate of their own.
	Beside []Finding `json:"beside,omitempty"`

	// Sentence is "Name: Verdict. Detail".
	Sentence string `json:"sentence,omitempty"`
	Detail   string `json:"-"`
	// Judgment says whether the model's judgment changed, its lean, or both.
	Judgment string `json:"judgment,omitempty"`

	// These are dropped once it is concluded.
	comparison contrast.Comparison
	measuring  measuring
}

func newFinding(name string, measuring measuring, c ...contrast.Weights) Finding {
	return Finding{Name: name, Flag: outcomeOf(c[0]), comparison: c, measuring: measuring}
}

// Tone says whether the verdict is welcome. It is empty when that is not known.
func (f *Finding) Tone() record.Tone {
	switch {
	case f.Verdict == contrast.Gain, f.Verdict == contrast.Lower && f.Rise == record.Bad:
		return record.Good
	case f.Verdict == contrast.Loss, f.Verdict == contrast.Lower && f.Rise == record.Good:
		return record.Bad
	case f.Verdict == contrast.Higher:
		return f.Rise
	}
	return ""
}

// Size is the difference, or 0 if there is none.
func (f *Finding) Size() float64 { return cmp.Or(f.Difference, &Estimate{}).Value }

// Questions is "on these 3 questions", when the verdict speaks only of so few.
func (f *Finding) Questions() string {
	if f.OnQuestions < 2 {
		return strings.Repeat("on this question", f.OnQuestions)
	}
	return fmt.Sprintf("on these %d questions", f.OnQuestions)
}

// fill takes a test's result.
func (f *Finding) fill(t *contrast.Test, found *contrast.Finding) {
	w, shown := f.comparison.Terms(), found.Shown
	f.Verdict, f.Why, f.MoreItems, f.Unanswered = found.Verdict, found.Why, found.MoreItems, found.Unanswered
	f.Difference = found.Figures[contrast.Main]
	f.BaselineValue, f.Margin = shown.Baseline*shown.Scale, t.Margin*shown.Scale
	f.Items, f.AllItems, f.Unpaired = shown.Items, found.AllItems, shown.Unpaired
	if shown.ByRepeats {
		f.OnQuestions = shown.Questions
	}
	if f.Verdict != contrast.Unchecked && f.AllItems > 0 {
		f.P, f.PHolm, f.PVerdict = &found.P, &found.PHolm, &found.PVerdict
	}
	level := stats.Level{Alpha: stats.Alpha, Anytime: !found.AsPlanned}
	strict := stats.Level{Alpha: t.Alpha, Anytime: level.Anytime}
	switch {
	case f.Flag != "":
		f.Numeric, f.Rise = t.Outcome.Range != contrast.Rate, toneOfRise(w[0].Tally, f.Flag)
		f.Among = cmp.Or(w[0].Tally.Design.Flag(f.Flag), &record.FlagSpec{}).Among
	case f.measuring == withLeans:
		f.Change = choice.Explain(f.comparison, found, level, strict)
	}
	if f.measuring == withLeans && len(f.comparison) == 1 {
		f.addClassic(t)
		f.Members = members(t, level)
	}
	if f.Flag != "" && f.measuring == withLeans {
		f.correct(t)
	}
	f.comparison = nil
}

// sidesOf gives the cells that are added, and those that are taken away.
func sidesOf(w contrast.Weights) (sides [2][]*tally.Cell) {
	for _, t := range w {
		sides[t.Side()] = append(sides[t.Side()], t.Cell)
	}
	return sides
}
