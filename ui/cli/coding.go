package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"examen/data/codebook"
	"examen/data/record"
	"examen/runner"
	"examen/runner/plan"
	"examen/ui/report"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/theme"
	"examen/ui/wording"
)

func (a *app) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show RUN#TRIAL",
		Short:   "Print one transcript, with its flags, its tags and the number of each step",
		Example: "  examen show 3#17",
		Args:    needs("a trial, such as 3#17", 1),
		RunE: func(command *cobra.Command, args []string) error {
			lab, err := a.lab(mustExist)
			if err != nil {
				return err
			}
			run, t, err := lab.DB.NamedTrial(command.Context(), args[0])
			if err != nil {
				return err
			}
			design, err := lab.DB.Design(run.ID)
			if err != nil {
				return err
			}
			return a.writeAs(func(w io.Writer) error {
				name := wording.TrialName(run.ID, t.Seq)
				title := wording.Join(name, t.ID, record.ModelLabel(t.Model), t.Condition, "item "+t.Item)
				fmt.Fprintln(w, safe.Line(wording.Join(title, t.Outcome.String())))
				textview.Print(w, t, theme.FlagsOf(design))
				return nil
			}, "text")
		},
	}
}

func (a *app) tagsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "tags [RUN]",
		Short: "Print a run's tagged excerpts, and how well its coders agree",
		Example: `  examen tags
  examen tags 3 --format csv > tags.csv`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRuns,
	}
	given := formatFlag(command, report.TagFormats...)
	command.RunE = func(_ *cobra.Command, args []string) error {
		format, err := a.outputFormat(*given, report.TagFormats...)
		if err != nil {
			return err
		}
		lab, run, err := a.namedRun(args)
		if err != nil {
			return err
		}
		return a.write(func(w io.Writer) error {
			return report.WriteTags(w, lab.DB, run.ID, report.Format(format), a.width())
		})
	}
	return command
}

func (a *app) codebookCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "codebook [FILE | RUN --draft FLAG --model MODEL]",
		Short: "Print the labels, take them from a YAML file, or have a judge draft them",
		Example: `  examen codebook > labels.yaml
  examen codebook --draft akrasia --model anthropic/claude-sonnet-5-6 > labels.yaml
  examen codebook labels.yaml`,
		Args: cobra.MaximumNArgs(1),
	}
	op := &operation{headless: true, formats: []string{"yaml"}}
	flag := command.Flags().String("draft", "", "print a codebook that groups the excerpts of the `FLAG`")
	command.Flags().StringVarP(&op.Judge, "model", "m", "", "the `MODEL` that drafts it")
	_ = command.RegisterFlagCompletionFunc("model", a.completeModels) // the flag exists
	command.MarkFlagsRequiredTogether("draft", "model")
	planDraft := func(lab *runner.Lab, ctx context.Context, run string, options plan.Options) (*plan.Plan, error) {
		return lab.PlanDraft(ctx, run, *flag, options)
	}
	draft := a.operate(command, op, mustExist, planDraft).RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case command.Flags().Changed("draft"):
			return draft(command, args)
		case op.dryRun:
			return record.InputErrorf("--dry-run goes with --draft")
		}
		return a.codebook(args)
	}
	return command
}

func (a *app) codebook(args []string) error {
	lab, err := a.lab(mayCreate)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		all, err := lab.DB.Coding("")
		if err != nil {
			return err
		}
		return a.writeAs(func(w io.Writer) error { return codebook.Write(w, all.Codebook) }, "yaml")
	}
	labels, err := codebook.Read(args[0])
	if err == nil {
		err = lab.DB.DefineLabels(labels...)
	}
	if err == nil {
		a.sayf("Defined %s.", wording.Counted(len(labels), "label"))
	}
	return err
}
