package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// Readings are stored apart from transcripts, in one value for each reader and
// each block of trials. So a new flag on a million trials is a few thousand writes.
const blockSize = 256

// Column is what one flag's rule found in every trial, from the first.
type Column struct {
	Flag     *record.FlagSpec
	Answers  []record.Answer
	Values   []float64           // for each answer
	Evidence [][]record.Evidence // for each answer
}

// column is one reader's readings of one block.
type column struct {
	reader  record.Reader
	answers []byte    // by place in the block; it may be short
	values  []byte    // eight bytes a place, as far as the last number
	details []details // by place; decoded only when they are wanted
	encoded []byte
	changed bool
}

type details struct {
	place int
	record.Details
}

func (c *column) answer(place int) record.Answer {
	if place >= len(c.answers) {
		return record.Unread
	}
	return record.Answer(c.answers[place])
}

const valueSize = 8

// reading is the answer at one place, without its details.
func (c *column) reading(place int) record.Reading {
	reading := record.Reading{Reader: c.reader, Answer: c.answer(place)}
	if value := c.value(place); value != nil {
		reading.Value = math.Float64frombits(binary.LittleEndian.Uint64(value))
	}
	return reading
}

// value is nil unless the answer is a number.
func (c *column) value(place int) []byte {
	if len(c.values) < (place+1)*valueSize || c.answer(place) != record.Number {
		return nil
	}
	return c.values[place*valueSize:][:valueSize]
}

func (c *column) findDetails(place int) (at int, found bool, err error) {
	if len(c.encoded) > 0 {
		var decoder coder
		decoder.startReading(c.encoded)
		list(&decoder, 1, &c.details, detailsFields)
		c.encoded, err = nil, decoder.err
	}
	at, found = slices.BinarySearchFunc(c.details, place, func(d details, place int) int { return d.place - place })
	return at, found, err
}

// readings gives access to a run's readings within a transaction, one block at a time.
type readings struct {
	bucket  *bolt.Bucket // block number, reader → column
	block   []byte
	columns []*column // sorted by reader

	// Most trials have one of a few sets of answers, which summaries share.
	shared  map[string][]record.Reading
	answers []byte
	counted record.Summary
}

// load brings in the block of a trial, and gives the trial's place in it.
func (r *readings) load(seq uint64) (place int, err error) {
	place = int(seq % blockSize)
	if r.block != nil && numberOf(r.block) == seq/blockSize {
		return place, nil
	}
	if err := r.flush(); err != nil {
		return 0, err
	}
	r.block, r.columns, r.shared = key(seq/blockSize), nil, map[string][]record.Reading{}
	cursor := r.bucket.Cursor()
	for k, sealed := cursor.Seek(r.block); bytes.HasPrefix(k, r.block); k, sealed = cursor.Next() {
		value, err := unseal(sealed)
		if err != nil {
			return 0, err
		}
		c, decoder := &column{}, coder{}
		decoder.startReading(value)
		readerFields(&decoder, &c.reader)
		decoder.blob(14, &c.answers)
		c.encoded = decoder.take(15)
		decoder.blob(16, &c.values)
		r.columns = append(r.columns, c)
	}
	slices.SortFunc(r.columns, func(a, b *column) int { return a.reader.Compare(b.reader) })
	return place, nil
}

// flush stores the changes to the loaded block.
func (r *readings) flush() error {
	for _, c := range r.columns {
		if !c.changed {
			continue
		}
		var name, details coder
		readerFields(&name, &c.reader)
		list(&details, 1, &c.details, detailsFields)
		value := coder{bytes: slices.Clone(name.bytes)}
		value.blob(14, &c.answers)
		value.blob(15, &details.bytes)
		value.blob(16, &c.values)
		if err := r.bucket.Put(slices.Concat(r.block, name.bytes), seal(value.bytes)); err != nil {
			return err
		}
		c.changed = false
	}
	return nil
}

// origin is the judge and the definition behind an answer. A scan needs them to find outdated readings.
func (c *column) origin(place int) (record.Details, error) {
	if c.reader.By != record.ByJudge {
		return record.Details{}, nil
	}
	at, found, err := c.findDetails(place)
	if !found {
		return record.Details{}, err
	}
	return record.Details{Judge: c.details[at].Judge, Digest: c.details[at].Digest}, err
}

// answersOf is a trial's readings without their evidence and notes.
func (r *readings) answersOf(seq uint64) ([]record.Reading, error) {
	place, err := r.load(seq)
	r.answers = r.answers[:0]
	for _, c := range r.columns {
		origin, fault := c.origin(place)
		err = cmp.Or(err, fault)
		r.answers = append(r.answers, byte(c.answer(place)))
		r.answers = append(r.answers, c.value(place)...)
		r.answers = append(append(append(r.answers, origin.Judge...), origin.Digest...), 0)
	}
	found, known := r.shared[string(r.answers)]
	if known || err != nil {
		return found, err
	}
	for _, c := range r.columns {
		if reading := c.reading(place); reading.Answer != record.Unread {
			reading.Details, _ = c.origin(place) // it was decoded above
			found = append(found, reading)
		}
	}
	r.shared[string(r.answers)] = slices.Clip(found)
	return slices.Clip(found), nil
}

// whole is a trial's readings with their details.
func (r *readings) whole(seq uint64) (found []record.Reading, err error) {
	place, err := r.load(seq)
	for _, c := range r.columns {
		if c.answer(place) == record.Unread {
			continue
		}
		reading := c.reading(place)
		at, has, err := c.findDetails(place)
		if err != nil {
			return nil, err
		} else if has {
			reading.Details = c.details[at].Details
		}
		found = append(found, reading)
	}
	return found, err
}

// set replaces one reader's reading of a trial, and keeps the counts in step.
func (r *readings) set(counts *record.Counts, seq uint64, reading *record.Reading) error {
	place, err := r.load(seq)
	if err != nil {
		return err
	}
	isIts := func(c *column) bool { return c.reader == reading.Reader }
	if reading.Answer == record.Unread && !slices.ContainsFunc(r.columns, isIts) {
		return nil
	}
	c := r.columnOf(reading.Reader)
	was := c.answer(place)
	if was != reading.Answer {
		r.count(counts, place, reading.Flag, -1)
		defer r.count(counts, place, reading.Flag, +1)
	}
	c.answers = append(c.answers, make([]byte, max(0, place+1-len(c.answers)))...)
	c.answers[place], c.changed = byte(reading.Answer), true
	if reading.Answer == record.Number {
		c.values = append(c.values, make([]byte, max(0, (place+1)*valueSize-len(c.values)))...)
		binary.LittleEndian.PutUint64(c.value(place), math.Float64bits(reading.Value))
	}
	at, had, err := c.findDetails(place)
	countJudge(counts, reading.Flag, reading, +1)
	if had {
		countJudge(counts, reading.Flag, &record.Reading{Answer: was, Details: c.details[at].Details}, -1)
		c.details = slices.Delete(c.details, at, at+1)
	}
	if len(reading.Evidence) > 0 || reading.Judge != "" || reading.Note != "" || reading.Reason != "" {
		c.details = slices.Insert(c.details, at, details{place, reading.Details})
	}
	return err
}

func (r *readings) columnOf(reader record.Reader) *column {
	compare := func(c *column, r record.Reader) int { return c.reader.Compare(r) }
	at, found := slices.BinarySearchFunc(r.columns, reader, compare)
	if !found {
		r.columns = slices.Insert(r.columns, at, &column{reader: reader})
		clear(r.shared)
	}
	return r.columns[at]
}
