package tally

import (
	"math/bits"

	"examen/data/record"
)

// plannedOrders is how many trials make up one repeat of an item.
func (c *Cell) plannedOrders(item int32) int {
	it := &c.Table.Items[item]
	if max(it.orders, it.Options) == 0 || it.orders == 0 && c.Orders() != record.BothOrders {
		return 1
	}
	return it.Orders()
}

// Passes is in how many the item is asked.
func (c *Cell) Passes(item int32) int {
	if !c.Tally.Design.InPasses() {
		return 1
	}
	return c.plannedOrders(item) * int(c.Table.Repeats)
}

// Pass is the one in which a trial of the item is asked, from 0.
func (c *Cell) Pass(item int32, t *Trial) int {
	if !c.Tally.Design.InPasses() {
		return 0
	}
	orders := c.plannedOrders(item)
	turn := (int(t.Rotation) + orders - record.FirstRotation(int(c.Table.Items[item].rank), orders)) % orders
	return int(t.Repeat)*orders + turn
}

// InPass visits the item's trials of one pass, and says how many are planned.
func (c *Cell) InPass(item int32, pass int, visit func(*Trial)) (planned int) {
	it, orders := &c.Table.Items[item], c.plannedOrders(item)
	if !c.Tally.Design.InPasses() {
		for t := range c.Trials(item) {
			visit(t)
		}
		return orders * int(c.Table.Repeats)
	}
	if pass >= orders*int(c.Table.Repeats) {
		return 0
	}
	rotation := bits.TrailingZeros32(it.rotations) // whichever was picked for it
	if orders > 1 {
		rotation = (record.FirstRotation(int(it.rank), orders) + pass) % orders
	}
	t := c.Find(item, int32(pass/orders), uint8(rotation))
	if t != nil {
		visit(t)
	}
	return 1
}
