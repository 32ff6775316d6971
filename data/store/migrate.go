package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	bolt "go.etcd.io/bbolt"

	"examen/data/format1"
	"examen/data/record"
)

var errMigrated = errors.New("another process has migrated it")

// migrate rewrites a format 1 file. Where it may not, the store reads a migrated
// copy, and the file stays as it is.
func (s *Store) migrate() error {
	why := errors.New("the file is read-only")
	if info, err := os.Stat(s.path); err == nil && info.Mode()&0o200 != 0 {
		why = s.rewrite(func(to, from *bolt.DB) error {
			return from.View(func(old *bolt.Tx) error {
				if err := cmp.Or(s.checkOlder(old), s.checkSettled(old)); err != nil {
					return err
				}
				return s.convert(to, old)
			})
		})
	}
	s.migrated = why == nil
	err := why
	if why != nil && !errors.Is(why, errMigrated) && !errors.Is(why, record.ErrInput) {
		err = s.useCopy(why)
	}
	if errors.Is(err, errMigrated) {
		return nil
	}
	return err
}

func (s *Store) useCopy(why error) error {
	folder, err := os.MkdirTemp("", "examen-")
	if err != nil {
		return fmt.Errorf("%s has format 1, and could neither be migrated (%w) nor copied: %w", s.name, why, err)
	}
	temporary := filepath.Join(folder, filepath.Base(s.path))
	err = s.viewAnyFormat(func(old *bolt.Tx) error {
		if err := s.checkOlder(old); err != nil {
			return err
		}
		return fillNew(temporary, func(to *bolt.DB) error { return s.convert(to, old) })
	})
	if err != nil {
		_ = os.RemoveAll(folder)
		return err
	}
	s.path, s.whyCopy = temporary, why
	return nil
}

// checkOlder fails unless the file still has format 1: another process may have migrated it first.
func (s *Store) checkOlder(tx *bolt.Tx) error {
	_, err := s.checkFormat(tx)
	if errors.Is(err, errOlderFormat) {
		return nil
	}
	return cmp.Or(err, errMigrated)
}

// checkSettled fails while the release that wrote the file still has answers to add to it.
func (s *Store) checkSettled(tx *bolt.Tx) error {
	return tx.Bucket(runsBucket).ForEach(func(k, _ []byte) error {
		id := strconv.FormatUint(numberOf(k), 10)
		if s.leased(id) {
			return fmt.Errorf("run %s is %w of an older version; try again when it has ended", id, ErrInUse)
		}
		if spare := s.sparePath(id); len(readSpare(spare)) > 0 {
			return fmt.Errorf("a full disk left answers of run %s in %s; resume that run with the examen that "+
				"began it, or delete that file to ask them again", id, spare)
		}
		return nil
	})
}

func (s *Store) convert(to *bolt.DB, old *bolt.Tx) error {
	err := to.Update(func(tx *bolt.Tx) error {
		if err := layOut(tx); err != nil {
			return err
		}
		lastRun := old.Bucket(runsBucket).Sequence()
		return errors.Join(copyBucket(tx, old, tagsBucket), tx.Bucket(runsBucket).SetSequence(lastRun))
	})
	if err != nil {
		return err
	}
	return old.Bucket(runsBucket).ForEach(func(k, value []byte) error {
		run, err := s.readRun(value)
		if err != nil {
			return err
		}
		m := &migration{to: to, old: old.Bucket(dataBucket).Bucket(k), run: run}
		return m.convertRun()
	})
}

func copyBucket(toParent, fromParent interface{ Bucket([]byte) *bolt.Bucket }, name []byte) error {
	to, from := toParent.Bucket(name), fromParent.Bucket(name)
	return errors.Join(from.ForEach(to.Put), to.SetSequence(from.Sequence()))
}

// migration converts one run.
type migration struct {
	to                 *bolt.DB
	old                *bolt.Bucket
	run                *record.Run
	oldTexts, newTexts textIndex

	agents bool // some trial calls tools
	judged int
}

func (m *migration) convertRun() error {
	design, err := decodeDesign(m.old.Get(designKey))
	if err != nil {
		return err
	}
	format1.Upgrade(m.run, design)
	m.newTexts.share(design)
	m.run.Counts = record.Counts{} // each trial is counted as it is put
	err = m.to.Update(func(tx *bolt.Tx) error {
		data, err := createRun(tx, m.run, design)
		if err != nil {
			return err
		}
		return errors.Join(copyBucket(data, m.old, itemsBucket), copyBucket(data, m.old, batchesBucket))
	})
	for last := m.old.Bucket(summariesBucket).Sequence(); err == nil && uint64(m.run.Counts.Stored) < last; {
		err = m.change(func(ts *trials) error { return m.convertTrials(ts, last) })
	}
	if err != nil {
		return err
	}
	design.CallsTools = design.Kind == record.ImportRun && m.agents
	format1.CountReplies(m.run, m.judged)
	return m.change(func(ts *trials) error { return putDesign(ts.data, design) })
}

func (m *migration) change(write func(*trials) error) error {
	return m.to.Update(func(tx *bolt.Tx) error {
		ts := openTrials(tx.Bucket(dataBucket).Bucket(runKey(m.run.ID)), &m.newTexts)
		return errors.Join(write(ts), ts.readings.flush(), putJSON(tx.Bucket(runsBucket), runKey(m.run.ID), m.run))
	})
}

// convertTrials converts as many as fit one transaction. A damaged trial stays damaged, and spoils no other.
func (m *migration) convertTrials(ts *trials, last uint64) error {
	for size := 0; size < pageBytes && ts.summaries.Sequence() < last; {
		k := key(ts.summaries.Sequence() + 1)
		summary, body := m.old.Bucket(summariesBucket).Get(k), m.old.Bucket(bodiesBucket).Get(k)
		size += len(summary) + len(body)
		t, err := m.decode(summary, body)
		if err == nil {
			m.note(t)
			err = ts.put(m.run, t)
		} else {
			m.run.Counts.Stored++
			unsealed := func(value []byte) []byte { return append(bytes.Clone(value), "damaged"...) }
			err = errors.Join(
				ts.summaries.SetSequence(numberOf(k)),
				ts.summaries.Put(k, unsealed(summary)),
				ts.bodies.Put(k, unsealed(body)),
			)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// note gathers what format 1 did not record of a run.
func (m *migration) note(t *record.Trial) {
	m.agents = m.agents || len(t.Options) == 0 && slices.ContainsFunc(t.Steps, record.IsCall)
	if t.Reading(format1.JudgedAkrasia).Answer != record.Unread {
		m.judged++
	}
}

func (m *migration) decode(sealedSummary, sealedBody []byte) (*record.Trial, error) {
	summary, summaryErr := unseal(sealedSummary)
	body, bodyErr := unseal(sealedBody)
	if err := errors.Join(summaryErr, bodyErr); err != nil {
		return nil, err
	}
	return format1.Trial(summary, body, func(ref uint64) (string, error) { return m.oldTexts.get(m.old, ref) })
}
