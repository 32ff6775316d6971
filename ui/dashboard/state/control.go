package state

import (
	"context"
	"maps"
	"slices"

	"examen/data/record"
	"examen/runner"
	"examen/runner/plan"
	"examen/runner/provider/sim"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/wording"
)

func resuming(run string, options plan.Options) Planner {
	return func(ctx context.Context, lab *runner.Lab) (*plan.Plan, error) {
		return lab.PlanResume(ctx, run, options)
	}
}

// Keys pause, stop and resume a run, whichever process holds it.
func (j *Jobs) Keys(run *record.Run) []widget.Key {
	working := j.Of(run.ID) != nil || run.Status.Live() && run.Kind.Recorded()
	if run.Kind == record.WatchRun {
		return j.watchKeys(run, working)
	}
	if !working {
		unfinished := run.Status == record.Stopped || run.Counts.Errors > 0
		return []widget.Key{widget.Bind("r", "resume", func() { j.resume(run) }).When(unfinished && run.Kind.Asked())}
	}
	paused := run.Wanted == record.Paused
	pause := func() { j.signal(run, record.Paused, "pauses once the replies in flight are in") }
	return []widget.Key{
		widget.Bind("p", "pause", pause).When(!paused),
		widget.Bind("p", "resume", func() { j.signal(run, record.Running, "goes on") }, "p", "r").When(paused),
		widget.Bind("s", "stop", func() { j.stop(run) }),
	}
}

func (j *Jobs) stop(run *record.Run) {
	const stopping = "is stopping"
	own := j.Of(run.ID)
	if own != nil {
		own.Stop()
		j.Shell.Say("Run " + run.ID + " " + stopping + ".")
		return
	}
	j.signal(run, record.Stopped, stopping)
}

func (j *Jobs) signal(run *record.Run, wanted record.Status, effect string) {
	j.Tasks.Write(func(_ context.Context, lab *runner.Lab) error { return lab.Signal(run.ID, wanted) }, func() {
		j.Runs.Reload(func() { j.Shell.Say("Run " + run.ID + " " + effect + ".") })
	})
}

func (j *Jobs) resume(run *record.Run) {
	options := plan.Options{Command: j.Command(run.ID)}
	if !run.OverBudget {
		j.Launch(resuming(run.ID, options))
		return
	}
	prompt := "The run stopped at " + wording.Cost(run) + ". Give a larger budget in dollars, or none."
	screen.AskNumber(j.Shell, "Budget", prompt, 0, func(usd float64) {
		options.Budget = usd
		j.Launch(resuming(run.ID, options))
	})
}

// SuggestedModels is the work of listing the models that can be used at once.
func SuggestedModels(ctx context.Context, lab *runner.Lab) ([]string, error) {
	return lab.SuggestedModels(ctx), nil
}

// AskJudge asks for a model, and then launches what is planned for it.
func (j *Jobs) AskJudge(run *record.Run, title, prompt string, planner func(model string) Planner) {
	j.PickJudge(run, title, prompt, func(model string) { j.Launch(planner(model)) })
}

// Judge offers to have a model read a run for akrasia.
func (j *Jobs) Judge(run *record.Run) {
	title := "Judge run " + run.ID
	if own := j.Of(run.ID); own != nil && own.Watch() != nil {
		j.appointJudge(own, run, title)
		return
	}
	j.AskJudge(run, title, "The model that will read the trials, as provider/name.", func(model string) Planner {
		return func(ctx context.Context, lab *runner.Lab) (*plan.Plan, error) {
			return lab.PlanJudge(ctx, run.ID, plan.Options{Judge: model})
		}
	})
}

// PickJudge asks for a model.
func (j *Jobs) PickJudge(run *record.Run, title, prompt string, then func(model string)) {
	task.Do(j.Tasks, SuggestedModels, func(models []string) {
		models = slices.DeleteFunc(models, record.Simulated)
		if len(run.Models) > 0 && record.Simulated(run.Models[0]) {
			models = append(models, sim.Judge)
		}
		for _, used := range slices.Sorted(maps.Keys(run.Accounts)) { // the run's own judges come first
			if model := record.ModelOfAccount(used); model != used {
				others := slices.DeleteFunc(models, func(other string) bool { return other == model })
				models = slices.Insert(others, 0, model)
			}
		}
		choices := widget.Choices(models...)
		j.Shell.Ask(&widget.Picker{Title: title, Prompt: prompt, Choices: choices, Free: true, One: func(model string) {
			if model != "" {
				then(model)
			}
		}})
	})
}
