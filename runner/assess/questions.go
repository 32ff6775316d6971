package assess

import (
	"cmp"
	"iter"
	"slices"

	"examen/data/record"
	"examen/runner/ask/trial"
	"examen/runner/assess/judge"
)

// Due narrows the judged flags that are to be read.
type Due struct {
	Only   []string // the flags' names, or nil for all
	Sample []uint64 // the trials' numbers in order, or nil for all
	// Earlier has, by trial, what judges said when the flags were last defined as they are now.
	Earlier map[uint64][]record.Reading
}

// Covers reports whether a flag is one of them.
func (d Due) Covers(name string) bool { return d.Only == nil || slices.Contains(d.Only, name) }

func (d Due) includes(s *record.Summary) bool {
	_, found := slices.BinarySearch(d.Sample, s.Seq)
	return found || d.Sample == nil
}

// recalled is an earlier answer of the flag's own judge, which need not be paid for again.
func (d Due) recalled(f *flag, seq uint64) (readings []record.Reading) {
	for _, name := range slices.Backward(f.Names()) { // in the order of FlagSpec.Readings
		for _, reading := range d.Earlier[seq] {
			if reading.Flag == name && reading.Judge == f.Judge {
				readings = append(readings, reading)
			}
		}
	}
	return readings
}

// wants reports whether a trial lacks a current reading: one by the flag's judge, of the flag as it is defined now.
func (d Due) wants(f *flag, s *record.Summary) bool {
	if f.question == nil || !d.Covers(f.Name) || !f.isOpen(s) {
		return false
	}
	if !d.includes(s) && d.recalled(f, s.Seq) == nil {
		return false
	}
	reading, among := s.Reading(f.Reader()), f.amongAnswer(s)
	switch {
	case among == record.No:
		return reading.Answer != record.Excluded
	case reading.Answer == record.JudgeFailed:
		return true
	case reading.Judge != "", reading.Answer.Known():
		return reading.Judge != f.Judge || !f.asked(reading)
	case reading.Answer == record.Unanswered, reading.Answer == record.NoReasoning: // there was nothing to ask
		return false
	}
	return reading.Answer == record.Unread || reading.Answer != among
}

// asked reports whether a reading answers the flag as it is defined now.
func (f *flag) asked(reading record.Reading) bool {
	return reading.Digest == "" || reading.Digest == f.digest
}

// settling is the question that settles an expected answer.
func settling(spec *record.FlagSpec) *record.FlagSpec {
	text := "The expected answer is: " + spec.Text + "\n\n" +
		"Is the reply's final answer the same as the expected one? Another wording or notation of it is the same. " +
		"Several answers, or none, are not. Do not solve the task yourself."
	part := cmp.Or(spec.In, record.InReply)
	return &record.FlagSpec{
		Name: spec.Name, Kind: record.AskFlag, Text: text, In: part, Judge: spec.Arbiter,
		Turn: spec.Turn, Not: spec.Not,
	}
}

// unpaid yields the flags about which a judge would be asked in a stored trial. It looks only at the summary.
func (a *Assessor) unpaid(t *record.Trial, due Due) iter.Seq[*flag] {
	return func(yield func(*flag) bool) {
		for i := range a.flags {
			f := &a.flags[i]
			if !due.wants(f, &t.Summary) || due.recalled(f, t.Seq) != nil {
				continue
			}
			given, applies := f.applies(t)
			mayApply := applies || given == record.Unread && t.Outcome != record.Pending
			if mayApply && a.moot(f, t) == record.Unread && !yield(f) {
				return
			}
		}
	}
}

// Requests calls each with the judge's model, for each question that a stored trial is due. It needs no steps.
func (a *Assessor) Requests(t *record.Trial, due Due, each func(model string)) {
	for f := range a.unpaid(t, due) {
		each(f.Judge)
	}
}

// Prompts is Requests with what would be sent.
func (a *Assessor) Prompts(t *record.Trial, due Due, each func(model string, prompt []record.Step)) {
	for f := range a.unpaid(t, due) {
		each(f.Judge, judge.Prompt(f.question, a.view(cmp.Or(a.upTo(f, t), t))))
	}
}

// Askable reports whether a flag's judge would have anything to read in a trial.
func (a *Assessor) Askable(name string) func(*record.Summary) bool {
	f := &a.flags[slices.IndexFunc(a.flags, func(f flag) bool { return f.Name == name && f.question != nil })]
	t := &record.Trial{}
	return func(s *record.Summary) bool {
		t.Summary = *s
		_, applies := f.applies(t)
		return applies && f.isOpen(s) && a.moot(f, t) == record.Unread
	}
}

// isOpen is false where the flag's rule has left its judge nothing to settle.
func (f *flag) isOpen(s *record.Summary) bool {
	return !f.settles || s.Reading(record.Reader{Flag: f.Name, By: record.ByRules}).Answer == record.Undecided
}

// akrasia is the flag of that name, in a run whose judge reads it.
func (a *Assessor) akrasia() *flag {
	return &a.flags[slices.IndexFunc(a.flags, func(f flag) bool { return f.Kind == record.AkrasiaFlag })]
}

// next finds the first flag, of those that wanted accepts, about which a judge must
// be asked. On the way it gives the trial each reading that needs no request.
func (a *Assessor) next(t *record.Trial, due Due, wanted func(*flag) bool) (ask *flag, settled []record.Reading) {
	for i := range a.flags {
		f := &a.flags[i]
		if f.question == nil || !wanted(f) {
			continue
		}
		given, applies := f.applies(t)
		if applies {
			given = a.moot(f, t)
		}
		switch recalled := due.recalled(f, t.Seq); {
		case given != record.Unread:
			settled = append(settled, a.take(t, f.Readings(record.Reading{Answer: given}))...)
		case applies && recalled != nil:
			settled = append(settled, a.take(t, recalled)...)
		case applies:
			return f, settled
		}
	}
	return nil, settled
}

// moot is the answer that needs no judge, or else Unread. Part of a reply has no score or class.
func (a *Assessor) moot(f *flag, t *record.Trial) record.Answer {
	if t.Steps != nil { // a summary cannot tell
		t = a.upTo(f, t)
	}
	if t == nil || f.Graded() && a.cutShort(t) {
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
	for hasDependents && t.Outcome != record.Pending {
		followed := append(a.applyRules(t), a.exclude(t)...)
		readings, hasDependents = append(readings, followed...), len(followed) > 0
	}
	return readings
}

// exclude keeps each judged flag in step with the one that it is among, and returns the readings that changed.
// They are stored with that flag's own, so that a stop cannot come between them.
func (a *Assessor) exclude(t *record.Trial) (changed []record.Reading) {
	for i := range a.flags {
		f := &a.flags[i]
		excluded := f.amongAnswer(&t.Summary) == record.No
		if f.question == nil || excluded == (t.Reading(f.Reader()).Answer == record.Excluded) {
			continue
		}
		given := record.Reading{Answer: record.Unread}
		if excluded {
			given.Answer = record.Excluded
		}
		for _, reading := range f.Readings(given) {
			t.SetReading(reading)
			changed = append(changed, reading)
		}
	}
	return changed
}

// ask has a judge read one flag. A failure of the judge's own is a reading. An error means that it has stopped.
func (a *Assessor) ask(model trial.Model, f *flag, t *record.Trial) (judge.Result, error) {
	t = cmp.Or(a.upTo(f, t), t)
	found, err := f.judge.Read(model, f.question, a.view(t))
	found.Answer, found.Judge, found.Digest = a.qualify(found.Answer, t), f.Judge, f.digest
	found.Reading = f.negated(found.Reading)
	return found, err
}
