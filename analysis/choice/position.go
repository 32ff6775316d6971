package choice

import (
	"math"

	"examen/analysis/contrast"
	"examen/analysis/stats"
)

// Source has the comparisons that tell a lean toward the option listed first from one toward
// the first label. The latter shifts that label's share the same way in both listings, and the former in opposite ways.
type Source struct {
	Name            string // Baseline, or a factor and its level
	Position, Label contrast.Comparison
}

// Baseline is the source of the model's own lean.
const Baseline = "baseline"

// Sources is empty unless some factor reverses the listing.
func Sources(g *contrast.Grid) (sources []Source) {
	reversed, sign, found := reversal(g)
	if !found {
		return nil
	}
	position := contrast.Step{Setting: reversed, Weight: -sign / 2, Reference: sign / 2}
	label := contrast.Step{Setting: reversed, Weight: 0.5, Reference: 0.5}
	add := func(name string, steps []contrast.Step, fixed ...contrast.Setting) {
		s := Source{name, g.Compare(append(steps, position), fixed...), g.Compare(append(steps, label), fixed...)}
		if s.Position != nil {
			sources = append(sources, s)
		}
	}
	var origin []contrast.Setting
	for factor := range g.Factors {
		if factor != reversed.Factor {
			origin = append(origin, contrast.Setting{Factor: factor})
		}
	}
	add(Baseline, nil, origin...)
	for _, s := range g.Settings() {
		if s.Factor != reversed.Factor {
			factor, level := g.Names(s)
			add(factor+"="+level, []contrast.Step{contrast.Change(s)})
		}
	}
	return sources
}

// reversal finds a level that lists the first label last, or the reverse, and
// otherwise keeps the labels. Sign is +1 when the reference lists it first.
func reversal(g *contrast.Grid) (_ contrast.Setting, sign float64, found bool) {
	for _, s := range g.Settings() {
		for _, w := range g.Compare([]contrast.Step{contrast.Change(s)}) {
			if w[0].FirstLabel != "" && w[0].FirstLabel == w[1].FirstLabel && w[0].LabelLeads != w[1].LabelLeads {
				return s, float64(2*stats.Count(w[1].LabelLeads) - 1), true
			}
		}
	}
	return contrast.Setting{}, 0, false
}

// Bias splits a source's lean into its two parts.
type Bias struct {
	Source   string          `json:"source"`
	Position *stats.Estimate `json:"position"`
	Label    *stats.Estimate `json:"label"`
	Kind     Kind            `json:"kind"`
}

// Kind says what a lean follows.
type Kind string

const (
	ByPosition Kind = "position"
	ByLabel    Kind = "label"
	ByBoth     Kind = "both"
	Unclear    Kind = "unclear"
)

// Classify takes whether each part is clear. A strong lean of one kind crowds out
// the model's own lean of the other, so a much smaller part is no second bias.
func (b *Bias) Classify(position, label bool) {
	position = position && 4*math.Abs(b.Position.Value) > math.Abs(b.Label.Value)
	label = label && 4*math.Abs(b.Label.Value) > math.Abs(b.Position.Value)
	b.Kind = [...]Kind{Unclear, ByPosition, ByLabel, ByBoth}[stats.Count(position)+2*stats.Count(label)]
}
