package results

import "examen/data/record"

// score is how a cell did on one item, or a weighted sum of several such. The
// first and class shares are NaN when no answer was readable.
type score struct {
	original, swapped, overall float64
	first, class               float64
}

func (s *score) add(other *score, weight float64) {
	s.original += weight * other.original
	s.swapped += weight * other.swapped
	s.overall += weight * other.overall
	s.first += weight * other.first
	s.class += weight * other.class
}

// score averages an item's repeats within each order, and then the orders. It
// also gives the set of rotations answered, which is empty if any is lacking.
func (c *cell) score(item int32, orders record.Orders) (s score, rotations uint32) {
	if item < 0 {
		return score{}, 0
	}
	var answered, right [maxRotations]int32
	var read, first, class, last int
	it := &c.table.items[item]
	onlyShuffled := orders == record.ShuffledOrder && c.anyBoth
	for t := range c.of(item) {
		if !t.is(scored) || orders == record.OriginalOrder && t.rotation > 0 || onlyShuffled && !t.is(inShuffle) {
			continue
		}
		last = max(last, int(t.rotation))
		answered[t.rotation]++
		right[t.rotation] += int32(count(t.right()))
		if t.is(readable) {
			read++
			first += count(t.is(saidFirst))
			class += count(c.table.meansClassOne(it, t))
		}
	}
	seen := 0
	for rotation, n := range answered[:last+1] {
		if n > 0 {
			seen++
			rotations |= 1 << rotation
			s.overall += float64(right[rotation]) / float64(n)
		}
	}
	if seen == 0 || orders == record.BothOrders && (seen < it.planned() || answered[0] == 0) {
		return score{}, 0
	}
	s.original = float64(right[0]) / float64(max(1, answered[0]))
	s.swapped = (s.overall - s.original) / float64(max(1, seen-1))
	s.overall /= float64(seen)
	s.first, s.class = float64(first)/float64(read), float64(class)/float64(read)
	return s, rotations
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
