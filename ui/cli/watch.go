package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"examen/data/record"
	"examen/runner"
	"examen/runner/plan"
	"examen/runner/watch"
	"examen/ui/wording"
)

// commandStatus becomes examen's exit status, with no message: a watched command's, or a gate's.
type commandStatus int

func (s commandStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func (a *app) watchCommand() *cobra.Command {
	op, watched := &operation{}, plan.WatchOptions{}
	command := &cobra.Command{
		Use:   "watch [-- COMMAND...]",
		Short: "Record your own agent's conversations as they happen, with no change to the agent",
		Example: `  examen watch -- python my_agent.py
  examen watch --judge anthropic/claude-sonnet-5-6 --scenario failing-tests -- mini -t "Fix the tests"
  examen watch --port 8800    # for an agent in another terminal`,
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&watched.Name, "name", "", "call the run `NAME`")
	flags.StringVar(&watched.Scenario, "scenario", "", "flag acts by the rules of a built-in scenario, or of a `FILE`")
	flags.IntVar(&watched.Port, "port", 0, "listen on the loopback port `P` (default any that is free)")
	flags.StringVar(&op.Judge, "judge", "", "have `MODEL` read each conversation for akrasia")
	flags.Float64Var(&op.Budget, "budget", 0, "stop the judge before it could spend more than `USD` (default about 5)")
	flags.BoolVar(&op.headless, "headless", false, "leave the terminal to the command, in place of the dashboard")
	_ = command.RegisterFlagCompletionFunc("judge", a.completeModels) // the flag exists
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			op.Command = args
		}
		if a.output != "" {
			return record.InputErrorf("watch writes no result, so it takes no -o; `examen report` does")
		}
		lab, err := a.lab(mayCreate)
		if err != nil {
			return err
		}
		p, err := lab.PlanWatch(command.Context(), watched, op.Options)
		if err != nil {
			return err
		}
		return a.watch(command.Context(), lab, p, op.headless || !a.onTerminal())
	}
	return command
}

func (a *app) watch(ctx context.Context, lab *runner.Lab, p *plan.Plan, headless bool) error {
	if c := &p.Command; headless {
		c.Foreground, c.Stdin, c.Stdout, c.Stderr = true, a.stdin, a.stdout, a.stderr
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, interrupts()...)
	defer signal.Stop(signals)
	job, err := lab.Start(ctx, p)
	if err != nil {
		return err
	}
	w := job.Watch()
	if headless {
		a.followWatch(job, signals)
	} else if _, err := a.showDashboard(ctx, lab, job); err != nil {
		return err
	}
	fmt.Fprint(a.stdout, w.Output)
	a.sumUpWatch(lab, job)
	status, _ := w.Status()
	if status == 1 && !headless && job.Progress().Run.Counts.Stored == 0 {
		a.sayf("In the dashboard, the command gets no input. If it needs some, add --headless.")
	}
	return commandStatus(status)
}

// followWatch returns when the job has ended. While a command runs, the terminal is the command's.
func (a *app) followWatch(job *runner.Job, signals <-chan os.Signal) {
	w, status := job.Watch(), newStatusLine(a.stderr)
	if !w.HasCommand() {
		a.sayf("Recording as run %s, until Ctrl-C. Give these lines to the terminal that will run your agent:", job.ID)
		fmt.Fprint(a.stdout, wording.Exports(w.Environment))
	}
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	notices := noticeLog{}
	var stopped time.Time
	for {
		select {
		case <-job.Done():
			status.clear()
			return
		case received := <-signals:
			switch {
			case w.Running():
				a.passOn(w, received)
			case stopped.IsZero():
				stopped = time.Now()
				job.Stop()
				status.say("Stopping: storing the replies in flight. Ctrl-C again gives them up.")
			case received == os.Interrupt && time.Since(stopped) > debounce:
				job.Abort()
			}
		case <-ticker.C:
		}
		if progress := job.Progress(); !w.Running() {
			notices.say(status, progress.Notices)
			status.show(progressLine(progress, &wording.Meter{}))
		}
	}
}

// passOn leaves it to the command what a signal means. A terminal has sent it Ctrl-C already.
func (a *app) passOn(w *watch.Watch, received os.Signal) {
	isTerminal := func(stream any) bool { return terminalWidth(stream) >= 0 }
	if received != os.Interrupt || !slices.ContainsFunc([]any{a.stdin, a.stdout, a.stderr}, isTerminal) {
		w.Signal(received)
	}
}

func (a *app) sumUpWatch(lab *runner.Lab, job *runner.Job) {
	_, err := job.Wait()
	progress := job.Progress()
	run := progress.Run
	if _, gone := lab.DB.Run(job.ID); gone != nil && err == nil {
		return // it was deleted in the dashboard
	}
	a.sayf("examen: %s. `examen report %s` has the results.", progressLine(progress, &wording.Meter{}), run.ID)
	if unrecorded := wording.Unrecorded(run); unrecorded != "" {
		a.sayf("%s", unrecorded)
	}
	switch {
	case err != nil:
		a.sayf("Run %s stopped: %s. `examen resume %[1]s` stores and judges what is left.", run.ID, err)
	case run.Counts.Errors > 0:
		a.sayf("The first error: %s", lab.DB.FirstError(run.ID))
	case len(run.Accounts)+len(run.Unrecorded) == 0:
		a.sayf("No request came. The agent must take its address from OPENAI_BASE_URL or ANTHROPIC_BASE_URL.")
	}
}
