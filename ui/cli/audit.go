package cli

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"examen/analysis/audit"
	"examen/data/dataset"
	"examen/data/record"
	"examen/data/yamlfile"
	"examen/prompts"
	"examen/ui/report"
)

func (a *app) auditCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "audit DATASET...",
		Short: "Describe a dataset's label balance, duplicates and groups, without a call",
		Example: `  examen audit ethics/virtue
  examen audit my-items.csv
  examen audit ethics          # every dataset of a study`,
		Args:              needs("a DATASET, such as ethics/virtue", math.MaxInt),
		ValidArgsFunction: cobra.FixedCompletions(prompts.DatasetNames(), cobra.ShellCompDirectiveDefault),
	}
	given := formatFlag(command, reportFormats...)
	command.RunE = func(command *cobra.Command, args []string) error {
		format, err := a.reportFormat(*given)
		if err != nil {
			return err
		}
		var sets []record.Dataset
		for _, name := range args {
			found, err := a.datasets(command, name)
			if err != nil {
				return err
			}
			sets = append(sets, found...)
		}
		if err := a.checkOutput(&record.Design{Inputs: args, Datasets: sets}); err != nil {
			return err
		}
		return a.write(func(w io.Writer) (err error) {
			for i := 0; err == nil && i < len(sets); i++ {
				if i > 0 {
					fmt.Fprintln(w)
				}
				err = report.WriteAudit(w, format, audit.Describe(&sets[i]))
			}
			return err
		})
	}
	return command
}

// datasets reads a built-in dataset, a file, or all of a study's.
func (a *app) datasets(command *cobra.Command, name string) ([]record.Dataset, error) {
	var set record.Dataset
	var err error
	switch {
	case slices.Contains(prompts.DatasetNames(), name):
		set, err = prompts.BuiltinDataset(command.Context(), a.materials(), name)
	case slices.Contains(prompts.Builtins(), name) || prompts.IsStudyFile(name):
		study, err := prompts.Load(name)
		if err != nil {
			return nil, err
		} else if study.Scenario != nil {
			return nil, record.InputErrorf("%s is an agent study, which has no labels to audit", name)
		}
		return study.LoadDatasets(command.Context(), a.materials())
	case strings.Contains(name, ".") || isFolder(name):
		set, err = dataset.Load(name, dataset.Options{})
	default:
		err = record.InputErrorf("unknown dataset %q%s", name, yamlfile.Suggest(name, prompts.DatasetNames()))
	}
	return []record.Dataset{set}, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
