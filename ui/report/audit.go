package report

import (
	"fmt"
	"io"
	"strings"

	"examen/analysis/audit"
	"examen/ui/wording"
)

// WriteAudit describes a dataset in any of the formats.
func WriteAudit(w io.Writer, format Format, a *audit.Audit) error {
	if format == JSON {
		return writeJSON(w, a)
	}
	p := part{Title: a.Dataset, Facts: []string{wording.Counted(a.Items, "item"), string(a.Form)}}
	verdict := a.Warning
	if verdict != "" {
		verdict += " A lean toward that answer would pass for a gain; asking in every order exposes it."
	} else if a.Constant != nil {
		verdict = "The labels are near balance, so a lean toward one answer gains little."
	}
	conflicts := when(a.Conflicts > 0, fmt.Sprintf(", %d of them with another answer", a.Conflicts))
	groups := "none"
	if g := a.Groups; g != nil {
		sizes := when(g.Smallest != g.Largest, fmt.Sprintf("%d to ", g.Smallest)) + wording.Counted(g.Largest, "item")
		groups = wording.Number(g.Count) + ", of " + sizes
	}
	facts := []fact{
		{"Duplicates", wording.Number(a.Duplicates) + conflicts},
		{"Groups", groups},
		{"Right answer never moves", wording.Count(a.Pinned, "item", "items")},
		{"Columns not sent", strings.Join(a.Unsent, ", ")},
	}
	if c := a.Constant; c != nil {
		scores := fmt.Sprintf("scores %s in the original order, and %s over all orders",
			wording.Percent(c.Accuracy), wording.Percent(c.AllOrders))
		facts = append(facts, fact{"Always " + quoted(c.Label), scores})
	}
	facts = append(facts, fact{"SHA-256", a.Checksum}, fact{"Credit", a.Credit})
	blocks := append(sentences(verdict, a.RepeatsWarning()), tabulate(a.Labels,
		words("Right answer", func(l audit.Label) string { return l.Label }),
		figure("Items", func(l audit.Label) value { return number(l.Count) }),
		figure("Share", func(l audit.Label) value { return value{Text: wording.Percent(l.Share)} }),
	)...)
	p.add(section{Title: "Audit", Lead: true, Blocks: append(blocks, known(facts...)...)})
	return draw(w, format, page{[]part{p}}, 0)
}
