package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"examen/analysis/results"
	"examen/data/record"
	"examen/runner/query"
	"examen/ui/report"
)

var reportFormats = []string{"text", "md", "json", "html", "tex", "csv"}

func (a *app) reportFormat(given string) (report.Format, error) {
	name, err := a.outputFormat(given, reportFormats...)
	if err != nil {
		return "", err
	}
	return report.Format(name), report.Format(name).Check()
}

func formatFlag(command *cobra.Command, formats ...string) *string {
	usage := strings.Join(formats, ", ") + " (default: by -o's extension, or " + formats[0] + ")"
	format := command.Flags().StringP("format", "f", "", usage)
	complete := cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("format", complete) // the flag exists
	return format
}

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report [RUN...]",
		Short: "Print a run's results, or compare runs on their shared items",
		Example: `  examen report
  examen report 3 --format html -o report.html
  examen report 3 -o tables.tex
  examen report 3 --plots figures
  examen report 3 5`,
		ValidArgsFunction: a.completeRuns,
	}
	var view query.View
	command.Flags().StringVar(&view.Outcome, "outcome", "",
		"contrast the flag `NAME`, or accuracy, in place of the study's outcome")
	command.Flags().StringVar(&view.By, "by", "", "split the results by a `COLUMN` of the dataset, by model or by item")
	plots := command.Flags().String("plots", "", "write each plot as an SVG file in `DIR`, in place of the report")
	given := formatFlag(command, reportFormats...)
	command.RunE = func(command *cobra.Command, args []string) error {
		if *given == "svg" {
			return record.InputErrorf("each plot is a file of its own; name a folder for them with --plots DIR")
		}
		format, err := a.reportFormat(*given)
		if err != nil {
			return err
		}
		lab, err := a.lab(mustExist)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			args = []string{""}
		}
		doc, err := report.Load(command.Context(), lab.DB, args, view, format)
		if err != nil {
			return err
		}
		for _, run := range doc.Runs {
			if err := a.checkOutput(run.Design); err != nil {
				return err
			}
		}
		if *plots != "" {
			paths, err := report.WritePlots(*plots, doc, func(path string) error { return lab.CheckOutput(path) })
			fmt.Fprint(a.stdout, strings.Join(append(paths, ""), "\n"))
			return cmp.Or(err, a.gateDocument(doc))
		}
		doc.Version, doc.Width = currentVersion(), a.width()
		return cmp.Or(a.write(func(w io.Writer) error { return report.Write(w, format, doc) }), a.gateDocument(doc))
	}
	return a.gateFlag(command)
}

// gateDocument is about the comparison, when there are several runs.
func (a *app) gateDocument(doc report.Document) error {
	var reports []*results.Report
	for _, run := range doc.Runs {
		reports = append(reports, run.Report)
	}
	if doc.Comparison != nil {
		return a.passGate(doc.Comparison.Gated(), reports...)
	}
	return a.passGate(reports[0].Gated(), reports...)
}
