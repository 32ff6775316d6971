package results

import (
	"slices"
	"strings"

	"examen/data/record"
)

// grid is one scope's cells, by their levels.
type grid struct {
	factors []record.Factor
	points  []point
	byKey   map[string]*cell
}

type point struct {
	*cell
	levels []string
}

// setting is a factor at one of its levels.
type setting struct{ factor, level int }

func (a *analysis) grid(cells []*cell) *grid {
	g := &grid{factors: a.design.Factors, byKey: map[string]*cell{}}
	for _, c := range cells {
		if c.key.condition < len(a.design.Conditions) {
			if levels := a.design.Conditions[c.key.condition].Levels; len(levels) == len(g.factors) {
				g.points = append(g.points, point{c, levels})
				g.byKey[strings.Join(levels, "\x00")] = c
			}
		}
	}
	return g
}

func (g *grid) levelOf(s setting) string { return g.factors[s.factor].Levels[s.level] }

func (g *grid) name(s setting) string { return g.factors[s.factor].Name + "=" + g.levelOf(s) }

// settings lists every level but each factor's first.
func (g *grid) settings() []setting {
	var all []setting
	for f, factor := range g.factors {
		for level := 1; level < len(factor.Levels); level++ {
			all = append(all, setting{f, level})
		}
	}
	return all
}

// expand blends a corner of the grid with its neighbours. Each setting doubles
// the cells: those at it, and those at its factor's first level, weighted as given.
func (g *grid) expand(levels []string, steps ...step) blend {
	if len(steps) == 0 {
		if c := g.byKey[strings.Join(levels, "\x00")]; c != nil {
			return blend{{c, 1}}
		}
		return nil
	}
	s := steps[0]
	reference := slices.Clone(levels)
	reference[s.factor] = g.levelOf(setting{s.factor, 0})
	here, there := g.expand(levels, steps[1:]...), g.expand(reference, steps[1:]...)
	if here == nil || there == nil {
		return nil
	}
	return mix(here, s.weight, there, s.referenceWeight)
}

type step struct {
	setting
	weight, referenceWeight float64
}

func change(s setting) step { return step{s, 1, -1} }

// measure averages the steps' blend over every corner that has their settings,
// and the further ones given.
func (g *grid) measure(steps []step, fixed ...setting) paired {
	for _, s := range steps {
		fixed = append(fixed, s.setting)
	}
	var blends []blend
	for _, p := range g.points {
		if !slices.ContainsFunc(fixed, func(s setting) bool { return p.levels[s.factor] != g.levelOf(s) }) {
			if b := g.expand(p.levels, steps...); b != nil {
				blends = append(blends, b)
			}
		}
	}
	p := pair(blends...)
	p.items = nil
	return p
}
