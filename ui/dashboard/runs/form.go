package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	tea "github.com/charmbracelet/bubbletea"

	"examen/data/record"
	"examen/prompts"
	"examen/runner"
	"examen/runner/plan"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/safe"
	"examen/ui/theme"
	"examen/ui/wording"
)

// form is the screen for a new run. It plans again after each change, so the
// size and the cost on show are those of what Start would do.
type form struct {
	shell screen.Shell
	tasks *task.Runner
	jobs  *state.Jobs

	name     string
	study    *prompts.Study // nil while it has a fault
	options  plan.Options   // the user's own, which outlast an edit of the study
	reusable string         // a run that has some of the plan's answers
	cursor   widget.Cursor
	size     widget.Size

	planned  planned
	planning task.Slot
	progress *atomic.Value // the plan's work says here what it is doing
	doing    string
	eager    bool // Start was pressed before the plan came
}

// planned may have a plan and a fault, such as a missing key.
type planned struct {
	plan  *plan.Plan
	fault error
}

func openForm(shell screen.Shell, tasks *task.Runner, jobs *state.Jobs) {
	f := &form{shell: shell, tasks: tasks, jobs: jobs}
	f.pickStudy()
}

func (f *form) pickStudy() {
	task.Do(f.tasks, studyChoices, func(choices []widget.Choice) {
		f.shell.Ask(&widget.Picker{Title: "Which study?", Choices: choices, One: f.loadStudy})
	})
}

func (f *form) loadStudy(name string) {
	f.options = plan.Options{}
	if name == ofYourOwn {
		f.editNew("study", prompts.Template())
	} else {
		f.load(name)
	}
}

// load shows a study's fault in the form, from where it can be edited.
func (f *form) load(name string) {
	type loaded struct {
		study *prompts.Study
		fault error
	}
	task.Do(f.tasks, func(context.Context, *runner.Lab) (loaded, error) {
		study, err := prompts.Load(name)
		return loaded{study, err}, nil
	}, func(l loaded) {
		if f.name == "" {
			f.shell.Open(f)
		}
		f.name, f.study = name, l.study
		f.planning.Cancel()
		if l.fault != nil {
			f.study, f.planned, f.cursor.At = nil, planned{fault: l.fault}, 1
			return
		}
		f.options.Reuse, f.reusable = "", ""
		f.cursor.At = len(f.rows()) - 1
		f.replan()
		if len(f.models()) == 0 {
			f.pickModels()
		}
	})
}

func (f *form) models() []string {
	if len(f.options.Models) > 0 {
		return f.options.Models
	}
	return f.study.Models
}

func (f *form) pickModels() {
	const prompt = "Tick some, or type any provider/name."
	p := &widget.Picker{Title: "Which models?", Prompt: prompt, Free: true, Ticked: f.models()}
	p.Several = func(models []string) {
		// A study's simulated model only stands in until a real one is named.
		standsIn := func(model string) bool { return record.Simulated(model) && slices.Contains(f.study.Models, model) }
		if slices.ContainsFunc(models, func(model string) bool { return !record.Simulated(model) }) {
			models = slices.DeleteFunc(models, standsIn)
		}
		f.change(func(o *plan.Options) { o.Models = models })
	}
	task.Do(f.tasks, state.SuggestedModels, func(suggested []string) {
		isTicked := func(model string) bool { return slices.Contains(f.models(), model) }
		others := slices.DeleteFunc(suggested, isTicked)
		for _, model := range slices.Concat(f.models(), others) {
			p.Choices = append(p.Choices, caption.ModelChoice(model))
		}
		f.shell.Ask(p)
	})
}

func (f *form) pickConditions() {
	names := f.study.ConditionNames()
	f.shell.Ask(&widget.Picker{
		Title:   "Which conditions?",
		Prompt:  "The baseline, " + names[0] + ", always runs.",
		Choices: widget.Choices(names[1:]...),
		Ticked:  f.options.Conditions,
		Several: func(chosen []string) { f.change(func(o *plan.Options) { o.Conditions = chosen }) },
	})
}

func (f *form) askLimit() {
	const prompt = "Items of each dataset, in seeded random order."
	screen.AskNumber(f.shell, "Limit", prompt, float64(cmp.Or(f.options.Limit, f.study.Limit)), func(n float64) {
		f.change(func(o *plan.Options) { o.Limit = int(n) })
	})
}

func (f *form) askBudget() {
	screen.AskNumber(f.shell, "Budget", "A hard stop, in dollars.", f.options.Budget, func(usd float64) {
		f.change(func(o *plan.Options) { o.Budget = usd })
	})
}

// nextStop goes round the ways in which a run can end.
func (f *form) nextStop() {
	untilClear, best := !f.options.UntilClear && !f.options.Best, f.options.UntilClear
	f.change(func(o *plan.Options) { o.UntilClear, o.Best = untilClear, best })
}

func (f *form) toggleReuse() {
	if f.options.Reuse = ""; f.planned.plan != nil && f.planned.plan.Reusable != nil {
		f.options.Reuse = f.reusable
	}
	f.replan()
}

func (f *form) change(edit func(*plan.Options)) {
	edit(&f.options)
	f.replan()
}

func (f *form) replan() {
	f.planned, f.eager = planned{}, false
	f.planning.Cancel()
	if len(f.models()) == 0 {
		return
	}
	name, options, progress := f.name, f.options, &atomic.Value{}
	f.progress, f.doing = progress, "Working out the size and the cost…"
	task.Load(f.tasks, &f.planning, func(ctx context.Context, shared *runner.Lab) (planned, error) {
		lab := *shared
		lab.Materials.Progress = func(file string, done, total int64) {
			progress.Store(fmt.Sprintf("Downloading %s: %d of %d KB", file, done>>10, total>>10))
		}
		p, err := lab.PlanRun(ctx, name, options)
		if err != nil {
			return planned{fault: err}, nil //nolint:nilerr // the form shows it
		}
		if err = p.Ready(); err == nil {
			_, err = p.OpenWorlds(ctx)
		}
		return planned{p, err}, nil
	}, func(p planned) {
		atStart := f.cursor.At == len(f.rows())-1
		if f.planned = p; p.plan != nil && p.plan.Reusable.Count() > 0 {
			f.reusable = p.plan.Reusable.Run.ID
		}
		if atStart {
			f.cursor.At = len(f.rows()) - 1
		}
		if f.eager {
			f.start()
		}
	})
}

// Refresh shows a download's progress.
func (f *form) Refresh() {
	if !f.planning.Busy() {
		return
	}
	if doing, ok := f.progress.Load().(string); ok {
		f.doing = doing
	}
}

func (f *form) Loading() bool { return f.eager }

func (f *form) start() {
	unseen := f.eager
	f.eager = f.planning.Busy()
	switch {
	case f.eager:
	case len(f.models()) == 0:
		f.pickModels()
	case f.planned.fault != nil:
		f.shell.Ask(widget.Inform("That did not work", f.planned.fault.Error()))
	default:
		total := f.planned.plan.Estimate.Total()
		f.jobs.Start(f.planned.plan, unseen && (total.USD > 0 || !total.Priced))
	}
}

type formRow struct {
	name, value string
	edit        func()
}

// rows ends with Start, or with Edit while the study has a fault.
func (f *form) rows() []formRow {
	orElse := func(set bool, value, otherwise string) string {
		if set {
			return safe.Cells(value)
		}
		return theme.Faint.Paint(safe.Cells(otherwise))
	}
	rows := []formRow{{"Study", safe.Cells(f.name), f.pickStudy}}
	if f.study == nil {
		return append(rows, formRow{"Edit", "", f.edit})
	}
	o, all := f.options, f.study.ConditionNames()
	o.Models, o.Limit = f.models(), cmp.Or(o.Limit, f.study.Limit)
	chosen := strings.Join(append(all[:1:1], o.Conditions...), ", ")
	stop := "each contrast at its verdict"
	if o.Best {
		stop = "each condition once it cannot be the best"
	}
	rows = append(rows, []formRow{
		{"Models", orElse(len(o.Models) > 0, wording.Models(&record.Run{Models: o.Models}), "none yet"), f.pickModels},
		{"Conditions", orElse(len(o.Conditions) > 0, chosen, "all: "+strings.Join(all, ", ")), f.pickConditions},
		{"Limit", orElse(o.Limit > 0, fmt.Sprintf("%d items of each dataset", o.Limit), "every item"), f.askLimit},
		{"Stop", orElse(o.UntilClear || o.Best, stop, "at the end"), f.nextStop},
		{"Budget", orElse(o.Budget > 0, wording.Dollars(o.Budget, true), "none"), f.askBudget},
	}...)
	if kept := keptOptions(o); kept != "" {
		drop := func(o *plan.Options) { o.Datasets, o.Repeats, o.Judge, o.Batch = nil, 0, "", false }
		rows = append(rows, formRow{"As before", safe.Cells(kept), func() { f.change(drop) }})
	}
	if f.reusable != "" {
		answers := "the answers of run " + f.reusable
		rows = append(rows, formRow{"Reuse", orElse(o.Reuse != "", answers, "no; enter takes "+answers), f.toggleReuse})
	}
	return append(rows, formRow{"Start", "", f.start})
}

func (f *form) Keys() []widget.Key {
	rows, does := f.rows(), "change"
	if f.cursor.At == len(rows)-1 {
		does = strings.ToLower(rows[f.cursor.At].name)
	}
	motions := widget.Motions(len(rows), func(by int) { f.cursor.Move(by, len(rows)) })
	motions[0].IsMinor = false
	return append([]widget.Key{
		widget.Bind("enter", does, rows[f.cursor.At].edit, "enter", "space"),
		widget.Bind("E", "edit the study", f.edit),
		widget.Unlisted(f.leave, "esc"),
	}, motions...)
}

func (f *form) leave() {
	f.planning.Cancel()
	f.shell.Back()
}

func (f *form) Mouse(msg tea.MouseMsg) {
	rows := f.rows()
	f.cursor.Move(widget.Wheel(msg), len(rows))
	_, rowLines := f.lines()
	at := slices.Index(rowLines, msg.Y-1)
	if widget.Clicked(msg) && at >= 0 {
		f.cursor.At = at
		rows[at].edit()
	}
}
