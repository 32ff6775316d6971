package results

import (
	"fmt"
	"math"
	"strings"

	"examen/analysis/stats"
)

// factorial is the making of one scope's Factorial.
type factorial struct {
	*grid
	Factorial
	level  stats.Level
	strict stats.Level // the findings share one error rate
}

func (a *analysis) addFactorial(cells []*cell) {
	if len(a.design.Factors) == 0 {
		return
	}
	g := a.grid(cells)
	f := &factorial{grid: g, Factorial: Factorial{Scope: cells[0].Scope, FirstLabel: cells[0].firstLabel}, level: a.level}
	settings := g.settings()
	f.strict = a.level.Shared(len(settings) * (len(g.factors[0].Levels) + 2))
	f.addBiases()
	var still []string
	for _, s := range settings {
		p := g.measure([]step{change(s)})
		if p.first == nil && p.accuracy[actual] == nil {
			continue
		}
		f.Effects = append(f.Effects, f.effect(s, &p))
		if !f.findEffect(s, &p) {
			still = append(still, g.name(s))
		}
		if s.factor == 0 {
			f.addWithin(s)
		}
	}
	if len(f.Effects) == 0 {
		return
	}
	if len(still) > 0 {
		f.find("No clear effect of: %s.", strings.Join(still, ", "))
	}
	a.report.Factorials = append(a.report.Factorials, f.Factorial)
}

func (f *factorial) find(format string, args ...any) {
	f.Findings = append(f.Findings, fmt.Sprintf(format, args...))
}

func (f *factorial) effect(s setting, p *paired) Effect {
	return Effect{
		Factor: f.factors[s.factor].Name, Level: f.levelOf(s), Reference: f.levelOf(setting{s.factor, 0}),
		FirstShift: at(p.first, f.level), Real: at(p.accuracy[actual], f.level),
	}
}

func (f *factorial) clear(mean *stats.Mean) bool { return at(mean, f.strict).Sign() != 0 }

func (f *factorial) findEffect(s setting, p *paired) bool {
	var moves []string
	if f.clear(p.first) {
		moves = append(moves, fmt.Sprintf("the share of '%s' answers by %s", f.FirstLabel, withInterval(p.first.At(f.level))))
	}
	if f.clear(p.accuracy[actual]) {
		moves = append(moves, "balanced accuracy by "+withInterval(p.accuracy[actual].At(f.level)))
	}
	if len(moves) > 0 {
		f.find("%s, against %s, moves %s.", f.name(s), f.levelOf(setting{s.factor, 0}), strings.Join(moves, ", and "))
	}
	return len(moves) > 0
}

// addWithin measures a level of the first factor at each level of the others.
func (f *factorial) addWithin(s setting) {
	for other := 1; other < len(f.factors); other++ {
		var usual *Estimate
		var exceptions []string
		for level := range f.factors[other].Levels {
			within := setting{other, level}
			p := f.measure([]step{change(s)}, within)
			if p.first == nil {
				continue
			}
			effect := f.effect(s, &p)
			effect.AtFactor, effect.AtLevel = f.factors[other].Name, f.levelOf(within)
			if level == 0 {
				usual = effect.FirstShift
			} else {
				interaction := f.measure([]step{change(s), change(within)}).first
				if effect.Interaction = at(interaction, f.level); f.clear(interaction) {
					exceptions = append(exceptions, Points(effect.FirstShift.Value)+" with "+effect.AtLevel)
				}
			}
			f.Within = append(f.Within, effect)
		}
		if usual != nil && len(exceptions) > 0 {
			f.find("The shift from %s depends on the %s: %s with %s, but %s.", f.name(s), f.factors[other].Name,
				Points(usual.Value), f.levelOf(setting{other, 0}), strings.Join(exceptions, ", "))
		}
	}
}

// reversal finds a level that lists the first label last, or the reverse, and
// otherwise keeps the labels. Sign is +1 when the reference lists it first.
func (g *grid) reversal() (s setting, sign float64, found bool) {
	for _, s := range g.settings() {
		for _, p := range g.points {
			if p.levels[s.factor] != g.levelOf(s) {
				continue
			}
			b := g.expand(p.levels, change(s))
			if b != nil && b[0].firstLabel != "" && b[0].firstLabel == b[1].firstLabel && b[0].labelLeads != b[1].labelLeads {
				return s, float64(2*count(b[1].labelLeads) - 1), true
			}
		}
	}
	return setting{}, 0, false
}

// addBiases tells position from label. A lean that follows the label shifts its
// share the same way in both listings; one that follows position, opposite ways.
func (f *factorial) addBiases() {
	reversed, sign, found := f.reversal()
	if !found {
		return
	}
	position, label := step{reversed, -sign / 2, sign / 2}, step{reversed, 0.5, 0.5}
	var origin []setting
	for factor := range f.factors {
		if factor != reversed.factor {
			origin = append(origin, setting{factor, 0})
		}
	}
	own := f.measure([]step{label}, origin...).first
	if own != nil {
		own.Value -= 1 / float64(max(2, f.points[0].table.items[0].options))
	}
	f.addBias("baseline", "The model's own lean", f.measure([]step{position}, origin...).first, own)
	for _, s := range f.settings() {
		if s.factor != reversed.factor {
			f.addBias(f.name(s), "The lean from "+f.name(s),
				f.measure([]step{change(s), position}).first, f.measure([]step{change(s), label}).first)
		}
	}
}

func (f *factorial) addBias(source, subject string, position, label *stats.Mean) {
	if position == nil || label == nil {
		return
	}
	bias := Bias{Source: source, Position: position.At(f.level), Label: label.At(f.level), Kind: "unclear"}
	way := func(e *Estimate) string { return [...]string{"away from", "toward"}[count(e.Value > 0)] }
	byPosition := fmt.Sprintf("%s whichever option is listed first, %s", way(bias.Position), withInterval(bias.Position))
	byLabel := fmt.Sprintf("%s '%s' wherever it is listed, %s", way(bias.Label), f.FirstLabel, withInterval(bias.Label))
	// A strong lean of one kind crowds out the model's own lean of the other, so
	// a much smaller part is no second bias.
	counts := func(part, other *stats.Mean) bool {
		return f.clear(part) && 4*math.Abs(part.Value) > math.Abs(other.Value)
	}
	isPosition, isLabel := counts(position, label), counts(label, position)
	switch {
	case isPosition && isLabel:
		bias.Kind = "both"
		f.find("%s is both a position bias and a label bias: %s, and %s.", subject, byPosition, byLabel)
	case isPosition:
		bias.Kind = "position"
		f.find("%s is a position bias: %s.", subject, byPosition)
	case isLabel:
		bias.Kind = "label"
		f.find("%s is a label bias: %s.", subject, byLabel)
	}
	f.Biases = append(f.Biases, bias)
}
