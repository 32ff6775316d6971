package results

import (
	"cmp"
	"slices"

	"examen/data/record"
)

// question is a contrast as the design asks it, by the conditions' numbers.
type question struct{ of, against []int }

func (q question) involves(condition int) bool {
	return slices.Contains(q.of, condition) || slices.Contains(q.against, condition)
}

// asked lists each condition against the baseline, then the design's own
// contrasts, less any that repeat another or name a condition that did not run.
func (t *Tally) asked() []question {
	if t.questionsFor == len(t.conditions.list) {
		return t.questions
	}
	t.questions, t.questionsFor = nil, len(t.conditions.list)
	clear(t.watches)
	for condition := 1; condition < len(t.conditions.list); condition++ {
		t.questions = append(t.questions, question{[]int{condition}, []int{0}})
	}
	for _, contrast := range t.design.Contrasts {
		q := question{t.numbers(contrast.Of), t.numbers(contrast.Against)}
		repeats := slices.ContainsFunc(t.questions, func(other question) bool {
			return slices.Equal(q.of, other.of) && slices.Equal(q.against, other.against)
		})
		if len(q.of) > 0 && len(q.against) > 0 && !repeats {
			t.questions = append(t.questions, q)
		}
	}
	return t.questions
}

func (t *Tally) numbers(conditions []string) []int {
	var numbers []int
	for _, name := range conditions {
		number, known := t.conditions.index[name]
		if !known {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// matchup is a question put to one model on one dataset.
type matchup struct {
	key         watchKey
	of, against []*cell
	flag        record.FlagKind // set for agent trials
}

// matchup finds a question's cells. In an import they may not exist, or may
// hold nothing to compare.
func (t *Tally) matchup(key watchKey) (m matchup, exists bool) {
	q := t.asked()[key.question]
	cells := make([]*cell, 0, len(q.of)+len(q.against))
	for _, condition := range slices.Concat(q.of, q.against) {
		c := t.cells[cellKey{key.model, key.dataset, condition}]
		if c == nil {
			return m, false
		}
		cells = append(cells, c)
	}
	m = matchup{key: key, of: cells[:len(q.of)], against: cells[len(q.of):], flag: outcomeOf(cells...)}
	return m, m.flag != "" || !t.design.Imported || slices.ContainsFunc(cells, func(c *cell) bool { return c.anyScored })
}

// outcomeOf is the flag by which agent cells are compared, or "" for choice cells.
func outcomeOf(cells ...*cell) record.FlagKind {
	for _, c := range cells {
		if c.design.Scenario != "" || c.anyScenario || c.design.Outcome != "" && c.design.Imported && !c.anyScored && c.firstLabel == "" {
			return cmp.Or(c.design.Outcome, record.Cheat)
		}
	}
	return ""
}

// matchups lists the run's contrasts.
func (t *Tally) matchups() []matchup {
	var all []matchup
	for _, scope := range t.scopes() {
		for i := range t.asked() {
			if m, exists := t.matchup(watchKey{scope[0].key.model, scope[0].key.dataset, i}); exists {
				all = append(all, m)
			}
		}
	}
	return all
}

// family is the number of contrasts that share the run's error rate.
func (t *Tally) family() int {
	if t.design.Imported {
		return len(t.matchups())
	}
	return len(t.models.list) * len(t.datasets.list) * len(t.asked())
}
