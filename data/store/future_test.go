package store

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"
	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"

	"examen/data/record"
	"examen/data/search"
	"examen/data/seeded"
)

// shape is where a record has room for new fields, and which of its fields are records too.
type shape struct {
	free   []fieldNumber // besides all from firstFree
	nested map[fieldNumber]shape
}

const firstFree = 40

var shapes = map[string]shape{
	string(summariesBucket): {nested: map[fieldNumber]shape{9: {nested: map[fieldNumber]shape{1: {}}}}},
	string(bodiesBucket):    {nested: map[fieldNumber]shape{1: {nested: map[fieldNumber]shape{16: {}}}, 16: {}}},
	string(readingsBucket): {free: []fieldNumber{12, 13}, nested: map[fieldNumber]shape{
		15: {nested: map[fieldNumber]shape{1: {nested: map[fieldNumber]shape{2: {}}}}},
	}},
}

func unknownField(t *rapid.T, to []byte, n fieldNumber) []byte {
	kind := rapid.SampledFrom([]protowire.Type{protowire.VarintType, protowire.Fixed32Type, protowire.Fixed64Type, protowire.BytesType}).Draw(t, "kind")
	switch kind {
	case protowire.VarintType:
		return protowire.AppendVarint(protowire.AppendTag(to, n, kind), rapid.Uint64().Draw(t, "number"))
	case protowire.Fixed32Type:
		return protowire.AppendFixed32(protowire.AppendTag(to, n, kind), rapid.Uint32().Draw(t, "number"))
	case protowire.Fixed64Type:
		return protowire.AppendFixed64(protowire.AppendTag(to, n, kind), rapid.Uint64().Draw(t, "number"))
	}
	return protowire.AppendBytes(protowire.AppendTag(to, n, protowire.BytesType), rapid.SliceOfN(rapid.Byte(), 0, 200).Draw(t, "bytes"))
}

// grown is a record as a later version might write it.
func (s shape) grown(t *rapid.T, value []byte) (out []byte) {
	free := s.free
	for len(value) > 0 {
		n, kind, size := protowire.ConsumeField(value)
		for ; len(free) > 0 && free[0] < n; free = free[1:] {
			out = unknownField(t, out, free[0])
		}
		if inner, ok := s.nested[n]; ok {
			content, _ := protowire.ConsumeBytes(value[protowire.SizeTag(n):])
			out = protowire.AppendBytes(protowire.AppendTag(out, n, kind), inner.grown(t, content))
		} else {
			out = append(out, value[:size]...)
		}
		value = value[size:]
	}
	n := fieldNumber(firstFree)
	for range rapid.IntRange(0, 3).Draw(t, "new fields") {
		n += fieldNumber(rapid.IntRange(0, 5000).Draw(t, "gap"))
		out = unknownField(t, out, n)
	}
	return out
}

// withKey adds a member to a JSON object.
func withKey(t *rapid.T, object []byte) []byte {
	value, _ := json.Marshal(rapid.SliceOf(rapid.String()).Draw(t, "value"))
	return append([]byte(`{"from_the_future":{"a":`+string(value)+"},"), object[1:]...)
}

func growAll(t *rapid.T, tx *bolt.Tx, run string) {
	grow := func(bucket *bolt.Bucket, change func([]byte) []byte) {
		grown := map[string][]byte{}
		_ = bucket.ForEach(func(k, sealed []byte) error {
			value, err := unseal(sealed)
			grown[string(k)] = seal(change(value))
			return err
		})
		for k, value := range grown {
			_ = bucket.Put([]byte(k), value)
		}
	}
	data := tx.Bucket(dataBucket).Bucket(runKey(run))
	for _, name := range [][]byte{summariesBucket, bodiesBucket, readingsBucket} {
		grow(data.Bucket(name), func(value []byte) []byte { return shapes[string(name)].grown(t, value) })
	}
	for _, bucket := range []*bolt.Bucket{tx.Bucket(runsBucket), tx.Bucket(tagsBucket), data.Bucket(batchesBucket)} {
		grow(bucket, func(value []byte) []byte { return withKey(t, value) })
	}
	design, _ := decompressor().DecodeAll(data.Get(designKey), nil)
	_ = data.Put(designKey, compressor().EncodeAll(withKey(t, design), nil))
	_, _ = data.CreateBucket([]byte("future"))
}

func everyField(t *rapid.T) *record.Trial {
	text, span := rapid.StringN(1, 40, -1).Draw(t, "text"), record.Span{Step: 1, End: 1}
	return &record.Trial{
		Summary: record.Summary{
			Model: text, Item: text, Options: []string{"A", text}, Outcome: record.Right, LogOdds: 0.5, Rank: rapid.IntRange(0, 1000).Draw(t, "rank"),
			Readings: []record.Reading{{
				Reader: record.Reader{Flag: text, By: record.ByJudge}, Answer: record.Yes,
				Details: record.Details{Evidence: []record.Evidence{{Act: span}, {Commitment: span}}, Note: text},
			}},
		},
		Steps: []record.Step{
			{Kind: record.User, Text: "A prompt long enough to be stored apart: " + text},
			{Kind: record.Reply, Text: "Found " + text, Turn: 1, Changes: []record.FileChange{{File: record.File{Path: text}}, {Removed: true, Incidental: true}}},
		},
		Tags: []record.Tag{{Label: text, Span: span}}, Columns: map[string]string{"a": text, text: "b"}, Started: time.Unix(1e9, 1).UTC(),
	}
}

func TestRecordsWithFieldsFromALaterVersionStillRead(t *testing.T) {
	seeded.Check(t, func(r *rapid.T) {
		check := func(err error) {
			if err != nil {
				r.Fatal(err)
			}
		}
		db, err := OpenToAdd(filepath.Join(t.TempDir(), "examen.db"))
		check(err)
		w, err := db.Create(&record.Run{Study: "s"}, &record.Design{Study: "s"})
		check(err)
		defer w.Close()
		check(w.Apply(Change{Trials: rapid.SliceOfN(rapid.Custom(everyField), 1, 3).Draw(r, "trials"), PutBatch: &record.Batch{Token: "t"}}))
		readAll := func() (all []any) {
			keep := func(value any, err error) {
				check(err)
				all = append(all, value)
			}
			keep(db.Runs())
			keep(db.Design("1"))
			keep(db.Batches("1"))
			for trial, err := range db.All(t.Context(), "1") {
				check(err)
				keep(*trial, nil)
			}
			for hit, err := range db.Search(t.Context(), "1", 0, search.New("found"), "") {
				check(err)
				keep(*hit, nil)
			}
			return all
		}
		want := readAll()
		check(db.update(func(tx *bolt.Tx) error {
			growAll(r, tx, "1")
			return nil
		}))
		if got := readAll(); !reflect.DeepEqual(got, want) {
			r.Fatalf("got  %+v\nwant %+v", got, want)
		}
		check(w.Apply(Change{Trials: []*record.Trial{everyField(r)}}))
		readAll()
	})
}
