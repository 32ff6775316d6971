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
	readings                       readings
	index                          *textIndex
	decoder                        summaryDecoder
	cursor                         *bolt.Cursor // on summary number at; nil after a write
	at                             uint64

	// A scan reuses these from trial to trial.
	skimmer       coder
	skimmed, bare record.Trial
}

// nearby is how many trials ahead a cursor steps, before it seeks instead.
const nearby = 16

func openTrials(data *bolt.Bucket, index *textIndex) *trials {
	t := &trials{
		data: data, index: index, readings: readings{bucket: data.Bucket(readingsBucket)},
		summaries: data.Bucket(summariesBucket), bodies: data.Bucket(bodiesBucket), texts: data.Bucket(textsBucket),
	}
	// Keys only rise, so pages can be filled.
	t.summaries.FillPercent, t.bodies.FillPercent, t.texts.FillPercent = 1, 1, 1
	return t
}

// summary's result lasts until the next call.
func (ts *trials) summary(seq uint64) (*record.Summary, error) {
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
	if err := ts.check(seq); err != nil {
		return nil, err
	} else if k == nil || numberOf(k) != seq {
		return nil, missing(seq)
	}
	return ts.decodeSummary(seq, value)
}

func (ts *trials) check(seq uint64) error {
	if seq == 0 || seq > ts.summaries.Sequence() {
		return fmt.Errorf("trial %d %w", seq, ErrNotFound)
	}
	return nil
}

func (ts *trials) decodeSummary(seq uint64, sealed []byte) (*record.Summary, error) {
	s, err := ts.decoder.decode(seq, sealed)
	if err == nil {
		s.Readings, err = ts.readings.answersOf(seq)
	}
	return s, err
}

func missing(seq uint64) error { return fmt.Errorf("%w: trial %d is missing", ErrDamaged, seq) }

// whole is all of a trial but its tags.
func (ts *trials) whole(seq uint64, body []byte) (t record.Trial, err error) {
	summary, err := ts.summary(seq)
	if err != nil {
		return t, err
	}
	t.Summary = *summary
	if t.Readings, err = ts.readings.whole(seq); err != nil {
		return t, err
	}
	if t.Edits, err = readEdits(ts.data, seq); err != nil {
		return t, err
	}
	return t, decodeBody(&coder{}, body, &t, func(step *record.Step, ref uint64) (_ uint64, err error) {
		step.Text, err = ts.index.get(ts.data, ref)
		return ref, err
	})
}

func decodeBody(c *coder, sealed []byte, t *record.Trial, shared sharedTexts) error {
	value, err := unseal(sealed)
	if err != nil {
		return err
	}
	c.startReading(value)
	bodyFields(c, t, shared)
	return c.err
}

// put adds a trial that has no Seq, with its tags and readings. A trial with a Seq
// replaces the stored one, but of its readings only those by rules, since a judge
// or a person may have read it meanwhile.
func (ts *trials) put(run *record.Run, t *record.Trial) (err error) {
	isNew := t.Seq == 0
	if isNew {
		err = ts.number(run, t)
	} else {
		err = ts.takeBack(run, t)
	}
	if err != nil {
		return err
	}
	for i := range t.Readings {
		if isNew || t.Readings[i].By == record.ByRules {
			err = errors.Join(err, ts.readings.set(&run.Counts, t.Seq, &t.Readings[i]))
		}
	}
	t.Thinks = record.Thinks(t.Steps)
	run.Counts.Add(&t.Summary, 1)
	ts.cursor = nil
	body := coder{bytes: make([]byte, 0, 256)}
	bodyFields(&body, t, func(step *record.Step, _ uint64) (uint64, error) { return ts.index.put(ts.texts, step) })
	k := key(t.Seq)
	err = errors.Join(err, body.err, ts.summaries.Put(k, encodeSummary(&t.Summary)))
	return errors.Join(err, ts.bodies.Put(k, seal(body.bytes)))
}

func (ts *trials) number(run *record.Run, t *record.Trial) (err error) {
	if t.Seq, err = ts.summaries.NextSequence(); err != nil {
		return err
	}
	for _, tag := range t.AllTags() {
		tag.ID, tag.Run, tag.Seq = 0, run.ID, t.Seq
		if err := putTag(ts.data.Tx(), &tag); err != nil {
			return err
		}
	}
	return putEdits(ts.data, t.Seq, t.Edits)
}

// takeBack uncounts the trial that t replaces, and removes its readings by rules.
func (ts *trials) takeBack(run *record.Run, t *record.Trial) error {
	old, err := ts.summary(t.Seq)
	if err != nil {
		return err
	}
	run.Counts.Add(old, -1)
	run.History.Rewrote(t.Seq)
	for _, reading := range old.Readings {
		if reading.By == record.ByRules {
			err = errors.Join(err, ts.readings.set(&run.Counts, t.Seq, &record.Reading{Reader: reading.Reader}))
		}
	}
	return err
}

func (ts *trials) putReadings(run *record.Run, readings []record.TrialReading) error {
	for i := range readings {
		r := &readings[i]
		if err := ts.check(r.Seq); err != nil {
			return err
		}
		run.History.Rewrote(r.Seq)
		if err := ts.readings.set(&run.Counts, r.Seq, &r.Reading); err != nil {
			return err
		}
	}
	return ts.readings.flush()
}

func (ts *trials) putColumn(run *record.Run, column *Column) error {
	if err := ts.check(uint64(len(column.Answers))); err != nil {
		return err
	}
	run.History.Rewrote(1)
	for i, answer := range column.Answers {
		found := record.Reading{Answer: answer}
		if answer == record.Yes || answer == record.Number {
			found.Value, found.Evidence = column.Values[i], column.Evidence[i]
		}
		for _, reading := range column.Flag.Readings(found) {
			if err := ts.readings.set(&run.Counts, uint64(i+1), &reading); err != nil {
				return err
			}
		}
	}
	return ts.readings.flush()
}

// drop removes all the readings of some readers, and sets a judge's aside.
func (ts *trials) drop(run *record.Run, readers []record.Reader) error {
	if len(readers) == 0 {
		return nil
	}
	run.History.Rewrote(1)
	bucket, err := ts.data.CreateBucketIfNotExists(earlierBucket)
	if err != nil {
		return err
	}
	earlier := &readings{bucket: bucket}
	for seq := range ts.summaries.Sequence() {
		if len(run.Counts.Judges) > 0 {
			if err := ts.setAside(earlier, seq+1, readers); err != nil {
				return err
			}
		}
		for _, reader := range readers {
			if err := ts.readings.set(&run.Counts, seq+1, &record.Reading{Reader: reader}); err != nil {
				return err
			}
		}
	}
	for _, reader := range readers {
		delete(run.Counts.Flags, reader.Flag)
	}
	return errors.Join(earlier.flush(), ts.readings.flush())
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
func (s *Store) Trials(run string, seqs []uint64) ([]*record.Trial, error) {
	return s.load(run, seqs, true)
}

// Untagged is Trials without their tags, for whoever has those already.
func (s *Store) Untagged(run string, seqs []uint64) ([]*record.Trial, error) {
	return s.load(run, seqs, false)
}

func (s *Store) load(run string, seqs []uint64, withTags bool) (found []*record.Trial, err error) {
	err = s.inRun(s.view, run, func(data *bolt.Bucket) error {
		trials := openTrials(data, &textIndex{})
		for _, seq := range seqs {
			t, err := trials.whole(seq, trials.bodies.Get(key(seq)))
			if err != nil {
				return err
			}
			if withTags {
				tags, err := readTags(data.Tx(), trialKey(run, seq))
				if err != nil {
					return err
				}
				t.SetTags(tags)
			}
			found = append(found, &t)
		}
		return nil
	})
	return found, err
}

// SummariesOf is the summaries of some trials. It is quickest when they are in order.
func (s *Store) SummariesOf(run string, seqs []uint64) (found []record.Summary, err error) {
	err = s.inRun(s.view, run, func(data *bolt.Bucket) error {
		trials := openTrials(data, &textIndex{})
		for _, seq := range seqs {
			summary, err := trials.summary(seq)
			if err != nil {
				return err
			}
			found = append(found, *summary)
		}
		return nil
	})
	return found, err
}
