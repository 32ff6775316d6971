package cli

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
	"examen/runner/query"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/theme"
)

func (a *app) searchCommand() *cobra.Command {
	var isRegex bool
	var flag, in string
	command := &cobra.Command{
		Use:   "search TEXT [RUN]",
		Short: "Print a line for each trial whose reasoning, replies or tool calls hold TEXT",
		Example: `  examen search "answer key"
  examen search Traceback --in results
  examen search '/(should|must) not/'   # a regular expression
  examen search --flag akrasia           # with each quote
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
			wanted.In = search.Part(strings.ToLower(in))
			if in != "" && !slices.Contains(search.Parts, wanted.In) {
				return record.InputErrorf("--in takes thinking, reply, calls, results, user or all, not %.40q", in)
			}
			write := func(w io.Writer) error { return writeHits(command.Context(), w, lab.DB, wanted) }
			if err := a.writeAs(write, "text", "tsv"); err != nil {
				return err
			}
			if lab.DB.SkipsResults(wanted) {
				a.sayf("Only the model's own words were searched. For tool results, add --in results or --in all.")
			}
			return nil
		},
	}
	command.Flags().StringVar(&flag, "flag", "", "only trials that have the flag `NAME`, or fit a test: 'rating>=7'")
	command.Flags().StringVar(&in, "in", "", "look in one `PART`: thinking, reply, calls, results, user or all")
	command.Flags().BoolVarP(&isRegex, "regex", "E", false, "TEXT is a regular expression, as it is between slashes")
	return command
}

// writeHits gives each trial a line. It ends with the match, or with no text to match, with the flag's quotes.
func writeHits(ctx context.Context, w io.Writer, db *query.DB, wanted query.Query) error {
	var line []byte
	write := func(run string, s *record.Summary, id string, passages ...string) error {
		line = strconv.AppendUint(append(append(line[:0], run...), '#'), s.Seq, 10)
		item := s.Item
		if id != "" && id != item {
			item += " (" + id + ")"
		}
		for _, field := range append([]string{record.ModelLabel(s.Model), s.Condition, item, s.Order()}, passages...) {
			line = append(append(line, '\t'), safe.Line(field)...)
		}
		line = append(line, '\n')
		_, err := w.Write(line)
		return err
	}
	if wanted.Text != "" {
		_, err := db.Find(wanted).Each(ctx, func(run string, hit *search.Hit) bool {
			return write(run, &hit.Summary, hit.ID, hit.Kind.String(), hit.Snippet) == nil // the flush reports it
		})
		return err
	}
	return db.Find(wanted).EachWhole(ctx, func(run string, t *record.Trial) error {
		var passages []string
		found := wanted.Found(&t.Summary)
		for _, reading := range found {
			if reading.Answer == record.Number {
				passages = append(passages, reading.Flag, record.FormatNumber(reading.Value))
			}
		}
		for _, quote := range textview.QuotesOf(t.Steps, found...) {
			passages = append(passages, quote.Role, gist(quote.Text))
		}
		return write(run, &t.Summary, "", passages...)
	})
}

// gist is as much of a quote as suits a line. `examen show` has the rest.
func gist(quote string) string {
	const longest = 400 // columns
	return theme.Clip(safe.Line(quote[:min(len(quote), 8*longest)]), longest)
}
