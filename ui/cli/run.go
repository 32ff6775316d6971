package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"examen/analysis/contrast"
	"examen/data/codebook"
	"examen/data/record"
	"examen/prompts"
	"examen/runner"
	"examen/runner/plan"
	"examen/runner/query"
	"examen/ui/report"
	"examen/ui/safe"
	"examen/ui/wording"
)

// operation is the flags that run, resume and judge share.
type operation struct {
	plan.Options
	dryRun, yes, headless bool
	formats               []string // of its result, if that is no report
}

type planner func(*runner.Lab, context.Context, string, plan.Options) (*plan.Plan, error)

func (a *app) operate(command *cobra.Command, op *operation, open database, makePlan planner) *cobra.Command {
	flags := command.Flags()
	flags.IntVar(&op.Concurrency, "concurrency", 0, "at most `N` requests at once to each model")
	flags.Float64Var(&op.Budget, "budget", 0, "stop before the run's whole spend could pass `USD`")
	flags.BoolVar(&op.dryRun, "dry-run", false, "print the size, the cost and the first prompt, and send nothing")
	flags.BoolVarP(&op.yes, "yes", "y", false, "do not ask before a costly run")
	flags.BoolVar(&op.headless, "headless", false, "print progress in place of the dashboard")
	checkArgs := command.Args
	command.Args = func(command *cobra.Command, args []string) error {
		args, op.Command = splitCommand(command, args)
		return checkArgs(command, args)
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		args, _ = splitCommand(command, args)
		for _, name := range []string{"limit", "repeats", "concurrency", "budget"} {
			if !flags.Changed(name) {
				continue
			}
			if given := flags.Lookup(name).Value.String(); given == "0" || strings.HasPrefix(given, "-") {
				return record.InputErrorf("--%s must be above 0", name)
			}
		}
		op.Live = flags.Changed("batch") && !op.Batch
		formats := reportFormats
		if op.formats != nil {
			formats = op.formats
		}
		if _, err := a.outputFormat("", formats...); err != nil {
			return err // before anything is paid for
		}
		lab, err := a.lab(open)
		if err == nil {
			err = a.checkOutput()
		}
		if err != nil {
			return err
		}
		planned, err := makePlan(lab, command.Context(), optional(args), op.Options)
		if err != nil {
			return err
		}
		if err := a.checkOutput(planned.Design); err != nil {
			return err
		}
		if err := a.gate.Check(planned.Design); err != nil {
			return err
		}
		return a.execute(command.Context(), lab, planned, op)
	}
	return command
}

// splitCommand takes off what follows --, which is the user's own agent.
func splitCommand(command *cobra.Command, args []string) (own, agent []string) {
	dash := command.ArgsLenAtDash()
	if dash < 0 || dash == len(args) || !strings.Contains(command.Use, "COMMAND") {
		return args, nil
	}
	return args[:dash], args[dash:]
}

func askingFlags(command *cobra.Command, op *operation) {
	flags := command.Flags()
	flags.IntVar(&op.Limit, "limit", 0, "`N` items of each dataset, in seeded random order, rounded up to whole groups")
	flags.BoolVar(&op.UntilClear, "until-clear", false, "stop asking about each contrast once it has a verdict")
	flags.StringVar(&op.Judge, "judge", "",
		"have `MODEL` read akrasia and the flags that ask a question; none leaves akrasia to the rules")
	flags.BoolVar(&op.Batch, "batch", false,
		"use the provider's batch API: half price, within a day; --batch=false goes on without it")
}

func (a *app) runCommand() *cobra.Command {
	op := &operation{}
	command := &cobra.Command{
		Use:   "run STUDY [-- COMMAND...]",
		Short: "Run a built-in study, a YAML file, or a study that was exported",
		Example: `  examen run demo
  examen run anomaly --model openai/gpt-6-luna --limit 500
  examen run my-study.yaml --model anthropic/claude-haiku-5-5 --dry-run
  examen run my-study.yaml -- python my_agent.py    # your own agent, once for each trial`,
		Args:              needs("a STUDY, such as demo", 1),
		ValidArgsFunction: cobra.FixedCompletions(prompts.Builtins(), cobra.ShellCompDirectiveDefault),
	}
	flags := command.Flags()
	flags.StringArrayVarP(&op.Models, "model", "m", nil,
		"ask `MODEL`, as provider/name, in place of the study's; repeatable")
	flags.StringArrayVar(&op.Datasets, "dataset", nil,
		"ask the items of `FILE`, or of a built-in dataset, in place of the study's; repeatable")
	flags.StringArrayVar(&op.Conditions, "condition", nil, "run only `NAME` and the baseline; repeatable")
	flags.IntVar(&op.Repeats, "repeats", 0, "ask each trial `N` times")
	flags.BoolVar(&op.Best, "best", false, "find the best condition, and measure it on items that did not choose it")
	flags.StringVar(&op.Reuse, "reuse", "", "take the answers of `RUN` for identical requests")
	_ = command.RegisterFlagCompletionFunc("model", a.completeModels) // the flag exists
	askingFlags(command, op)
	return a.gateFlag(a.operate(command, op, mayCreate, (*runner.Lab).PlanRun))
}

func (a *app) resumeCommand() *cobra.Command {
	op := &operation{}
	command := &cobra.Command{
		Use:   "resume [RUN] [-- COMMAND...]",
		Short: "Ask the trials that have no answer yet, failed ones included",
		Example: `  examen resume
  examen resume 3 --limit 2000 --budget 10   # extend run 3`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRuns,
	}
	askingFlags(command, op)
	return a.gateFlag(a.operate(command, op, mustExist, (*runner.Lab).PlanResume))
}

func (a *app) judgeCommand() *cobra.Command {
	op := &operation{}
	command := &cobra.Command{
		Use:               "judge [RUN] --model MODEL",
		Short:             "Have a model read a run's transcripts for akrasia",
		Example:           "  examen judge --model anthropic/claude-sonnet-5-6 --budget 2",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRuns,
	}
	command.Flags().StringVarP(&op.Judge, "model", "m", "", "the judging `MODEL`")
	_ = command.RegisterFlagCompletionFunc("model", a.completeModels) // the flag exists
	sampleFlag(command, op)
	planJudge := func(lab *runner.Lab, ctx context.Context, run string, options plan.Options) (*plan.Plan, error) {
		if options.Judge == "" {
			return nil, record.InputErrorf("judge needs --model PROVIDER/NAME")
		}
		op.headless = true // there are no trials to watch
		return lab.PlanJudge(ctx, run, options)
	}
	return a.operate(command, op, mustExist, planJudge)
}

func (a *app) execute(ctx context.Context, lab *runner.Lab, p *plan.Plan, op *operation) error {
	if saving := wording.Saving(p); saving != "" {
		p.Warnings = append(p.Warnings, saving)
	}
	if op.dryRun {
		if _, err := p.OpenWorlds(ctx); err != nil {
			p.Warnings = append(p.Warnings, "The run would not start: "+err.Error())
		}
		return a.writeAs(func(w io.Writer) error { return writeDryRun(w, p, optional(op.Conditions)) }, "text")
	}
	if err := p.Ready(); err != nil {
		return err
	}
	if _, err := p.OpenWorlds(ctx); err != nil {
		return err
	}
	for _, warning := range p.Warnings {
		a.sayf("Note: %s", warning)
	}
	if note := p.FilesNote(); note != "" {
		a.sayf("%s", note)
	}
	a.sayf("%s: %s.", p.Run.Study, wording.Estimate(p))
	if err := a.consent(ctx, p, op); err != nil {
		return err
	}
	p.Agreed = op.yes
	job, err := lab.Start(ctx, p)
	if err != nil {
		return err
	}
	if op.headless || !a.onTerminal() {
		err = a.follow(ctx, job)
	} else {
		err = a.dashboard(ctx, lab, job)
		now, gone := lab.DB.Run(job.ID)
		if gone != nil {
			return cmp.Or(err, a.passGate(nil)) // it was deleted in the dashboard
		}
		if err == nil && now.History.Commits != job.Progress().Run.History.Commits {
			return a.concludeResumed(ctx, lab, now)
		}
	}
	if err := a.conclude(lab, p, job, err); err != nil || a.gate == nil {
		return err
	}
	found, _ := job.Wait() // conclude has seen its error
	return a.passGate(found.Report.Gated(), found.Report)
}

// concludeResumed is conclude for a run that went on in the dashboard, after its first job had ended.
func (a *app) concludeResumed(ctx context.Context, lab *runner.Lab, run *record.Run) error {
	found, err := lab.DB.Follow(run.ID, query.View{}).Results(ctx)
	if err == nil {
		err = a.writeReport(lab, found)
	}
	if err == nil && run.Status == record.Stopped {
		return fmt.Errorf("run %s stopped: %s", run.ID, run.Reason)
	}
	if err != nil {
		return err
	}
	return a.passGate(found.Report.Gated(), found.Report)
}

// writeReport ignores an earlier Ctrl-C, which only stopped the run.
func (a *app) writeReport(lab *runner.Lab, found query.Results) error {
	select {
	case <-a.interrupted:
		a.interrupted = nil
	default:
	}
	format, _ := a.reportFormat("") // checked before the job began
	run, err := report.NewRun(context.Background(), lab.DB, found, format)
	doc := report.Document{Runs: []report.Run{run}, Version: currentVersion(), Width: a.width()}
	return errors.Join(err, a.write(func(w io.Writer) error { return report.Write(w, format, doc) }))
}

func (a *app) consent(ctx context.Context, p *plan.Plan, op *operation) error {
	why := p.Consent()
	if why == "" || op.yes {
		return nil
	}
	if terminalWidth(a.stdin) < 0 || op.headless && !p.OnlyJudges() {
		remedy := "Add --yes to go ahead"
		if p.BudgetIsConsent() {
			remedy += ", or --budget USD to set a ceiling"
		}
		return record.InputErrorf("%s. Nothing was sent. %s", why, remedy)
	}
	fmt.Fprintf(a.stderr, "Before it starts: %s. Go ahead? [y/N] ", safe.Line(why))
	reply := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		reply <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return errInterrupted
	case answer := <-reply:
		if answer != "y" && answer != "yes" {
			return errors.New("nothing was sent")
		}
		return nil
	}
}

// conclude prints the report of a job that has ended, and picks the exit status.
func (a *app) conclude(lab *runner.Lab, p *plan.Plan, job *runner.Job, watchErr error) error {
	found, jobErr := job.Wait()
	figures := found.Report
	if watchErr != nil || figures == nil {
		return errors.Join(watchErr, jobErr)
	}
	progress := job.Progress()
	var unwritten error
	switch {
	case p.Draft() != nil && job.Draft() != nil:
		unwritten = a.write(func(w io.Writer) error { return codebook.Write(w, job.Draft()) })
	case p.Draft() != nil:
	case p.Due.Sample != nil && !a.writesFile():
		if jobErr == nil && (progress.Judging.Judged > 0 || progress.Judging.Failed == 0) {
			unwritten = a.writeSample(lab, p)
		}
	case figures.Trials.Answered > 0:
		unwritten = a.writeReport(lab, found)
	}
	if unwritten != nil {
		return errors.Join(jobErr, unwritten)
	}
	switch {
	case jobErr != nil:
		return fmt.Errorf("run %s stopped: %s", job.ID, jobErr.Error()) // never a wrong call: the run exists
	case progress.Judging.Judged == 0 && progress.Judging.Failed > 0 && p.OnlyJudges():
		return errors.New("the judge gave no usable verdict, so every trial is still unjudged")
	case figures.Trials.Errors == 0 || p.OnlyJudges():
		return nil
	}
	cause := lab.DB.FirstError(job.ID)
	if figures.Trials.Answered == 0 {
		return fmt.Errorf("no trial got an answer. The first of %d errors: %s", figures.Trials.Errors, cause)
	}
	remedy := "; " + resumeCall(job) + " asks them again"
	switch cutOff := figures.Trials.Endings[contrast.CauseOf(record.CutOff)]; {
	case progress.GaveUp, cutOff == figures.Trials.Errors:
		remedy = ""
	case cutOff > 0:
		remedy += fmt.Sprintf(", except the %d cut off", cutOff)
	}
	a.sayf("\n%d of the trials ended in errors%s. The first: %s", figures.Trials.Errors, remedy, cause)
	return nil
}

// needs takes from one argument to most, and names the first when it is missing.
func needs(what string, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("%s needs %s", command.Name(), what)
		}
		return cobra.MaximumNArgs(most)(command, args)
	}
}
