package stats

import "math"

// A gambler stakes a fixed share of their wealth on each round. A Strategy spreads
// the wealth over several such stakes: the large ones find large effects within
// tens of rounds, and the small ones make long sequences narrow.
type Strategy struct{ stakes, shares [stakeCount]float64 }

const stakeCount = 8

var (
	// Bold suits a lean, which moves most answers the same way.
	Bold = &Strategy{
		stakes: [...]float64{0.85, 0.5, 0.25, 0.12, 0.06, 0.03, 0.012, 0.004},
		shares: [...]float64{0.45, 0.17, 0.12, 0.09, 0.07, 0.05, 0.03, 0.02},
	}
	// Steady suits a rate that doubles or trebles, where many rounds go the other way.
	Steady = &Strategy{
		stakes: [...]float64{0.85, 0.6, 0.45, 0.33, 0.2, 0.1, 0.04, 0.012},
		shares: [...]float64{0.07, 0.44, 0.25, 0.13, 0.055, 0.027, 0.018, 0.01},
	}
)

// Round is one cluster's part in a mean, which is ΣSum / ΣWeight. Sum lies in
// [−1, 1] and Weight in [0, 1].
type Round struct{ Sum, Weight float64 }

// Add makes r the total of itself and another round.
func (r *Round) Add(other Round) {
	r.Sum += other.Sum
	r.Weight += other.Weight
}

// Mean is that of the rounds which were added up to make this one, or 0.
func (r Round) Mean() float64 { return r.Sum / max(r.Weight, 1e-300) }

// payoff, in [−1, 1], has expectation 0 when the mean is the given one.
func (r Round) payoff(mean float64) float64 {
	return (r.Sum - mean*r.Weight) / (1 + math.Abs(mean))
}

// Bet is a test by betting (Waudby-Smith and Ramdas) that a mean lies on one
// side of a threshold. If it does not, the chance that the wealth ever reaches
// 1/α is at most α.
type Bet struct {
	strategy        *Strategy
	threshold, side float64
	peak            float64
	// Each stake's wealth is fraction × 2^exponent, which cannot overflow.
	fraction [stakeCount]float64
	exponent [stakeCount]int
}

// Bet bets that the mean is above (side +1) or below (side −1) a threshold.
func (s *Strategy) Bet(threshold float64, side int) Bet {
	return Bet{strategy: s, threshold: threshold, side: float64(side), fraction: s.shares}
}

// Add plays one round.
func (b *Bet) Add(round Round) {
	payoff := b.side * round.payoff(b.threshold)
	if payoff == 0 {
		return
	}
	for i, stake := range &b.strategy.stakes {
		wealth := b.fraction[i] * (1 + stake*payoff)
		if wealth > 1e60 || wealth < 1e-60 {
			var shift int
			wealth, shift = math.Frexp(wealth)
			b.exponent[i] += shift
		}
		b.fraction[i] = wealth
	}
	if payoff > 0 {
		b.peak = max(b.peak, b.Wealth())
	}
}

// P is a one-sided p-value that is valid whenever one stops. It never rises.
func (b *Bet) P() float64 { return 1 / max(1, b.peak) }

// Wealth began at 1.
func (b *Bet) Wealth() (wealth float64) {
	for i, fraction := range &b.fraction {
		exponent := b.exponent[i]
		switch {
		case exponent == 0:
			wealth += fraction
		case exponent > -300: // any lower adds nothing
			wealth += math.Ldexp(fraction, exponent)
		}
	}
	return wealth
}

// Sequence is a confidence sequence: the means that no Bet has refuted.
type Sequence struct {
	strategy *Strategy
	// The wealth does not depend on the order of the rounds, so equal ones are counted.
	rounds []Round
	counts []float64
	index  map[Round]int
}

// Sequence starts one that has seen nothing.
func (s *Strategy) Sequence() Sequence { return Sequence{strategy: s, index: map[Round]int{}} }

// Add plays one round.
func (s *Sequence) Add(round Round) {
	i, seen := s.index[round]
	if !seen {
		i = len(s.rounds)
		s.index[round] = i
		s.rounds, s.counts = append(s.rounds, round), append(s.counts, 0)
	}
	s.counts[i]++
}

// Interval bounds a mean that lies within ±limit. The chance that any interval
// of the sequence misses it is at most alpha.
func (s *Sequence) Interval(alpha, limit float64) (low, high float64) {
	return s.bound(+1, alpha/2, limit), s.bound(-1, alpha/2, limit)
}

// bound bisects, as the wealth falls steadily from the refuted end to the other.
func (s *Sequence) bound(side, alpha, limit float64) float64 {
	refuted, open := -side*limit, side*limit
	for range 16 {
		middle := (refuted + open) / 2
		if s.refutes(middle, side, alpha) {
			refuted = middle
		} else {
			open = middle
		}
	}
	return refuted
}

func (s *Sequence) refutes(mean, side, alpha float64) bool {
	var wealth float64
	for i, stake := range &s.strategy.stakes {
		var growth float64
		for j, round := range s.rounds {
			growth += s.counts[j] * math.Log(1+stake*side*round.payoff(mean))
		}
		wealth += s.strategy.shares[i] * math.Exp(growth)
		if wealth*alpha >= 1 {
			return true
		}
	}
	return false
}
