package cli

import (
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
	"examen/runner/query"
	"examen/ui/safe"
)

func (a *app) searchCommand() *cobra.Command {
	var isRegex bool
	var flag string
	command := &cobra.Command{
		Use:   "search TEXT [RUN]",
		Short: "Print a line for each trial whose reasoning, replies or tool calls hold TEXT",
		Example: `  examen search "answer key"
  examen search '/(should|must) not/'   # a regular expression
  examen search --flag akrasia           # any text
  examen search --flag 'length<200'      # a score or a count`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if optional(args)+flag == "" {
				return record.InputErrorf("search needs the TEXT to look for, or --flag NAME")
			}
			lab, run, err := a.namedRun(args[min(1, len(args)):])
			if err != nil {
				return err
			}
			wanted := query.Query{Text: optional(args)}
			if wanted.Filter, err = filter.ParseFlag(flag); err != nil {
				return err
			}
			if len(args) > 1 {
				wanted.Run = run.ID
			}
			if isRegex && wanted.Text != "" {
				wanted.Text = "/" + wanted.Text + "/"
			}
			return a.writeAs(func(w io.Writer) error {
				var line []byte
				_, err := lab.DB.Find(wanted).Each(command.Context(), func(run string, hit *search.Hit) bool {
					line = hitLine(line[:0], run, hit)
					_, err := w.Write(line) // a failure is kept for the flush
					return err == nil
				})
				return err
			}, "text", "tsv")
		},
	}
	command.Flags().StringVar(&flag, "flag", "", "only trials that have the flag `NAME`, or fit a test: 'rating>=7'")
	command.Flags().BoolVarP(&isRegex, "regex", "E", false, "TEXT is a regular expression, as it is between slashes")
	return command
}

func hitLine(line []byte, run string, hit *search.Hit) []byte {
	line = strconv.AppendUint(append(append(line, run...), '#'), hit.Seq, 10)
	item := hit.Item
	if hit.ID != "" && hit.ID != item {
		item += " (" + hit.ID + ")"
	}
	fields := []string{record.ModelLabel(hit.Model), hit.Condition, item, hit.Order(), hit.Kind.String(), hit.Snippet}
	if hit.Snippet == "" {
		fields = fields[:4]
	}
	for _, field := range fields {
		line = append(append(line, '\t'), safe.Line(field)...)
	}
	return append(line, '\n')
}
