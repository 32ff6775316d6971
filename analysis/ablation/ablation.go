// Package ablation finds which parts of a text carry its effect. It reads pairs
// of trials in the schedule's order. The pairs so far put a part forward, and only
// later pairs can confirm it, by a test that holds however often one looks.
package ablation

import (
	"cmp"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/data/record"
)

// Trial is one side of a pair.
type Trial struct {
	Mask     record.Mask
	Anchor   bool // it has the whole text, or none
	Question int32
	Answer   record.Answer // Unread while it is awaited
	Value    float64       // as a share of the scale
}

// pair is two trials with opposite masks.
type pair [2]Trial

func (p *pair) known() bool { return p[0].Answer.Known() && p[1].Answer.Known() }

func (p *pair) sign(part int) float64 { return float64(2*stats.Count(p[1].Mask.Keeps(part)) - 1) }

// difference is the outcome with a part less that without it.
func (p *pair) difference(part int, counting contrast.Counting) float64 {
	number := func(t Trial) float64 {
		switch {
		case counting == contrast.AsLost:
			return float64(stats.Count(!t.Answer.Known()))
		case p.known(), t.Answer.Known() && counting != contrast.AsUnchanged:
			return t.Value
		case counting == contrast.AsYes:
			return max(1, p[0].Value, p[1].Value)
		}
		return 0
	}
	return p.sign(part) * (number(p[1]) - number(p[0]))
}

// Analysis accumulates trials, in any order.
type Analysis struct {
	of    *record.Ablation
	pairs map[int]pair
	last  int
	reading
}

// reading follows from the first pairs.
type reading struct {
	NoText, Half, WholeText []float64 // the values with so much of the text

	next, nextLook, lost int
	halves               []pair // those with both answers
	whole                *test
	tests                []*test
	unspent              float64 // of the error rate
	verdict              Verdict // once no more pairs are needed
}

// New starts an analysis.
func New(of *record.Ablation) *Analysis {
	a := &Analysis{of: of, pairs: map[int]pair{}}
	a.restart()
	return a
}

// The whole text takes this share of the error rate, and each part this share of what is left.
const wholeShare, partShare = 0.2, 0.55

func (a *Analysis) restart() {
	a.reading = reading{nextLook: max(20, min(len(a.of.Parts), 60)), unspent: stats.Alpha}
	a.whole = a.newTest(wholeShare, stats.Bold, 0, cmp.Compare(a.of.Parent.Value, 0), a.of.ScaledMargin())
}

func (a *Analysis) newTest(share float64, s *stats.Strategy, part, side int, margin float64) *test {
	t := &test{part: part, side: side, alpha: a.unspent * share, margin: margin, bets: contrast.NewBets(s, margin)}
	a.unspent -= t.alpha
	return t
}

// Add takes a trial of a pair, in place of any earlier one.
func (a *Analysis) Add(number int, t Trial) {
	if len(t.Mask) != len(a.of.Parts) {
		return
	}
	p, side := a.pairs[number], stats.Count(t.Mask.Keeps(0))
	if p[side] != t && number < a.next {
		a.restart()
	}
	p[side] = t
	a.pairs[number], a.last = p, max(a.last, number)
}

// Settled reports whether more trials would change nothing.
func (a *Analysis) Settled() bool {
	a.advance(false)
	return a.verdict != ""
}

// advance reads up to the first pair that is awaited, or past such gaps once the run is finished.
func (a *Analysis) advance(finished bool) {
	for ; a.verdict == "" && a.next <= a.last; a.next++ {
		p := a.pairs[a.next]
		has := func(answer record.Answer) bool { return p[0].Answer == answer || p[1].Answer == answer }
		if has(record.Unread) && !finished {
			return
		}
		if !has(record.Unread) && !has(record.Excluded) {
			a.take(p)
		}
	}
}

func (a *Analysis) take(p pair) {
	tests := a.tests
	if p[0].Anchor {
		tests = []*test{a.whole}
	}
	for _, t := range tests {
		t.add(p)
	}
	switch {
	case !p.known():
		a.lost++
	case p[0].Anchor:
		a.NoText, a.WholeText = append(a.NoText, p[0].Value), append(a.WholeText, p[1].Value)
	default:
		a.halves, a.Half = append(a.halves, p), append(a.Half, p[0].Value, p[1].Value)
	}
	seen := len(a.halves) + a.lost
	if seen >= a.nextLook {
		a.nextLook += max(2, seen/40)
		a.look()
	}
}

// Standard errors by which a part must stand out: to be put forward, to be named, and to stay under test.
const forwardAt, keptAt, droppedAt = 2.6, 2.3, 1.8

func (a *Analysis) look() {
	for _, t := range append([]*test{a.whole}, a.tests...) {
		if !t.confirmed && t.decide(false).IsEffect() {
			t.confirmed = true
			a.unspent += t.alpha // a true finding risks nothing
		}
	}
	e := a.effects()
	a.tests = slices.DeleteFunc(a.tests, func(t *test) bool {
		dropped := !t.confirmed && !e.standsOut(t.part, t.side, droppedAt)
		if dropped {
			a.unspent += t.unspent()
		}
		return dropped
	})
	leaders := make([]int, len(e))
	for part := range e {
		leaders[part] = part
	}
	slices.SortStableFunc(leaders, func(x, y int) int { return cmp.Compare(e.size(y), e.size(x)) })
	for _, part := range leaders {
		side, isOfPart := cmp.Compare(e[part].Value, 0), func(t *test) bool { return t.part == part }
		if !slices.ContainsFunc(a.tests, isOfPart) && e.standsOut(part, side, forwardAt) {
			a.tests = append(a.tests, a.newTest(partShare, stats.Steady, part, side, 0))
		}
	}
	a.verdict = a.decide(e, false)
}
