package contrast

import "slices"

// Stratum is a part of the data that is weighed on its own.
type Stratum struct {
	Class int32
	// Family keeps apart items with different numbers of orders, so that a few
	// five-option items among four-option ones weigh no more than their share.
	Family, Rotation uint8
}

// strata numbers the strata that occur, and counts their observations.
type strata struct {
	keys   []Stratum
	index  map[Stratum]int32
	counts []float64
}

func (s *strata) add(key Stratum) int32 {
	// Most items fall in one of the first few, which are quicker to search than to look up.
	i := int32(slices.Index(s.keys[:min(8, len(s.keys))], key))
	if i < 0 {
		i = s.number(key)
	}
	s.counts[i]++
	return i
}

func (s *strata) number(key Stratum) int32 {
	if s.index == nil {
		s.index = map[Stratum]int32{}
	}
	i, known := s.index[key]
	if !known {
		i = int32(len(s.keys))
		s.keys, s.counts, s.index[key] = append(s.keys, key), append(s.counts, 0), i
	}
	return i
}

// weights sum to 1: equal for each class, and for each rotation of a family.
func (s *strata) weights() []float64 {
	type family struct{ items, rotations float64 }
	classes, families := map[int32]float64{}, map[Stratum]family{}
	for i, key := range s.keys {
		classes[key.Class] += s.counts[i]
		key.Rotation = 0
		families[key] = family{families[key].items + s.counts[i], families[key].rotations + 1}
	}
	weights := make([]float64, len(s.keys))
	for i, key := range s.keys {
		key.Rotation = 0
		weights[i] = families[key].items / classes[key.Class] / families[key].rotations / float64(len(classes))
	}
	return weights
}
