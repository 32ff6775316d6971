package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"examen/data/record"
	"examen/runner/transfer"
	"examen/ui/wording"
)

func (a *app) runsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "runs",
		Short:   "List the runs",
		Example: "  examen runs --db other.db",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			lab, err := a.lab(mustExist)
			if err != nil {
				return err
			}
			runs, err := lab.DB.FreshRuns(command.Context())
			if err != nil {
				return err
			} else if len(runs) == 0 {
				a.sayf("%s holds no runs yet; try `examen run demo`.", a.db)
				return nil
			}
			rows := [][]string{strings.Fields("RUN STARTED STUDY MODELS STATUS TRIALS ERRORS COST FLAGS VERDICTS")}
			for _, run := range runs {
				rows = append(rows, []string{
					run.ID, run.Created.Local().Format("2006-01-02 15:04"), run.Study, wording.Models(run),
					string(run.Status), wording.Progress(run), fmt.Sprint(run.Counts.Errors),
					wording.Dollars(run.Cost()), wording.Flags(run.Counts), wording.Verdicts(run.Verdicts),
				})
			}
			return a.writeAs(func(w io.Writer) error { writeTable(w, rows); return nil }, "text")
		},
	}
}

func (a *app) rmCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "rm RUN...",
		Short:             "Delete runs, with their trials and tags",
		Example:           "  examen rm 3",
		Args:              needs("the number of a RUN", math.MaxInt),
		ValidArgsFunction: a.completeRuns,
		RunE: func(_ *cobra.Command, args []string) error {
			lab, err := a.lab(mustExist)
			if err != nil {
				return err
			}
			if err := lab.Delete(args...); err != nil {
				return err
			}
			a.sayf("Deleted run %s.", strings.Join(args, ", "))
			return nil
		},
	}
}

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "backup FILE",
		Aliases: []string{"copy"},
		Short:   "Make a safe copy of the database, even while runs are live",
		Example: "  examen backup monday.db",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			target := cmp.Or(optional(args), a.output)
			if target == "" {
				return record.InputErrorf("backup needs the FILE to write")
			}
			if err := transfer.Backup(a.db, target); err != nil {
				return err
			}
			a.sayf("Copied %s to %s.", a.db, target)
			return nil
		},
	}
}
