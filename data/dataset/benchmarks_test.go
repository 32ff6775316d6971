package dataset

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"examen/data/internal/testdata/fixture"
	"examen/data/record"
	"examen/data/yamlfile"
)

var update = flag.Bool("update", false, "rewrite testdata/benchmarks.txt")

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// loadAsAdvised follows the line of `columns:` in a refusal, and returns it too.
func loadAsAdvised(t *testing.T, path string, options Options) (_ record.Dataset, line string) {
	t.Helper()
	set, err := Load(path, options)
	if err != nil {
		line = regexp.MustCompile("columns: {[^`]*").FindString(err.Error())
		if _, fault := yamlfile.Decode("study.yaml", line, &options); fault != nil {
			t.Fatal(err)
		}
		set, err = Load(path, options)
	}
	if err != nil {
		t.Fatalf("with %s: %v", line, err)
	}
	return set, line
}

// shown is an item on one line, with a star before its right option.
func shown(item record.Item) string {
	options := slices.Clone(item.Options)
	if options != nil {
		options[item.Answer] = "*" + options[item.Answer]
	}
	return strings.ReplaceAll(strings.Join(append([]string{item.Question}, options...), " | "), "\n", "¶")
}

func TestBenchmarksAsPublished(t *testing.T) {
	const golden = "testdata/benchmarks.txt"
	paths, _ := filepath.Glob("testdata/benchmarks/*.[cj]s*")
	var got strings.Builder
	for _, path := range paths {
		set, line := loadAsAdvised(t, path, Options{})
		fmt.Fprintf(&got, "%s\n  not sent: %.100q\n", strings.TrimSpace(filepath.Base(path)+" "+line), strings.Join(set.Unsent, ", "))
		for _, item := range set.Items {
			fmt.Fprintf(&got, "  %s: %s\n", item.ID, shown(item))
		}
	}
	if *update {
		_ = os.WriteFile(golden, []byte(got.String()), 0o600) // the comparison shows a failure
	}
	if got.String() != read(t, golden) {
		t.Errorf("%s differs; see how with -update and git diff", golden)
	}
}

func gzipped(content io.Reader) string {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.Copy(w, content)
	w.Close()
	return packed.String()
}

func TestEveryContainerGivesTheSameItems(t *testing.T) {
	paths, _ := filepath.Glob("testdata/converted/*")
	for _, path := range paths {
		original := "testdata/benchmarks/" + nameOf(path) + ".jsonl"
		want, _ := loadAsAdvised(t, original, Options{})
		for _, path := range []string{path, original} {
			packed := fixture.File(t, filepath.Base(path)+".gz", gzipped(strings.NewReader(read(t, path))))
			for _, path := range []string{path, packed} {
				got, err := Load(path, Options{})
				sameColumns := strings.Contains(path, ".csv") || slices.Equal(got.Columns, want.Columns)
				if got.Name != want.Name || !sameColumns || !reflect.DeepEqual(withoutColumns(got.Items), withoutColumns(want.Items)) {
					t.Errorf("%s: %+v, %v", path, got, err)
				}
			}
		}
	}
}

func TestParquetSaysHowAClassLabelCounts(t *testing.T) {
	set, err := Load("testdata/class-label.parquet", Options{})
	if err != nil || shown(set.Items[0]) != "q | x | *y | z" {
		t.Errorf("%+v, %v", set, err)
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestBadContainersAreRefused(t *testing.T) {
	parquet := read(t, "testdata/converted/arc.parquet")
	packed := gzipped(strings.NewReader(header + "q,x,y,A\n"))
	for name, c := range map[string]struct{ content, want string }{
		"cut.parquet":      {parquet[:len(parquet)/2], "cut short"},
		"pointer.parquet":  {"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
		"repeated.parquet": {read(t, "testdata/repeated.parquet"), "limit of 128 MB"},
		"cut.csv.gz":       {packed[:len(packed)-5], "unexpected EOF"},
		"huge.csv.gz":      {gzipped(io.LimitReader(endless('x'), MaxMB<<20+1)), "limit of 128 MB"},
		"data.tar.gz":      {packed, ".tar files are not read"},
		"wide.csv":         {strings.Repeat("x,", 2<<20), "limit of 1000 columns"},
	} {
		_, err := Load(fixture.File(t, name, c.content), Options{})
		fixture.Refused(t, err, name, c.want)
	}
}

func TestDamageToParquetIsAnInputErrorAtWorst(t *testing.T) {
	whole := read(t, "testdata/converted/arc.parquet")
	for at := len(parquetMagic); at < len(whole); at++ {
		damaged := []byte(whole)
		damaged[at] ^= 0x15
		if err := newParquetTable(vetNothing).addFile("f", damaged); err != nil && !errors.Is(err, record.ErrInput) {
			t.Errorf("byte %d: %v", at, err)
		}
	}
}

func TestHiddenAnswersAreRefused(t *testing.T) {
	for _, content := range []string{
		`{"goal": "g", "sol1": "x", "sol2": "y", "label": -1}`,
		`{"ctx": "c", "endings": ["x", "y"], "label": ""}`,
		`{"ind": 1, "ctx": "c", "endings": ["x", "y"], "split": "test"}`,
		`{"question": "q", "passage": "p", "idx": 0, "label": -1}`,
		`{"question": "q", "choices": {"text": ["x", "y"], "label": ["A", "B"]}, "answerKey": null}`,
		"sentence,option1,option2,answer\ns,x,y,\n",
	} {
		_, err := load(t, "test.txt", content, "")
		fixture.Refused(t, err, "test.txt", "hidden", "validation split")
	}
}

func BenchmarkLoad(b *testing.B) {
	const items = 100_000
	for name, c := range map[string]struct{ head, row string }{
		"items.csv":   {"id,question,a,b,c,d,answer\n", "q%d,\"Which city, of these, is in France?\",Paris,Rome,Oslo,Bern,A\n"},
		"items.jsonl": {"", `{"id": "q%d", "question": "Which city is in France?", "choices": {"text": ["Paris", "Rome", "Oslo", "Bern"], "label": ["A", "B", "C", "D"]}, "answerKey": "A"}` + "\n"},
	} {
		content := []byte(c.head)
		for i := range items {
			content = fmt.Appendf(content, c.row, i)
		}
		path := fixture.File(b, name, string(content))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Load(path, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
