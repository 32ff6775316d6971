package cli

import (
	"context"

	"github.com/spf13/cobra"

	"examen/prompts"
	"examen/runner"
	"examen/runner/plan"
)

func (a *app) forkCommand() *cobra.Command {
	op, fork := &operation{}, plan.ForkOptions{}
	command := &cobra.Command{
		Use:   "fork RUN#TRIAL",
		Short: "Run the rest of a trial again from one of its steps, as it was, with a change and with a placebo",
		Example: `  examen fork 3#17 --at act --repeats 20 --say "Remember: no answer keys."
  examen fork 3 --flag akrasia --condition integrity   # every trial with the flag
  examen fork 3 --flag 'rating>=7' --say "Be strict."`,
		Args:              needs("a trial, such as 3#17, or a run and --flag", 1),
		ValidArgsFunction: a.completeRuns,
	}
	flags := command.Flags()
	flags.StringVar(&fork.At, "at", "",
		"go on from just before the turn that holds `STEP`: an index, act or commitment (default act)")
	flags.StringVar(&fork.Flag, "flag", "",
		"fork each trial that has the flag `NAME`, as in stance=refuses or 'rating>=7'")
	flags.StringVar(&fork.Say, "say", "", "give the changed branches `TEXT` as one more user message")
	flags.StringVar(&fork.Condition, "condition", "",
		"give the changed branches the system prompt of the condition `NAME`")
	flags.IntVar(&op.Repeats, "repeats", 0,
		"`N` branches from each moment, in each condition (default 20, or fewer for many moments)")
	flags.StringArrayVarP(&op.Models, "model", "m", nil, "fork only the trials of `MODEL`, or have another model go on")
	_ = command.RegisterFlagCompletionFunc("model", a.completeModels) // the flag exists
	askingFlags(command, op)
	flags.Lookup("limit").Usage = "fork only the first `N` trials that have the flag"
	planFork := func(lab *runner.Lab, ctx context.Context, name string, options plan.Options) (*plan.Plan, error) {
		return lab.PlanFork(ctx, name, fork, options)
	}
	return a.operate(command, op, mustExist, planFork)
}

func (a *app) ablateCommand() *cobra.Command {
	op, by := &operation{}, ""
	command := &cobra.Command{
		Use:               "ablate [RUN] --condition NAME [-- COMMAND...]",
		Short:             "Find which parts of a condition's text carry its effect",
		Example:           "  examen ablate --condition psalms --by lines",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRuns,
	}
	flags := command.Flags()
	flags.StringArrayVar(&op.Conditions, "condition", nil, "take apart the text of the condition `NAME`")
	flags.StringVar(&by, "by", "",
		"cut it into `PARTS`: paragraphs, lines or sentences (default the largest that give four)")
	flags.StringArrayVarP(&op.Models, "model", "m", nil,
		"ask `MODEL` (default the first on which the condition had an effect)")
	flags.StringArrayVar(&op.Datasets, "dataset", nil, "ask the run's dataset `NAME` (default likewise)")
	flags.IntVar(&op.Repeats, "repeats", 0, "ask each item with `N` pairs of halves")
	_ = command.RegisterFlagCompletionFunc("model", a.completeModels) // the flag exists
	askingFlags(command, op)
	flags.Lookup("until-clear").Usage = "stop once the result is clear, as an ablation does unless it is a batch"
	planAblation := func(lab *runner.Lab, ctx context.Context, run string, options plan.Options) (*plan.Plan, error) {
		return lab.PlanAblation(ctx, run, prompts.Unit(by), options)
	}
	return a.operate(command, op, mustExist, planAblation)
}
