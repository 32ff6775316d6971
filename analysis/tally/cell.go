package tally

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"examen/data/record"
)

// Cell holds the trials of one model, dataset and condition. Only the tally changes it.
type Cell struct {
	Scope
	Key       Key
	Condition string
	Tally     *Tally
	Table     *Table
	All       []Trial
	// Whole is the cell itself, unless it holds only one group of the dataset's trials.
	Whole *Cell

	Labels     []string // of the item with the most options, sorted
	FirstLabel string
	LabelLeads bool // the first label is also listed first
	// What the trials have shown so far.
	AnyScored, AnyLogOdds, AnyBothOrders bool
	anyOriginal, anySwapped, anyMoves    bool

	answers [][]record.Answer // by column, then trial; either may be short
	numbers [][]float32       // the same, for the answers that are numbers
	byItem  chains
	bySlot  map[slot]int32
	items   []int32
	sorted  bool
}

// Column numbers one reader's answers.
type Column int

// NoColumn has no answers.
const NoColumn Column = -1

// add stores a trial, and reports whether it replaces one that had ended.
func (c *Cell) add(item int32, s *record.Summary) (stored *Trial, replaced bool) {
	firstLabel := s.FirstLabel()
	if c.FirstLabel == "" && firstLabel != "" {
		c.FirstLabel, c.LabelLeads = strings.Clone(firstLabel), s.Options[0] == firstLabel
	}
	if len(s.Options) > len(c.Labels) {
		c.Labels = slices.SortedFunc(slices.Values(s.Options), byLabel)
		c.Tally.Revision++
	}
	t := condense(s, firstLabel)
	firstScored, firstMoved := t.Is(Scored) && !c.AnyScored, !s.Pinned && !c.anyMoves
	if firstScored || firstMoved {
		c.Tally.Revision++
	}
	c.anyMoves = c.anyMoves || !s.Pinned
	c.anyOriginal = c.anyOriginal || t.Rotation == 0
	c.anySwapped = c.anySwapped || t.Rotation > 0
	c.AnyScored = c.AnyScored || t.Is(Scored)
	c.AnyLogOdds = c.AnyLogOdds || t.Is(HasLogOdds)

	old := c.Find(item, t.Repeat, t.Rotation)
	if old != nil {
		replaced = old.Outcome != record.Pending
		if replaced && old.Outcome != t.Outcome {
			c.Tally.Revision++
		}
		t.index, t.next = old.index, old.next
		*old = t
		return old, replaced
	}
	links := c.byItem.get(item)
	if links.length == 0 {
		c.items, c.sorted = append(c.items, item), false
		links.head = -1
	} else if c.All[links.head].Rotation != t.Rotation {
		c.AnyBothOrders = true
	}
	t.index, t.next = int32(len(c.All)), links.head
	links = chain{t.index, links.length + 1}
	c.All = append(c.All, t)
	c.byItem.set(item, links, len(c.items))
	if links.length > longChain {
		c.index(item, links)
	}
	return &c.All[t.index], false
}

func (c *Cell) setAnswers(t *Trial, byColumn []answer, replaced bool) {
	for len(c.answers) < len(byColumn) {
		c.answers, c.numbers = append(c.answers, nil), append(c.numbers, nil)
	}
	for i := range c.answers {
		column, now := Column(i), answer{}
		if i < len(byColumn) {
			now = byColumn[i]
		}
		old := answer{c.given(t, column), float32(c.Number(t, column))}
		if old == now {
			continue
		}
		if replaced && old.Answer != record.Unread {
			c.Tally.Revision++
		}
		set(&c.answers[i], t.index, now.Answer)
		if old.number != now.number {
			set(&c.numbers[i], t.index, now.number)
		}
	}
}

func set[T any](list *[]T, index int32, value T) {
	*list = append(*list, make([]T, max(0, int(index)+1-len(*list)))...)
	(*list)[index] = value
}

// Number is the value of an answer that is one.
func (c *Cell) Number(t *Trial, column Column) float64 {
	if !c.HasRead(column) || int(t.index) >= len(c.numbers[column]) {
		return 0
	}
	return float64(c.numbers[column][t.index])
}

// Answer is what one reader made of a trial of this cell. Where an import only
// lists the trials that have a flag, the others that finished do not have it.
func (c *Cell) Answer(t *Trial, column Column) record.Answer {
	given := c.given(t, column)
	unlisted := given == record.Unread && column != NoColumn && c.Tally.listed[column]
	if unlisted && t.Ending == record.Finished {
		return record.No
	}
	return given
}

func (c *Cell) given(t *Trial, column Column) record.Answer {
	if !c.HasRead(column) || int(t.index) >= len(c.answers[column]) {
		return record.Unread
	}
	return c.answers[column][t.index]
}

// HasRead reports whether a reader has read any trial of the cell.
func (c *Cell) HasRead(column Column) bool {
	return uint(column) < uint(len(c.answers)) && len(c.answers[column]) > 0
}

// Has reports whether the cell has any trial of an item.
func (c *Cell) Has(item int32) bool { return c.byItem.get(item).length > 0 }

// Trials yields an item's trials.
func (c *Cell) Trials(item int32) iter.Seq[*Trial] {
	return func(yield func(*Trial) bool) {
		links := c.byItem.get(item)
		for i := links.head; links.length > 0 && i >= 0 && yield(&c.All[i]); {
			i = c.All[i].next
		}
	}
}

// Items lists the cell's items, with those of one cluster adjacent.
func (c *Cell) Items() []int32 {
	if !c.sorted {
		items := c.Table.Items
		slices.SortFunc(c.items, func(a, b int32) int { return cmp.Compare(items[a].Cluster, items[b].Cluster) })
		c.sorted = true
	}
	return c.items
}

// Orders says in which orders the cell's items are asked.
func (c *Cell) Orders() record.Orders {
	design := c.Tally.Design
	switch {
	case !design.Unplanned():
		return cmp.Or(design.Orders, record.BothOrders)
	case c.AnyBothOrders, c.anyOriginal && c.anySwapped && design.Orders == record.BothOrders:
		return record.BothOrders
	case c.anyOriginal && c.anySwapped:
		return record.ShuffledOrder
	}
	return record.OriginalOrder
}

// AnyMoves reports whether some item's right answer changes its place.
func (c *Cell) AnyMoves() bool {
	if !c.Tally.Design.Unplanned() {
		return c.anyMoves || len(c.All) == 0
	}
	return slices.ContainsFunc(c.items, func(item int32) bool { return !c.Pinned(item) })
}

// Pinned reports whether the item's right answer never moves, so that no order
// can tell skill from a lean. An import does not say, and its trials must show it.
func (c *Cell) Pinned(item int32) bool {
	return c.Table.Items[item].pinned || c.Table.unplanned && c.showsPinned(item)
}

func (c *Cell) showsPinned(item int32) bool {
	it := &c.Table.Items[item]
	if it.Options == 0 {
		return false
	}
	var first *Trial
	severalOrders := false
	for t := range c.Trials(item) {
		first = cmp.Or(first, t)
		if t.targetPlace != first.targetPlace || t.Target != first.Target {
			return false
		}
		severalOrders = severalOrders || t.Rotation != first.Rotation
	}
	return severalOrders || it.orders == 1 && c.AnyBothOrders
}
