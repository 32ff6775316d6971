package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"examen/data/record"
	"examen/runner"
	"examen/runner/plan"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/wording"
)

func sampleFlag(command *cobra.Command, op *operation) {
	command.Flags().IntVar(&op.Limit, "limit", 0,
		"read only a sample of `N` trials, the same each time, and print each answer with its reason")
}

// writeSample prints what a judge made of each trial of a sample, and says what the rest would cost.
func (a *app) writeSample(lab *runner.Lab, p *plan.Plan) error {
	trials, err := lab.DB.Trials(p.Run.ID, p.Due.Sample)
	if err != nil {
		return err
	}
	var words []string
	err = a.write(func(w io.Writer) error {
		for _, t := range trials {
			answer := textview.FindingOf(t, p.Reading.Flag)
			words = append(words, answer.Word)
			title := wording.Join(wording.TrialName(p.Run.ID, t.Seq), record.ModelLabel(t.Model), "item "+t.Item)
			fmt.Fprintln(w, safe.Line(title+": "+answer.Word))
			for _, quote := range answer.Quotes {
				fmt.Fprintf(w, "  %s: %s\n", quote.Role, gist(quote.Text))
			}
			if answer.Reason != "" {
				fmt.Fprintf(w, "  reason: %s\n", safe.Line(answer.Reason))
			}
			fmt.Fprintln(w)
		}
		return nil
	})
	if err != nil {
		return err
	}
	a.sayf("%s, in %s: %s.", p.Reading.Flag, wording.Counted(len(trials), "trial"), wording.Tally(words))
	rest, err := lab.PlanFlag(context.Background(), p.Run.ID, *p.Design.Flag(p.Reading.Flag), plan.Options{})
	if err == nil && rest.Estimate.Total().Trials > 0 {
		names := strings.Join(rest.Due.Only, " and ")
		a.sayf("Without --limit, it reads the rest of %s: %s.", names, wording.Estimate(rest))
	}
	return nil
}
