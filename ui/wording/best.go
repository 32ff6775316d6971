package wording

import (
	"fmt"
	"strings"

	"examen/analysis/results"
)

func describeBest(report *results.Report) {
	b, all := report.Best, Counted(len(report.Best.Contenders), "condition")
	const apart = " It is measured below on %s that played no part in choosing it."
	switch {
	case b.Candidate == "":
		b.Sentence = "The best of " + all + " has not been chosen yet."
	case len(report.Contrasts) == 0:
		b.Sentence = b.Candidate + " leads the " + all + ". It has no verdict until other items have measured it."
	case b.ChosenBy != "":
		const other = "%s was chosen by %s, and may not be the best by %s."
		b.Sentence = fmt.Sprintf(other, b.Candidate, b.ChosenBy, Outcome(&b.Finding))
	case b.Condition == "":
		b.Sentence = "None of the " + all + " is shown to beat the baseline. " + b.Candidate + " came first." +
			fmt.Sprintf(apart, Counted(b.Items, "item"))
	default:
		b.Sentence = b.Condition + " came first of " + all + ", and beats the baseline." +
			fmt.Sprintf(apart, Counted(b.Items, "item"))
	}
	if len(b.Tied) > 0 {
		b.Sentence += " It ties with " + firstFew(b.Tied) + ", which may be as good."
	}
}

func firstFew(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
