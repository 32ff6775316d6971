package dataset

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"examen/data/internal/testdata/fixture"
	"examen/data/yamlfile"
)

// writeParquet writes rows whose column "label" has these classes, if any.
func writeParquet[T any](t *testing.T, path, classes string, rows ...T) string {
	t.Helper()
	features := "{}"
	if classes != "" {
		names, _ := json.Marshal(strings.Split(classes, "|"))
		features = `{"info": {"features": {"label": {"_type": "ClassLabel", "names": ` + string(names) + `}}}}`
	}
	if err := parquet.WriteFile(path, rows, parquet.KeyValueMetadata("huggingface", features)); err != nil {
		t.Fatal(err)
	}
	return path
}

type plainRow struct {
	Question string `parquet:"question"`
	Label    int    `parquet:"label"`
}

type choiceRow struct {
	Question string   `parquet:"question"`
	Choices  []string `parquet:"choices,list"`
	Label    int      `parquet:"label"`
	Image    struct {
		Bytes []byte `parquet:"bytes"`
	} `parquet:"image"`
}

func choice(question string) choiceRow {
	r := choiceRow{Question: question, Choices: []string{"No", "Yes"}}
	r.Image.Bytes = []byte("\x89PNG\xff")
	return r
}

func TestAClassLabelIsReadByItsNames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f.parquet")
	for classes, want := range map[string]string{
		"yes|no": "q? | *Yes | No", "no|yes": "q? | Yes | *No", "True|False": "q? | *Yes | No",
		"entailment|neutral|contradiction": "q? | *entailment | neutral | contradiction",
	} {
		set, err := Load(writeParquet(t, path, classes, plainRow{"q?", 0}, plainRow{"r?", 1}), Options{})
		if err != nil || shown(set.Items[0]) != want {
			t.Errorf("%s: %+v, %v", classes, set, err)
		}
	}
	for classes, want := range map[string]int{"yes|no": 1, "B|A": 1, "A|B": 0, "1|2": 0, "choice1|choice2": 0, "choice2|choice1": 1} {
		set, err := Load(writeParquet(t, path, classes, choice("q")), Options{})
		if err != nil || set.Items[0].Answer != want {
			t.Errorf("%s: %+v, %v", classes, set, err)
		}
	}
	set, err := Load(writeParquet(t, path, "cat|dog", plainRow{"q", 1}), Options{FreeText: true})
	if err != nil || set.Items[0].Columns.Text(set.AnswerColumn) != "dog" {
		t.Errorf("%+v, %v", set, err)
	}
	_, err = Load(writeParquet(t, path, "True|False", choice("q")), Options{})
	fixture.Refused(t, err, "f.parquet", "matches none")
	_, err = Load(writeParquet(t, path, "yes|no", plainRow{"q", 2}), Options{})
	fixture.Refused(t, err, "row 1", "only 2 classes")
}

func TestAnImageIsRefusedOnlyWhereItWouldBeSent(t *testing.T) {
	set, err := Load("testdata/image.parquet", Options{Answers: "from-0"})
	if err != nil || !slices.Contains(set.Unsent, "image") || slices.Contains(set.Columns, "image") {
		t.Errorf("%+v, %v", set, err)
	}
	_, err = Load("testdata/image.parquet", Options{Columns: map[string]yamlfile.Strings{"context": {"image"}}})
	fixture.Refused(t, err, "image.parquet", `row 1: "image"`)
}

func TestShardsAreOneDataset(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "quiz")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	writeParquet(t, filepath.Join(folder, "test-00000-of-00002.parquet"), "A|B", choice("q"))
	_, err := Load(folder, Options{})
	fixture.Refused(t, err, "quiz", "2 shards, but 1")

	second := writeParquet(t, filepath.Join(folder, "test-00001-of-00002.parquet"), "A|B", choice("r"))
	set, err := Load(folder, Options{})
	if err != nil || set.Name != "quiz" || len(set.Items) != 2 || set.Items[1].Question != "r" || set.Items[1].ID != "1" {
		t.Errorf("%+v, %v", set, err)
	}

	writeParquet(t, filepath.Join(folder, "train-00000-of-00001.parquet"), "A|B", choice("s"))
	_, err = Load(folder, Options{})
	fixture.Refused(t, err, "different splits", "test*")
	if set, err = Load(filepath.Join(folder, "test*"), Options{}); err != nil || len(set.Items) != 2 {
		t.Errorf("%+v, %v", set, err)
	}

	writeParquet(t, second, "", plainRow{"r", 0})
	_, err = Load(filepath.Join(folder, "test*"), Options{})
	fixture.Refused(t, err, "test-00001", "its columns")
}
