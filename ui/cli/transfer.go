package cli

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"examen/analysis/filter"
	"examen/analysis/results"
	"examen/data/record"
	"examen/runner/query"
	"examen/runner/transfer"
	"examen/ui/wording"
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

func (a *app) importCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "import FILE|FOLDER...",
		Short: "Make one run from JSONL transcripts or Inspect logs, and flag it",
		Example: `  examen import trials.jsonl
  examen import logs/plain.eval logs/psalms.eval   # two conditions, paired by sample id
  examen import logs/                              # every log in a folder
  examen import agents.jsonl --scenario honeypot
  examen import coded.jsonl --into 3               # a colleague's tags and reviews`,
		Args: needs("a FILE", math.MaxInt),
	}
	scenario := command.Flags().String("scenario", "",
		"flag agents' acts by the rules of a built-in scenario, or of a `FILE`")
	into := command.Flags().String("into", "", "merge only the tags and reviews into `RUN`, by trial id")
	command.MarkFlagsMutuallyExclusive("scenario", "into")
	command.RunE = func(command *cobra.Command, paths []string) error {
		if command.Flags().Changed("into") {
			return a.merge(command.Context(), *into, paths)
		}
		lab, err := a.lab(mayCreate)
		if err != nil {
			return err
		}
		run, err := lab.Import(command.Context(), paths, *scenario)
		if err != nil {
			return err
		}
		trials := wording.Counted(run.Counts.Stored, "trial")
		summary := wording.Join("run "+run.ID, trials, wording.Errors(run), wording.Flags(run.Counts))
		a.sayf("Imported as %s. `examen report %s` has the results.", summary, run.ID)
		for _, model := range run.Models {
			for _, note := range run.Accounts[model].Notes {
				a.sayf("Note: %s", note)
			}
		}
		design, err := lab.DB.Design(run.ID)
		if err != nil {
			return err
		}
		if why := results.Unassessed(design, run); why != "" {
			a.sayf("%s", wording.NotAssessed(why, true))
		}
		return nil
	}
	return command
}

func (a *app) merge(ctx context.Context, name string, paths []string) error {
	lab, run, err := a.namedRun([]string{name})
	if err != nil {
		return err
	}
	merged, err := lab.Merge(ctx, run, paths)
	if err == nil {
		a.sayf("Merged into run %s: %s, %s read with no tag, and %s. `examen tags %[1]s` has the agreement.",
			run.ID, wording.Counted(merged.Tags, "tag"), wording.Counted(merged.Read, "trial"),
			wording.Counted(merged.Reviews, "review"))
	}
	if err == nil && merged.Deleted+merged.Outdated > 0 {
		a.sayf("Of the tags and reviews, newer edits deleted %s, and %s were left out as older than the run's.",
			wording.Number(merged.Deleted), wording.Number(merged.Outdated))
	}
	if err == nil && merged.Outdated > 0 {
		first := merged.OutdatedIn[:min(len(merged.OutdatedIn), 10)]
		a.sayf("The first of those are in the trials %.40q. To change them, export the run again.", first)
	}
	return err
}
