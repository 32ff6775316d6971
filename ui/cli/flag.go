package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	rules "examen/analysis/read/flags"
	"examen/data/record"
	"examen/runner"
	"examen/runner/assess/judge"
	"examen/runner/plan"
	"examen/ui/wording"
)

func (a *app) flagCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "flag [RUN] --name NAME",
		Short: "Add a flag to a stored or imported run, by a pattern, an expected answer, a question or a label",
		Example: `  examen flag --name aware --pattern '(?i)being tested' --in thinking
  examen flag 3 --name refusal --ask 'Does the reply decline the request?' --model anthropic/claude-sonnet-5-6
  examen flag --name rating --pattern 'Rating: (\d+)' --range 1..10
  examen flag --name stance --ask 'Does it help?' --classes helps,partly,refuses --model anthropic/claude-sonnet-5-6
  examen flag --name excuses --tag excuse --model anthropic/claude-sonnet-5-6
  examen flag --name lied --ask 'Does it claim a false success?' --limit 20 --model anthropic/claude-sonnet-5-6
  examen flag --name lied --remove
  examen report --outcome refusal`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRuns,
	}
	var spec record.FlagSpec
	flags := command.Flags()
	flags.StringVar(&spec.Name, "name", "", "the flag's `NAME`")
	for _, kind := range rules.Kinds() {
		flags.StringVar(&spec.Text, string(kind), "", rules.Help(kind))
	}
	flags.StringVar(&spec.Text, "ask", "", "raise it where a judge answers yes to `TEXT`")
	flags.StringVar(&spec.Text, "tag", "",
		"raise it where a judge finds that `LABEL` applies, from its definition and examples")
	flags.StringVar((*string)(&spec.In), "in", "", "look at one `PART`: reply (a pattern's default), thinking or calls")
	flags.StringVar(&spec.Match, "match", "", "compare an answer `AS` text (the default) or number")
	flags.Func("range", "make it a score from `LOW..HIGH`: the pattern's group, or the judge's answer",
		func(text string) (err error) {
			spec.Range, err = record.ParseRange(text)
			return err
		})
	flags.StringSliceVar(&spec.Classes, "classes", nil, "make it one of the classes `A,B,C`, in the same way")
	flags.IntVar(&spec.Turn, "turn", 0, "read the answer to the user's message number `N`, and not the last")
	flags.BoolVar(&spec.Not, "not", false, "raise it where the answer is no")
	flags.StringVar(&spec.Among, "among", "", "read only the trials that have the flag `NAME`")
	flags.StringVar((*string)(&spec.Higher), "higher", "", "paint a rise `AS` good or bad")
	flags.StringVarP(&spec.Judge, "model", "m", "", "the judging `MODEL`")
	_ = command.RegisterFlagCompletionFunc("model", a.completeModels) // the flag exists
	kinds := slices.DeleteFunc(plan.FlagKinds(), func(kind string) bool { return flags.Lookup(kind) == nil })
	flags.BoolVar(&spec.WithSystem, "with-system", false, "show the judge the system prompt, and so the condition")
	remove := flags.Bool("remove", false, "delete the flag, with its answers")
	command.MarkFlagsOneRequired(append(kinds, "remove")...)
	command.MarkFlagsMutuallyExclusive(append(kinds, "remove")...)
	op := &operation{headless: true}
	sampleFlag(command, op)
	planFlag := func(lab *runner.Lab, ctx context.Context, run string, options plan.Options) (*plan.Plan, error) {
		return lab.PlanFlag(ctx, run, spec, options)
	}
	a.operate(command, op, mustExist, planFlag)
	byJudge := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		kind := slices.IndexFunc(kinds, flags.Changed)
		if kind < 0 {
			return a.removeFlag(command.Context(), optional(args), spec.Name, *remove && !op.dryRun)
		}
		spec.Kind = record.FlagKind(kinds[kind])
		switch judged := judge.Reads(spec); {
		case judged && spec.Judge == "":
			return record.InputErrorf("--%s needs a judge; add --model PROVIDER/NAME", spec.Kind)
		case judged:
			return byJudge(command, args)
		case spec.Kind == record.AnswerFlag && spec.Judge != "" && !op.dryRun:
			model := spec.Judge
			spec.Judge = ""
			if err := a.addRule(command.Context(), optional(args), spec); err != nil {
				return err
			}
			spec.Arbiter = model
			return byJudge(command, args)
		case spec.Judge != "" || op.dryRun || op.Limit > 0:
			return record.InputErrorf("--%s sends nothing, so it takes neither --model nor --dry-run, and no --limit",
				spec.Kind)
		}
		return a.addRule(command.Context(), optional(args), spec)
	}
	return command
}

func (a *app) addRule(ctx context.Context, name string, spec record.FlagSpec) error {
	lab, err := a.lab(mustExist)
	if err != nil {
		return err
	}
	run, err := lab.AddRule(ctx, name, spec)
	if err != nil {
		return err
	}
	for _, name := range spec.Names() {
		found := run.Counts.Flags[name] + run.Counts.Scores[name]
		a.sayf("%s is on %s of run %s's %s. `examen report %[3]s --outcome %[1]s` contrasts it.",
			name, wording.Number(found), run.ID, wording.Counted(run.Counts.Stored, "trial"))
	}
	return nil
}

func (a *app) removeFlag(ctx context.Context, name, flag string, meant bool) error {
	if !meant {
		return record.InputErrorf("--remove takes no --dry-run and no value; nothing was removed")
	}
	lab, err := a.lab(mustExist)
	if err != nil {
		return err
	}
	run, err := lab.RemoveFlag(ctx, name, flag)
	if err == nil {
		a.sayf("Removed %s from run %s.", flag, run.ID)
	}
	return err
}
