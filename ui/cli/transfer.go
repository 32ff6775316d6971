package cli

import (
	"cmp"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/runner/query"
	"examen/runner/transfer"
)

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export [RUN]",
		Short: "Write a run's trials, flags and tags, or its study",
		Example: `  examen export -o trials.jsonl
  examen export 3 --format csv > trials.csv
  examen export --flag akrasia -o cases.jsonl
  examen export 3 --format inspect -o logs/run.eval
  examen export 3 --format study -o study.json   # for: examen run study.json --model M
  examen export 3 --format yaml                  # the study as it was written`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeRuns,
	}
	formats := append(slices.Clone(transfer.ExportFormats), "study", "yaml")
	given := formatFlag(command, formats...)
	flag := command.Flags().String("flag", "", "only trials that have the flag `NAME`, or fit a test: 'rating>=7'")
	command.RunE = func(command *cobra.Command, args []string) error {
		format, err := a.outputFormat(*given, formats...)
		if err != nil {
			return err
		}
		lab, run, err := a.namedRun(args)
		if err != nil {
			return err
		}
		design, err := lab.DB.Design(run.ID)
		if err != nil {
			return err
		}
		if err := a.checkOutput(design); err != nil {
			return err
		}
		picked, isStudy := query.Query{Run: run.ID}, format == "study" || format == "yaml"
		if *flag != "" && isStudy {
			return record.InputErrorf("--flag picks trials, and a study holds none")
		} else if *flag != "" {
			picked.Filter, err = filter.ParseFlag(*flag)
			if err := cmp.Or(err, query.CheckFlag(run, design, picked.Filter)); err != nil {
				return err
			}
		}
		return a.write(func(w io.Writer) error {
			if isStudy {
				return lab.WriteStudy(w, run, format == "yaml")
			}
			return lab.Export(command.Context(), picked, format, a.output, w)
		})
	}
	return command
}
