package store

import (
	"fmt"
	"math"
	"slices"
	"time"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"
)

type fieldNumber = protowire.Number

const noField = math.MaxInt32

// coder writes or reads one record in the Protocol Buffers wire format. The same
// calls do both, so a record's fields are listed once, in rising order. A zero
// value is not written, and a field that is absent reads as zero.
type coder struct {
	bytes   []byte // written so far, or still to be read
	reading bool
	// borrow leaves strings pointing into the value, which lasts only as long as its transaction.
	borrow bool
	next   fieldNumber // when reading, the field that is next, or noField
	kind   protowire.Type
	err    error
}

func (c *coder) startReading(value []byte) {
	c.bytes, c.reading = value, true
	c.advance(0)
}

// advance moves past a field's value, and reads the next tag.
func (c *coder) advance(size int) {
	if size >= 0 {
		c.bytes = c.bytes[size:]
		if len(c.bytes) == 0 {
			c.next = noField
			return
		}
		if tag := c.bytes[0]; tag < 0x80 { // nearly all tags take one byte
			c.next, c.kind, c.bytes = fieldNumber(tag>>3), protowire.Type(tag&7), c.bytes[1:]
			return
		}
		c.next, c.kind, size = protowire.ConsumeTag(c.bytes)
	}
	if size < 0 {
		c.next, c.bytes, c.err = noField, nil, fmt.Errorf("%w: %w", ErrDamaged, protowire.ParseError(size))
		return
	}
	c.bytes = c.bytes[size:]
}

// has passes over fields that this version does not know, and reports whether field n is next.
func (c *coder) has(n fieldNumber) bool {
	if c.next < n {
		c.skipTo(n)
	}
	return c.next == n
}

func (c *coder) skipTo(n fieldNumber) {
	for c.next < n {
		c.advance(protowire.ConsumeFieldValue(c.next, c.kind, c.bytes))
	}
}

func number[T ~int | ~int64 | ~uint8 | ~uint32 | ~uint64](c *coder, n fieldNumber, v *T) {
	switch {
	case !c.reading:
		if *v != 0 {
			c.bytes = protowire.AppendVarint(protowire.AppendTag(c.bytes, n, protowire.VarintType), uint64(*v))
		}
	case c.has(n):
		value, size := protowire.ConsumeVarint(c.bytes)
		*v = T(value)
		c.advance(size)
	default:
		*v = 0
	}
}

func (c *coder) bool(n fieldNumber, v *bool) {
	value := protowire.EncodeBool(*v)
	number(c, n, &value)
	if c.reading {
		*v = value != 0
	}
}

func (c *coder) float(n fieldNumber, v *float64) {
	bits := math.Float64bits(*v)
	number(c, n, &bits)
	if c.reading {
		*v = math.Float64frombits(bits)
	}
}

// time takes fields n and n+1.
func (c *coder) time(n fieldNumber, v *time.Time) {
	zero := time.Time{}.Unix()
	seconds, nanoseconds := v.Unix()-zero, v.Nanosecond()
	number(c, n, &seconds)
	number(c, n+1, &nanoseconds)
	if c.reading {
		*v = time.Unix(seconds+zero, int64(nanoseconds)).UTC()
	}
}

// take reads a field of bytes without copying it.
func (c *coder) take(n fieldNumber) []byte {
	if !c.has(n) {
		return nil
	}
	value, size := protowire.ConsumeBytes(c.bytes)
	c.advance(size)
	return value
}

// text keeps the string that v holds if it is the same, since most names repeat from trial to trial.
func (c *coder) text(n fieldNumber, v *string) {
	if !c.reading {
		if *v != "" {
			c.bytes = protowire.AppendString(protowire.AppendTag(c.bytes, n, protowire.BytesType), *v)
		}
		return
	}
	value := c.take(n)
	if c.borrow {
		*v = unsafe.String(unsafe.SliceData(value), len(value))
	} else if string(value) != *v {
		*v = string(value)
	}
}

func (c *coder) blob(n fieldNumber, v *[]byte) {
	switch {
	case c.reading && c.borrow:
		*v = c.take(n)
	case c.reading:
		*v = slices.Clone(c.take(n))
	case len(*v) > 0:
		c.bytes = protowire.AppendBytes(protowire.AppendTag(c.bytes, n, protowire.BytesType), *v)
	}
}

// list codes each element as a record of its own. Reading reuses the slice's array.
func list[T any](c *coder, n fieldNumber, v *[]T, fields func(*coder, *T)) {
	if !c.reading {
		for i := range *v {
			c.bytes = protowire.AppendTag(c.bytes, n, protowire.BytesType)
			start := len(c.bytes)
			fields(c, &(*v)[i])
			var length [10]byte
			c.bytes = slices.Insert(c.bytes, start, protowire.AppendVarint(length[:0], uint64(len(c.bytes)-start))...)
		}
		return
	}
	*v = (*v)[:0]
	for c.has(n) {
		element := c.take(n)
		rest, next, kind := c.bytes, c.next, c.kind
		*v = slices.Grow(*v, 1)[:len(*v)+1]
		c.startReading(element)
		fields(c, &(*v)[len(*v)-1])
		c.bytes, c.next, c.kind = rest, next, kind
	}
}
