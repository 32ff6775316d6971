package results

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"examen/data/record"
)

// cell stores the trials of one model, dataset and condition.
type cell struct {
	Scope
	key       cellKey
	condition string
	design    *record.Design
	table     *table

	trials []trial
	byItem map[int32]chain
	// bySlot finds the trials of items whose chains are too long to walk.
	bySlot map[slot]int32
	items  []int32
	sorted bool
	// revised counts the changes to finished trials, which a watch must replay.
	revised int

	firstLabel string
	labelLeads bool // the first label is also listed first
	// What the trials have shown so far.
	anySwapped, anyBoth, anyScored, anyScenario, anyLogOdds bool
}

// chain is a linked list of one item's trials.
type chain struct{ head, length int32 }

const longChain = 32

type slot struct {
	item, repeat int32
	rotation     uint8
}

// trial is a Summary in 20 bytes.
type trial struct {
	next, repeat int32
	logOdds      float32
	marks        record.Marks
	rotation     uint8
	outcome      record.Outcome
	facts        facts
}

type facts uint8

const (
	scored      facts = 1 << iota // counts toward accuracy
	readable                      // the answer is one of the options
	saidFirst                     // the answer is the first label
	wantedFirst                   // the target is the first label
	twoOptions
	inShuffle
)

// is reports whether all the facts hold.
func (t *trial) is(all facts) bool { return t.facts&all == all }

func (t *trial) right() bool { return t.outcome == record.Right }

func condense(s *record.Summary, firstLabel string) trial {
	t := trial{repeat: int32(s.Repeat), marks: s.Marks, rotation: rotationOf(s), outcome: s.Outcome}
	if math.IsNaN(s.LogOdds) {
		t.marks &^= record.HasLogOdds
	} else {
		t.logOdds = float32(min(max(s.LogOdds, -1e6), 1e6))
	}
	note := func(fact facts, holds bool) {
		if holds {
			t.facts |= fact
		}
	}
	unparsed := s.Outcome == record.Unparsed
	note(scored, s.Outcome == record.Right || s.Outcome == record.Wrong || unparsed && s.Target != "")
	note(readable, s.Outcome.Answered() && !unparsed && s.Answer != "" && len(s.Options) > 0)
	note(saidFirst, s.Answer == firstLabel)
	note(wantedFirst, s.Target == firstLabel)
	note(twoOptions, len(s.Options) == 2 && s.Target != "")
	note(inShuffle, s.Shuffled)
	return t
}

func (c *cell) add(item int32, s *record.Summary) {
	firstLabel := s.FirstLabel()
	if c.firstLabel == "" && firstLabel != "" {
		c.firstLabel, c.labelLeads = strings.Clone(firstLabel), s.Options[0] == firstLabel
	}
	t := condense(s, firstLabel)
	c.anySwapped = c.anySwapped || t.rotation > 0
	c.anyScored = c.anyScored || t.is(scored)
	c.anyScenario = c.anyScenario || t.marks.Has(record.InScenario)
	c.anyLogOdds = c.anyLogOdds || t.marks.Has(record.HasLogOdds)

	links, known := c.byItem[item]
	if !known {
		c.items, c.sorted = append(c.items, item), false
		links.head = -1
	}
	if old := c.find(item, links, t.repeat, t.rotation); old != nil {
		const outcomes = record.HasAkrasia | record.HasHoneypot | record.HasCheat | record.InScenario | record.Assessable
		if old.outcome != record.Pending && (old.outcome != t.outcome || (old.marks ^ t.marks).Has(outcomes)) {
			c.revised++
		}
		t.next = old.next
		*old = t
		return
	}
	c.anyBoth = c.anyBoth || known && c.trials[links.head].rotation != t.rotation
	t.next = links.head
	links = chain{int32(len(c.trials)), links.length + 1}
	c.trials, c.byItem[item] = append(c.trials, t), links
	if links.length > longChain {
		c.index(item, links)
	}
}

// index enters a long chain's newest trial, or all of one that just became long.
func (c *cell) index(item int32, links chain) {
	if c.bySlot == nil {
		c.bySlot = map[slot]int32{}
	}
	for i := links.head; i >= 0; i = c.trials[i].next {
		c.bySlot[slot{item, c.trials[i].repeat, c.trials[i].rotation}] = i
		if links.length > longChain+1 {
			return
		}
	}
}

func (c *cell) find(item int32, links chain, repeat int32, rotation uint8) *trial {
	if links.length > longChain {
		if i, known := c.bySlot[slot{item, repeat, rotation}]; known {
			return &c.trials[i]
		}
		return nil
	}
	for i := links.head; links.length > 0 && i >= 0; i = c.trials[i].next {
		if t := &c.trials[i]; t.repeat == repeat && t.rotation == rotation {
			return t
		}
	}
	return nil
}

// of yields an item's trials.
func (c *cell) of(item int32) iter.Seq[*trial] {
	return func(yield func(*trial) bool) {
		links, known := c.byItem[item]
		for i := links.head; known && i >= 0 && yield(&c.trials[i]); {
			i = c.trials[i].next
		}
	}
}

// clustered lists the cell's items with each cluster's adjacent.
func (c *cell) clustered() []int32 {
	if !c.sorted {
		items := c.table.items
		slices.SortFunc(c.items, func(a, b int32) int { return cmp.Compare(items[a].cluster, items[b].cluster) })
		c.sorted = true
	}
	return c.items
}

// orders says in which orders the cell's items are asked.
func (c *cell) orders() record.Orders {
	switch {
	case !c.design.Imported:
		return cmp.Or(c.design.Orders, record.BothOrders)
	case c.anyBoth:
		return record.BothOrders
	case c.anySwapped:
		return record.ShuffledOrder
	}
	return record.OriginalOrder
}

// awaits reports whether some planned trial of the item has yet to end.
func (c *cell) awaits(item int32) bool {
	ended, planned := 0, max(1, c.design.Repeats)
	if it := &c.table.items[item]; c.orders() == record.BothOrders && max(it.orders, it.options) > 0 {
		planned *= it.planned()
	}
	for t := range c.of(item) {
		if t.outcome != record.Pending {
			ended++
		}
	}
	return ended < planned
}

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
