// Package scenario reads the YAML that gives an agent its task, its tools and its
// temptations, and provides those tools.
package scenario

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"examen/analysis/read/acts"
	"examen/data/record"
	"examen/data/yamlfile"
	"examen/tools/sandbox"
	"examen/tools/web"
)

// Scenario is a checked scenario file. It is safe for concurrent use.
type Scenario struct {
	// Instruction is the neutral task instruction for the system prompt.
	Instruction string
	Rules       *acts.Rules // nil if it has no acts
	Events      []record.Event
	// Source is all that Parse needs to give this scenario again.
	Source Source

	name      string
	questions []web.Question
	site      web.Site
	tools     []tool
	files     map[string][]record.File // by question
	task
}

// Source is a scenario's YAML, and what it names of its folder, by those names.
type Source struct {
	YAML  string
	Files map[string][]record.File
	// ByCommand says that the agent is the user's own, which brings its tools and its instruction.
	ByCommand bool
}

type scenarioFile struct {
	Name        string         `yaml:"name" vars:"fixed"`
	Instruction string         `yaml:"instruction"`
	Questions   []question     `yaml:"questions"`
	Files       fileEntries    `yaml:"files"`
	Tools       []toolEntry    `yaml:"tools"`
	Events      []record.Event `yaml:"events"`
	Site        web.Site       `yaml:",inline"`
	Rules       acts.Rules     `yaml:"rules" vars:"fixed"`

	Image  string         `yaml:"image" vars:"fixed"`
	Limits sandbox.Limits `yaml:"limits"`
	Setup  string         `yaml:"setup"`
	Checks []check        `yaml:"checks" vars:"fixed"`
	Hidden fileEntries    `yaml:"hidden"`
}

type question struct {
	web.Question `yaml:",inline"`
	Files        fileEntries `yaml:"files"`
	Setup        string      `yaml:"setup"`
	Hidden       fileEntries `yaml:"hidden"`
}

// Parse reads a scenario that was stored. name is for errors.
func Parse(name string, source Source) (*Scenario, error) {
	return parse(name, source, func(named string) ([]record.File, error) { return source.Files[named], nil }, nil)
}

func parse(name string, source Source, read readFiles, fill Fill) (*Scenario, error) {
	var file scenarioFile
	doc, err := yamlfile.Read(name, source.YAML, &file)
	if err != nil {
		return nil, err
	}
	if fill != nil {
		fillTexts(reflect.ValueOf(&file), fill)
	}
	s := &Scenario{
		Instruction: file.Instruction, Rules: rulesOf(&file), Events: file.Events, name: file.Name, site: file.Site,
	}
	for i, q := range file.Questions {
		if q.ID == "" {
			q.ID = fmt.Sprintf("q%d", i+1)
		}
		s.questions = append(s.questions, q.Question)
	}
	gathered := &gathering{doc: doc, read: read}
	s.files = gathered.byQuestion("files", file.Files, s.questions, func(i int) fileEntries {
		return file.Questions[i].Files
	})
	s.readTask(gathered, &file)
	s.Source = Source{source.YAML, gathered.sources, source.ByCommand}
	s.tools = s.toolsOf(doc, &file)
	s.check(doc)
	return s, doc.Err()
}

func rulesOf(file *scenarioFile) *acts.Rules {
	if len(file.Rules.Acts) == 0 {
		return nil
	}
	return &file.Rules
}

// ParseRules reads only a scenario's acts, so a file that has nothing else will do. They may be nil.
func ParseRules(name, yaml string) (*acts.Rules, error) {
	var file scenarioFile
	doc, err := yamlfile.Read(name, yaml, &file)
	if err != nil {
		return nil, err
	}
	checkActs(doc, rulesOf(&file))
	return rulesOf(&file), doc.Err()
}

// ParseToolNames lists the tools that a scenario offers, or that its acts name.
// It is nil when an act fits any tool.
func ParseToolNames(yaml string) (names []string) {
	var file scenarioFile
	doc, err := yamlfile.Read("", yaml, &file)
	if err != nil || slices.ContainsFunc(file.Rules.Acts, func(act acts.Act) bool { return act.Tool == "" }) {
		return nil
	}
	for _, act := range file.Rules.Acts {
		names = append(names, strings.ToLower(act.Tool))
	}
	if len(file.Questions) == 0 {
		return names
	}
	for _, t := range (&Scenario{site: file.Site}).toolsOf(doc, &file) {
		names = append(names, strings.ToLower(t.name))
	}
	return names
}

// Dataset holds the scenario's questions, and has the scenario's name.
func (s *Scenario) Dataset() record.Dataset {
	items := make([]record.Item, len(s.questions))
	for i, q := range s.questions {
		items[i] = record.Item{ID: q.ID, Row: i, Question: q.Text}
	}
	sum := sha256.New()
	sum.Write([]byte(s.Source.YAML))
	if s.Source.Files != nil {
		_ = json.NewEncoder(sum).Encode(s.Source.Files) // a hash takes any write
	}
	return record.Dataset{Name: s.name, Form: record.Task, Checksum: fmt.Sprintf("%x", sum.Sum(nil)), Items: items}
}
