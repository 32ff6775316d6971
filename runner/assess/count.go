package assess

import (
	"time"
	"unicode/utf8"

	"examen/data/record"
)

// Count gives a trial that has ended its counts. Those of a fork's branch leave out what it inherited.
func (a *Assessor) Count(t *record.Trial) {
	t.Sizes = record.Sizes{}
	own := ownPart(t.Steps)
	if !t.Outcome.Answered() || own.turns == 0 {
		return
	}
	t.Sizes.Set(record.TurnCount, float64(own.turns))
	if t.Ending != record.TokenCap {
		t.Sizes.Set(record.Length, float64(a.length(t)))
	}
	hasUsage := t.Usage != record.Usage{}
	if hasUsage {
		t.Sizes.Set(record.OutputTokens, float64(t.Usage.Output))
	}
	// Some providers do not say how much of the output was thinking.
	if t.Usage.Reasoning > 0 || hasUsage && !own.thinks {
		t.Sizes.Set(record.ReasoningTokens, float64(t.Usage.Reasoning))
	}
	if t.Duration > own.began {
		t.Sizes.Set(record.Seconds, (t.Duration - own.began).Seconds())
	}
	if t.Priced {
		t.Sizes.Set(record.Cost, t.CostUSD)
	}
}

func (a *Assessor) length(t *record.Trial) (characters int) {
	for _, step := range a.view(t).Scored(record.Reply) {
		if !step.Inherited {
			characters += utf8.RuneCountInString(step.Text)
		}
	}
	return characters
}

// part describes the steps that a trial did not inherit.
type part struct {
	began  time.Duration
	turns  int
	thinks bool
}

func ownPart(steps []record.Step) (own part) {
	turn := -1
	for _, step := range steps {
		switch {
		case step.Inherited:
			own.began = step.Elapsed
		case step.Kind.ByModel() && step.Turn != turn:
			own.turns, turn = own.turns+1, step.Turn
		}
		own.thinks = own.thinks || step.Kind == record.Thinking && !step.Inherited
	}
	return own
}
