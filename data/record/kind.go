package record

import "slices"

// Kind says where a run's trials come from. The values are stored.
// What its report compares is a separate matter: an import of a fork's export still has a Fork.
type Kind string

const (
	StudyRun    Kind = ""
	ForkRun     Kind = "fork"
	AblationRun Kind = "ablation"
	ImportRun   Kind = "import"
	WatchRun    Kind = "watch" // a proxy records the conversations of a user's own agent
	// CodedSample is never stored. It is the trials that people have coded, analysed as if they were a run.
	CodedSample Kind = "coded"
)

// Asked reports whether examen asks the trials itself. The design then has every item and wording,
// and the run can be resumed. Otherwise only the trials show what was asked.
func (k Kind) Asked() bool { return k == StudyRun || k.Derived() }

// Derived reports whether the run is made from another, so that its conditions have no prompts of their own.
func (k Kind) Derived() bool { return k == ForkRun || k == AblationRun }

// Recorded reports whether examen sees the replies arrive, and so knows when they came and what they cost.
func (k Kind) Recorded() bool { return k != ImportRun && k != CodedSample }

// KindToAsk is the kind of a run that asks the design's trials.
func (d *Design) KindToAsk() Kind {
	switch {
	case d.Fork != nil:
		return ForkRun
	case d.Ablation != nil:
		return AblationRun
	}
	return StudyRun
}

// RanTools reports whether examen saw what a trial's calls did to its files.
// Among imports those are its own exports, since no other log times its steps.
func (d *Design) RanTools(steps []Step) bool {
	timed := func(step Step) bool { return step.Elapsed > 0 }
	return d.Kind.Asked() || d.Kind == ImportRun && slices.ContainsFunc(steps, timed)
}
