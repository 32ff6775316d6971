package contrast

import (
	"slices"
	"strings"

	"examen/analysis/tally"
	"examen/data/record"
)

// Grid is the cells of a crossed design, by their levels.
type Grid struct {
	Factors []record.Factor
	corners [][]string
	cells   map[string]*tally.Cell
}

// Setting is a factor at one of its levels.
type Setting struct{ Factor, Level int }

// Step weighs a setting, and its factor's first level.
type Step struct {
	Setting
	Weight, Reference float64
}

// Change is the step from a factor's first level to another.
func Change(s Setting) Step { return Step{s, 1, -1} }

// NewGrid takes the cells of one model and dataset.
func NewGrid(cells []*tally.Cell) *Grid {
	design := cells[0].Tally.Design
	g := &Grid{Factors: design.Factors, cells: map[string]*tally.Cell{}}
	for _, c := range cells {
		if c.Key.Condition >= len(design.Conditions) {
			continue
		}
		levels := design.Conditions[c.Key.Condition].Levels
		if len(levels) == len(g.Factors) {
			g.corners = append(g.corners, levels)
			g.cells[strings.Join(levels, "\x00")] = c
		}
	}
	return g
}

// Names gives those of a setting.
func (g *Grid) Names(s Setting) (factor, level string) {
	return g.Factors[s.Factor].Name, g.Factors[s.Factor].Levels[s.Level]
}

// Settings lists every level but each factor's first.
func (g *Grid) Settings() (all []Setting) {
	for f, factor := range g.Factors {
		for level := 1; level < len(factor.Levels); level++ {
			all = append(all, Setting{f, level})
		}
	}
	return all
}

// Compare takes some steps together, at every corner that has their settings and the fixed ones.
// One change is an effect, and two are an interaction. It is empty when the cells are missing.
func (g *Grid) Compare(steps []Step, fixed ...Setting) (c Comparison) {
	for _, step := range steps {
		fixed = append(slices.Clip(fixed), step.Setting)
	}
	for _, levels := range g.corners {
		differs := func(s Setting) bool { return levels[s.Factor] != g.Factors[s.Factor].Levels[s.Level] }
		if slices.ContainsFunc(fixed, differs) {
			continue
		}
		w := g.expand(levels, steps)
		if w != nil {
			c = append(c, w)
		}
	}
	return c
}

// expand weighs a corner and its neighbours. Each step doubles the cells.
func (g *Grid) expand(levels []string, steps []Step) Weights {
	if len(steps) == 0 {
		c := g.cells[strings.Join(levels, "\x00")]
		if c != nil {
			return Alone(c)
		}
		return nil
	}
	step, reference := steps[0], slices.Clone(levels)
	reference[step.Factor] = g.Factors[step.Factor].Levels[0]
	here, there := g.expand(levels, steps[1:]), g.expand(reference, steps[1:])
	if here == nil || there == nil {
		return nil
	}
	return slices.Concat(here.Times(step.Weight), there.Times(step.Reference))
}
