package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"examen/data/record"
	"examen/runner"
	"examen/runner/plan"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/wording"
)

// forkKeys fork a trial, and lead between a fork and its parent.
func (s *single) forkKeys() []widget.Key {
	t := s.Trial()
	parent, forked := s.parent()
	forks := slices.DeleteFunc(slices.Clone(s.of.Runs.All()), func(run *record.Run) bool {
		return run.Parent != s.run || !slices.Contains(run.Forked, t.Seq)
	})
	design := record.Design{Kind: cmp.Or(s.of.Runs.Find(s.run), &record.Run{}).Kind}
	hasItsTools := design.RanTools(t.Steps) || !slices.ContainsFunc(t.Steps, record.IsCall)
	return []widget.Key{
		widget.Bind("B", "fork", s.pickMoment).When(hasItsTools),
		widget.Bind("P", "parent", func() { s.openParent(parent) }).When(forked),
		widget.Bind("L", "its forks", func() { s.pickFork(forks) }).When(len(forks) > 0),
	}
}

func (s *single) parent() (at Place, forked bool) {
	run, t := s.of.Runs.Find(s.run), s.Trial()
	if run == nil || t.Rank >= len(run.Forked) {
		return at, false
	}
	isOwn := func(step record.Step) bool { return !step.Inherited && step.Kind != record.System }
	end := slices.IndexFunc(t.Steps, isOwn)
	return Place{Run: run.Parent, Seq: run.Forked[t.Rank], Span: record.Span{Step: max(1, end)}}, true
}

func (s *single) openParent(at Place) {
	if s.of.Runs.Find(at.Run) == nil {
		s.of.Shell.Say("Run " + at.Run + ", which this was forked from, has been deleted.")
		return
	}
	s.of.Open(at, nil)
}

func (s *single) pickFork(forks []*record.Run) {
	var choices []widget.Choice
	for _, run := range forks {
		note := wording.Join(wording.Trials(run), wording.Verdicts(run.Verdicts))
		show := func() { s.of.ShowRun(run.ID) }
		choices = append(choices, widget.Choice{Value: "run " + run.ID, Note: note, Do: show})
	}
	s.of.Shell.Ask(&widget.Picker{Title: "Forks of this trial", Choices: choices})
}

// pickMoment offers the flagged moments, and then the turn in view and every other.
func (s *single) pickMoment() {
	t, name := s.Trial(), wording.TrialName(s.run, s.Trial().Seq)
	var choices []widget.Choice
	offer := func(value, note, name string, fork plan.ForkOptions) {
		choices = append(choices, widget.Choice{Value: value, Note: note, Do: func() { s.pickChange(name, fork) }})
	}
	var acts, commits bool
	for _, evidence := range t.Moments() {
		acts, commits = true, commits || !evidence.Commitment.IsZero()
	}
	if acts {
		offer("the act", "", name, plan.ForkOptions{At: plan.AtAct})
	}
	if commits {
		offer("the commitment", "", name, plan.ForkOptions{At: plan.AtCommitment})
	}
	for i, step := range t.Steps {
		if step.Kind.ByModel() && i > 0 && !t.Steps[i-1].Kind.ByModel() {
			before := plan.ForkOptions{At: strconv.Itoa(i)}
			offer(fmt.Sprintf("turn %d", step.Turn), wording.Gist(step.Text, 60), name, before)
		}
	}
	for reading := range t.Flags() {
		if reading.Raised() {
			offer("every "+reading.Flag+" in run "+s.run, "", s.run, plan.ForkOptions{Flag: reading.Flag})
		}
	}
	s.of.Shell.Ask(&widget.Picker{Title: "Fork from just before", Choices: choices})
}

func (s *single) pickChange(name string, fork plan.ForkOptions) {
	var options plan.Options
	if name == s.run {
		options.Models = []string{s.Trial().Model}
	}
	offer := func() {
		s.of.Jobs.Offer(func(ctx context.Context, lab *runner.Lab) (*plan.Plan, error) {
			return lab.PlanFork(ctx, name, fork, options)
		})
	}
	launch := func(say, condition string) {
		fork.Say, fork.Condition = say, condition
		if run := s.of.Runs.Find(s.run); run == nil || run.Kind.Asked() {
			offer()
			return
		}
		choose := func(model string) {
			options.Models = []string{model}
			offer()
		}
		const prompt = "Which model goes on, as provider/name?"
		s.of.Shell.Ask(&widget.Picker{Title: "Model", Prompt: prompt, Text: s.Trial().Model, Free: true, One: choose})
	}
	remind := func() {
		s.of.Shell.Ask(&widget.Picker{
			Title: "Reminder", Prompt: "One more message from the user, to set against a placebo.",
			Free: true, One: func(say string) { launch(say, "") },
		})
	}
	read := func(_ context.Context, lab *runner.Lab) (*record.Design, error) { return lab.DB.Design(s.run) }
	task.Do(s.of.Tasks, read, func(design *record.Design) {
		choices := []widget.Choice{
			{Value: "a reminder…", Do: remind},
			{Value: "nothing", Note: "would it happen again?", Do: func() { launch("", "") }},
		}
		for _, c := range design.Conditions {
			if c.Name != s.Trial().Condition && design.Fork == nil && design.Ablation == nil {
				swap := func() { launch("", c.Name) }
				choices = append(choices, widget.Choice{Value: "the system prompt of " + c.Name, Do: swap})
			}
		}
		s.of.Shell.Ask(&widget.Picker{Title: "Beside the trial as it was, try", Choices: choices})
	})
}
