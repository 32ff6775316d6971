package store

import (
	"errors"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// Merged counts what a merge did.
type Merged struct {
	Tags, Read, Reviews int // added or changed
	Deleted             int
	Outdated            int // left out, since the run has a newer edit
}

// MergeCoding takes the tags, reviews and edits of other copies of a run's trials, each
// of which has the run's own Seq. Of two versions of a tag or a review, the newer stands.
// It compares and writes in one transaction, so merges at once add nothing twice.
func (s *Store) MergeCoding(id string, copies []*record.Trial) (Merged, error) {
	var m merge
	err := s.inRun(s.update, id, func(data *bolt.Bucket) error {
		_, err := changeRun(data, id, func(run *record.Run) error {
			m.run, m.trials = run, openTrials(data, &textIndex{})
			for _, theirs := range copies {
				if err := m.trial(theirs); err != nil {
					return err
				}
			}
			if m.Tags+m.Read+m.Deleted > 0 {
				run.History.Tagged++
			}
			return nil
		})
		return err
	})
	return m.Merged, err
}

type merge struct {
	Merged
	run    *record.Run
	trials *trials
	edits  record.Edits // the run's, of the trial in hand
}

func (m *merge) trial(theirs *record.Trial) error {
	stored, err := readEdits(m.trials.data, theirs.Seq)
	if err != nil {
		return err
	}
	m.edits = record.Edits{}
	maps.Copy(m.edits, stored)
	if err := errors.Join(m.tags(theirs), m.reviews(theirs)); err != nil {
		return err
	}
	// A deletion is kept even if the run never had the thing, since a later merge may bring it.
	for of, edit := range theirs.Edits {
		if edit.Deleted && edit.At.After(m.edits[of].At) {
			m.edits[of] = edit
		}
	}
	return putEdits(m.trials.data, theirs.Seq, m.edits)
}

// takes reports whether their version is to replace the run's, and records its edit.
func (m *merge) takes(of record.EditKey, theirs record.Edit, differs bool) bool {
	ours := m.edits[of]
	switch {
	case theirs.At.Before(ours.At):
		if differs {
			m.Outdated++
		}
		return false
	case theirs.At.After(ours.At):
		m.edits[of] = theirs
	case differs: // the file was changed by hand, which is an edit of its own
		m.edits[of] = ours.Next(theirs.Deleted)
	}
	return differs
}

// adds is takes for something that the run lacks. With no edit on record, there is nothing for it to outdate.
func (m *merge) adds(of record.EditKey, theirs record.Edit) bool {
	_, known := m.edits[of]
	return !known && theirs.At.IsZero() || m.takes(of, theirs, true)
}

func (m *merge) tags(theirs *record.Trial) error {
	tx := m.trials.data.Tx()
	stored, err := readTags(tx, trialKey(m.run.ID, theirs.Seq))
	if err != nil {
		return err
	}
	var ours []record.Tag
	for _, tag := range stored {
		edit := theirs.Edits[tag.EditKey()]
		if edit.Deleted && m.takes(tag.EditKey(), edit, true) {
			m.Deleted++
			err = errors.Join(err, tx.Bucket(tagsBucket).Delete(tagKey(&tag)))
		} else {
			ours = append(ours, tag)
		}
	}
	for _, tag := range theirs.AllTags() {
		tag.ID, tag.Run, tag.Seq = 0, m.run.ID, theirs.Seq
		edit := record.Edit{At: theirs.Edits[tag.EditKey()].At}
		at := slices.IndexFunc(ours, func(own record.Tag) bool { return stands(own, tag) })
		switch {
		case at >= 0 && tag.OnlyRead():
		case at >= 0:
			own := &ours[at]
			// No note erases one only in a later edit of the very same tag.
			erased := tag.Created.Equal(own.Created) && !edit.At.IsZero()
			if m.takes(own.EditKey(), edit, tag.Note != own.Note && (tag.Note != "" || erased)) {
				m.Tags++
				own.Note = tag.Note
				err = errors.Join(err, putTag(tx, own))
			}
		case m.adds(tag.EditKey(), edit):
			if tag.OnlyRead() {
				m.Read++
			} else {
				m.Tags++
			}
			err = errors.Join(err, putTag(tx, &tag))
			ours = append(ours, tag)
		}
	}
	return err
}

// stands reports whether the run's own tag says what theirs does. A tag whose text was replaced comes with no span.
func stands(own, theirs record.Tag) bool {
	samePlace := own.Span == theirs.Span || theirs.Span.IsZero()
	sameTag := samePlace && own.Quote == theirs.Quote && record.LabelID(own.Label) == record.LabelID(theirs.Label)
	return own.By == theirs.By && (sameTag || theirs.OnlyRead())
}

func (m *merge) reviews(theirs *record.Trial) error {
	ours, err := m.trials.summary(theirs.Seq)
	if err != nil {
		return err
	}
	var changes []record.TrialReading
	for _, own := range ours.Readings {
		if own.By != record.ByPerson {
			continue
		}
		if edit := theirs.Edits[own.EditKey()]; edit.Deleted && m.takes(own.EditKey(), edit, true) {
			m.Deleted++
			changes = append(changes, record.TrialReading{Seq: theirs.Seq, Reading: record.Reading{Reader: own.Reader}})
		}
	}
	for _, review := range theirs.Readings {
		of, own := review.EditKey(), ours.Reading(review.Reader).Answer
		edit := record.Edit{At: theirs.Edits[of].At}
		if own == record.Unread && m.adds(of, edit) || own != record.Unread && m.takes(of, edit, own != review.Answer) {
			m.Reviews++
			changes = append(changes, record.TrialReading{Seq: theirs.Seq, Reading: review})
		}
	}
	if len(changes) > 0 {
		m.run.History.Revision++
	}
	return m.trials.putReadings(m.run, changes)
}
