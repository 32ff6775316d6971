package assess

import (
	"examen/data/record"
)

// upTo is a trial as it stood before the user's message after a flag's turn. Its steps keep
// their numbers, so evidence holds for the whole. It is nil if the trial never came so far.
func (a *Assessor) upTo(f *flag, t *record.Trial) *record.Trial {
	if f.Turn == 0 {
		return t
	}
	answered, speaking := 0, false
	for i, step := range t.Steps {
		switch {
		case step.Kind.ByModel() && !speaking:
			answered, speaking = answered+1, true
		case step.Kind == record.User && speaking && answered == f.Turn:
			earlier := *t
			earlier.Steps, earlier.Ending, earlier.AnswerGiven = t.Steps[:i:i], record.Finished, false
			earlier.Outcome, earlier.Thinks = record.Unscored, record.Thinks(earlier.Steps)
			a.score(&earlier)
			return &earlier
		case step.Kind == record.User:
			speaking = false
		}
	}
	if answered < f.Turn {
		return nil
	}
	return t
}

// negated has a flag's yes and no change places, if it asks for that. What is unknown stays so.
func (f *flag) negated(found record.Reading) record.Reading {
	if f.Not && found.Answer.Known() {
		found.Answer, found.Evidence = record.YesIf(found.Answer == record.No), nil
	}
	return found
}
