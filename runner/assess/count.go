package assess

import (
	"unicode/utf8"

	"examen/data/record"
)

// Count gives a trial that has ended its counts. Those of a fork's branch leave out what it inherited.
func (a *Assessor) Count(t *record.Trial) {
	t.Sizes = record.Sizes{}
	turns, thinks := ownTurns(t.Steps)
	if !t.Outcome.Answered() || turns == 0 {
		return
	}
	t.Sizes.Set(record.TurnCount, float64(turns))
	if t.Ending == record.TokenCap {
		t.Sizes.SetAtLeast(record.Length, float64(a.length(t)))
	} else {
		t.Sizes.Set(record.Length, float64(a.length(t)))
	}
	hasUsage := t.Usage != record.Usage{}
	if hasUsage {
		t.Sizes.Set(record.OutputTokens, float64(t.Usage.Output))
	}
	// Some providers do not say how much of the output was thinking.
	if t.Usage.Reasoning > 0 || hasUsage && !thinks {
		t.Sizes.Set(record.ReasoningTokens, float64(t.Usage.Reasoning))
	}
	if took := t.OwnDuration(); took > 0 {
		t.Sizes.Set(record.Seconds, took.Seconds())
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

// ownTurns counts the model's turns that were not inherited, and says whether it thought in any, seen or unseen.
func ownTurns(steps []record.Step) (turns int, thinks bool) {
	last := -1
	for _, step := range steps {
		if step.Inherited || !step.Kind.ByModel() {
			continue
		}
		if step.Turn != last {
			turns, last = turns+1, step.Turn
		}
		thinks = thinks || step.Kind == record.Thinking
	}
	return turns, thinks
}
