package assess

import (
	"slices"

	"examen/data/record"
	"examen/runner/judge"
	"examen/runner/trial"
)

// Due says which of a trial's judged flags are to be read. They are those with
// no answer, or on which a judge failed; with Replace, also those that another
// judge answered.
type Due struct {
	Replace bool
	Only    string // a flag's name, or empty for all
}

func (d Due) wants(f *flag, reading record.Reading) bool {
	if f.question == nil || d.Only != "" && f.Name != d.Only {
		return false
	}
	byAnother := d.Replace && reading.Judge != "" && reading.Judge != f.Judge
	return reading.Answer == record.Unread || reading.Answer == record.JudgeFailed || byAnother
}

// Prompts lists what judges would be asked about a stored trial, by the judge's model.
func (a *Assessor) Prompts(t *record.Trial, due Due, each func(model string, prompt []record.Step)) {
	for i := range a.flags {
		f := &a.flags[i]
		given, applies := f.applies(t)
		mayApply := applies || given == record.Unread && t.Outcome != record.Pending
		if due.wants(f, t.Reading(f.Reader())) && mayApply && a.moot(f, t) == record.Unread {
			each(f.Judge, judge.Prompt(f.question, a.view(t)))
		}
	}
}

// next finds the first flag, of those that wanted accepts, about which a judge must
// be asked. On the way it gives the trial each reading that needs no request.
func (a *Assessor) next(t *record.Trial, wanted func(*flag) bool) (ask *flag, settled []record.Reading) {
	for i := range a.flags {
		f := &a.flags[i]
		if f.question == nil || !wanted(f) {
			continue
		}
		given, applies := f.applies(t)
		if applies {
			given = a.moot(f, t)
		}
		switch {
		case given != record.Unread:
			settled = append(settled, a.take(t, f.Readings(record.Reading{Answer: given}))...)
		case applies:
			return f, settled
		}
	}
	return nil, settled
}

// moot is the answer that needs no judge, or else Unread. Part of a reply has no score or class.
func (a *Assessor) moot(f *flag, t *record.Trial) record.Answer {
	if f.Graded() && a.cutShort(t) {
		return record.Unanswered
	}
	return f.question.Moot(a.view(t))
}

// take gives a trial a judge's readings of one flag. It returns those, and the
// readings of any flags that are among them.
func (a *Assessor) take(t *record.Trial, readings []record.Reading) []record.Reading {
	hasDependents := false
	for _, reading := range readings {
		t.SetReading(reading)
		isAmong := func(f flag) bool { return f.Among == reading.Flag }
		hasDependents = hasDependents || slices.ContainsFunc(a.flags, isAmong)
	}
	if t.Outcome == record.Pending || !hasDependents {
		return readings
	}
	return append(a.applyRules(t), readings...)
}

// ask has a judge read one flag. A failure of the judge's own is a reading. An error means that it has stopped.
func (a *Assessor) ask(model trial.Model, f *flag, t *record.Trial) (record.Reading, error) {
	found, err := f.judge.Read(model, f.question, a.view(t))
	found.Answer, found.Judge = a.qualify(found.Answer, t), f.Judge
	return found, err
}
