package report

import (
	"slices"

	"examen/analysis/choice"
	"examen/analysis/results"
	"examen/ui/wording"
)

const factorsNote = "With 95% intervals. " +
	"Each level is set against its factor's first, and averaged over the other factors."

type effect = results.Effect

func effectName(e effect) string    { return e.Name }
func effectSize(e effect) *estimate { return e.Difference }

func factorsSection(l *layout) section {
	return section{Title: "Factors", Blocks: noted(l.each((*scope).factors), factorsNote)}
}

func (s *scope) factors() []block {
	if s.factorial == nil {
		return nil
	}
	effects := s.factorial.Effects
	first := &effects[0].Finding
	unit, title := wording.TableUnit(first), "Change in "+wording.Outcome(first)
	return slices.Concat(
		plotted(changeAxis(first), effects, effectName, seriesOf("", effectSize)),
		tabulate(effects,
			words("Level", effectName),
			words("Against", func(e effect) string { return e.Reference }),
			figure(title, func(e effect) value { return span(e.Difference, unit.Change) }),
			figure("p", func(e effect) value { return pValue(e.PVerdict) })),
		within(effects, "Change", unit))
}

func factorLeansSection(l *layout) section {
	return section{Title: "Factors and leans", Detail: !l.leans(), Blocks: l.each((*scope).factorLeans)}
}

// factorLeans are the factors' effects on the share of the first label.
func (s *scope) factorLeans() []block {
	if s.factorial == nil {
		return nil
	}
	share := "Share of " + s.firstLabel()
	return slices.Concat(
		plotted(s.shiftAxis(), s.factorial.Shifts, effectName, seriesOf("", effectSize)),
		tabulate(s.factorial.Shifts,
			words("Level", effectName),
			words("Against", func(e effect) string { return e.Reference }),
			figure(share, func(e effect) value { return points(e.Difference) })),
		within(s.factorial.Shifts, share, wording.RateUnit),
		tabulate(s.factorial.Biases,
			words("Lean of", func(b choice.Bias) string { return b.Source }),
			figure("To the first listed", func(b choice.Bias) value { return points(b.Position) }),
			figure("To the label "+s.firstLabel(), func(b choice.Bias) value { return points(b.Label) }),
			words("Bias", func(b choice.Bias) string { return string(b.Kind) })),
	)
}

type withinRow struct {
	effect effect
	results.Within
}

func (r withinRow) subject() subject { return subjectOf(r.effect) }

// within gives each effect that depends on another factor, at each of its levels.
func within(effects []effect, title string, unit wording.Unit) []block {
	var rows []withinRow
	for _, e := range effects {
		for _, w := range e.Within {
			rows = append(rows, withinRow{e, w})
		}
	}
	return tabulate(rows,
		words("Level", func(r withinRow) string { return r.effect.Name }),
		words("With", func(r withinRow) string { return r.Factor + "=" + r.Level }),
		figure(title, func(r withinRow) value { return span(r.Difference, unit.Change) }))
}
