package store_test

import (
	"errors"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"examen/data/record"
	"examen/data/search"
	"examen/data/seeded"
	"examen/data/store"
)

const sharedPrompt = "A system prompt that the design holds, and trials share."

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *store.Store {
	db, err := store.OpenToAdd(filepath.Join(t.TempDir(), "examen.db"))
	must(t, err)
	return db
}

func create(t fataler, db *store.Store) (*store.Writer, string) {
	run := &record.Run{Status: record.Running, Created: time.Now()}
	w, err := db.Create(run, &record.Design{Wordings: []record.Wording{{System: sharedPrompt}}})
	must(t, err)
	return w, run.ID
}

// fill sets every field that it finds, so a new one that the codec forgets fails.
func fill(t *rapid.T, v reflect.Value) {
	switch v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(time.Unix(rapid.Int64Range(0, 1<<34).Draw(t, "seconds"), rapid.Int64Range(0, 1e9-1).Draw(t, "nanos")).UTC()))
		return
	case []record.Tag, record.Edits, *record.Analysis: // kept apart, and not kept
		return
	case []record.Reading:
		var s record.Summary
		for range rapid.IntRange(0, 3).Draw(t, "readings") {
			reading := record.Reading{Reader: record.Reader{Flag: rapid.SampledFrom([]string{"a", "b", ""}).Draw(t, "flag"), By: record.ByRules}}
			fill(t, reflect.ValueOf(&reading.Details).Elem())
			reading.Answer = record.Answer(rapid.IntRange(1, int(record.Unrecorded)).Draw(t, "answer"))
			if reading.Answer == record.Number {
				fill(t, reflect.ValueOf(&reading.Value).Elem())
			}
			s.SetReading(reading)
		}
		v.Set(reflect.ValueOf(s.Readings))
		return
	case map[string]string:
		if columns := rapid.MapOfN(rapid.String(), rapid.String(), 0, 2).Draw(t, "columns"); len(columns) > 0 {
			v.Set(reflect.ValueOf(columns))
		}
		return
	case record.Sizes:
		for _, name := range rapid.SliceOf(rapid.SampledFrom(record.CountNames)).Draw(t, "counts") {
			v.Addr().Interface().(*record.Sizes).Set(name, rapid.Float64Range(0, 1e9).Draw(t, "count"))
		}
		return
	case record.Outcome, record.StepKind:
		v.SetUint(rapid.Uint64Range(0, 5).Draw(t, "kind"))
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i))
		}
	case reflect.Slice:
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			element := reflect.New(v.Type().Elem()).Elem()
			fill(t, element)
			v.Set(reflect.Append(v, element))
		}
	case reflect.String:
		v.SetString(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{sharedPrompt, "\xff\x00", strings.Repeat("again ", 9)})).Draw(t, "text"))
	case reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t, "bool"))
	case reflect.Float64:
		v.SetFloat(rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).Draw(t, "float"))
	case reflect.Int, reflect.Int64:
		v.SetInt(rapid.Int64().Draw(t, "int"))
	default:
		v.SetUint(rapid.Uint64().Draw(t, "uint"))
	}
}

func TestEveryFieldComesBackAndCountsStayInStep(t *testing.T) {
	db := open(t)
	seeded.Check(t, func(r *rapid.T) {
		w, id := create(r, db)
		var want []record.Trial
		for range rapid.IntRange(1, 3).Draw(r, "commits") {
			var change store.Change
			for range rapid.IntRange(1, 3).Draw(r, "trials") {
				trial := &record.Trial{}
				fill(r, reflect.ValueOf(trial).Elem())
				trial.Reader, trial.CodedBy = 0, nil // not kept with the trial
				trial.Seq = rapid.Uint64Range(0, uint64(len(want))).Draw(r, "replaces")
				change.Trials = append(change.Trials, trial)
			}
			_, err := w.Commit(change)
			must(r, err)
			for _, trial := range change.Trials {
				want = append(want, make([]record.Trial, max(0, int(trial.Seq)-len(want)))...)
				want[trial.Seq-1] = *trial
			}
		}
		var got []record.Trial
		var counts record.Counts
		raised, scores, judged := map[string]int{}, map[string]int{}, map[[2]string]int{}
		for trial, err := range db.All(t.Context(), id) {
			must(r, err)
			got = append(got, *trial)
			counts.Add(&trial.Summary, 1)
			for _, reading := range trial.Readings {
				if reading.Judge != "" && reading.Answer != record.JudgeFailed {
					judged[[2]string{reading.Flag, strings.ToValidUTF8(reading.Judge, "?")}]++
				}
				if reading.Raised() {
					raised[reading.Flag]++
				} else if reading.Answer == record.Number {
					scores[reading.Flag]++
				}
			}
		}
		if !reflect.DeepEqual(got, want) {
			r.Fatalf("got %+v\nwant %+v", got, want)
		}
		run, err := db.Run(id)
		must(r, err)
		maps.DeleteFunc(run.Counts.Flags, func(_ string, n int) bool { return n == 0 })
		counts.Flags, counts.Scores, counts.Judges = run.Counts.Flags, run.Counts.Scores, run.Counts.Judges
		byJudge := map[[2]string]int{}
		for flag, models := range counts.Judges {
			for model, n := range models {
				byJudge[[2]string{flag, model}] = n
			}
		}
		inStep := maps.Equal(counts.Flags, raised) && maps.Equal(counts.Scores, scores) && maps.Equal(byJudge, judged)
		if !reflect.DeepEqual(run.Counts, counts) || !inStep {
			r.Fatalf("counts are %+v, want %+v", run.Counts, counts)
		}
		must(r, w.Discard())
	})
}

func replies(texts ...string) (trials []*record.Trial) {
	for _, text := range texts {
		trials = append(trials, &record.Trial{
			Summary: record.Summary{Outcome: record.Right},
			Steps:   []record.Step{{Kind: record.User, Text: "A question about a needle, and " + text}, {Kind: record.Reply, Text: text}},
		})
	}
	return trials
}

func TestAFailedCommitLeavesNothingBehind(t *testing.T) {
	db := open(t)
	w, id := create(t, db)
	defer w.Close()
	trials := replies("one")
	_, err := w.Commit(store.Change{Trials: trials, Readings: []record.TrialReading{{Seq: 9}}})
	if !errors.Is(err, store.ErrNotFound) || trials[0].Seq != 0 {
		t.Fatalf("error %v, number %d", err, trials[0].Seq)
	}
	run, err := w.Commit(store.Change{Trials: trials})
	must(t, err)
	got, err := db.Trial(id, 1)
	if must(t, err); run.Counts.Stored != 1 || !reflect.DeepEqual(got.Steps, trials[0].Steps) {
		t.Errorf("counts %+v, steps %+v", run.Counts, got.Steps)
	}
}

func TestALeaseHasOneHolder(t *testing.T) {
	db := open(t)
	w, id := create(t, db)
	if _, err := db.Acquire(id); !errors.Is(err, store.ErrInUse) {
		t.Error("a second writer:", err)
	}
	if err := db.Delete(id); !errors.Is(err, store.ErrInUse) {
		t.Error("deleting a live run:", err)
	}
	w.Close()
	if run, err := db.Run(id); err != nil || run.Status != record.Stopped {
		t.Error("a run with no process:", run, err)
	}
}

func TestRescuedAnswersAreRecoveredOnce(t *testing.T) {
	db := open(t)
	w, id := create(t, db)
	must(t, w.Rescue(store.Change{Trials: replies("one", "two"), Accounts: map[string]record.Account{"m": {CostUSD: 2}}}))
	w.Close()
	for range 2 {
		w, err := db.Acquire(id)
		must(t, err)
		w.Close()
		if run, _ := db.Run(id); run.Counts.Answered != 2 || run.Accounts["m"].CostUSD != 2 {
			t.Errorf("%+v", run)
		}
	}
}

func TestSearchPagesThroughWhatTheModelWrote(t *testing.T) {
	db := open(t)
	w, id := create(t, db)
	defer w.Close()
	_, err := w.Commit(store.Change{Trials: replies(slices.Repeat([]string{"hay", "a NEEDLE"}, 500)...)})
	must(t, err)
	next := uint64(2)
	for hit, err := range db.Search(t.Context(), id, 0, search.New("needle"), "") {
		if must(t, err); hit.Seq != next || hit.Match != (record.Span{Step: 1, Start: 2, End: 8}) {
			t.Fatalf("got %+v, want trial %d", hit, next)
		}
		next += 2
	}
	if next != 1002 {
		t.Error("it ended before trial", next)
	}
}

func TestTagsFromManyOpenersOutlastRewritesAndGoWithTheirRun(t *testing.T) {
	db := open(t)
	w, id := create(t, db)
	trials := replies("one")
	_, err := w.Commit(store.Change{Trials: trials})
	must(t, err)
	var taggers sync.WaitGroup
	for range 10 {
		taggers.Go(func() {
			other, err := store.Open(db.Name())
			if err == nil {
				err = other.PutTags(&record.Tag{Run: id, Seq: 1, Label: "odd"})
			}
			if _, rewriteErr := w.Commit(store.Change{Trials: trials}); err != nil || rewriteErr != nil {
				t.Error(err, rewriteErr)
			}
		})
	}
	taggers.Wait()
	if got, err := db.Trial(id, 1); err != nil || len(got.Tags) != 10 {
		t.Fatal(got, err)
	}
	must(t, w.Discard())
	if all, err := db.Coding(""); err != nil || len(all.Tags) > 0 {
		t.Error(all.Tags, err)
	}
}

func TestOnlyDamageIsCalledDamage(t *testing.T) {
	db := open(t)
	w, id := create(t, db)
	defer w.Close()
	err := db.Update(id, func(run *record.Run) { run.Accounts["m"] = record.Account{} })
	if err == nil || errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "a bug in examen") {
		t.Error(err)
	}
	_, err = w.Commit(store.Change{Trials: replies("one")})
	must(t, err)
}

func TestAReaderLearnsWhereToStartAgain(t *testing.T) {
	seeded.Check(t, func(r *rapid.T) {
		seqs := rapid.SliceOfN(rapid.Uint64Range(1, 100), 1, 60).Draw(r, "rewritten")
		var history record.History
		for _, seq := range seqs {
			history.Revision++
			history.Rewrote(seq)
		}
		since := rapid.IntRange(0, len(seqs)-1).Draw(r, "since")
		if from, rewritten := history.RewrittenSince(since); !rewritten || from > slices.Min(seqs[since:]) {
			r.Fatalf("from %d, but trial %d changed", from, slices.Min(seqs[since:]))
		}
	})
}
