package contrast

import (
	"math"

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
	rounds   *roundMaker
	figures  []progress
	looked   map[countedHypothesis]float64 // the least p at any look, allowing for its share of the error rate
	complete *samples                      // of every trial, once the last look has taken them
	latest   Evidence                      // as of the last round or look
	moved    bool                          // the main figure has clearly changed
	first    Verdict
}

type countedHypothesis struct {
	Counting
	Hypothesis
}

// progress is what is known of one figure.
type progress struct {
	bets      *Bets
	sequence  stats.Sequence
	sums      Rounds
	low, high float64 // where all the intervals so far overlap
}

// Settled reports whether there has been a verdict. It costs only the work for the trials that are new.
func (t *Test) Settled() bool {
	t.advance(true)
	return t.first != ""
}

// advance takes the evidence that has arrived without a gap.
func (t *Test) advance(untilSettled bool) {
	if t.rounds == nil && !t.begin() {
		return
	}
	terms, main := t.rounds.terms, &t.Outcome.Measures[Main]
	for len(t.looks) > 0 && (!untilSettled || t.first == "") {
		item, ready := t.Schedule.next(&t.cursor, terms, main)
		lookIsDue := t.cursor.position() >= t.looks[0].at || !ready && t.Schedule.Finished
		if lookIsDue || t.cursor.pass > 0 || t.rounds.leavesGroup(item) {
			t.bet()
		}
		switch {
		case lookIsDue:
			t.look(t.looks[0])
			t.looks = t.looks[1:]
			continue
		case !ready:
			return
		case t.cursor.pass == 0 && t.betShare > 0:
			t.rounds.upTo = t.cursor.position() + 1
			t.rounds.add(item)
			if !terms[0].Table.Items[item].Grouped {
				t.bet()
			}
		}
		t.cursor.place++
	}
}

// begin is false until the first item shows how many passes there are.
func (t *Test) begin() bool {
	_, known := t.Comparison[0][0].Table.AtPlace(0)
	if !known && !t.Schedule.Finished {
		return false
	}
	t.betShare, t.looks = t.Schedule.plan(t.passes())
	t.rounds = newRoundMaker(t.reader(pastAll))
	for _, figure := range t.Outcome.Figures {
		bets, sequence := NewBets(figure.Strategy, t.Margin), figure.Strategy.Sequence()
		t.figures = append(t.figures, progress{bets: bets, sequence: sequence, low: math.Inf(-1), high: math.Inf(1)})
	}
	t.looked = map[countedHypothesis]float64{}
	t.latest = Evidence{Holds: t.holds(t.p, t.Alpha), Margin: t.Margin, Estimates: make([]float64, len(t.figures))}
	return true
}

func (t *Test) passes() int {
	lead := t.Comparison[0][0]
	item, known := lead.Table.AtPlace(0)
	if !known {
		return 1
	}
	return lead.Whole.Passes(item)
}

func (t *Test) reader(upTo position) *reader {
	return newReader(t.Comparison, &t.Outcome, &t.Schedule, upTo)
}

// pValue gives a hypothesis's, in one way of counting.
type pValue func(Counting, Hypothesis) float64

// holds tests each hypothesis at its figure's share of alpha.
func (t *Test) holds(p pValue, alpha float64) func(Counting, Hypothesis) bool {
	return func(counting Counting, h Hypothesis) bool {
		return p(counting, h) <= alpha*t.Outcome.Figures[h.Figure].Share
	}
}

// p is the least that a hypothesis has had, from bets or at a look. With no share, bets give infinity.
func (t *Test) p(counting Counting, h Hypothesis) float64 {
	p := t.figures[h.Figure].bets.P(counting, h) / t.betShare
	atLooks, looked := t.looked[countedHypothesis{counting, h}]
	if looked {
		return min(p, atLooks)
	}
	return p
}

// bet plays the group of questions that has been gathered, if there is one.
func (t *Test) bet() {
	if len(t.rounds.group) == 0 {
		return
	}
	t.rounds.endGroup(func(f int, rounds Rounds) {
		figure := &t.figures[f]
		figure.bets.Add(&rounds)
		figure.sequence.Add(rounds[AsShown])
		for counting, round := range &rounds {
			figure.sums[counting].Add(round)
		}
		t.latest.Estimates[f] = figure.sums[AsShown].Mean()
	})
	sums := &t.figures[Main].sums
	t.latest.AsNo, t.latest.AsYes = sums[AsNo].Mean(), sums[AsYes].Mean()
	t.latest.Questions, t.latest.Missing = t.rounds.groups, t.rounds.missing/float64(t.rounds.items)
	t.latest.Patient = true
	wasMoved := t.moved
	t.moved = t.moved || t.latest.Facts(Deciding...).Side(Main) != 0
	if t.judge() || t.moved != wasMoved {
		for f := range t.figures { // later rounds may widen the bets' interval, and this one still holds
			t.figures[f].low, t.figures[f].high = t.interval(f)
		}
	}
}

// judge reports whether the latest evidence gives the first verdict.
func (t *Test) judge() bool {
	if t.first != "" {
		return false
	}
	verdict := Decide(t.Outcome.Rule, &t.latest)
	if verdict != Unclear && verdict != Unchecked {
		t.first = verdict
	}
	return t.first != ""
}

// interval is where a figure lies, by the intervals so far and the bets as they stand.
func (t *Test) interval(f int) (low, high float64) {
	figure := &t.figures[f]
	if t.betShare == 0 {
		return figure.low, figure.high
	}
	reach := 3 * max(1, t.rounds.swing())
	low, high = figure.sequence.Interval(stats.Alpha*t.betShare, reach)
	return max(low, figure.low), min(high, figure.high)
}

func (t *Test) look(l look) {
	if l.share <= 0 {
		return
	}
	samples := t.samples(l.at)
	for f, mean := range samples[AsShown].Means {
		for counting := AsNo; counting < Countings; counting++ {
			for _, h := range hypothesesAbout(f) {
				p := samples.p(counting, h, t.Margin) / l.share
				t.looked[countedHypothesis{counting, h}] = min(p, t.p(counting, h))
			}
		}
		if mean != nil {
			e, figure := mean.At(stats.Level{Alpha: stats.Alpha * l.share}), &t.figures[f]
			figure.low, figure.high = max(figure.low, e.Low), min(figure.high, e.High)
		}
	}
	t.latest = samples.evidence(t.latest.Holds, t.Margin)
	t.latest.Patient = !l.isEnd()
	t.judge()
}

// samples takes the trials before a position. A live run's may yet be added to, so they are not kept.
func (t *Test) samples(upTo position) *samples {
	switch {
	case upTo < positionAt(len(t.Schedule.Ends), 0, 0):
		return t.reader(upTo).samples()
	case t.complete == nil || t.Schedule.Live:
		t.complete = t.reader(pastAll).samples()
	}
	return t.complete
}
