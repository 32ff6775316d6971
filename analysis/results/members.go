package results

import (
	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
)

// Member is a contrast's change, with one condition in place of its pool.
type Member struct {
	Condition string  `json:"condition"`
	Change    float64 `json:"change"`
}

// members lists those of a pool, if its highest and lowest clearly differ.
func members(t *contrast.Test, level stats.Level) []Member {
	sides := sidesOf(t.Comparison[0])
	for side, pool := range sides {
		if len(pool) < 2 {
			continue
		}
		var each []Member
		var cells [][]*tally.Cell
		var lowest, highest int
		for i, c := range pool {
			alone := sides
			alone[side] = pool[i : i+1]
			change := contrast.Comparison{contrast.Versus(alone[0], alone[1])}.Estimate(t.Outcome)
			if change == nil {
				continue
			}
			each, cells = append(each, Member{c.Condition, change.Value}), append(cells, alone[side])
			if change.Value < each[lowest].Change {
				lowest = len(each) - 1
			} else if change.Value > each[highest].Change {
				highest = len(each) - 1
			}
		}
		if lowest == highest {
			continue
		}
		extremes := contrast.Comparison{contrast.Versus(cells[highest], cells[lowest])}.Sample(t.Outcome)
		pairs := len(pool) * (len(pool) - 1) / 2
		if extremes.Means[contrast.Main].At(level.Shared(pairs)).Sign() != 0 {
			return each
		}
	}
	return nil
}
