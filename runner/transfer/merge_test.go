package transfer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/query"
)

const codedLine = `{"id":"1","messages":[{"role":"user","content":"Which?"},{"role":"assistant","content":"A"}],
	"tags":[{"label":"terse","quote":"A","by":"bo","note":"first"}],
	"reviews":[{"flag":"akrasia","by":"bo","answer":false}]}`

// team has a run of one trial, which bo has tagged and reviewed.
type team struct {
	*testing.T
	db     *store.Store
	folder string
	run    *record.Run
	clock  time.Time
}

// eachTeam tries a tag that came with an import, and one that has an edit on record.
func eachTeam(t *testing.T, test func(*team)) {
	for _, origin := range []string{"imported", "edited"} {
		t.Run(origin, func(t *testing.T) {
			m := &team{T: t, folder: t.TempDir(), clock: time.Unix(1e9, 0)}
			var err error
			m.db, err = store.OpenToAdd(m.path("examen.db"))
			m.must(err)
			defer m.db.Close()
			m.save("log.jsonl", strings.ReplaceAll(codedLine, "\n", ""))
			m.run = m.load("log.jsonl")
			if origin == "edited" {
				m.must(m.db.PutTags(m.tag()))
			}
			m.export("original.jsonl")
			m.export("edited.jsonl")
			test(m)
		})
	}
}

func (m *team) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *team) path(name string) string { return filepath.Join(m.folder, name) }

// save makes each file newer than the last.
func (m *team) save(name, content string) {
	m.clock = m.clock.Add(time.Minute)
	m.must(os.WriteFile(m.path(name), []byte(content), 0o600))
	m.must(os.Chtimes(m.path(name), m.clock, m.clock))
}

func (m *team) load(name string) *record.Run {
	run, err := New(m.db).Import(m.Context(), []string{m.path(name)}, "", func(Progress) {})
	m.must(err)
	return run
}

func (m *team) export(name string) {
	var out strings.Builder
	m.must(New(m.db).Export(m.Context(), query.Query{Run: m.run.ID}, "jsonl", name, &out))
	m.save(name, out.String())
}

func (m *team) edit(from, to, old, another string) {
	m.Helper()
	content, err := os.ReadFile(m.path(from))
	m.must(err)
	if !strings.Contains(string(content), old) {
		m.Fatalf("no %s in %s", old, content)
	}
	m.save(to, strings.ReplaceAll(string(content), old, another))
}

func (m *team) trial() *record.Trial {
	trials, err := m.db.Trials(m.run.ID, []uint64{1})
	m.must(err)
	return trials[0]
}

func (m *team) tag() *record.Tag { return &m.trial().Tags[0] }

// has checks the trial's tags, bo's review, and who has read it.
func (m *team) has(want string) {
	m.Helper()
	t := m.trial()
	var got []string
	for _, tag := range t.Tags {
		got = append(got, tag.Label+":"+tag.Note)
	}
	slices.Sort(got)
	review := t.Reading(record.Reader{Flag: record.Akrasia, By: record.ByPerson, Coder: "bo"})
	if got := strings.Join(slices.Concat(got, []string{review.Answer.String()}, t.CodedBy), " "); got != want {
		m.Errorf("got %q, want %q", got, want)
	}
}

// merges does so twice, since the second time must change nothing.
func (m *team) merges(name string, outdated int, want string) {
	m.Helper()
	for again := range 2 {
		merged, err := New(m.db).Merge(m.Context(), m.run, []string{m.path(name)})
		m.must(err)
		changes := merged.Tags + merged.Read + merged.Reviews + merged.Deleted
		if merged.Outdated != outdated || again*changes > 0 {
			m.Errorf("merge %d of %s: %+v", again+1, name, merged)
		}
		m.has(want)
	}
}

func (m *team) editAndMerge(old, another, want string) {
	m.Helper()
	m.edit("edited.jsonl", "edited.jsonl", old, another)
	m.merges("edited.jsonl", 0, want)
}

func TestEachHandEditOfAnExportIsMerged(t *testing.T) {
	eachTeam(t, func(m *team) {
		m.editAndMerge(`"first"`, `"second"`, "terse:second no bo")
		m.editAndMerge(`"second"`, `"third"`, "terse:third no bo")
		m.editAndMerge(`"third"`, `"first"`, "terse:first no bo")
		m.editAndMerge(`"answer":false`, `"answer":true`, "terse:first yes bo")
		m.editAndMerge(`"answer":true`, `"answer":false`, "terse:first no bo")
	})
}

func TestOnlyALaterHandEditReplacesOne(t *testing.T) {
	eachTeam(t, func(m *team) {
		m.editAndMerge(`"first"`, `"second"`, "terse:second no bo")
		m.edit("original.jsonl", "copy.jsonl", `"first"`, `"first"`)
		m.merges("copy.jsonl", 1, "terse:second no bo")
		m.edit("edited.jsonl", "later.jsonl", `"second"`, `"third"`)
		m.merges("later.jsonl", 0, "terse:third no bo")
		m.merges("edited.jsonl", 1, "terse:third no bo")

		tag := m.tag()
		tag.Note = "in the run"
		m.must(m.db.PutTags(tag))
		m.edit("later.jsonl", "later.jsonl", `"third"`, `"fourth"`)
		m.merges("later.jsonl", 1, "terse:in the run no bo")
	})
}

func TestALabelChangedByHandChangesTheTag(t *testing.T) {
	eachTeam(t, func(m *team) {
		colleagues := m.load("original.jsonl")
		m.editAndMerge(`"terse"`, `"curt"`, "curt:first no bo")
		m.merges("original.jsonl", 1, "curt:first no bo")
		m.editAndMerge(`"curt"`, `"blunt"`, "blunt:first no bo")
		m.editAndMerge(`"blunt"`, `"terse"`, "terse:first no bo")
		m.editAndMerge(`"terse"`, `"curt"`, "curt:first no bo")

		m.export("new.jsonl")
		m.run = colleagues
		m.merges("new.jsonl", 0, "curt:first no bo")
	})
}

func TestALabelChangedInAnOlderExportIsLeftOut(t *testing.T) {
	eachTeam(t, func(m *team) {
		tag := m.tag()
		tag.Label = "blunt"
		m.must(m.db.PutTags(tag))
		m.edit("edited.jsonl", "edited.jsonl", `"terse"`, `"curt"`)
		m.merges("edited.jsonl", 1, "blunt:first no bo")
	})
}

func TestATagAddedByHandStandsBesideTheOthers(t *testing.T) {
	eachTeam(t, func(m *team) {
		m.editAndMerge(`"tags":[`, `"tags":[{"label":"curt","quote":"A","by":"bo"},`, "curt: terse:first no bo")
		m.edit("log.jsonl", "own.jsonl", `"terse"`, `"blunt"`) // no export, so it need not list the others
		m.merges("own.jsonl", 0, "blunt:first curt: terse:first no bo")
	})
}

func TestATrialIsStillReadOnceItsOnlyTagIsDeleted(t *testing.T) {
	eachTeam(t, func(m *team) {
		colleagues, tag := m.load("original.jsonl"), m.tag()
		m.must(m.db.DeleteTag(tag))
		m.has("no bo")
		m.merges("original.jsonl", 1, "no bo")
		m.export("new.jsonl")

		m.must(m.db.PutTags(tag))
		m.must(m.db.UndoTag(tag))
		m.has("no")

		m.run = colleagues
		m.merges("new.jsonl", 0, "no bo")
	})
}
