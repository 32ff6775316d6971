package results

import (
	"slices"

	"examen/analysis/choice"
	"examen/analysis/contrast"
	"examen/analysis/stats"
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

	sources []Finding // of each bias: by position, and then by label
	// Those of Effects and of Shifts. Two effects have each.
	interactions, shiftInteractions []*Finding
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
	// Across says how a clear effect fares at the levels of each other factor.
	Across []Across `json:"across,omitempty"`
}

// Across is an effect's least and greatest size over a factor's levels.
type Across struct {
	Factor string `json:"factor"`
	Levels int    `json:"levels"`
	// Holds counts the levels at which its 95% interval is wholly on its own side of 0.
	Holds int     `json:"holds"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Within is an effect at one level of another factor.
type Within struct {
	Factor     string    `json:"factor"`
	Level      string    `json:"level"`
	Difference *Estimate `json:"difference"`

	comparison  contrast.Comparison
	interaction *Finding // with the other factor's first level; nil at that level
}

// factorialsOf lists each scope's comparisons, with no verdict yet.
func factorialsOf(scopes [][]*tally.Cell) (all []Factorial) {
	for _, cells := range scopes {
		g := contrast.NewGrid(cells)
		f := Factorial{Scope: cells[0].Scope, FirstLabel: cells[0].FirstLabel}
		f.Effects, f.interactions = effectsOf(g, withLeans, mainOnly)
		if f.Effects == nil {
			continue
		}
		if f.Effects[0].Flag == "" {
			f.Shifts, f.shiftInteractions = effectsOf(g, leanAlone, leanAlone)
			for _, source := range choice.Sources(g) {
				position := newFinding("", leanAlone, source.Position...)
				label := newFinding("", leanAlone, source.Label...)
				f.sources = append(f.sources, position, label)
				f.Biases = append(f.Biases, choice.Bias{Source: source.Name})
			}
		}
		all = append(all, f)
	}
	return all
}

// effectsOf makes each interaction once, although two effects have it.
func effectsOf(g *contrast.Grid, own, ofInteractions measuring) (effects []Effect, interactions []*Finding) {
	made := map[[2]contrast.Setting]*Finding{}
	interaction := func(s, at contrast.Setting) *Finding {
		found := made[[2]contrast.Setting{at, s}]
		if found != nil || at.Level == 0 {
			return found
		}
		c := g.Compare([]contrast.Step{contrast.Change(s), contrast.Change(at)})
		if c != nil {
			found = new(newFinding("", ofInteractions, c...))
			made[[2]contrast.Setting{s, at}] = found
			interactions = append(interactions, found)
		}
		return found
	}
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
			for level, name := range factor.Levels {
				at := contrast.Setting{Factor: other, Level: level}
				w := Within{Factor: factor.Name, Level: name, comparison: g.Compare(change, at)}
				if other != s.Factor && w.comparison != nil {
					w.interaction = interaction(s, at)
					e.Within = append(e.Within, w)
				}
			}
		}
		effects = append(effects, e)
	}
	return effects, interactions
}

func factorFindings(factorials []Factorial) (effects, dependence, leans []*Finding) {
	for _, f := range factorials {
		effects = append(effects, findingsOf(f.Effects)...)
		dependence = append(dependence, f.interactions...)
		leans = slices.Concat(leans, findingsOf(f.Shifts), f.shiftInteractions, findingsOf(f.sources))
	}
	return effects, dependence, leans
}

// complete draws what follows from the verdicts.
func (f *Factorial) complete() {
	for i := range f.Effects {
		f.Effects[i].complete(mainOnly)
	}
	for i := range f.Shifts {
		f.Shifts[i].complete(leanAlone)
		f.Effects[i].FirstShift = f.Shifts[i].Difference
	}
	for i := range f.Biases {
		b, position, label := &f.Biases[i], &f.sources[2*i], &f.sources[2*i+1]
		b.Position, b.Label = position.Difference, label.Difference
		if b.Position != nil && b.Label != nil {
			b.Classify(position.Verdict.IsEffect(), label.Verdict.IsEffect())
		}
	}
	f.Biases = slices.DeleteFunc(f.Biases, func(b choice.Bias) bool { return b.Kind == "" })
	f.sources, f.interactions, f.shiftInteractions = nil, nil, nil
}

// complete keeps the effect at the levels of just those factors that it depends on.
func (e *Effect) complete(m measuring) {
	for _, w := range e.Within {
		if w.interaction != nil && w.interaction.Verdict.IsEffect() && !slices.Contains(e.DependsOn, w.Factor) {
			e.DependsOn = append(e.DependsOn, w.Factor)
		}
	}
	var kept []Within
	for _, w := range e.Within {
		depends := slices.Contains(e.DependsOn, w.Factor)
		if !depends && (m != mainOnly || !e.Verdict.IsEffect() || e.Verdict == contrast.Artifact) {
			continue
		}
		difference := w.comparison.Estimate(m.outcome(w.comparison.Terms(), e.Flag))
		switch {
		case difference == nil:
		case depends:
			kept = append(kept, Within{Factor: w.Factor, Level: w.Level, Difference: difference})
		default:
			e.addAcross(w.Factor, difference)
		}
	}
	e.Within = kept
}

func (e *Effect) addAcross(factor string, at *Estimate) {
	if len(e.Across) == 0 || e.Across[len(e.Across)-1].Factor != factor {
		e.Across = append(e.Across, Across{Factor: factor, Low: at.Value, High: at.Value})
	}
	a := &e.Across[len(e.Across)-1]
	a.Levels, a.Low, a.High = a.Levels+1, min(a.Low, at.Value), max(a.High, at.Value)
	a.Holds += stats.Count(float64(at.Sign())*e.Size() > 0)
}
