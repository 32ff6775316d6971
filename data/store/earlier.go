package store

import (
	"errors"
	"slices"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// earlierBucket is laid out as the readings are. It keeps what judges said under a flag's earlier
// definitions, so that going back to one costs nothing. A run has it only once a flag has changed.
var earlierBucket = []byte("earlier")

// setAside keeps a judge's answer that is about to be dropped.
func (ts *trials) setAside(earlier *readings, seq uint64, readers []record.Reader) error {
	found, err := ts.readings.whole(seq)
	for _, reading := range found {
		if !reading.Judged() || reading.Digest == "" || !slices.Contains(readers, reading.Reader) {
			continue
		}
		s, fault := ts.summary(seq)
		if fault != nil || !s.Outcome.Answered() { // any other trial may yet change
			return fault
		}
		reading.Coder = reading.Digest + reading.Judge // so that each has a column
		err = errors.Join(err, earlier.set(&record.Counts{}, seq, &reading))
	}
	return err
}

// forgetEarlier deletes what was set aside of a flag.
func (ts *trials) forgetEarlier(flag string) error {
	earlier := &readings{bucket: ts.data.Bucket(earlierBucket)}
	if earlier.bucket == nil {
		return nil
	}
	for seq := range ts.summaries.Sequence() {
		found, err := earlier.answersOf(seq + 1)
		for _, reading := range found {
			if name, _ := record.SplitClass(reading.Flag); name == flag {
				err = errors.Join(err, earlier.set(&record.Counts{}, seq+1, &record.Reading{Reader: reading.Reader}))
			}
		}
		if err != nil {
			return err
		}
	}
	return earlier.flush()
}

// EarlierReadings gives, by trial, the answers that were set aside and that fit a design's flags again.
func (s *Store) EarlierReadings(run string, design *record.Design) (map[uint64][]record.Reading, error) {
	digests, byTrial := map[record.Reader]string{}, map[uint64][]record.Reading{}
	for _, spec := range design.Flags {
		for _, name := range spec.Names() {
			digests[record.Reader{Flag: name, By: record.ByJudge}] = design.Digest(name)
		}
	}
	return byTrial, s.inRun(s.view, run, func(data *bolt.Bucket) error {
		earlier := &readings{bucket: data.Bucket(earlierBucket)}
		if earlier.bucket == nil {
			return nil
		}
		for seq := range data.Bucket(summariesBucket).Sequence() {
			found, err := earlier.whole(seq + 1)
			if err != nil {
				return err
			}
			for _, reading := range found {
				if reading.Coder = ""; digests[reading.Reader] == reading.Digest {
					byTrial[seq+1] = append(byTrial[seq+1], reading)
				}
			}
		}
		return nil
	})
}
