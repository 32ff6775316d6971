package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"examen/analysis/results"
	"examen/data/record"
)

const exitGate commandStatus = 3

// gateFlag gives a command --fail-on. It must come after the command's RunE is set.
func (a *app) gateFlag(command *cobra.Command) *cobra.Command {
	names := command.Flags().StringSlice("fail-on", nil,
		"exit with 3 if the outcome has one of the `VERDICTS`, such as worse,artifact, or could not be read")
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if command.Flags().Changed("fail-on") && len(*names) == 0 {
			return record.InputErrorf("--fail-on needs a verdict, such as worse")
		}
		if a.gate, err = results.ParseGate(*names); err != nil {
			return err
		}
		return run(command, args)
	}
	return command
}

// passGate says why some runs' findings fail it, if they do.
func (a *app) passGate(findings []*results.Finding, reports ...*results.Report) error {
	if a.gate == nil {
		return nil
	}
	failed, unread, err := a.gate.Failures(findings)
	if err != nil {
		return err
	}
	unfinished := slices.IndexFunc(reports, func(r *results.Report) bool { return r.Status != record.Done })
	switch {
	case len(failed) > 0:
		a.sayf("Failed the gate: %s", failed[0].Sentence)
	case unfinished >= 0:
		a.sayf("Failed the gate: run %s has not finished.", reports[unfinished].Run)
	case len(unread) > 0:
		a.sayf("Failed the gate, since the outcome could not be read: %s", unread[0].Sentence)
	case len(findings) == 0:
		a.sayf("Failed the gate: nothing was compared. That takes an outcome, and two conditions, models or runs.")
	default:
		return nil
	}
	return exitGate
}
