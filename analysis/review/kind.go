// Package review corrects a flag's rate by people's reviews of a sample. Trials
// are sampled by their kind, which is what the machines said of them, and each
// kind's reviews are weighted by its size (stratified prediction-powered inference).
package review

import (
	"examen/analysis/stats"
	"examen/data/record"
)

// Kind is a set of the bits below.
type Kind uint8

const (
	ByRules Kind = 1 << iota // or by an import
	ByJudge
	OnlySuspect
	Judged // a judge said yes or no
	Kinds  = 1 << iota
)

// Readings gathers what was said of one flag in one trial.
type Readings struct {
	Flag string
	// Yes and Reviews count people's answers.
	Yes, Reviews int

	kind                        Kind
	known, unreadable, excluded bool
	ruled                       bool
}

// Add passes over a reader of another flag.
func (r *Readings) Add(reader record.Reader, answer record.Answer) {
	suspects := reader.Flag == record.Suspect && r.Flag == record.Akrasia
	if reader.Flag != r.Flag && !suspects {
		return
	}
	r.known = r.known || answer.Known()
	r.excluded = r.excluded || answer == record.Excluded
	r.unreadable = r.unreadable || answer == record.Unanswered || answer == record.NoReasoning
	byRules := !suspects && reader.By != record.ByPerson && reader.By != record.ByJudge
	r.ruled = r.ruled || byRules && (answer.Known() || reader.By.OnlyLists())
	yes := answer == record.Yes
	switch {
	case !answer.Known():
	case reader.By == record.ByPerson:
		r.Yes += stats.Count(yes)
		r.Reviews++
	case reader.By == record.ByJudge && yes:
		r.kind |= Judged | ByJudge
	case reader.By == record.ByJudge:
		r.kind |= Judged
	case yes && suspects:
		r.kind |= OnlySuspect
	case yes:
		r.kind |= ByRules
	}
}

// Kind is false for a trial that the flag's rate is not about.
func (r *Readings) Kind(outcome record.Outcome) (kind Kind, counts bool) {
	kind = r.kind
	if kind&(ByRules|ByJudge) != 0 {
		kind &^= OnlySuspect
	}
	ended := outcome.Answered() || outcome == record.Failed && kind.Raised()
	readable := r.known || !r.unreadable && r.Flag != record.Akrasia
	return kind, ended && readable && !r.excluded
}

// Ruled reports whether rules, or an import, said yes or no. They leave a mere suspect unknown.
func (r *Readings) Ruled() bool { return r.ruled && r.kind&(ByRules|OnlySuspect) != OnlySuspect }

// Raised reports whether the flag stands at yes.
func (k Kind) Raised() bool { return k&ByJudge != 0 || k&(ByRules|Judged) == ByRules }
