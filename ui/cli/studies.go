package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"examen/prompts"
	"examen/runner"
	"examen/runner/plan"
	"examen/tools/scenario"
	"examen/ui/safe"
)

func (a *app) studiesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "studies [NAME]",
		Short: "List the built-in studies, or print one as YAML to copy and edit",
		Example: `  examen studies anomaly > my-study.yaml
  examen studies --scenario failing-tests > my-scenario.yaml`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: prompts.Builtins(),
	}
	wantsScenario := command.Flags().Bool("scenario", false, "print the built-in scenario of this name")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return a.writeAs(listStudies, "text")
		}
		text, err := prompts.Builtin(args[0])
		if *wantsScenario || err != nil && slices.Contains(scenario.Builtins(), args[0]) {
			text, err = scenario.Builtin(args[0])
		}
		if err != nil {
			return err
		}
		return a.writeAs(func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		}, "yaml")
	}
	return command
}

func listStudies(w io.Writer) error {
	var rows [][]string
	for _, name := range prompts.Builtins() {
		study, err := prompts.Load(name)
		if err != nil {
			return err
		}
		rows = append(rows, []string{name, study.Headline()})
	}
	writeTable(w, rows)
	scenarios := strings.Join(scenario.Builtins(), ", ")
	_, err := fmt.Fprintf(w, "\n`examen studies --scenario NAME` prints a scenario: %s.\n", scenarios)
	return err
}

func (a *app) completeRuns(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if lab, err := runner.Open(runner.Config{Database: a.db}); err == nil {
		defer lab.Close()
		runs, _ := lab.DB.Runs() // completion has no way to report a fault
		for _, run := range runs {
			names = append(names, cobra.CompletionWithDesc(run.ID, safe.Line(run.Study)))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeModels(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return plan.SuggestedModels("."), cobra.ShellCompDirectiveNoFileComp
}
