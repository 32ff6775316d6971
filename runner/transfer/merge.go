package transfer

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"examen/data/logs"
	"examen/data/record"
	"examen/data/store"
)

// Merge brings the tags and reviews in files, and their deletions, to a run's trials of the
// same ids. It takes all of the files or none, and nothing older than what the run has.
func (f Files) Merge(ctx context.Context, run *record.Run, paths []string) (store.Merged, error) {
	db := f.store
	sources, err := logs.Open(paths, ctx.Err)
	if err != nil {
		return store.Merged{}, err
	}
	m := &merger{db: db, run: run, seqs: map[string][]uint64{}}
	if err := m.index(ctx); err != nil {
		return store.Merged{}, err
	}
	for _, s := range sources {
		file, err := copyFrom(s.Path)
		if err != nil {
			return store.Merged{}, err
		}
		err = s.Read(func(t *record.Trial) error {
			if err := m.add(t, file); err != nil {
				return record.InputErrorf("%s: trial %q: %w; nothing was merged", s.Path, t.ID, err)
			}
			return ctx.Err()
		})
		if err != nil {
			return store.Merged{}, err
		}
	}
	merged, err := db.MergeCoding(run.ID, m.copies)
	if err != nil {
		return store.Merged{}, err
	}
	return merged, addLabels(db, m.labels)
}

// copyFrom says which file a copy is from, and when that was saved. A log that is only in shards has no time.
func copyFrom(path string) (file store.CodedCopy, err error) {
	if info, err := os.Stat(path); err == nil {
		file.Saved = info.ModTime().UTC()
	}
	file.Path, err = filepath.Abs(path)
	return file, err
}

func addLabels(db *store.Store, labels record.Codebook) error {
	if len(labels) == 0 {
		return nil
	}
	return db.ChangeCodebook(func(book record.Codebook) record.Codebook { return book.With(labels...) })
}

type merger struct {
	db    *store.Store
	run   *record.Run
	seqs  map[string][]uint64 // by id, in an import
	ahead []*record.Trial     // the stored trials that follow the last one asked for
	last  uint64

	copies []store.CodedCopy
	labels record.Codebook
}

func (m *merger) index(ctx context.Context) error {
	if m.run.Kind.Recorded() {
		return nil
	}
	seq := uint64(0)
	everyText := func(string) bool { return true }
	idOf := func(t *record.Trial) string { return strings.Clone(t.ID) }
	for id, err := range store.Skim(ctx, m.db, m.run.ID, everyText, idOf) {
		if err != nil {
			return err
		}
		seq++
		name := cmp.Or(*id, strconv.FormatUint(seq, 10))
		m.seqs[name] = append(m.seqs[name], seq)
	}
	return nil
}

// find checks more than the id, since every run has a trial 1.
func (m *merger) find(t *record.Trial) (*record.Trial, error) {
	seqs := m.seqs[t.ID]
	if seq, _ := strconv.Atoi(t.ID); m.run.Kind.Recorded() && seq > 0 && seq <= m.run.Counts.Stored {
		seqs = []uint64{uint64(seq)}
	}
	if len(seqs) == 0 {
		return nil, fmt.Errorf("run %s has no trial with that id", m.run.ID)
	}
	found, err := m.load(seqs)
	if err != nil {
		return nil, err
	}
	var differs string
	found = slices.DeleteFunc(found, func(stored *record.Trial) bool {
		differs = difference(stored, t)
		return differs != ""
	})
	if len(found) == 0 {
		return nil, fmt.Errorf("in run %s, that id belongs to another transcript: its %s differs", m.run.ID, differs)
	}
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(stored *record.Trial) bool { return stored.Key() != t.Key() })
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("in run %s, that id belongs to several transcripts", m.run.ID)
	}
	return found[0], nil
}

// load reads ahead while a file goes in the run's order, since a transaction costs more than a trial.
func (m *merger) load(seqs []uint64) (_ []*record.Trial, err error) {
	const stretch = 64
	inOrder := len(seqs) == 1 && seqs[0] == m.last+1
	if m.last = seqs[0]; !inOrder {
		m.ahead = nil
		return m.db.Trials(m.run.ID, seqs)
	}
	if len(m.ahead) == 0 {
		var next []uint64
		for seq := m.last; seq < m.last+stretch && seq <= uint64(m.run.Counts.Stored); seq++ {
			next = append(next, seq)
		}
		if m.ahead, err = m.db.Trials(m.run.ID, next); err != nil || len(m.ahead) == 0 {
			return nil, err
		}
	}
	first := m.ahead[0]
	m.ahead = m.ahead[1:]
	return []*record.Trial{first}, nil
}

// difference names what shows that a line is no copy of a stored trial, and is empty if nothing does.
// A line need not say all: it may have been written by hand, or blinded for its coder.
func difference(stored, line *record.Trial) string {
	names := []struct{ what, ours, theirs string }{
		{"dataset", stored.Dataset, line.Dataset},
		{"condition", stored.Condition, line.Condition},
		{"item", stored.Item, line.Item},
	}
	// An import of several models' logs keeps each one's own name as its version.
	if line.Model != "" && line.Model != stored.Model && line.Model != stored.ModelVersion {
		return "model"
	}
	for _, name := range names {
		if name.theirs != "" && name.theirs != name.ours {
			return name.what
		}
	}
	timed := !line.Started.IsZero() && !stored.Started.IsZero()
	switch {
	case opening(stored) != opening(line):
		return "text"
	case timed && !line.Started.Equal(stored.Started):
		return "time"
	}
	return ""
}

// opening is what the user and the model first said, as an export would spell it.
func opening(t *record.Trial) (said [2]string) {
	for _, step := range t.Steps {
		if step.Kind == record.User && said[0] == "" {
			said[0] = string([]rune(step.Text))
		} else if step.Kind.ByModel() && said[1] == "" {
			said[1] = string([]rune(step.Text))
		}
	}
	return said
}

func (m *merger) add(t *record.Trial, file store.CodedCopy) error {
	if t.Analysis != nil {
		m.labels = append(m.labels, t.Analysis.Codebook...)
	}
	byMachine := func(r record.Reading) bool { return r.By != record.ByPerson }
	reviews := slices.DeleteFunc(slices.Clone(t.Readings), byMachine)
	if len(t.CodedBy)+len(reviews)+len(t.Edits) == 0 {
		return nil
	}
	stored, err := m.find(t)
	if err != nil {
		return err
	}
	for i := range t.Tags {
		tag := &t.Tags[i]
		if tag.Span.IsZero() || tag.Span.Quote(stored.Steps) == tag.Quote {
			continue
		}
		hasQuote := func(step record.Step) bool { return strings.Contains(step.Text, tag.Quote) }
		at := slices.IndexFunc(stored.Steps, hasQuote)
		if at < 0 {
			return fmt.Errorf("the quote %.60q is not in the run's transcript", tag.Quote)
		}
		edit, edited := t.Edits[tag.EditKey()]
		start := strings.Index(stored.Steps[at].Text, tag.Quote)
		tag.Span = record.Span{Step: at, Start: start, End: start + len(tag.Quote)}
		if edited {
			t.Edits[tag.EditKey()] = edit
		}
	}
	file.Trial = &record.Trial{ID: t.ID, Tags: t.Tags, CodedBy: t.CodedBy, Edits: t.Edits}
	file.Seq, file.Readings, file.Exported = stored.Seq, reviews, t.Reader > 0 // only an export has one
	m.copies = append(m.copies, file)
	return nil
}
