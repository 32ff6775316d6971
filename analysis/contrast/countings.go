package contrast

import "math"

// samples are a comparison's figures in each way of counting. With no trial unanswered, they are one.
type samples [Countings]*Sample

func (r *reader) samples() *samples {
	items := r.surveyed()
	shown := r.sample(items, AsShown)
	s := &samples{shown, shown, shown, shown, shown}
	for counting := AsNo; r.lost && counting < Countings; counting++ {
		s[counting] = r.sample(items, counting)
	}
	return s
}

func (s *samples) anyLost() bool { return s[AsLost] != s[AsShown] }

// p is that of Student's test, or infinite with nothing to test.
func (s *samples) p(counting Counting, h Hypothesis, margin float64) float64 {
	mean := s[counting].Means[h.Figure]
	if mean == nil || counting == AsLost && !s.anyLost() {
		return math.Inf(1)
	}
	return h.P(*mean, margin)
}

func (s *samples) evidence(holds func(Counting, Hypothesis) bool, margin float64) Evidence {
	e := Evidence{Holds: holds, Margin: margin, Questions: s[AsNo].Questions}
	for figure := range s[AsShown].Means {
		e.Estimates = append(e.Estimates, s[AsShown].value(figure))
	}
	if s.anyLost() {
		e.Missing, e.AsNo, e.AsYes = s[AsLost].missing, s[AsNo].value(Main), s[AsYes].value(Main)
	}
	return e
}

func (s *Sample) value(figure int) float64 {
	if s.Means[figure] == nil {
		return 0
	}
	return s.Means[figure].Value
}
