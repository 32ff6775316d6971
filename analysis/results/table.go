package results

import (
	"cmp"
	"hash/crc32"
	"hash/maphash"
	"math/bits"
	"slices"

	"examen/analysis/stats"
	"examen/data/record"
)

// table is what the trials have shown of one dataset's items.
type table struct {
	items   []item
	byID    map[digest]int32
	byRank  map[int32]int32 // built only for a live analysis
	groups  map[digest]int32
	sizes   []int32 // of each cluster
	classes names
	// matches gives this table's index for each item of matched.
	matched *table
	matches []int32
	spare   []stats.Observation
}

// scratch lends an empty slice with room for n, until the next call. Without it,
// a large report's garbage would double the heap.
func (tb *table) scratch(n int) []stats.Observation {
	if cap(tb.spare) < n {
		tb.spare = make([]stats.Observation, 0, n)
	}
	return tb.spare
}

// digest stands for a name, in a third of the memory. Among a million names, the
// chance that any two share one is 1 in 37 million.
type digest uint64

var digestSeed = maphash.MakeSeed()

func digestOf(name string) digest { return digest(maphash.String(digestSeed, name)) }

type item struct {
	rank, cluster, class int32
	rotations            uint32 // a bit for each one seen
	orders, options      uint8
	grouped              bool
	// half splits the clusters in two by name, for calibrating on other items.
	half uint8
}

func (tb *table) add(s *record.Summary) int32 {
	id := digestOf(s.Item)
	i, known := tb.byID[id]
	if !known {
		i = int32(len(tb.items))
		tb.byID[id] = i
		tb.items = append(tb.items, item{
			rank:    int32(s.Rank),
			cluster: tb.join(s.Group),
			class:   int32(tb.classes.add(s.Class)),
			grouped: s.Group != "",
			half:    uint8(crc32.ChecksumIEEE([]byte(cmp.Or(s.Group, s.Item))) & 1),
		})
		tb.matched = nil
		if tb.byRank != nil {
			tb.byRank[int32(s.Rank)] = i
		}
	}
	it := &tb.items[i]
	it.rotations |= 1 << rotationOf(s)
	it.orders = max(it.orders, uint8(min(s.Orders, maxRotations)))
	it.options = max(it.options, uint8(min(len(s.Options), maxRotations)))
	return i
}

// maxRotations is past the 26 options that letters can label.
const maxRotations = 32

func rotationOf(s *record.Summary) uint8 { return uint8(min(max(s.Rotation, 0), maxRotations-1)) }

// join counts a new item into its group's cluster, or into one of its own.
func (tb *table) join(group string) int32 {
	cluster, known := tb.groups[digestOf(group)]
	if !known {
		cluster = int32(len(tb.sizes))
		tb.sizes = append(tb.sizes, 0)
		if group != "" {
			tb.groups[digestOf(group)] = cluster
		}
	}
	tb.sizes[cluster]++
	return cluster
}

// atRank finds the item at a place in the seeded order, if any trial has shown it.
func (tb *table) atRank(rank int32) (int32, bool) {
	if tb.byRank == nil {
		tb.byRank = make(map[int32]int32, len(tb.items))
		for i, it := range tb.items {
			tb.byRank[it.rank] = int32(i)
		}
	}
	i, known := tb.byRank[rank]
	return i, known
}

// planned is how many orders the item has in a run that asks them all. An
// import does not say, so there it is as many as any condition shows.
func (it *item) planned() int {
	if it.orders > 0 {
		return int(it.orders)
	}
	return max(2, bits.OnesCount32(it.rotations))
}

// match finds the item that has the same id as one of another run's table, or −1.
func (tb *table) match(other *table, item int32) int32 {
	if tb == other {
		return item
	}
	if tb.matched != other || len(tb.matches) != len(other.items) {
		tb.matched, tb.matches = other, make([]int32, len(other.items))
		for id, theirs := range other.byID {
			ours, shared := tb.byID[id]
			if !shared {
				ours = -1
			}
			tb.matches[theirs] = ours
		}
	}
	return tb.matches[item]
}

// yesNo reports whether the items have the true classes 0 and 1.
func (tb *table) yesNo() bool {
	return len(tb.classes.list) > 0 && !slices.ContainsFunc(tb.classes.list, func(class string) bool {
		return class != "0" && class != "1"
	})
}

func (tb *table) meansClassOne(it *item, t *trial) bool {
	return t.right() == (tb.classes.list[it.class] == "1")
}
