package record

import "gonum.org/v1/gonum/mathext/prng"

// Shuffle is the paper's shuffled control: row i takes the order that the i-th
// value of Python's random.Random(seed).random() picks.
type Shuffle struct {
	source *prng.MT19937
	draws  []float64
}

// NewShuffle starts the stream. The paper's seed is 42.
func NewShuffle(seed uint64) *Shuffle {
	keys := []uint32{uint32(seed)}
	if high := uint32(seed >> 32); high != 0 {
		keys = append(keys, high)
	}
	source := prng.NewMT19937()
	source.SeedFromKeys(keys)
	return &Shuffle{source: source}
}

// Rotation picks one of a row's rotations.
func (s *Shuffle) Rotation(row, rotations int) int {
	for len(s.draws) <= row {
		// Python makes a 53-bit float of two 32-bit draws.
		high, low := s.source.Uint32()>>5, s.source.Uint32()>>6
		s.draws = append(s.draws, (float64(high)*(1<<26)+float64(low))/(1<<53))
	}
	return int(s.draws[row] * float64(rotations))
}
