package contrast

import (
	"slices"

	"examen/analysis/stats"
)

// Bets follows the claims about one figure, round by round, in every way of counting.
// Its p-values hold however often one looks.
type Bets struct {
	// Until a trial goes unanswered the countings agree, and only AsNo has bets.
	byCounting [Countings][]stats.Bet
	lost       []stats.Bet
}

// Rounds is one question's part in a figure, in each way of counting.
type Rounds [Countings]stats.Round

// NewBets starts before the first round.
func NewBets(strategy *stats.Strategy, margin float64) *Bets {
	b := &Bets{}
	for index := range claimsPerFigure {
		claim := claimAt(index)
		b.byCounting[AsNo] = append(b.byCounting[AsNo], strategy.Bet(claim.threshold(margin), claim.Side))
		b.lost = append(b.lost, stats.Bold.Bet(0, claim.Side))
	}
	return b
}

// Add plays a round. Unless some trial of it is unanswered, all but AsLost must be alike.
func (b *Bets) Add(rounds *Rounds) {
	differ := rounds[AsYes] != rounds[AsNo] || rounds[AsUnchanged] != rounds[AsNo]
	if differ && b.byCounting[AsYes] == nil {
		b.byCounting[AsYes], b.byCounting[AsUnchanged] = slices.Clone(b.byCounting[AsNo]), slices.Clone(b.byCounting[AsNo])
		b.byCounting[AsLost] = b.lost
	}
	for counting, bets := range b.byCounting {
		for i := range bets {
			bets[i].Add(rounds[counting])
		}
	}
}

// P is the least two-sided p-value that a claim has had. The claim's Figure plays no part.
func (b *Bets) P(counting Counting, claim Claim) float64 {
	bets := b.byCounting[counting]
	switch {
	case counting == AsLost:
		bets = b.lost
	case bets == nil:
		bets = b.byCounting[AsNo]
	}
	return 2 * bets[claim.index()%claimsPerFigure].P()
}
