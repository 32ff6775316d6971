package cli

import (
	"fmt"
	"io"
	"strings"

	"examen/data/record"
	"examen/runner/plan"
	"examen/ui/safe"
	"examen/ui/wording"
)

func writeDryRun(w io.Writer, p *plan.Plan, condition string) error {
	fmt.Fprintf(w, "%s: %s. Nothing was sent.\n\n", safe.Line(p.Run.Study), safe.Line(wording.Estimate(p)))
	rows := [][]string{
		{"MODEL", "TRIALS", "TOKENS IN", "CACHED", "TOKENS OUT", "COST", "WITHOUT CACHING", "AS A BATCH"},
	}
	for _, m := range p.Estimate.Models {
		name, batch := record.ModelLabel(m.Model), "-"
		if m.Judge {
			name += " (judge)"
		}
		if m.BatchUSD > 0 {
			batch = wording.Dollars(m.BatchUSD, m.Priced)
		}
		rows = append(rows, []string{
			name, wording.Number(m.Trials),
			wording.Number(int(m.Usage.Prompt())), wording.CacheShare(m.Usage), wording.Number(int(m.Usage.Output)),
			wording.Dollars(m.USD, m.Priced), wording.Dollars(m.UncachedUSD, m.Priced), batch,
		})
	}
	writeTable(w, rows)
	fmt.Fprintf(w, "\nTokens are estimated from the text's length, and prices are those of %s.\n", p.Estimate.PriceDate)
	for _, note := range append(p.Warnings, wording.Power(p.Power())) {
		if note != "" {
			fmt.Fprintln(w, safe.Line(note))
		}
	}
	for _, set := range p.Design.Datasets {
		if len(set.Unsent) > 0 {
			unsent := strings.Join(set.Unsent, ", ")
			fmt.Fprintf(w, "%s: these columns are not sent: %s.\n", safe.Line(set.Name), safe.Line(unsent))
		}
	}
	if files := p.Files(); files != nil {
		fmt.Fprintln(w, "\nReads these files:")
		for _, name := range files {
			fmt.Fprintln(w, "  "+safe.Line(name))
		}
	}
	if why := p.Consent(); why != "" {
		fmt.Fprintf(w, "\nA run would ask first: %s.\n", safe.Line(why))
	}
	if first := p.FirstPrompt(condition); first != nil {
		fmt.Fprintf(w, "\nThe first prompt (%s, item %s, %s order):\n",
			safe.Line(first.Condition), safe.Line(first.Item), first.Order())
		fmt.Fprintln(w, safe.Line(wording.Settings(p.Settings(first))))
		for _, step := range first.Steps {
			fmt.Fprintf(w, "\n── %s\n%s\n", step.Kind, safe.Text(step.Text))
		}
	}
	return nil
}
