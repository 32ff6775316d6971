package store

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"examen/data/record"
)

// A new field takes the next number of its record, and needs no new Format. A
// number is never used again. Text is kept as it is, so a search can scan it in place.

// summaryFields has the options as one field, so that a reader can share them.
func summaryFields(c *coder, s *record.Summary, options *string) {
	c.text(1, &s.Model)
	c.text(2, &s.Dataset)
	c.text(3, &s.Condition)
	c.text(4, &s.Item)
	c.text(5, &s.Group)
	c.text(6, &s.Class)
	c.text(7, &s.Target)
	c.text(8, &s.Answer)
	c.text(9, options)
	number(c, 10, &s.Rank)
	number(c, 11, &s.Rotation)
	number(c, 12, &s.Orders)
	number(c, 13, &s.Repeat)
	number(c, 14, &s.Outcome)
	c.bool(15, &s.Shuffled)
	c.bool(16, &s.Pinned)
	number(c, 17, &s.Ending)
	c.bool(18, &s.HasLogOdds)
	c.float(19, &s.LogOdds)
	c.bool(20, &s.Thinks)
	c.text(21, (*string)(&s.Mask))
	number(c, 22, &s.Pair)
	sizesField(c, 23, &s.Sizes)
}

// sizesField has a fixed layout, which a scan reads faster than a field for each count.
func sizesField(c *coder, n fieldNumber, s *record.Sizes) {
	const width = 4
	if c.reading {
		*s = record.Sizes{}
		if packed := c.take(n); len(packed) > width*len(s.Values) {
			s.Known = packed[0]
			for i := range s.Values {
				s.Values[i] = math.Float32frombits(binary.LittleEndian.Uint32(packed[1+width*i:]))
			}
		}
	} else if s.Known != 0 {
		packed, _ := binary.Append([]byte{s.Known}, binary.LittleEndian, s.Values[:]) // floats always encode
		c.blob(n, &packed)
	}
}

func optionFields(c *coder, options *[]string) {
	list(c, 1, options, func(c *coder, option *string) { c.text(1, option) })
}

func encodeSummary(s *record.Summary) []byte {
	c := coder{bytes: make([]byte, 0, 128)}
	optionFields(&c, &s.Options)
	options := string(c.bytes)
	c.bytes = c.bytes[:0]
	summaryFields(&c, s, &options)
	return seal(c.bytes)
}

// summaryDecoder shares the names and options that repeat from trial to trial.
type summaryDecoder struct {
	coder       coder
	last        record.Summary
	lastOptions string
	options     map[string][]string
}

// decode's result lasts until the next call.
func (d *summaryDecoder) decode(seq uint64, sealed []byte) (*record.Summary, error) {
	value, err := unseal(sealed)
	if err != nil {
		return nil, err
	}
	before, s := d.lastOptions, &d.last
	s.Seq = seq
	d.coder.startReading(value)
	summaryFields(&d.coder, s, &d.lastOptions)
	if d.lastOptions == before {
		return s, d.coder.err
	}
	if d.options == nil || len(d.options) > 1000 {
		d.options = map[string][]string{}
	}
	s.Options = d.options[d.lastOptions]
	if s.Options == nil {
		d.coder.startReading([]byte(d.lastOptions))
		optionFields(&d.coder, &s.Options)
		d.options[d.lastOptions] = s.Options
	}
	return s, d.coder.err
}

// sharedTexts stand in for the prompts that many trials have. When writing, it
// gives a step's text a number, or 0 to keep it in the body. When reading, it
// fills in the text of a number.
type sharedTexts func(step *record.Step, ref uint64) (uint64, error)

// bodyFields are all of a trial but its summary, readings and tags.
func bodyFields(c *coder, t *record.Trial, shared sharedTexts) {
	list(c, 1, &t.Steps, func(c *coder, step *record.Step) { stepFields(c, step, shared) })
	c.text(2, &t.ID)
	c.text(3, &t.Error)
	c.text(4, &t.Stop)
	c.text(5, &t.ModelVersion)
	c.bool(6, &t.AnswerGiven)
	c.time(7, &t.Started)
	number(c, 9, &t.Retries)
	number(c, 10, &t.Duration)
	usageFields(c, 11, &t.Usage)
	columnFields(c, 16, &t.Columns)
	c.float(17, &t.CostUSD)
	c.bool(18, &t.Priced)
	c.text(19, &t.ReusedFrom)
}

func stepFields(c *coder, step *record.Step, shared sharedTexts) {
	var ref uint64
	var err error
	if !c.reading {
		ref, err = shared(step, 0)
	}
	number(c, 1, &step.Kind)
	number(c, 2, &ref)
	if ref == 0 {
		c.text(3, &step.Text)
	} else if c.reading {
		_, err = shared(step, ref)
	}
	if err != nil {
		c.err = err
	}
	number(c, 4, &step.Turn)
	number(c, 5, &step.Elapsed)
	number(c, 6, &step.Visibility)
	c.text(7, &step.Tool)
	c.text(8, &step.CallID)
	c.blob(9, &step.Opaque)
	c.bool(10, &step.IsError)
	usageFields(c, 11, &step.Usage)
	list(c, 16, &step.Changes, changeFields)
	c.bool(17, &step.Skipped)
	c.bool(18, &step.Inherited)
}

func changeFields(c *coder, change *record.FileChange) {
	c.text(1, &change.Path)
	c.bool(2, &change.Removed)
	number(c, 3, &change.Mode)
	c.blob(4, &change.Content)
	c.text(5, &change.Diff)
	c.bool(6, &change.Incidental)
}

// usageFields take five numbers.
func usageFields(c *coder, n fieldNumber, u *record.Usage) {
	number(c, n, &u.Input)
	number(c, n+1, &u.CacheRead)
	number(c, n+2, &u.CacheWrite)
	number(c, n+3, &u.Output)
	number(c, n+4, &u.Reasoning)
}

func columnFields(c *coder, n fieldNumber, columns *map[string]string) {
	var pairs [][2]string
	if c.reading {
		*columns = nil
	}
	if len(*columns) > 0 {
		for _, name := range slices.Sorted(maps.Keys(*columns)) {
			pairs = append(pairs, [2]string{name, (*columns)[name]})
		}
	} else if !c.reading || !c.has(n) {
		return
	}
	list(c, n, &pairs, func(c *coder, pair *[2]string) {
		c.text(1, &pair[0])
		c.text(2, &pair[1])
	})
	if c.reading {
		*columns = make(map[string]string, len(pairs))
		for _, pair := range pairs {
			(*columns)[pair[0]] = pair[1]
		}
	}
}

func readerFields(c *coder, r *record.Reader) {
	c.text(1, &r.Flag)
	c.text(2, (*string)(&r.By))
	c.text(3, &r.Coder)
}

func detailsFields(c *coder, d *details) {
	number(c, 1, &d.place)
	list(c, 2, &d.Evidence, func(c *coder, e *record.Evidence) {
		for i, span := range [...]*record.Span{&e.Act, &e.Commitment, &e.Rationalisation} {
			number(c, fieldNumber(3*i+1), &span.Step)
			number(c, fieldNumber(3*i+2), &span.Start)
			number(c, fieldNumber(3*i+3), &span.End)
		}
	})
	c.text(3, &d.Judge)
	c.text(4, &d.Note)
	c.text(5, &d.Digest)
	c.text(6, &d.Reason)
}
