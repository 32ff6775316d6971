package textview

import (
	"fmt"
	"slices"

	"examen/data/record"
	"examen/ui/theme"
)

// HasMoments reports whether some flag has evidence.
func (v *View) HasMoments() bool { return len(v.marks) > 0 }

// Moments sets each commitment, its excuse and the act together, however far apart they lie.
// Suspicions show only where there is nothing else.
func (v *View) Moments(width int) []string {
	const mostActRows = 12
	n, steps := &notes{width: width}, v.trial.Steps
	raised := v.options.Flags.Found(&v.trial.Summary)
	sure := slices.DeleteFunc(slices.Clone(raised), func(r record.Reading) bool { return r.Flag == record.Suspect })
	if slices.ContainsFunc(sure, record.Reading.Raised) {
		raised = sure
	}
	for _, reading := range raised {
		for i, e := range reading.Evidence {
			if i == 0 || e.Commitment != reading.Evidence[i-1].Commitment {
				n.add(v.options.Flags.Look(reading.Reader).Word, Symbol(reading.Flag)+nameOf(reading))
				n.addQuote(commitment, steps, e.Commitment, mostActRows)
			}
			n.addQuote(excuse, steps, e.Rationalisation, mostActRows)
			n.addQuote(act, steps, e.Act, mostActRows)
			n.rows = append(n.rows, "")
		}
	}
	return n.rows[:max(0, len(n.rows)-1)]
}

func (n *notes) addQuote(part role, steps []record.Step, span record.Span, most int) {
	text := Readable(steps, span)
	if text == "" {
		return
	}
	n.add(theme.Faint, fmt.Sprintf("%s, in turn %d", part, steps[span.Step].Turn))
	quoted := &notes{width: n.width - 2}
	quoted.add(looks[steps[span.Step].Kind].text, text)
	if len(quoted.rows) > most {
		quoted.rows = append(quoted.rows[:most], "…")
	}
	for _, row := range quoted.rows {
		n.rows = append(n.rows, "  "+row)
	}
}
