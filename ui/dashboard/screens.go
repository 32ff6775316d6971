package dashboard

import (
	"time"

	"examen/data/record"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/ask"
	"examen/ui/dashboard/browse"
	"examen/ui/dashboard/coding"
	"examen/ui/dashboard/live"
	"examen/ui/dashboard/output"
	"examen/ui/dashboard/results"
	"examen/ui/dashboard/review"
	"examen/ui/dashboard/runs"
	"examen/ui/dashboard/save"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/state"
	"examen/ui/dashboard/tags"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/trial"
	"examen/ui/report"
)

type tabID int

const (
	runsTab tabID = iota
	liveTab
	resultsTab
	browseTab
	tagsTab
	reviewTab
)

type tab struct {
	name   string
	screen screen.Screen
	ofRun  bool // it is about the current run
}

// newApp makes the screens, and hands each what it needs.
func newApp(config Config, list state.List) *app {
	lab := *config.Lab
	lab.Materials.Progress = nil // it would print over the screen

	a := &app{db: lab.DB, setClipboard: clipboardOf(config.Output)}
	a.tasks = task.NewRunner(&lab, a)
	a.runs = state.NewRuns(a.tasks, list, a.refreshScreen)
	a.jobs = &state.Jobs{Shell: a, Tasks: a.tasks, Runs: a.runs, Started: a.started, Finished: a.finished}
	figures := state.NewFigures(a.tasks, query.View{})
	coder := coding.New(config.Coder, a, a.tasks)
	saver := &save.Saver{Shell: a, Tasks: a.tasks, Version: config.Version}
	showRun := func(id string) {
		a.runs.Select(id)
		a.show(resultsTab)
	}
	trials := &trial.Opener{Shell: a, Tasks: a.tasks, Runs: a.runs, Jobs: a.jobs, Coder: coder, ShowRun: showRun}

	asker := &ask.Asker{Shell: a, Tasks: a.tasks, Runs: a.runs, Jobs: a.jobs, Open: trials.Open, ShowResults: showRun}
	asker.Drafted = func(from screen.Screen) {
		coder.Reread()
		if a.screen() == from && a.dialog == nil {
			a.show(tagsTab)
		}
	}
	browser := browse.New(browse.Config{
		Shell: a, Tasks: a.tasks, Runs: a.runs, Edits: coder.Edits, Open: trials.Open, SideBySide: trials.SideBySide,
		Export: saver.Selection, Asking: asker.Keys,
	})
	listTrials := func(q query.Query) {
		from := a.place
		browser.List(q, func() { a.goTo(from) })
		a.show(browseTab)
	}
	a.search = func() {
		a.show(browseTab)
		browser.Search()
	}

	reviewer := &review.Screen{
		Shell: a, Tasks: a.tasks, Runs: a.runs, Coder: coder, Read: trials.Read, ShowResults: a.showing(resultsTab),
	}
	code := func() {
		reviewer.Code()
		a.show(reviewTab)
	}

	a.tabs = []tab{
		runsTab: {"Runs", &runs.Screen{
			Shell: a, Tasks: a.tasks, Runs: a.runs, Jobs: a.jobs, Figures: figures,
			ShowLive: a.showing(liveTab), ShowResults: a.showing(resultsTab), Browse: listTrials, Export: saver.Run,
			Asking:  asker.Keys,
			Compare: func(doc report.Document) { a.Open(results.Comparison(doc, listTrials)) },
		}, true},
		liveTab: {"Live", &live.Screen{
			Shell: a, Tasks: a.tasks, Runs: a.runs, Jobs: a.jobs, Figures: figures, Open: trials.Open,
		}, true},
		resultsTab: {"Results", &results.Screen{
			Shell: a, Tasks: a.tasks, Runs: a.runs, Jobs: a.jobs, Figures: figures,
			Browse: listTrials, Export: saver.Run, Asking: asker.Keys,
		}, true},
		browseTab: {"Browse", browser, false},
		tagsTab: {"Tags", &tags.Screen{
			Shell: a, Tasks: a.tasks, Runs: a.runs, Jobs: a.jobs, Coder: coder,
			Open: trials.Open, Offer: saver.Offer, Code: code,
		}, false},
		reviewTab: {"Review", reviewer, true},
	}

	if config.Job != nil {
		a.openOn(config.Job)
	}
	return a
}

func (a *app) openOn(job *runner.Job) {
	a.jobs.Follow(job)
	a.runs.Select(job.ID)
	if a.tab = liveTab; job.Progress().Run.Kind == record.AblationRun {
		a.tab = resultsTab
	}
	if w := job.Watch(); w != nil && !w.HasCommand() {
		used := func() bool { return job.Progress().InFlight+job.Progress().Run.Counts.Stored > 0 }
		a.opened = []screen.Screen{&output.Screen{Shell: a, Watch: w, Until: used}}
	}
}

func (a *app) showing(id tabID) func() { return func() { a.show(id) } }

// started shows what there is to watch: trials, or an ablation's prompt as it fills in.
func (a *app) started() {
	if run := a.runs.Current(); run != nil && run.Kind == record.AblationRun {
		a.show(resultsTab)
	} else {
		a.show(liveTab)
	}
}

// finished takes someone who is only looking on to the verdicts. A watch has none.
func (a *app) finished(run string) {
	const untouched = 3 * time.Second
	current := a.runs.Current()
	watching := a.tab == liveTab && len(a.opened) == 0 && a.dialog == nil && time.Since(a.lastInput) > untouched
	if watching && current != nil && current.ID == run && current.Kind != record.WatchRun {
		a.show(resultsTab)
	}
}
