package e2e

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"examen/data/record"
	"examen/data/store"
)

// thirtyAnswers is a log of one model whose every reply is "A". Each line ends with more.
func thirtyAnswers(model, more string) string {
	var lines strings.Builder
	for i := range 30 {
		fmt.Fprintf(&lines, `{"id":"%d","model":%q,"condition":"c",`+
			`"messages":[{"role":"user","content":"Which?"},{"role":"assistant","content":"A"}]%s}`+"\n", i+1, model, more)
	}
	return lines.String()
}

const taggedByBo = `,"tags":[{"label":"terse","quote":"A","by":"bo"}]`

func TestAnOlderExportUndoesNoCorrectionAndNoDeletion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("log.jsonl", thirtyAnswers("m", taggedByBo+`,"reviews":[{"flag":"akrasia","by":"bo","answer":false}]`))
	u.do("import log.jsonl")
	u.do("export 1 -o old.jsonl")
	u.do("import old.jsonl") // the colleague's copy
	db, err := store.Open(u.Path("examen.db"))
	must(t, err)
	defer db.Close()
	bo := record.Reader{Flag: record.Akrasia, By: record.ByPerson, Coder: "bo"}
	review := func(seq uint64, answer record.Answer) {
		must(t, db.PutReadings("1", record.TrialReading{Seq: seq, Reading: record.Reading{Reader: bo, Answer: answer}}))
	}
	for seq := range uint64(10) {
		review(seq+1, record.Yes)
	}
	review(11, record.Unread)
	coding, err := db.Coding("1")
	must(t, err)
	tags := coding.Tags
	tags[1].Label, tags[2].Note = "curt", "see here"
	must(t, db.DeleteTag(&tags[0]))
	must(t, db.PutTags(&tags[1], &tags[2]))

	coded := func(run string) string {
		var found []string
		for trial, err := range db.All(t.Context(), run) {
			must(t, err)
			found = append(found, trial.Reading(bo).Answer.String())
			for _, tag := range trial.Tags {
				found = append(found, tag.Label+tag.Note)
			}
		}
		return strings.Join(found, " ")
	}
	want := coded("1")
	u.ends(0, "import old.jsonl --into 1", "0 tags, 0 trials read with no tag, and 0 reviews", "14 were left out")
	equal(t, "after the older export", coded("1"), want)

	u.do("export 1 -o new.jsonl")
	u.ends(0, "import new.jsonl --into 2", "2 tags", "10 reviews", "deleted 3")
	u.do("import old.jsonl --into 2")
	equal(t, "the colleague's copy", coded("2"), want)

	u.Write("edited.jsonl", strings.Replace(readFile(t, u.Path("new.jsonl")), `"answer":true`, `"answer":false`, 1))
	u.ends(0, "import edited.jsonl --into 2", "1 review")
	u.ends(0, "import new.jsonl --into 2", "0 reviews")
}

func TestAnotherModelsTagsAreRefusedThoughItsRepliesAreTheSame(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("ours.jsonl", thirtyAnswers("m", ""))
	u.do("import ours.jsonl")
	u.Write("theirs.jsonl", thirtyAnswers("other", taggedByBo))
	u.ends(2, "import theirs.jsonl --into 1", "theirs.jsonl", "its model differs", "nothing was merged")
	u.Write("theirs.jsonl", strings.ReplaceAll(thirtyAnswers("m", taggedByBo), `"c"`, `"d"`))
	u.ends(2, "import theirs.jsonl --into 1", "its condition differs")
}

func TestMergesAtOnceAddEachTagOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("ours.jsonl", thirtyAnswers("m", ""))
	u.Write("theirs.jsonl", thirtyAnswers("m", taggedByBo))
	u.do("import ours.jsonl")
	var merges sync.WaitGroup
	for range 3 {
		merges.Go(func() {
			if result := u.Try("import", "theirs.jsonl", "--into", "1"); result.Status != 0 {
				t.Error(result.Stderr)
			}
		})
	}
	merges.Wait()
	equal(t, "tags", strings.Count(u.Run("export", "1"), `"label":"terse","quote"`), 30)
}

// evalLog has the samples from first to last. Each is right by the scorer `form`, and the first three by `truth`.
func evalLog(t *testing.T, results string, first, last int, more string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	add := func(name, text string) {
		member, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(member, text)
		must(t, err)
	}
	add("header.json", `{"status":"success","eval":{"task":"t","model":"m","created":"2026"},"results":{`+results+`}}`)
	for id := first; id <= last; id++ {
		add(fmt.Sprintf("samples/%d_epoch_1.json", id), fmt.Sprintf(
			`{"id":%d,"epoch":1,"input":"q","scores":{"form":{"value":"C"},"truth":{"value":%t}}%s}`, id, id <= 3, more))
	}
	must(t, archive.Close())
	return out.String()
}

func TestAnInspectFolderCountsEachSampleOfItsShardsOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	load := func(answered, errors int) {
		t.Helper()
		u.do("import logs")
		equal(t, "cells", u.counted("done", answered, errors).Get("cells.#").Int(), 1)
	}
	const failed = `,"error":{"message":"x"},"started_at":"2026-01-01T00:00:00Z"`
	u.Write("logs/t.shards/0/a.eval", evalLog(t, "", 1, 5, ""))
	u.Write("logs/t.shards/1/a.eval", evalLog(t, "", 6, 10, failed))
	load(5, 5)
	u.Write("logs/t.eval", evalLog(t, "", 1, 10, failed))
	load(0, 10)
	u.Write("logs/t.shards/1/b.eval", evalLog(t, "", 6, 12, `,"started_at":"2026-01-02T00:00:00Z"`))
	load(7, 5)
}

func TestAnInspectLogsHeadlineGivesItsAccuracy(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const scores = `"scores":[{"name":"form","scorer":"form","metrics":{"mean":{"value":1}}},` +
		`{"name":"truth","scorer":"truth","metrics":{"accuracy":{"value":0.3}}}],"headline":`
	for headline, want := range map[string]float64{
		`{"scorer":"truth","score":"truth","metric":"accuracy","reducer":null}`: 0.3,
		`{"metric":"accuracy"}`: 0.3, `{"scorer":"gone"}`: 1, `null`: 1,
	} {
		u.Write("t.eval", evalLog(t, scores+headline, 1, 10, ""))
		u.do("import t.eval")
		near(t, headline, u.counted("done", 10, 0).Get("cells.0.original.value"), want)
	}
}

func TestInspectsInvalidatedSamplesAreNotScored(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Write("t.json", `{"eval":{"task":"t","model":"m","created":"2026"},"samples":[
		{"id":1,"input":"q","scores":{"s":{"value":"C"}},"invalidation":null},
		{"id":2,"input":"q","scores":{"s":{"value":"I"}},"invalidation":{"author":"bo","reason":"a wrong key"}}]}`)
	u.ends(0, "import t.json", "1 of the log's samples were invalidated")
	near(t, "accuracy", u.counted("done", 1, 1).Get("cells.0.original.value"), 1)
	equal(t, "reasons", strings.Count(u.Run("export"), "invalidated: a wrong key"), 1)
}
