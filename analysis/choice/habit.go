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

// usage counts one side's answers: how often each label was given, and how often it was the right one.
type usage struct {
	said, wanted [tally.MaxRotations]float64
	answers      float64
}

func (u *usage) share(label int) float64 { return u.said[label] / u.answers }

func (u *usage) lean(label int) float64 { return u.share(label) - u.wanted[label]/u.answers }

// pairing is a comparison's items that both sides have, with the shifts in them.
type pairing struct {
	comparison   contrast.Comparison
	terms        contrast.Weights
	items        []int32
	first, class *stats.Mean
}

func newPairing(c contrast.Comparison) *pairing {
	p := &pairing{comparison: c, terms: c.Terms(), first: c.Mean(contrast.Measure{Read: saysFirst})}
	if p.terms[0].Table.YesNo() {
		p.class = c.Mean(contrast.Measure{Read: saysClassOne})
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
					visit(term.Side(), term.Table, &term.Table.Items[own], t)
				}
			}
		}
	}
}

func (p *pairing) habit(level, strict stats.Level) *Habit {
	if p.first == nil {
		return nil
	}
	if p.class.At(strict).Sign() != 0 && math.Abs(p.class.Value) > math.Abs(p.first.Value) {
		return p.classHabit(level)
	}
	var uses [2]usage
	p.readable(func(side int, _ *tally.Table, _ *tally.Item, t *tally.Trial) {
		uses[side].said[t.Answer]++
		uses[side].wanted[t.Target]++
		uses[side].answers++
	})
	after, before := &uses[0], &uses[1]
	labels := p.terms[0].Labels
	labels = labels[:min(len(labels), tally.MaxRotations)] // a trial tells no more apart
	if len(labels) == 0 || after.answers == 0 {
		return nil
	}
	size := func(label int) float64 { return math.Abs(after.share(label) - before.share(label)) }
	furthest := 0
	for label := range labels {
		if size(label) > size(furthest) {
			furthest = label
		}
	}
	label, shift := max(0, slices.Index(labels, p.terms[0].FirstLabel)), p.first
	if len(labels) > 2 {
		strict = strict.Shared(len(labels))
		saysFurthest := func(_ *tally.Cell, _ int32, t *tally.Trial) contrast.Value {
			return says(t, int(t.Answer) == furthest)
		}
		other := p.comparison.Mean(contrast.Measure{Read: saysFurthest})
		if other.At(strict).Sign() != 0 {
			label, shift = furthest, other
		}
	}
	h := &Habit{Label: labels[label], Share: after.share(label), Shift: shift.At(level)}
	h.Clear = shift.At(strict).Sign() != 0
	other := ""
	if len(labels) == 2 {
		other = labels[1-label]
	}
	h.orient(after.lean(label), before.lean(label), other)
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
