// Package ask has the screens that go through one flag of a run: one that tries a question on
// a sample of trials, and one that lists a flag's moments and has a codebook drafted from them.
package ask

import (
	"examen/data/record"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/trial"
	"examen/ui/dashboard/widget"
	"examen/ui/wording"
)

// Asker opens the screens for others.
type Asker struct {
	Shell       screen.Shell
	Tasks       *task.Runner
	Runs        *state.Runs
	Jobs        *state.Jobs
	Open        func(trial.Place, trial.List)
	ShowResults func(run string)
	// Drafted is told that the codebook has new labels, and which screen was waiting for them.
	Drafted func(from screen.Screen)

	typed string // the last new question, which is offered again if it was never asked
}

// Keys are for a screen that is about a run, which may be nil.
func (a *Asker) Keys(run *record.Run) []widget.Key {
	if run == nil {
		return nil
	}
	return []widget.Key{
		widget.Bind("A", "ask", func() { a.ask(run) }).When(!run.Status.Live() && run.Counts.Answered > 0),
		widget.Bind("X", "excuses", func() { a.pickFlag(run) }).When(a.raised(run) != nil),
	}
}

// raised lists the flags that some trial has, the most severe first.
func (a *Asker) raised(run *record.Run) (names []string) {
	for _, name := range caption.FlagNames(run, a.Runs.Flags(run.ID)) {
		if run.Counts.Flags[name]+run.Counts.Scores[name] > 0 {
			names = append(names, name)
		}
	}
	return names
}

func (a *Asker) pickFlag(run *record.Run) {
	names := a.raised(run)
	p := &widget.Picker{Title: "The moments of which flag?", One: func(flag string) { a.showMoments(run.ID, flag) }}
	for _, name := range names {
		trials := wording.Counted(run.Counts.Flags[name]+run.Counts.Scores[name], "trial")
		p.Choices = append(p.Choices, widget.Choice{Value: name, Note: trials})
	}
	if len(names) == 1 {
		p.One(names[0])
	} else {
		a.Shell.Ask(p)
	}
}
