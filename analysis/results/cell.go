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
	byItem chains
	// bySlot finds the trials of items whose chains are too long to walk.
	bySlot map[slot]int32
	items  []int32
	sorted bool
	// revised counts the changes to finished trials, which a watch must replay.
	revised int

	firstLabel string
	labelLeads bool // the first label is also listed first
	// What the trials have shown so far.
	anyOriginal, anySwapped, anyBoth, anyScored, anyScenario, anyLogOdds bool
}

// chain is a linked list of one item's trials.
type chain struct{ head, length int32 }

// chains finds an item's chain. Most cells have most of a dataset's items, and
// a slice serves; an import may give each cell its own few, and those go in a map.
type chains struct {
	dense  []chain
	sparse map[int32]chain
}

func (c *chains) get(item int32) chain {
	if uint(item) < uint(len(c.dense)) && c.dense[item].length > 0 {
		return c.dense[item]
	}
	return c.sparse[item]
}

func (c *chains) set(item int32, links chain, items int) {
	if missing := int(item) + 1 - len(c.dense); missing > 0 && int(item) < 4*items+64 {
		c.dense = append(c.dense, make([]chain, missing)...)
	}
	if int(item) < len(c.dense) {
		c.dense[item] = links
		return
	}
	if c.sparse == nil {
		c.sparse = map[int32]chain{}
	}
	c.sparse[item] = links
}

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
	c.anyOriginal = c.anyOriginal || t.rotation == 0
	c.anySwapped = c.anySwapped || t.rotation > 0
	c.anyScored = c.anyScored || t.is(scored)
	c.anyScenario = c.anyScenario || t.marks.Has(record.InScenario)
	c.anyLogOdds = c.anyLogOdds || t.marks.Has(record.HasLogOdds)

	links := c.byItem.get(item)
	known := links.length > 0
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
	c.trials = append(c.trials, t)
	c.byItem.set(item, links, len(c.items))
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
		links := c.byItem.get(item)
		for i := links.head; links.length > 0 && i >= 0 && yield(&c.trials[i]); {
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
	case c.anyOriginal && c.anySwapped:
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
