package choice

import (
	"math"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
)

// Habit is the answer whose share moved most, or else the first label.
type Habit struct {
	Label string          `json:"label"`
	Class bool            `json:"class,omitempty"` // Label is a yes/no dataset's class, under whichever label
	Share float64         `json:"share"`           // of the condition's answers
	Shift *stats.Estimate `json:"shift"`
	Clear bool            `json:"clear,omitempty"`
	// Grew says that the condition's lean is stronger than the baseline's. The
	// stronger of the two is toward one answer or, past two options, may be away from one.
	Grew   bool   `json:"grew,omitempty"`
	Toward string `json:"toward,omitempty"`
	Away   string `json:"away,omitempty"`
}

// usage counts how often one side gave an answer, and how often that was the right one.
type usage struct{ said, wanted stats.Share }

func (u usage) lean() float64 { return u.said.Value() - u.wanted.Value() }

// pairing is a comparison's items that both sides have, with the shifts in them.
type pairing struct {
	comparison   contrast.Comparison
	terms        contrast.Weights
	items        []int32
	first, class *stats.Mean
}

func newPairing(c contrast.Comparison) *pairing {
	p := &pairing{comparison: c, terms: c.Terms(), first: c.Mean(saysFirst)}
	if p.terms[0].Table.YesNo() {
		p.class = c.Mean(saysClassOne)
	}
	p.items = slices.DeleteFunc(slices.Clone(p.terms.Items()), func(item int32) bool {
		lacks := func(t contrast.Term) bool { return !t.Has(t.Table.Match(p.terms[0].Table, item)) }
		return slices.ContainsFunc(p.terms, lacks)
	})
	if len(p.items) == 0 { // the sides have no question in common
		p.items = p.terms.Items()
	}
	return p
}

// readable visits each readable answer, with its side: 0 for the condition, and 1 for the baseline.
func (p *pairing) readable(visit func(side int, table *tally.Table, it *tally.Item, t *tally.Trial)) {
	for _, term := range p.terms {
		for _, item := range p.items {
			own := term.Table.Match(p.terms[0].Table, item)
			for t := range term.Trials(own) {
				if t.Is(tally.Scored | tally.Readable) {
					visit(stats.Count(term.Weight < 0), term.Table, &term.Table.Items[own], t)
				}
			}
		}
	}
}

func (p *pairing) habit(level, strict stats.Level) *Habit {
	if p.first == nil {
		return nil
	}
	if at(p.class, strict).Sign() != 0 && math.Abs(p.class.Value) > math.Abs(p.first.Value) {
		return p.classHabit(level)
	}
	labels := p.terms[0].Labels
	uses := make([][2]usage, tally.MaxRotations)
	first := 0
	p.readable(func(side int, _ *tally.Table, _ *tally.Item, t *tally.Trial) {
		for label := range labels {
			uses[label][side].said.Add(true, int(t.Answer) == label)
			uses[label][side].wanted.Add(true, int(t.Target) == label)
		}
	})
	size := func(label int) float64 { return math.Abs(uses[label][0].said.Value() - uses[label][1].said.Value()) }
	furthest := 0
	for label, name := range labels {
		if name == p.terms[0].FirstLabel {
			first = label
		}
		if size(label) > size(furthest) {
			furthest = label
		}
	}
	label, shift := first, p.first
	if len(labels) == 0 || uses[label][0].said.Tries == 0 {
		return nil
	}
	if len(labels) > 2 {
		strict = strict.Shared(len(labels))
		says := share(func(_ *tally.Cell, _ int32, t *tally.Trial) bool { return int(t.Answer) == furthest })
		if other := p.comparison.Mean(says); at(other, strict).Sign() != 0 {
			label, shift = furthest, other
		}
	}
	h := &Habit{Label: labels[label], Share: uses[label][0].said.Value(), Shift: shift.At(level), Clear: shift.At(strict).Sign() != 0}
	other := ""
	if len(labels) == 2 {
		other = labels[1-label]
	}
	h.orient(uses[label][0].lean(), uses[label][1].lean(), other)
	return h
}

// orient takes each side's excess of the habit's answer, and the only other answer, if there is one.
func (h *Habit) orient(after, before float64, other string) {
	h.Grew = math.Abs(after) > math.Abs(before)
	stronger := before
	if h.Grew {
		stronger = after
	}
	switch {
	case stronger >= 0:
		h.Toward = h.Label
	case other != "":
		h.Toward = other
	default:
		h.Away = h.Label
	}
}

// classHabit weighs the true classes equally in each side's lean, as balanced accuracy does.
func (p *pairing) classHabit(level stats.Level) *Habit {
	var saidOne [2][2]stats.Share // by side, then true class
	p.readable(func(side int, table *tally.Table, it *tally.Item, t *tally.Trial) {
		saidOne[side][stats.Count(table.IsClassOne(it))].Add(true, table.MeansClassOne(it, t))
	})
	lean := func(side int) float64 { return (saidOne[side][0].Value()+saidOne[side][1].Value())/2 - 0.5 }
	share := saidOne[0][0]
	share.Merge(saidOne[0][1])
	h := &Habit{Label: "1", Class: true, Share: share.Value(), Shift: p.class.At(level), Clear: true}
	h.orient(lean(0), lean(1), "0")
	return h
}
