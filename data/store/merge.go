package store

import (
	"errors"
	"maps"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// Merged counts what a merge did.
type Merged struct {
	Tags, Read, Reviews int // added or changed
	Deleted             int
	Outdated            int      // left out, since the run has a newer edit
	OutdatedIn          []string // the ids that their trials have in the files
}

// CodedCopy is what people made of one of a run's trials, in a file.
type CodedCopy struct {
	*record.Trial           // with the run's own Seq, and only the reviews among its readings
	Exported      bool      // so it lists all the tags that its coders had made
	Path          string    // absolute
	Saved         time.Time // when the file was last changed
}

// MergeCoding takes the tags, reviews and edits of copies. Of two versions of a tag or a review, the
// newer stands. It compares and writes in one transaction, so merges at once add nothing twice.
func (s *Store) MergeCoding(id string, copies []CodedCopy) (Merged, error) {
	var m merge
	err := s.inRun(s.update, id, func(data *bolt.Bucket) error {
		_, err := changeRun(data, id, func(run *record.Run) error {
			m.run, m.trials = run, openTrials(data, &textIndex{})
			for _, m.theirs = range copies {
				if err := m.trial(); err != nil {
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
	theirs CodedCopy
	edits  record.Edits // the run's, of the same trial
	ours   []record.Tag // and its tags
}

func (m *merge) trial() error {
	stored, err := readEdits(m.trials.data, m.theirs.Seq)
	if err != nil {
		return err
	}
	m.edits = record.Edits{}
	maps.Copy(m.edits, stored)
	outdated := m.Outdated
	if err := errors.Join(m.tags(), m.reviews()); err != nil {
		return err
	}
	if m.Outdated > outdated {
		m.OutdatedIn = append(m.OutdatedIn, m.theirs.ID)
	}
	// A deletion is kept even if the run never had the thing, since a later merge may bring it.
	for key, edit := range m.theirs.Edits {
		if edit.Deleted && edit.At.After(m.edits[key].At) {
			m.edits[key] = edit
		}
	}
	return putEdits(m.trials.data, m.theirs.Seq, m.edits)
}

// versions are what the run and the file say of one tag or review.
type versions struct {
	key          record.EditKey
	ours, theirs string // empty where it is absent
	isReview     bool
}

func tagVersion(tag record.Tag) string { return "note: " + tag.Note }

func deletionOf(own record.Tag) versions { return versions{key: own.EditKey(), ours: tagVersion(own)} }

// takes reports whether their version is to replace the run's, and records its edit.
func (m *merge) takes(v versions) bool {
	ours, theirs := m.edits[v.key], m.theirs.Edits[v.key]
	theirs.Deleted = v.theirs == ""
	differs, hand := v.ours != v.theirs, ours.ByHand
	switch {
	case theirs.At.After(ours.At):
		m.edits[v.key] = theirs
		return differs
	case !differs:
		return false
	case v.ours == "" && ours.At.IsZero(): // the run never had it
		return true
	case theirs.At.Equal(ours.At): // the file was changed by hand
		hand = record.HandEdit{Base: theirs.At, Was: record.EditDigest(v.ours)}
	case m.isOutdated(v):
		m.Outdated++
		return false
	}
	edit := ours.Next(theirs.Deleted)
	hand.File, hand.Saved = record.EditDigest(m.theirs.Path), m.theirs.Saved
	edit.ByHand = hand
	m.edits[v.key] = edit
	return true
}

// isOutdated reports whether the run has changed a version since the file had it. An earlier
// hand edit of that same version does not count, if the file was saved after it.
func (m *merge) isOutdated(v versions) bool {
	theirs, listed := m.theirs.Edits[v.key]
	if !theirs.At.Before(m.edits[v.key].At) {
		return false
	}
	earlier := m.edits[v.key].ByHand
	sameBase := earlier.File != "" && earlier.Base.Equal(theirs.At)
	if !sameBase || m.theirs.Saved.Before(earlier.Saved) {
		return true
	}
	// What is as it was exported is no edit, since a mere copy of an export has a new time too. The exceptions
	// are the very file that changed it, and a review written by hand, which has no third answer to change to.
	changed := record.EditDigest(v.theirs) != earlier.Was
	sameFile := earlier.File == record.EditDigest(m.theirs.Path)
	handReview := v.isReview && !listed
	return !changed && !sameFile && !handReview
}

func (m *merge) tags() (err error) {
	if m.ours, err = readTags(m.trials.data.Tx(), trialKey(m.run.ID, m.theirs.Seq)); err != nil {
		return err
	}
	deleted := func(own record.Tag) bool { return m.theirs.Edits[own.EditKey()].Deleted && !m.inFile(own) }
	before := len(m.ours)
	err = m.drop(deleted)
	m.Deleted += before - len(m.ours)
	for _, tag := range m.theirs.Tags {
		if at := slices.IndexFunc(m.ours, func(own record.Tag) bool { return sameTag(own, tag) }); at >= 0 {
			err = errors.Join(err, m.note(&m.ours[at], tag))
		} else {
			err = errors.Join(err, m.add(tag))
		}
	}
	for _, coder := range m.theirs.CodedBy {
		mark := record.Tag{By: coder}
		if !hasRead(m.ours, coder) && m.takes(versions{key: mark.EditKey(), theirs: tagVersion(mark)}) {
			m.Read++
			err = errors.Join(err, m.put(&mark))
		}
	}
	return err
}

// note takes the file's note on a tag that the run has.
func (m *merge) note(own *record.Tag, tag record.Tag) error {
	// No note erases one only in a later edit of the very same tag.
	_, listed := m.theirs.Edits[tag.EditKey()]
	erases := tag.Created.Equal(own.Created) && (listed || m.theirs.Exported)
	if tag.Note == "" && !erases {
		tag.Note = own.Note
	}
	if !m.takes(versions{key: own.EditKey(), ours: tagVersion(*own), theirs: tagVersion(tag)}) {
		return nil
	}
	m.Tags++
	own.Note = tag.Note
	return m.put(own)
}

// add takes a tag that the run lacks. One that was written by hand into an
// export, in the place of a tag that is no longer there, is that tag with a new label.
func (m *merge) add(tag record.Tag) error {
	key := tag.EditKey()
	edit, listed := m.theirs.Edits[key]
	relabelled := func(own record.Tag) bool {
		return m.theirs.Exported && !own.OnlyRead() && samePlace(own, tag) && !m.inFile(own)
	}
	changedSince := func(own record.Tag) bool { return relabelled(own) && m.isOutdated(deletionOf(own)) }
	if !listed && slices.ContainsFunc(m.ours, changedSince) {
		m.Outdated++
		return nil
	}
	if !m.takes(versions{key: key, theirs: tagVersion(tag)}) {
		return nil
	}
	m.Tags++
	err := m.put(&tag)
	m.ours = append(m.ours, tag)
	if byHand := !listed || m.edits[key].At.After(edit.At); byHand {
		return errors.Join(err, m.drop(relabelled))
	}
	return err
}

func (m *merge) put(tag *record.Tag) error {
	tag.Run, tag.Seq = m.run.ID, m.theirs.Seq
	return putTag(m.trials.data.Tx(), tag)
}

// drop deletes those of the run's tags that fit, unless they are newer than the file.
func (m *merge) drop(fits func(record.Tag) bool) (err error) {
	m.ours = slices.DeleteFunc(m.ours, func(own record.Tag) bool {
		if !fits(own) || !m.takes(deletionOf(own)) {
			return false
		}
		err = errors.Join(err, m.trials.data.Tx().Bucket(tagsBucket).Delete(tagKey(&own)))
		return true
	})
	return err
}

func (m *merge) inFile(own record.Tag) bool {
	return slices.ContainsFunc(m.theirs.Tags, func(tag record.Tag) bool { return sameTag(own, tag) })
}

// samePlace reports whether one coder put both tags on one excerpt. A tag whose text was replaced comes with no span.
func samePlace(own, theirs record.Tag) bool {
	return own.By == theirs.By && own.Quote == theirs.Quote && (own.Span == theirs.Span || theirs.Span.IsZero())
}

func sameTag(own, theirs record.Tag) bool {
	return samePlace(own, theirs) && record.LabelID(own.Label) == record.LabelID(theirs.Label)
}

func reviewVersion(answer record.Answer) string {
	if answer == record.Unread {
		return ""
	}
	return answer.String()
}

func (m *merge) reviews() error {
	ours, err := m.trials.summary(m.theirs.Seq)
	if err != nil {
		return err
	}
	var changes []record.TrialReading
	take := func(review record.Reading, count *int) {
		v := versions{key: review.EditKey(), isReview: true}
		v.ours, v.theirs = reviewVersion(ours.Reading(review.Reader).Answer), reviewVersion(review.Answer)
		if m.takes(v) {
			*count++
			changes = append(changes, record.TrialReading{Seq: m.theirs.Seq, Reading: review})
		}
	}
	for _, own := range ours.Readings {
		theirs := m.theirs.Reading(own.Reader)
		if own.By == record.ByPerson && theirs.Answer == record.Unread && m.theirs.Edits[own.EditKey()].Deleted {
			take(theirs, &m.Deleted)
		}
	}
	for _, review := range m.theirs.Readings {
		take(review, &m.Reviews)
	}
	if len(changes) > 0 {
		m.run.History.Revision++
	}
	return m.trials.putReadings(m.run, changes)
}
