package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"examen/analysis/ablation"
	"examen/analysis/contrast"
	"examen/ui/wording"
)

func ablationVerdictSection(l *layout) section {
	a := l.Report.Ablation
	verdict := finding{Name: a.Condition, Verdict: contrast.Verdict(a.Verdict), Text: a.Detail}
	return section{Title: "Verdict", Lead: true, Blocks: listed([]finding{verdict})}
}

// fork opens the report of a fork.
func (r *Run) fork() []block {
	if fork := r.Report.Fork; fork != nil {
		added := "adds “" + wording.Gist(fork.PlaceboText, 100) + "”"
		return slices.Concat(
			sentences(strings.TrimSpace(fork.Sentence+" "+fork.Caveat)),
			known(
				fact{"Reminder", fork.Say},
				fact{"Placebo", fork.PlaceboSay},
				fact{"Placebo prompt", when(fork.PlaceboText != "", added)},
			),
		)
	}
	return nil
}

// shadedPart is a part of a prompt, with how dark to paint it.
type shadedPart struct {
	ablation.Part
	Number int
	After  string
	Depth  int // from −shades to shades, by the effect's size and side
	unit   wording.Unit
}

const shades = 3

// Label is the part's number and effect.
func (p shadedPart) Label() string {
	return fmt.Sprintf("%d: %s%s", p.Number, p.unit.Change(p.Effect.Value), when(p.Confirmed, " ✓"))
}

// shade counts only as much of an effect as lies beyond one standard error, so that noise stays pale.
func (r *Run) shade() (parts []shadedPart) {
	scale := min(0.1*r.Design.Ablation.Span(), 4*r.Report.Ablation.Margin)
	unit := wording.AblationUnit(r.Report.Ablation)
	for _, part := range r.Report.Parts {
		scale = max(scale, math.Abs(part.Effect.Value))
	}
	for i, part := range r.Report.Parts {
		sure := max(0, math.Abs(part.Effect.Value)-part.Effect.StdErr)
		depth := math.Copysign(math.Round(shades*sure/scale), part.Effect.Value)
		parts = append(parts, shadedPart{part, i + 1, r.Design.Ablation.Parts[i].After, int(depth), unit})
	}
	return parts
}

func shadedPromptSection(l *layout) section {
	a, amount := l.Report.Ablation, "how many points"
	if a.Numeric {
		amount = "how much"
	}
	note := fmt.Sprintf("A part's effect is %s it adds to %s, among a random half of the others. "+
		"Amber raises it, blue lowers it, and ✓ marks what fresh calls confirmed.", amount, wording.Measure(a))
	return section{Title: "The prompt", Drawn: true, Blocks: []block{{Shaded: l.shade()}, {Note: note}}}
}

func partsSection(l *layout) section {
	const note = "Each interval is that part's own. " +
		"Among many parts, some will leave out 0 by chance, so only a confirmed part is a finding."
	return section{Title: "Parts", Blocks: noted(tabulate(l.shade(),
		words("Part", func(p shadedPart) string { return fmt.Sprint(p.Number) }),
		words("Text", func(p shadedPart) string { return wording.Gist(p.Text, 36) }),
		figure("Effect", func(p shadedPart) value { return span(p.Effect, p.unit.Change) }),
		words("Confirmed", func(p shadedPart) string { return when(p.Confirmed, "yes") + when(p.Testing, "not yet") }),
	), note)}
}

const ablationMethod = "Each item was asked twice in one order: " +
	"with a random half of the parts and with the other half, " +
	"or now and then with all and with none. The pairs' differences are regressed on the masks. " +
	"A part that stands out is tested by betting on later pairs only, " +
	"and must hold however unanswered trials are counted. " +
	"All such tests and the whole text's share a 5% error rate, however early the run stops."
