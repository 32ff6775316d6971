package contrast

import (
	"math"
	"slices"

	"examen/analysis/stats"
)

// Test follows one comparison through its schedule, and judges after each question of the first pass
// and at each look. So its first verdict depends only on the trials, never on when they arrived.
// A test must be made anew when a trial that has ended changes.
type Test struct {
	Comparison Comparison
	Outcome    Outcome
	Schedule   Schedule
	Margin     float64
	Alpha      float64 // its equal share of its family's error rate

	cursor   cursor
	betShare float64
	looks    []look // those still to come
	dealer   *dealer
	figures  []progress
	looked   pValues  // the least that each claim has had at any look
	latest   Evidence // as of the last round or look
	moved    bool     // the main figure has clearly changed
	first    Verdict
}

// progress is what is known of one figure.
type progress struct {
	bets      *Bets
	sequence  stats.Sequence
	sums      Rounds
	low, high float64 // where all the intervals so far overlap
}

// pValues are by counting, and then by claim. Each allows for its look's share of the error rate.
type pValues [Countings][]float64

func (p *pValues) of(counting Counting, claim Claim) float64 {
	if p[counting] == nil {
		return math.Inf(1)
	}
	return p[counting][claim.index()]
}

// Settled reports whether there has been a verdict. It costs only the work for the trials that are new.
func (t *Test) Settled() bool {
	t.advance(true)
	return t.first != ""
}

// advance takes the evidence that has arrived without a gap.
func (t *Test) advance(untilSettled bool) {
	if t.dealer == nil && !t.begin() {
		return
	}
	terms, main := t.dealer.terms, &t.Outcome.Measures[Main]
	for len(t.looks) > 0 && (!untilSettled || t.first == "") {
		item, ready := t.Schedule.next(&t.cursor, terms, main)
		due := t.cursor.position() >= t.looks[0].at || !ready && t.Schedule.Finished
		leavesGroup := len(t.dealer.group) > 0 && item >= 0 &&
			terms[0].Table.Items[item].Cluster != terms[0].Table.Items[t.dealer.group[0].item].Cluster
		if due || leavesGroup || t.cursor.pass > 0 {
			t.bet()
		}
		switch {
		case due:
			t.look(t.looks[0])
			t.looks = t.looks[1:]
			continue
		case !ready:
			return
		case t.cursor.pass == 0 && t.betShare > 0:
			t.dealer.upTo = t.cursor.position() + 1
			if t.dealer.add(item); !terms[0].Table.Items[item].Grouped {
				t.bet()
			}
		}
		t.cursor.place++
	}
}

// begin is false until the first item shows how many passes there are.
func (t *Test) begin() bool {
	passes, known := t.passes()
	if !known {
		return false
	}
	t.betShare, t.looks = t.Schedule.plan(passes)
	t.dealer = newDealer(newReader(t.Comparison, &t.Outcome, &t.Schedule, pastAll))
	for _, figure := range t.Outcome.Figures {
		t.figures = append(t.figures, progress{
			bets: NewBets(figure.Strategy, t.Margin), sequence: figure.Strategy.Sequence(), low: math.Inf(-1), high: math.Inf(1),
		})
	}
	t.latest = Evidence{Holds: t.holdsAt(t.Alpha), Margin: t.Margin, Estimates: make([]float64, len(t.figures))}
	return true
}

func (t *Test) passes() (passes int, known bool) {
	lead := t.Comparison[0][0]
	if item, known := lead.Table.AtPlace(0); known {
		return lead.Whole.Passes(item), true
	}
	return 1, t.Schedule.Finished
}

// p is the least that a claim has had, from bets or at a look.
func (t *Test) p(counting Counting, claim Claim) float64 {
	p := t.looked.of(counting, claim)
	if t.betShare > 0 {
		p = min(p, t.figures[claim.Figure].bets.P(counting, claim)/t.betShare)
	}
	return p
}

func (t *Test) holdsAt(alpha float64) func(Counting, Claim) bool {
	return func(counting Counting, claim Claim) bool {
		return t.p(counting, claim) <= alpha*t.Outcome.Figures[claim.Figure].Share
	}
}

func (t *Test) bet() {
	if len(t.dealer.group) == 0 {
		return
	}
	t.dealer.deal(func(f int, rounds *Rounds) {
		figure := &t.figures[f]
		figure.bets.Add(rounds)
		figure.sequence.Add(rounds[AsShown])
		for counting, round := range rounds {
			figure.sums[counting].Sum += round.Sum
			figure.sums[counting].Weight += round.Weight
		}
		t.latest.Estimates[f] = figure.sums[AsShown].Mean()
	})
	sums := &t.figures[Main].sums
	t.latest.AsNo, t.latest.AsYes = sums[AsNo].Mean(), sums[AsYes].Mean()
	t.latest.Questions, t.latest.Missing = t.dealer.groups, t.dealer.missing/float64(t.dealer.items)
	wasMoved := t.moved
	t.latest.Patient, t.moved = true, t.latest.Facts(Deciding...).Side(Main) != 0
	if t.judge() || t.moved != wasMoved {
		t.narrowByBets() // later rounds may widen the bets' interval, and this one still holds
	}
}

// judge reports whether the latest evidence gives the first verdict.
func (t *Test) judge() bool {
	if t.first != "" {
		return false
	}
	if verdict := Decide(t.Outcome.Rule, &t.latest); !verdict.IsOpen() {
		t.first = verdict
	}
	return t.first != ""
}

func (t *Test) narrowByBets() {
	for f := range t.figures {
		figure := &t.figures[f]
		figure.low, figure.high = t.byBets(f)
	}
}

// byBets is where a figure lies, by the intervals so far and the bets as they stand.
func (t *Test) byBets(f int) (low, high float64) {
	figure := &t.figures[f]
	if t.betShare == 0 {
		return figure.low, figure.high
	}
	reach := 3 * max(1, t.dealer.swing())
	low, high = figure.sequence.Interval(stats.Alpha*t.betShare, reach)
	return max(low, figure.low), min(high, figure.high)
}

func (t *Test) look(l look) {
	if l.share <= 0 {
		return
	}
	samples := t.samples(l.at)
	for counting, p := range samples.pValues(t.Margin, l.share) {
		for i := range t.looked[counting] {
			p[i] = min(p[i], t.looked[counting][i])
		}
		t.looked[counting] = p
	}
	for f, mean := range samples[AsShown].Means {
		if mean != nil {
			e, figure := mean.At(stats.Level{Alpha: stats.Alpha * l.share}), &t.figures[f]
			figure.low, figure.high = max(figure.low, e.Low), min(figure.high, e.High)
		}
	}
	t.latest = samples.evidence(t.latest.Holds, t.Margin)
	t.latest.Patient = !l.isEnd()
	t.judge()
}

// samples are a comparison's figures in each way of counting.
type samples [Countings]*Sample

func (t *Test) samples(upTo position) (s samples) {
	if upTo >= positionAt(len(t.Schedule.Ends), 0, 0) {
		upTo = pastAll
	}
	r := newReader(t.Comparison, &t.Outcome, &t.Schedule, upTo)
	items := r.surveyed()
	s[AsShown] = r.sample(items, AsShown)
	for counting := AsNo; counting < Countings; counting++ {
		if s[counting] = s[AsShown]; r.lost {
			s[counting] = r.sample(items, counting)
		}
	}
	return s
}

func (s *samples) anyLost() bool { return s[AsLost] != s[AsShown] }

func (s *samples) pValues(margin, share float64) (p pValues) {
	for counting := AsNo; counting < Countings; counting++ {
		p[counting] = slices.Repeat([]float64{math.Inf(1)}, claimsPerFigure*len(s[counting].Means))
		for i := range p[counting] {
			if mean := s[counting].Means[claimAt(i).Figure]; mean != nil && (counting != AsLost || s.anyLost()) {
				p[counting][i] = claimAt(i).P(*mean, margin) / share
			}
		}
	}
	return p
}

// P is the two-sided p-value with which Student's test supports a claim.
func (c Claim) P(mean stats.Mean, margin float64) float64 {
	if c.Nearly {
		mean.Step = 1 // a question that has not been met may change by any amount
	}
	return mean.Beyond(c.threshold(margin), c.Side)
}

func (s *samples) evidence(holds func(Counting, Claim) bool, margin float64) Evidence {
	value := func(mean *stats.Mean) float64 {
		if mean == nil {
			return 0
		}
		return mean.Value
	}
	e := Evidence{Holds: holds, Margin: margin, Questions: s[AsNo].Questions}
	for _, mean := range s[AsShown].Means {
		e.Estimates = append(e.Estimates, value(mean))
	}
	if s.anyLost() {
		e.Missing, e.AsNo, e.AsYes = s[AsLost].missing, value(s[AsNo].Means[Main]), value(s[AsYes].Means[Main])
	}
	return e
}
