package contrast

import (
	"slices"

	"examen/analysis/stats"
)

// Bets follows the hypotheses about one figure, round by round, in every way of counting.
// Its p-values hold however often one looks.
type Bets struct {
	// Until a trial goes unanswered the deciding countings agree, and AsNo's bets stand for them all.
	byCounting [Countings][]stats.Bet
}

// Rounds is one question's part in a figure, in each way of counting.
type Rounds [Countings]stats.Round

// NewBets starts before the first round.
func NewBets(strategy *stats.Strategy, margin float64) *Bets {
	var bets, onLosses []stats.Bet
	for _, h := range hypothesesAbout(Main) {
		bets = append(bets, strategy.Bet(h.threshold(margin), h.Side))
		onLosses = append(onLosses, stats.Bold.Bet(0, h.Side))
	}
	return &Bets{[Countings][]stats.Bet{AsNo: bets, AsLost: onLosses}}
}

// Add plays a round. Unless some trial of it is unanswered, all but AsLost must be alike.
func (b *Bets) Add(rounds *Rounds) {
	for _, counting := range Deciding {
		if b.byCounting[counting] == nil && rounds[counting] != rounds[AsNo] {
			b.byCounting[counting] = slices.Clone(b.byCounting[AsNo])
		}
	}
	for counting, bets := range &b.byCounting {
		for i := range bets {
			bets[i].Add(rounds[counting])
		}
	}
}

// On is the bet on a hypothesis, whose Figure plays no part.
func (b *Bets) On(counting Counting, h Hypothesis) *stats.Bet {
	if b.byCounting[counting] == nil {
		counting = AsNo
	}
	return &b.byCounting[counting][h.index()]
}

// P is the least two-sided p-value that a hypothesis has had.
func (b *Bets) P(counting Counting, h Hypothesis) float64 { return 2 * b.On(counting, h).P() }
