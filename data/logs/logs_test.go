package logs

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"examen/data/internal/testdata/fixture"
	"examen/data/logs/format"
	"examen/data/record"
)

func export(t *testing.T, formatName, file string, trial *record.Trial) string {
	t.Helper()
	var out bytes.Buffer
	w, err := NewWriter(formatName, &out, format.Export{Path: file, Run: &record.Run{}, Design: &record.Design{}})
	if err == nil {
		err = errors.Join(w.Write(trial), w.Flush())
	}
	if err != nil {
		t.Fatal(err)
	}
	return fixture.File(t, file, out.String())
}

func onlyTrial(t *testing.T, path string) *record.Trial {
	t.Helper()
	sources, err := Open([]string{path}, t.Context().Err)
	if err != nil {
		t.Fatal(err)
	}
	read := func(_ string, each func(*record.Trial) error) error { return sources[0].Read(each) }
	trials, err := fixture.Collect(read, path)
	if err != nil || len(trials) != 1 {
		t.Fatal(trials, err)
	}
	return trials[0]
}

func TestEveryFieldSurvivesExportAndImport(t *testing.T) {
	for _, f := range formats {
		if f.NewWriter == nil || f.Open == nil {
			continue
		}
		for _, extension := range f.Extensions {
			t.Run(f.Name+extension, func(t *testing.T) {
				path := export(t, f.Name, "t"+extension, fixture.Whole())
				fixture.Same(t, onlyTrial(t, path), fixture.Whole())
			})
		}
	}
}

// The file was written before exports held the record itself, and has every field of that time.
func TestAnEarlierExportImportsWhole(t *testing.T) {
	decode := func(path string) (line any) {
		content, err := os.ReadFile(path)
		if err := errors.Join(err, json.Unmarshal(content, &line)); err != nil {
			t.Fatal(err)
		}
		return line
	}
	const earlier = "testdata/earlier.jsonl"
	got, want := decode(export(t, "jsonl", "t.jsonl", onlyTrial(t, earlier))), decode(earlier)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestANewFormatNeedsOnlyItsLineInTheTable(t *testing.T) {
	added := format.Format{
		Extensions: []string{".jsonl"},
		Recognises: func(path string) bool { return format.Stem(path) == "new" },
		Open: func(path string) (format.Source, error) {
			read := func(each func(*record.Trial) error) error { return each(&record.Trial{ID: "its own"}) }
			return format.Source{Path: path, Read: read}, nil
		},
	}
	before := formats
	t.Cleanup(func() { formats = before })
	formats = append(slices.Clip(formats), &added)
	file := fixture.File(t, "new.jsonl", "")
	for _, path := range []string{file, filepath.Dir(file)} {
		if got := onlyTrial(t, path); got.ID != "its own" {
			t.Errorf("%s: %+v", path, got)
		}
	}
}
