package tally

import (
	"cmp"
	"hash/crc32"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"examen/analysis/stats"
	"examen/data/record"
)

// Table is what the trials have shown of one dataset's items.
type Table struct {
	Items        []Item
	ClusterSizes []int32
	Repeats      int32
	Rotations    int // one more than the highest seen
	// Names has the first items' ids, where no plan lists them.
	Names []string

	unplanned bool
	byID      map[digest]int32
	byPlace   []int32
	groups    map[digest]int32
	classes   Names
	// matches gives this table's index for each item of another run's.
	matches map[*Table][]int32
	spare   []stats.Observation
}

const mostNames = 10_000

func newTable(design *record.Design) *Table {
	return &Table{
		Repeats: int32(max(1, design.Repeats)), unplanned: design.Unplanned(),
		byID: map[digest]int32{}, groups: map[digest]int32{}, matches: map[*Table][]int32{},
	}
}

// Scratch lends an empty slice with room for n, until the next call. Without it,
// a large report's garbage would double the heap.
func (tb *Table) Scratch(n int) []stats.Observation {
	if cap(tb.spare) < n {
		tb.spare = make([]stats.Observation, 0, n)
	}
	return tb.spare
}

// Return keeps a scratch slice that has grown.
func (tb *Table) Return(scratch []stats.Observation) { tb.spare = scratch[:0] }

// digest stands for a name, in a third of the memory. Among a million names, the
// chance that any two share one is 1 in 37 million.
type digest uint64

var digestSeed = maphash.MakeSeed()

func digestOf(name string) digest { return digest(maphash.String(digestSeed, name)) }

// Item is one question.
type Item struct {
	Cluster, Class int32
	Options        uint8
	Grouped        bool
	// Half splits the clusters in two by name, for calibrating on other items.
	Half uint8

	rank, place int32
	orders      uint8
	pinned      bool
	rotations   uint32 // a bit for each one seen
}

// Orders is how many orders the item has in a run that asks them all. An import
// does not say, so there it is as many as any condition shows.
func (it *Item) Orders() int {
	if it.orders > 0 {
		return int(it.orders)
	}
	return max(2, bits.OnesCount32(it.rotations))
}

func (tb *Table) add(s *record.Summary) int32 {
	id := digestOf(s.Item)
	i, known := tb.byID[id]
	if !known {
		i = int32(len(tb.Items))
		tb.byID[id] = i
		tb.Items = append(tb.Items, Item{
			rank:    int32(s.Rank),
			place:   int32(s.Rank),
			Cluster: tb.join(s.Group),
			Class:   int32(tb.classes.add(s.Class)),
			Grouped: s.Group != "",
			Half:    uint8(crc32.ChecksumIEEE([]byte(cmp.Or(s.Group, s.Item))) & 1),
		})
		if tb.unplanned && i < mostNames {
			tb.Names = append(tb.Names, strings.Clone(s.Item))
		}
		if !tb.unplanned {
			tb.byPlace = append(tb.byPlace, slices.Repeat([]int32{NoItem}, max(0, s.Rank+1-len(tb.byPlace)))...)
			tb.byPlace[s.Rank] = i
		}
	}
	if tb.unplanned {
		tb.Repeats = max(tb.Repeats, int32(min(s.Repeat+1, record.MaxRepeats)))
	}
	it := &tb.Items[i]
	it.rotations |= 1 << small(s.Rotation)
	tb.Rotations = max(tb.Rotations, int(small(s.Rotation))+1)
	it.orders = max(it.orders, small(s.Orders))
	it.Options = max(it.Options, small(len(s.Options)))
	it.pinned = it.pinned || s.Pinned
	return i
}

// join counts a new item into its group's cluster, or into one of its own.
func (tb *Table) join(group string) int32 {
	cluster, known := tb.groups[digestOf(group)]
	if !known {
		cluster = int32(len(tb.ClusterSizes))
		tb.ClusterSizes = append(tb.ClusterSizes, 0)
		if group != "" {
			tb.groups[digestOf(group)] = cluster
		}
	}
	tb.ClusterSizes[cluster]++
	return cluster
}

// Place is an item's in the seeded order. An import may lack some items for good, so there the rest close up.
func (tb *Table) Place(item int32) int {
	if tb.unplanned {
		tb.closeUp()
	}
	return int(tb.Items[item].place)
}

// AtPlace is the inverse of Place. It gives NoItem until some trial has shown the item.
func (tb *Table) AtPlace(place int) (item int32, known bool) {
	if tb.unplanned {
		tb.closeUp()
	}
	if place >= len(tb.byPlace) {
		return NoItem, false
	}
	return tb.byPlace[place], tb.byPlace[place] != NoItem
}

func (tb *Table) closeUp() {
	if len(tb.byPlace) == len(tb.Items) {
		return
	}
	for i := len(tb.byPlace); i < len(tb.Items); i++ {
		tb.byPlace = append(tb.byPlace, int32(i))
	}
	slices.SortStableFunc(tb.byPlace, func(a, b int32) int { return cmp.Compare(tb.Items[a].rank, tb.Items[b].rank) })
	for place, i := range tb.byPlace {
		tb.Items[i].place = int32(place)
	}
}

// NoItem has no trials.
const NoItem = -1

// Match finds the item that has the same id as one of another run's table, or
// NoItem. Two tables must first be paired.
func (tb *Table) Match(other *Table, item int32) int32 {
	if tb == other {
		return item
	}
	return tb.matches[other][item]
}

// Pair prepares Match for another run's table, leaving out some ids.
func (tb *Table) Pair(other *Table, except []string) {
	tb.Rotations = max(tb.Rotations, other.Rotations)
	other.Rotations = tb.Rotations
	matches := slices.Repeat([]int32{NoItem}, len(other.Items))
	tb.matches[other] = matches
	for id, theirs := range other.byID {
		if ours, shared := tb.byID[id]; shared {
			matches[theirs] = ours
		}
	}
	for _, id := range except {
		if theirs, known := other.byID[digestOf(id)]; known {
			matches[theirs] = NoItem
		}
	}
}

// YesNo reports whether the items have the true classes 0 and 1.
func (tb *Table) YesNo() bool {
	return len(tb.classes.List) > 0 && !slices.ContainsFunc(tb.classes.List, func(class string) bool {
		return class != "0" && class != "1"
	})
}

// IsClassOne reports whether an item's true class is 1.
func (tb *Table) IsClassOne(it *Item) bool { return tb.classes.List[it.Class] == "1" }

// MeansClassOne reports whether a readable answer means class 1, whatever its label.
func (tb *Table) MeansClassOne(it *Item, t *Trial) bool { return t.Right() == tb.IsClassOne(it) }
