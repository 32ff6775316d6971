package state

import (
	"cmp"
	"context"

	"examen/data/record"
	"examen/runner"
	"examen/runner/watch"
	"examen/ui/dashboard/output"
	"examen/ui/dashboard/widget"
	"examen/ui/wording"
)

// agent is what the database does not keep of the user's own. Either part may be nil.
type agent struct {
	command []string
	watch   *watch.Watch
}

// Command is the one that a run's trials were given in this process, or nil.
func (j *Jobs) Command(run string) []string { return j.agents[run].command }

func exitStatus(w *watch.Watch) (status int) {
	if w != nil {
		status, _ = w.Status()
	}
	return status
}

// watchKeys have no pause, since the agent never waits for examen.
func (j *Jobs) watchKeys(run *record.Run, working bool) []widget.Key {
	w, own := j.agents[run.ID].watch, j.Of(run.ID) != nil
	shows := "addresses"
	if w != nil && w.HasCommand() {
		shows = "output"
	}
	canRead := w != nil && (own || w.HasCommand())
	stop := func() {
		j.Shell.Ask(widget.Confirm("Stop run "+run.ID+"?", cmp.Or(j.cutsOff(run.ID), cutOff), func() { j.stop(run) }))
	}
	return []widget.Key{
		widget.Bind("O", shows, func() { j.Shell.Open(&output.Screen{Shell: j.Shell, Watch: w}) }).When(canRead),
		widget.Bind("J", "judge", func() { j.Judge(run) }).When(own && run.Judge == "" || !working),
		widget.Bind("s", "stop", stop).When(working),
		widget.Bind("r", "resume judging", func() { j.resume(run) }).When(!working && run.Status == record.Stopped),
	}
}

const cutOff = "Any agent that uses this watch will be cut off from its model. Every turn so far is kept."

// cutsOff says what the end of a job would do to the user's agent, if anything.
func (j *Jobs) cutsOff(run string) string {
	w := j.agents[run].watch
	switch {
	case w == nil, j.Of(run) == nil:
		return ""
	case !w.HasCommand():
		return cutOff
	case w.Running():
		return "Your agent is still running, and will be stopped. Every turn so far is kept."
	}
	return ""
}

// QuitCutsOff says what quitting would do to the user's agent, if anything.
func (j *Jobs) QuitCutsOff() (warning string) {
	for run := range j.running {
		warning = cmp.Or(warning, j.cutsOff(run))
	}
	return warning
}

func (j *Jobs) appointJudge(own *runner.Job, run *record.Run, title string) {
	prompt := "The model that will read each conversation, as provider/name. It stops before it could spend " +
		wording.Dollars(cmp.Or(run.Budget, run.Ceiling), true) + "."
	j.PickJudge(run, title, prompt, func(model string) {
		appoint := func(ctx context.Context, _ *runner.Lab) error { return own.AppointJudge(ctx, model) }
		j.Tasks.Write(appoint, func() {
			j.Runs.Reload(func() { j.Shell.Say(model + " now reads run " + run.ID + ".") })
		})
	})
}
