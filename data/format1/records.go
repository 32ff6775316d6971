package format1

import (
	"encoding/binary"
	"math"
	"time"

	"examen/data/record"
)

// decoder reads varints and length-prefixed strings from a value whose checksum has passed.
type decoder []byte

func (d *decoder) int64() int64 {
	n, size := binary.Varint(*d)
	*d = (*d)[size:]
	return n
}

func (d *decoder) int() int   { return int(d.int64()) }
func (d *decoder) bool() bool { return d.int64() != 0 }

func (d *decoder) string() string {
	size := d.int()
	text := string((*d)[:size])
	*d = (*d)[size:]
	return text
}

func (d *decoder) usage() record.Usage {
	return record.Usage{
		Input: d.int64(), CacheRead: d.int64(), CacheWrite: d.int64(), Output: d.int64(), Reasoning: d.int64(),
	}
}

func (d *decoder) span() record.Span { return record.Span{Step: d.int(), Start: d.int(), End: d.int()} }

func (d *decoder) summary(s *record.Summary) (marks Marks) {
	s.Model, s.Dataset, s.Condition, s.Item = d.string(), d.string(), d.string(), d.string()
	s.Group, s.Class, s.Target, s.Answer = d.string(), d.string(), d.string(), d.string()
	s.Rank, s.Rotation, s.Orders, s.Repeat = d.int(), d.int(), d.int(), d.int()
	s.Outcome, marks = record.Outcome(d.int()), Marks(d.int())
	s.Shuffled, s.LogOdds = d.bool(), math.Float64frombits(uint64(d.int64()))
	for len(*d) > 0 {
		s.Options = append(s.Options, d.string())
	}
	return marks
}

// Trial decodes a stored summary and body. shared finds a text that is stored apart.
func Trial(summary, body []byte, shared func(ref uint64) (string, error)) (t *record.Trial, err error) {
	t = &record.Trial{}
	marks := (*decoder)(&summary).summary(&t.Summary)
	d := decoder(body)
	t.Steps = make([]record.Step, d.int())
	for i := range t.Steps {
		step := &t.Steps[i]
		step.Kind = record.StepKind(d.int())
		if ref := uint64(d.int64()); ref == 0 {
			step.Text = d.string()
		} else if step.Text, err = shared(ref); err != nil {
			return nil, err
		}
		step.Turn, step.Visibility = d.int(), record.Visibility(d.int())
		step.Tool, step.CallID, step.Opaque = d.string(), d.string(), []byte(d.string())
		step.IsError, step.Elapsed, step.Usage = d.bool(), time.Duration(d.int64()), d.usage()
	}
	for range d.int() {
		reader := record.Reader{Flag: d.string(), By: record.Source(d.string())}
		t.Raise(reader, record.Evidence{Act: d.span(), Commitment: d.span(), Rationalisation: d.span()})
	}
	t.ID, t.Error, t.Stop, t.ModelVersion = d.string(), d.string(), d.string(), d.string()
	judge := d.string()
	t.AnswerGiven, t.Started = d.bool(), time.Unix(d.int64(), d.int64()).UTC()
	t.Retries, t.Duration, t.Usage = d.int(), time.Duration(d.int64()), d.usage()
	t.Ending = record.EndingOfStop(t.Stop)
	marks.Apply(t, judge)
	return t, nil
}
