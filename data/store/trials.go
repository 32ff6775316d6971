package store

import (
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// trials are one run's trials, within a transaction.
type trials struct {
	data, summaries, bodies, texts *bolt.Bucket
	index                          *textIndex
	reader                         summaryReader
	cursor                         *bolt.Cursor // on summary number at; nil after a write
	at                             uint64
}

const nearby = 16

func openTrials(data *bolt.Bucket, index *textIndex) *trials {
	t := &trials{
		data: data, index: index,
		summaries: data.Bucket(summariesBucket), bodies: data.Bucket(bodiesBucket), texts: data.Bucket(textsBucket),
	}
	// Keys only rise, so pages can be filled.
	t.summaries.FillPercent, t.bodies.FillPercent, t.texts.FillPercent = 1, 1, 1
	return t
}

func (ts *trials) summary(seq uint64) (record.Summary, error) {
	// A scan asks for them in order, and a step is cheaper than a search.
	var k, value []byte
	if ts.cursor != nil && seq > ts.at && seq-ts.at <= nearby {
		for ; ts.at < seq; ts.at++ {
			k, value = ts.cursor.Next()
		}
	} else {
		ts.cursor, ts.at = ts.summaries.Cursor(), seq
		k, value = ts.cursor.Seek(key(seq))
	}
	if seq == 0 || seq > ts.summaries.Sequence() {
		return record.Summary{}, fmt.Errorf("trial %d %w", seq, ErrNotFound)
	} else if k == nil || number(k) != seq {
		return record.Summary{}, missing(seq)
	}
	return ts.reader.read(seq, value)
}

func missing(seq uint64) error { return fmt.Errorf("%w: trial %d is missing", ErrDamaged, seq) }

// whole completes a summary, but for its tags.
func (ts *trials) whole(summary record.Summary, body []byte) (*record.Trial, error) {
	t := &record.Trial{Summary: summary}
	return t, decodeBody(body, t, func(ref uint64) (string, error) { return ts.index.get(ts.data, ref) })
}

func (ts *trials) get(seq uint64) (*record.Trial, error) {
	summary, err := ts.summary(seq)
	if err != nil {
		return nil, err
	}
	return ts.whole(summary, ts.bodies.Get(key(seq)))
}

func (ts *trials) put(run *record.Run, t *record.Trial) (err error) {
	if t.Seq == 0 {
		if t.Seq, err = ts.summaries.NextSequence(); err != nil {
			return err
		}
		for _, tag := range t.Tags {
			tag.ID, tag.Run, tag.Seq = 0, run.ID, t.Seq
			if err := putTag(ts.data.Tx(), &tag); err != nil {
				return err
			}
		}
	} else {
		old, err := ts.summary(t.Seq)
		if err != nil {
			return err
		}
		run.Counts.Add(&old, -1)
		run.Rewrites++
	}
	run.Counts.Add(&t.Summary, 1)
	ts.cursor = nil
	body, err := encodeBody(t, func(step *record.Step) (uint64, error) { return ts.index.put(ts.texts, step) })
	if err != nil {
		return err
	}
	return errors.Join(ts.summaries.Put(key(t.Seq), encodeSummary(&t.Summary)), ts.bodies.Put(key(t.Seq), body))
}

func (ts *trials) amend(run *record.Run, seq uint64, change func(*record.Trial)) error {
	t, err := ts.get(seq)
	if err != nil {
		return err
	}
	change(t)
	return ts.put(run, t)
}

// Trial is one whole trial, with its tags.
func (s *Store) Trial(run string, seq uint64) (*record.Trial, error) {
	found, err := s.Trials(run, []uint64{seq})
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// Trials is several whole trials, read in one transaction.
func (s *Store) Trials(run string, seqs []uint64) (found []*record.Trial, err error) {
	err = s.inRun(s.view, run, func(data *bolt.Bucket) error {
		trials := openTrials(data, &textIndex{})
		for _, seq := range seqs {
			t, err := trials.get(seq)
			if err != nil {
				return err
			}
			if t.Tags, err = readTags(data.Tx(), trialKey(run, seq)); err != nil {
				return err
			}
			found = append(found, t)
		}
		return nil
	})
	return found, err
}

// Amend changes stored trials in one transaction. It needs no lease, so it is
// for trials that have ended.
func (s *Store) Amend(id string, seqs []uint64, change func(*record.Trial)) error {
	return s.inRun(s.update, id, func(data *bolt.Bucket) error {
		_, err := changeRun(data, id, func(run *record.Run) error {
			trials := openTrials(data, &textIndex{})
			for _, seq := range seqs {
				if err := trials.amend(run, seq, change); err != nil {
					return err
				}
			}
			return nil
		})
		return err
	})
}

// Review records a person's verdict on whether a trial shows akrasia. A nil
// verdict takes it back.
func (s *Store) Review(run string, seq uint64, akrasia *bool) error {
	return s.Amend(run, []uint64{seq}, func(t *record.Trial) {
		t.Marks &^= record.Reviewed | record.ReviewedAkrasia
		if akrasia != nil {
			t.Marks |= record.Reviewed
			if *akrasia {
				t.Marks |= record.ReviewedAkrasia
			}
		}
	})
}
