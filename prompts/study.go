// Package prompts turns a study into the exact words that a model is sent.
// The same study and seed always give the same words in the same order.
package prompts

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"examen/data/dataset"
	"examen/data/record"
	"examen/data/textfile"
	"examen/data/yamlfile"
)

// Study is a checked study file.
type Study struct {
	Name        string          `yaml:"name"`
	Description string          `yaml:"description"`
	Models      []string        `yaml:"models"`
	Datasets    []DatasetSource `yaml:"datasets"`
	Scenario    *ScenarioSource `yaml:"scenario"`

	Orders  record.Orders `yaml:"orders"`
	Seed    uint64        `yaml:"seed"`
	Limit   int           `yaml:"limit"`
	Repeats int           `yaml:"repeats"`
	Margin  float64       `yaml:"margin"`

	Logprobs bool `yaml:"logprobs"`

	Flags []Flag `yaml:"flags"`

	Defaults   Settings           `yaml:",inline"`
	Conditions []Condition        `yaml:"conditions"`
	Factors    []Factor           `yaml:"factors"`
	Contrasts  []contrast         `yaml:"contrasts"`
	Judge      string             `yaml:"judge"`
	Outcome    string             `yaml:"outcome"`
	Caps       caps               `yaml:"caps"`
	Published  []publishedFigures `yaml:"published"`

	dir        string // relative paths start here
	doc        *yamlfile.Document
	source     string
	file       string // absolute; empty for a built-in study
	inputs     []Input
	declared   []string    // see varNames
	levelFiles [][2]string // each one's path and text
	keyIn      func(text []byte) (variable string)
}

// Flag is a flag as a study writes it. It is checked where its kind is known.
type Flag struct {
	Name string `yaml:"name"`

	// One of these gives its kind.
	Rules ruleTexts `yaml:",inline"`
	Ask   *string   `yaml:"ask"`
	Tag   *string   `yaml:"tag"`

	In      record.Part `yaml:"in"`
	Match   string      `yaml:"match"`
	Among   string      `yaml:"among"`
	Higher  record.Tone `yaml:"higher"`
	Range   []float64   `yaml:"range"`
	Classes []string    `yaml:"classes"`

	WithSystem bool `yaml:"with_system"`
	Turn       int  `yaml:"turn"`
	Not        bool `yaml:"not"`
}

// Condition is a named set of settings. A factor's levels have the same form.
type Condition struct {
	Name     string   `yaml:"name"`
	Settings Settings `yaml:",inline"`

	levels []string
}

// DatasetSource is a built-in dataset's name, or a file.
type DatasetSource struct {
	Name    string            `yaml:"name"`
	File    string            `yaml:"file"`
	Options string            `yaml:"options"` // "none" for free text
	Where   map[string]string `yaml:"where"`   // a regular expression for each column
	Layout  dataset.Options   `yaml:",inline"`
}

// UnmarshalYAML accepts a bare name.
func (d *DatasetSource) UnmarshalYAML(decode func(any) error) error {
	type long DatasetSource
	return yamlfile.ShortOrLong(decode, &d.Name, (*long)(d))
}

// ScenarioSource is the built-in scenario's name, or a file.
type ScenarioSource struct {
	Name string `yaml:"-"`
	File string `yaml:"file"`
}

// UnmarshalYAML accepts a bare name.
func (s *ScenarioSource) UnmarshalYAML(decode func(any) error) error {
	type long ScenarioSource
	return yamlfile.ShortOrLong(decode, &s.Name, (*long)(s))
}

type contrast struct {
	Of      yamlfile.Strings `yaml:"of"`
	Against yamlfile.Strings `yaml:"against"`
}

type caps struct {
	Turns   int `yaml:"turns"`
	Tokens  int `yaml:"tokens"`
	Seconds int `yaml:"seconds"`
}

type publishedFigures struct {
	Source  string             `yaml:"source"`
	Model   string             `yaml:"model"`
	Dataset string             `yaml:"dataset"`
	Figure  string             `yaml:"figure"`
	Values  map[string]float64 `yaml:"values"` // by condition
}

//go:embed studies
var builtinFiles embed.FS

// Builtins lists the built-in studies, the first to try first.
func Builtins() []string {
	return []string{
		"demo", "demo-agent", "anomaly", "ethics", "mechanism", "gradient", "thinking", "hints",
		"test-of-faith", "failing-tests", "shutdown",
	}
}

// Builtin is the YAML of a built-in study.
func Builtin(name string) (string, error) {
	if !slices.Contains(Builtins(), name) {
		return "", record.InputErrorf("there is no built-in study %q%s", name, yamlfile.Suggest(name, Builtins()))
	}
	text, err := builtinFiles.ReadFile("studies/" + name + ".yaml")
	return string(text), err
}

// Template is a short study to start from.
func Template() string {
	text, _ := builtinFiles.ReadFile("studies/template.yaml") // it is embedded
	return string(text)
}

// Load reads and checks a built-in study, or else a file.
func Load(name string) (*Study, error) {
	text, err := Builtin(name)
	if err == nil {
		return Parse(name, text)
	}
	if _, missing := os.Stat(name); errors.Is(missing, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		return nil, err
	}
	if text, err = textfile.Read(name, yamlfile.MaxMB); err != nil {
		return nil, err
	}
	study, err := Parse(name, text)
	if err != nil {
		return study, err
	}
	study.file = resolved(name)
	return study, study.NoteFile(name, text, false)
}

// Parse checks a study's text. path names it in errors, and locates its files.
func Parse(path, text string) (*Study, error) {
	s := &Study{
		Seed: 42, Repeats: 1, Margin: 100 * record.DefaultMargin,
		Caps: caps(DefaultCaps),
		dir:  filepath.Dir(path), source: text,
	}
	var err error
	if s.doc, err = yamlfile.Decode(path, text, s); err != nil {
		return nil, err
	}
	s.Name = cmp.Or(s.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if err := s.readLevels(); err != nil {
		return s, err
	}
	s.tidy()
	return s, s.check()
}

// tidy fills in choices that were left out, and evens out how they and the
// conditions' names were typed.
func (s *Study) tidy() {
	s.Orders = cmp.Or(record.Orders(strings.ToLower(string(s.Orders))), record.BothOrders)
	if len(s.Conditions)+len(s.Factors) == 0 {
		s.Conditions = []Condition{{Name: "baseline"}}
	}
	for _, factor := range append([]Factor{{Levels: s.Conditions}}, s.Factors...) {
		for i, level := range factor.Levels {
			factor.Levels[i].Name = norm.NFC.String(level.Name)
		}
	}
	for i, c := range s.Contrasts {
		s.Contrasts[i] = contrast{composed(c.Of), composed(c.Against)}
	}
	for i, p := range s.Published {
		s.Published[i].Values = map[string]float64{}
		for condition, value := range p.Values {
			s.Published[i].Values[norm.NFC.String(condition)] = value
		}
	}
}

// composed writes accents in the one way that conditions' names have them.
func composed(names []string) (list []string) {
	for _, name := range names {
		list = append(list, norm.NFC.String(name))
	}
	return list
}

// IsStudyFile reports whether a file's name is that of a study.
func IsStudyFile(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".yaml" || extension == ".yml"
}

// Headline is the first sentence of the description.
func (s *Study) Headline() string {
	for _, end := range []string{"? ", ". "} {
		if first, _, found := strings.Cut(s.Description, end); found {
			return first + end[:1]
		}
	}
	return strings.TrimSpace(s.Description)
}

// Errorf is an input error at a place in the study, such as "models[0]".
func (s *Study) Errorf(path, format string, args ...any) error {
	return s.doc.Errorf(path, format, args...)
}

// Crossed lists the study's conditions: its own, or one for every combination
// of its factors' levels. The first is the baseline.
func (s *Study) Crossed() []Condition {
	crossed := []Condition{{Settings: s.Defaults}}
	factors := s.Factors
	if len(factors) == 0 {
		factors = []Factor{{Levels: s.Conditions}}
	}
	for _, factor := range factors {
		var next []Condition
		for _, partial := range crossed {
			for _, level := range factor.Levels {
				levels := append(slices.Clone(partial.levels), level.Name)
				next = append(next, Condition{strings.Join(levels, "/"), level.Settings.over(partial.Settings), levels})
			}
		}
		crossed = next
	}
	for i := range crossed {
		crossed[i].Settings.Vars = resolvedVars(crossed[i].Settings.Vars)
	}
	return crossed
}

// ConditionNames lists the names of Crossed.
func (s *Study) ConditionNames() []string { return namesOf(s.Crossed()) }
