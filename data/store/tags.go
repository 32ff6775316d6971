package store

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

func trialKey(run string, seq uint64) []byte { return append(runKey(run), key(seq)...) }

func tagKey(tag *record.Tag) []byte { return append(trialKey(tag.Run, tag.Seq), key(tag.ID)...) }

func putTag(tx *bolt.Tx, tag *record.Tag) (err error) {
	tags := tx.Bucket(tagsBucket)
	if tag.ID == 0 {
		if tag.ID, err = tags.NextSequence(); err != nil {
			return err
		}
	}
	return putJSON(tags, tagKey(tag), tag)
}

func readTags(tx *bolt.Tx, prefix []byte) (tags []record.Tag, err error) {
	cursor, count := tx.Bucket(tagsBucket).Cursor(), 0
	for k, _ := cursor.Seek(prefix); k != nil && bytes.HasPrefix(k, prefix); k, _ = cursor.Next() {
		count++
	}
	tags = slices.Grow(tags, count) // which takes less time than growing as they come
	for k, value := cursor.Seek(prefix); k != nil && bytes.HasPrefix(k, prefix); k, value = cursor.Next() {
		encoded, err := unseal(value)
		if err != nil {
			return nil, err
		}
		tags = append(tags, decodeTag(string(encoded)))
	}
	return tags, nil
}

// decodeTag takes a fifth of the time of encoding/json, and relies on the checksum for the syntax.
func decodeTag(encoded string) (tag record.Tag) {
	for name, value := range gjson.Parse(encoded).ForEach {
		switch name.Str {
		case "id":
			tag.ID = value.Uint()
		case "run":
			tag.Run = value.Str
		case "seq":
			tag.Seq = value.Uint()
		case "span":
			at := func(name string) int { return int(value.Get(name).Int()) }
			tag.Span = record.Span{Step: at("step"), Start: at("start"), End: at("end")}
		case "quote":
			tag.Quote = value.Str
		case "label":
			tag.Label = value.Str
		case "by":
			tag.By = value.Str
		case "note":
			tag.Note = value.Str
		case "created":
			tag.Created = value.Time()
		}
	}
	return tag
}

func deleteTags(tx *bolt.Tx, prefix []byte) error {
	tags, err := readTags(tx, prefix)
	for i := 0; err == nil && i < len(tags); i++ {
		err = tx.Bucket(tagsBucket).Delete(tagKey(&tags[i]))
	}
	return err
}

// allTags lists the tags of a run, or of all runs when run is empty, by trial.
func (s *Store) allTags(run string) (tags []record.Tag, err error) {
	err = s.view(func(tx *bolt.Tx) (err error) {
		if run != "" {
			tags, err = readTags(tx, runKey(run))
			return err
		}
		runs, err := s.readRuns(tx) // which leaves out unfinished imports
		for _, run := range slices.Backward(runs) {
			own, ownErr := readTags(tx, runKey(run.ID))
			tags, err = append(tags, own...), errors.Join(err, ownErr)
		}
		return err
	})
	return tags, err
}

// PutTags commits tags together. One with no ID is added, and gets its ID, and its time if it
// has none. One with an ID replaces that tag, or restores it if it was deleted.
func (s *Store) PutTags(tags ...*record.Tag) error {
	return s.update(func(tx *bolt.Tx) error {
		revised := map[string]bool{}
		for _, tag := range tags {
			data, err := s.takeTag(tx, tag, revised)
			if err != nil {
				return err
			}
			if tag.ID == 0 && tag.Created.IsZero() {
				tag.Created = time.Now().UTC()
			}
			if err := errors.Join(putTag(tx, tag), noteEdit(data, tag.Seq, tag.EditKey(), false)); err != nil {
				return err
			}
		}
		return nil
	})
}

// PutReadings commits people's readings. It needs no lease, so people can work on a
// live run. An Unread reading takes one back.
func (s *Store) PutReadings(id string, readings ...record.TrialReading) error {
	return s.inRun(s.update, id, func(data *bolt.Bucket) error {
		for _, r := range readings {
			if err := noteEdit(data, r.Seq, r.EditKey(), r.Answer == record.Unread); err != nil {
				return err
			}
		}
		_, err := changeRun(data, id, func(run *record.Run) error {
			run.History.Revision++
			return openTrials(data, &textIndex{}).putReadings(run, readings)
		})
		return err
	})
}

// DeleteTag removes a tag. Its coder has still read the trial, which so stays in the label's rate.
func (s *Store) DeleteTag(tag *record.Tag) error {
	return s.update(func(tx *bolt.Tx) error {
		data, err := s.takeTag(tx, tag, map[string]bool{})
		if err != nil {
			return err
		}
		left, err := readTags(tx, trialKey(tag.Run, tag.Seq))
		if err != nil || tag.OnlyRead() || hasRead(left, tag.By) {
			return err
		}
		// The mark takes the tag's ID, so that restoring the tag removes it.
		mark := &record.Tag{ID: tag.ID, Run: tag.Run, Seq: tag.Seq, By: tag.By, Created: time.Now().UTC()}
		return errors.Join(putTag(tx, mark), noteEdit(data, mark.Seq, mark.EditKey(), false))
	})
}

// UndoTag removes a tag as if it had never been made.
func (s *Store) UndoTag(tag *record.Tag) error {
	return s.update(func(tx *bolt.Tx) error {
		_, err := s.takeTag(tx, tag, map[string]bool{})
		return err
	})
}

func hasRead(tags []record.Tag, coder string) bool {
	return slices.ContainsFunc(tags, func(tag record.Tag) bool { return tag.By == coder })
}

// takeTag deletes the stored tag of this one's ID, if there is one, and gives its run's bucket.
// It tells the run of a change once in a transaction.
func (s *Store) takeTag(tx *bolt.Tx, tag *record.Tag, revised map[string]bool) (*bolt.Bucket, error) {
	data := tx.Bucket(dataBucket).Bucket(runKey(tag.Run))
	if data == nil {
		return nil, s.noRun(tag.Run)
	}
	stored, err := readTags(tx, tagKey(tag))
	for _, old := range stored {
		err = errors.Join(tx.Bucket(tagsBucket).Delete(tagKey(&old)), noteEdit(data, old.Seq, old.EditKey(), true))
	}
	if err != nil || revised[tag.Run] {
		return data, err
	}
	revised[tag.Run] = true
	_, err = changeRun(data, tag.Run, func(run *record.Run) error {
		run.History.Tagged++
		return nil
	})
	return data, err
}
