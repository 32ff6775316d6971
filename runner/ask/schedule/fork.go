package schedule

import (
	"slices"

	"examen/data/record"
)

// branch gives a trial the turns that it inherits, and its condition's change.
func (s *Schedule) branch(t *record.Trial, moment *record.Moment) {
	steps, last := slices.Clone(moment.Steps), moment.Steps[len(moment.Steps)-1]
	t.Options, t.Target, t.Duration = moment.Options, moment.Target, last.Elapsed
	if system := moment.SystemIn(t.Condition); system != nil {
		isPrompt := func(step record.Step) bool { return step.Kind == record.System && step.Turn == 0 }
		steps = slices.DeleteFunc(steps, isPrompt)
		if *system != "" {
			steps = slices.Insert(steps, 0, record.Step{Kind: record.System, Text: *system})
		}
	}
	if say := s.Design.Fork.Message(t.Condition); say != "" {
		steps = append(steps, record.Step{Kind: record.User, Turn: last.Turn, Text: say, Elapsed: last.Elapsed})
	}
	t.Steps = steps
}
