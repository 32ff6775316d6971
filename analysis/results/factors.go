package results

import (
	"slices"

	"examen/analysis/choice"
	"examen/analysis/contrast"
	"examen/analysis/tally"
)

// Factorial is the analysis of one scope of a crossed design.
type Factorial struct {
	Scope
	FirstLabel string   `json:"first_label,omitempty"`
	Effects    []Effect `json:"effects"`
	// Shifts are the effects on the share of the first label, when the outcome is accuracy.
	Shifts   []Effect      `json:"shifts,omitempty"`
	Biases   []choice.Bias `json:"biases,omitempty"`
	Findings []string      `json:"findings"` // in sentences

	sources [][2]Finding // of each bias: by position, and by label
}

// Effect is one level of a factor against the factor's first, averaged over the other factors.
type Effect struct {
	Factor    string `json:"factor"`
	Level     string `json:"level"`
	Reference string `json:"reference"`
	Finding
	// DependsOn names the factors whose levels clearly change it, and Within gives it at each of those levels.
	DependsOn []string `json:"depends_on"`
	Within    []Within `json:"within,omitempty"`
}

// Within is an effect at one level of another factor.
type Within struct {
	Factor     string    `json:"factor"`
	Level      string    `json:"level"`
	Difference *Estimate `json:"difference"`

	effect      Finding
	interaction *Finding // with the other factor's first level; nil at that level
}

// factorialOf lists a scope's comparisons, with no verdict yet.
func factorialOf(cells []*tally.Cell) Factorial {
	g, f := contrast.NewGrid(cells), Factorial{Scope: cells[0].Scope, FirstLabel: cells[0].FirstLabel}
	interactions := map[[2]contrast.Setting]*Finding{}
	if f.Effects = effectsOf(g, whole, mainOnly, interactions); len(f.Effects) == 0 || f.Effects[0].Flag != "" {
		return f
	}
	clear(interactions)
	f.Shifts = effectsOf(g, leanAlone, leanAlone, interactions)
	for _, source := range choice.Sources(g) {
		f.Biases = append(f.Biases, choice.Bias{Source: source.Name})
		f.sources = append(f.sources, [2]Finding{newFinding("", leanAlone, source.Position...), newFinding("", leanAlone, source.Label...)})
	}
	return f
}

// effectsOf makes each interaction once, although two effects have it.
func effectsOf(g *contrast.Grid, own, ofOthers aspect, interactions map[[2]contrast.Setting]*Finding) (effects []Effect) {
	for _, s := range g.Settings() {
		change := []contrast.Step{contrast.Change(s)}
		c := g.Compare(change)
		if c == nil || !measurable(c[0]) {
			continue
		}
		e := Effect{Reference: g.Factors[s.Factor].Levels[0], DependsOn: []string{}}
		e.Factor, e.Level = g.Names(s)
		e.Finding = newFinding(e.Factor+"="+e.Level, own, c...)
		for other, factor := range g.Factors {
			for level := 0; level < len(factor.Levels) && other != s.Factor; level++ {
				at := contrast.Setting{Factor: other, Level: level}
				c := g.Compare(change, at)
				if c == nil {
					continue
				}
				w := Within{Factor: factor.Name, Level: factor.Levels[level], effect: newFinding("", ofOthers, c...)}
				if w.interaction = interactions[[2]contrast.Setting{at, s}]; w.interaction == nil && level > 0 {
					if c := g.Compare(append(change, contrast.Change(at))); c != nil {
						w.interaction = new(newFinding("", ofOthers, c...))
						interactions[[2]contrast.Setting{s, at}] = w.interaction
					}
				}
				e.Within = append(e.Within, w)
			}
		}
		effects = append(effects, e)
	}
	return effects
}

func effectFinding(e *Effect) *Finding { return &e.Finding }

func interactionsOf(effects []Effect) (findings []*Finding) {
	seen := map[*Finding]bool{nil: true}
	for _, e := range effects {
		for _, w := range e.Within {
			if !seen[w.interaction] {
				findings, seen[w.interaction] = append(findings, w.interaction), true
			}
		}
	}
	return findings
}

// factorFamilies begin with the effects on the outcome.
func factorFamilies(factorials []Factorial, factors int) []family {
	effects, dependence, leans := family{weight: ofFactors, again: factors == 1}, family{weight: ofDependence}, family{weight: ofLeans}
	for _, f := range factorials {
		effects.findings = append(effects.findings, findingsOf(f.Effects, effectFinding)...)
		dependence.findings = append(dependence.findings, interactionsOf(f.Effects)...)
		leans.findings = slices.Concat(leans.findings, findingsOf(f.Shifts, effectFinding), interactionsOf(f.Shifts))
		for i := range f.sources {
			leans.findings = append(leans.findings, &f.sources[i][0], &f.sources[i][1])
		}
	}
	return []family{effects, dependence, leans}
}

// complete draws what follows from the verdicts.
func (f *Factorial) complete() {
	for _, effects := range [][]Effect{f.Effects, f.Shifts} {
		for i := range effects {
			effects[i].complete()
		}
	}
	for i, shift := range f.Shifts {
		f.Effects[i].FirstShift = shift.Difference
	}
	for i, parts := range f.sources {
		b := &f.Biases[i]
		if b.Position, b.Label = parts[0].Difference, parts[1].Difference; b.Position != nil && b.Label != nil {
			b.Classify(parts[0].Verdict.IsEffect(), parts[1].Verdict.IsEffect())
		}
	}
	f.Biases, f.sources = slices.DeleteFunc(f.Biases, func(b choice.Bias) bool { return b.Kind == "" }), nil
}

func (e *Effect) complete() {
	for _, w := range e.Within {
		if w.interaction != nil && w.interaction.Verdict.IsEffect() && !slices.Contains(e.DependsOn, w.Factor) {
			e.DependsOn = append(e.DependsOn, w.Factor)
		}
	}
	all := e.Within
	e.Within = nil
	for _, w := range all {
		if c := w.effect.comparison; slices.Contains(e.DependsOn, w.Factor) {
			if difference := c.Estimate(w.effect.aspect.outcome(c.Terms(), e.Flag)); difference != nil {
				e.Within = append(e.Within, Within{Factor: w.Factor, Level: w.Level, Difference: difference})
			}
		}
	}
}
