package state

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"examen/runner"
	"examen/runner/dispatch/spend"
	"examen/runner/plan"
	"examen/ui/dashboard/screen"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
	"examen/ui/wording"
)

// Planner checks and prices some work: a new run, a resume, a judge.
type Planner = task.Work[*plan.Plan]

// Jobs starts, controls and ends the work of this process.
type Jobs struct {
	Shell    screen.Shell
	Tasks    *task.Runner
	Runs     *Runs
	Started  func()           // its run is then the current one
	Finished func(run string) // with nothing wrong

	running   map[string]job
	agents    map[string]agent // by run, also once its job has ended
	stopping  bool
	questions []func()
}

type job struct {
	*runner.Job
	rest Planner           // of what it leaves undone
	then func(*runner.Job) // if it ends well, in place of Finished; may be nil
}

// Follow takes on a job that adds to a run's trials.
func (j *Jobs) Follow(started *runner.Job) {
	j.add(job{Job: started, rest: resuming(started.ID, started.Options())})
	j.agents[started.ID] = agent{started.Options().Command, started.Watch()}
}

func (j *Jobs) add(started job) {
	if j.running == nil {
		j.running, j.agents = map[string]job{}, map[string]agent{}
	}
	j.running[started.ID] = started
	if j.stopping {
		started.Stop()
	}
}

// Of is nil unless this process is working on the run.
func (j *Jobs) Of(run string) *runner.Job { return j.running[run].Job }

// Count is how many are under way.
func (j *Jobs) Count() int { return len(j.running) }

// Launch plans some work and starts it, asking first where that needs consent.
func (j *Jobs) Launch(planner Planner) {
	task.Do(j.Tasks, planner, func(p *plan.Plan) {
		if p.OnlyJudges() {
			j.confirm(p, func() { j.start(p, planner) })
		} else {
			j.Start(p, false)
		}
	})
}

// Read has a judge work while the screen stays as it is. It asks first, unless there is nothing to pay for.
func (j *Jobs) Read(planner Planner, began func(*plan.Plan), ended func(*runner.Job)) {
	task.Do(j.Tasks, planner, func(p *plan.Plan) {
		start := func() {
			j.begin(p, func(started *runner.Job) {
				j.add(job{started, planner, ended})
				j.Runs.Reload(func() { began(p) })
			})
		}
		if p.Estimate.Total().Trials == 0 {
			start()
		} else {
			j.confirm(p, start)
		}
	})
}

// Offer plans a new run, and starts it if the person agrees to its size.
func (j *Jobs) Offer(planner Planner) {
	task.Do(j.Tasks, planner, func(p *plan.Plan) { j.Start(p, true) })
}

// Start begins a plan that asks trials. It asks first if the plan needs consent, or if told to.
func (j *Jobs) Start(p *plan.Plan, ask bool) {
	if ask || p.Consent() != "" {
		j.confirm(p, func() { j.start(p, nil) })
	} else {
		j.start(p, nil)
	}
}

func (j *Jobs) confirm(p *plan.Plan, yes func()) {
	text := wording.Estimate(p) + "."
	if p.Run.Parent != "" && p.Run.ID == "" { // no form has shown these
		text = strings.Join(append([]string{p.Run.Study + ": " + text}, p.Warnings...), "\n\n")
	}
	if p.Consent() != "" {
		text += "\n\nNote that " + p.Consent() + "."
	}
	j.Shell.Ask(widget.Confirm("Go ahead?", text, yes))
}

// start is given the planner of a plan that only judges, which no resume would go on with.
func (j *Jobs) start(p *plan.Plan, again Planner) {
	j.begin(p, func(started *runner.Job) {
		if p.OnlyJudges() {
			j.add(job{Job: started, rest: again})
		} else {
			j.Follow(started)
		}
		j.Runs.Reload(func() {
			j.Runs.Select(started.ID)
			j.Started()
		})
	})
}

func (j *Jobs) begin(p *plan.Plan, then func(*runner.Job)) {
	if !j.stopping {
		start := func(ctx context.Context, lab *runner.Lab) (*runner.Job, error) { return lab.Start(ctx, p) }
		task.Do(j.Tasks, start, then)
	}
}

// Refresh tells of the jobs that have ended.
func (j *Jobs) Refresh() {
	for id, job := range j.running {
		select {
		case <-job.Done():
			delete(j.running, id)
			j.ended(job)
		default:
		}
	}
}

func (j *Jobs) ended(job job) {
	_, err := job.Wait()
	run, judging := "Run "+job.ID, job.Progress().Judging
	switch {
	case errors.Is(err, spend.ErrCeiling):
		j.Shell.Warn(run + " stopped, as it costs far more than its estimate. The Runs screen asks whether to go on.")
		j.questions = append(j.questions, func() { j.askToGoOn(job) })
	case errors.Is(err, runner.ErrStopped) && job.OnlyJudges():
		j.Shell.Say("The judge stopped. Its answers are kept, and asking again reads the rest.")
	case errors.Is(err, runner.ErrStopped):
		j.Shell.Say(run + " stopped. Resume it with r.")
	case err != nil:
		j.Shell.Warn(run + " stopped: " + err.Error())
		j.questions = append(j.questions, func() { j.Shell.Ask(widget.Inform(run+" stopped", err.Error())) })
	case exitStatus(job.Watch()) != 0:
		j.Shell.Warn(fmt.Sprintf("Your agent exited with status %d. Press O for its output.", exitStatus(job.Watch())))
	case judging.Failed > 0:
		const unusable = "%s is done, but the judge gave no usable verdict on %d of %d trials."
		j.Shell.Warn(fmt.Sprintf(unusable, run, judging.Failed, judging.Offered))
	case job.then != nil:
		job.then(job.Job)
	default:
		j.Shell.Say(run + " is done.")
		j.Finished(job.ID)
	}
}

func (j *Jobs) askToGoOn(ended job) {
	if j.Runs.Find(ended.ID) == nil || j.Of(ended.ID) != nil {
		return
	}
	task.Do(j.Tasks, ended.rest, func(p *plan.Plan) {
		text := fmt.Sprintf("It has cost %s so far, much more than its estimate, and has stopped. "+
			"Every answer is stored.\n\nThe rest is %s.", wording.Dollars(p.Run.Cost()), wording.Estimate(p))
		j.Shell.Ask(widget.Confirm("Go on with run "+ended.ID+"?", text, func() { j.start(p, ended.rest) }))
	})
}

// AskNext shows the oldest dialog that an ended job has left. Nobody asked for
// it, so call this only where no key that is meant for the screen could answer it.
func (j *Jobs) AskNext() {
	if len(j.questions) == 0 || j.stopping {
		return
	}
	ask := j.questions[0]
	j.questions = j.questions[1:]
	ask()
}

// StopAll has each job, and any that is starting, store the replies in flight and end.
func (j *Jobs) StopAll() {
	j.stopping = true
	for _, job := range j.running {
		job.Stop()
	}
}

// AbortAll gives up the replies in flight.
func (j *Jobs) AbortAll() {
	for _, job := range j.running {
		job.Abort()
	}
}

// Wait blocks until every job has ended, so it is not for Update.
func (j *Jobs) Wait() {
	for _, job := range j.running {
		<-job.Done()
	}
}
