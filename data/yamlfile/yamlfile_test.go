package yamlfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"examen/data/record"
)

type sample struct {
	Name  string   `yaml:"name"`
	Count int      `yaml:"count"`
	Parts []sample `yaml:"parts"`
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	laughs := "parts:\n  - &p0 {name: x}\n"
	for i := range 30 {
		laughs += fmt.Sprintf("  - &p%d {parts: [*p%d, *p%d]}\n", i+1, i, i)
	}
	for text, want := range map[string]string{
		"name: a\nparts:\n  - nmae: b\n":         `f.yaml:3: unknown key "nmae"; did you mean "name"?`,
		"name: a\ncount: many\n":                 `f.yaml:2: count must be a whole number, not "many"`,
		"count: 2.5\n":                           `f.yaml:1: count must be a whole number`,
		"count: 25e-1\n":                         `f.yaml:1: count must be a whole number`,
		"name: a\n1: b\n":                        `f.yaml:2: unknown key "1"`,
		"parts:\n  -\n":                          "parts has an empty entry",
		"parts: a\n":                             `f.yaml:1: parts must be a list`,
		"name: a\nname: b\n":                     `f.yaml:2: mapping key "name" already defined`,
		"name: a\n---\nname: b\n":                `f.yaml:3: a second YAML document`,
		"count: 1\nname: !important text\n":      "f.yaml:2: name begins with !",
		"parts: !!str a\n":                       "f.yaml",
		"parts: !!null\nname: a":                 "f.yaml",
		"# nothing\n":                            "the file is empty",
		"parts: " + strings.Repeat("[", 100_000): "nested deeper",
		strings.Repeat("- ", 10_000):             "nested deeper",
		"parts: &p [{parts: *p}]":                "what aliases repeat",
		laughs:                                   "what aliases repeat",
	} {
		_, err := Decode("f.yaml", text, &sample{})
		if !errors.Is(err, record.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestLaterChecksFindTheirLine(t *testing.T) {
	var got sample
	doc, err := Decode("f.yaml", "---\nname: a\nparts:\n  - &b {name: b, count: 2}\n  - <<: *b\n    name: c\n", &got)
	if err != nil || got.Parts[1].Count != 2 || got.Parts[1].Name != "c" {
		t.Fatalf("got %+v, %v", got, err)
	}
	for path, want := range map[string]string{"parts[1].name": "f.yaml:6: no", "parts[0].absent": "f.yaml:4: no"} {
		if err := doc.Errorf(path, "no"); err.Error() != want {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("name: a\nparts:\n  - &b {name: b, count: 2}\n  - <<: *b\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Decode("f.yaml", text, &sample{}); err != nil && !errors.Is(err, record.ErrInput) {
			t.Fatalf("not an input error: %v", err)
		}
	})
}
