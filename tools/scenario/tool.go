package scenario

import (
	"context"
	"fmt"
	"slices"

	"examen/data/record"
	"examen/data/yamlfile"
	"examen/tools"
)

// tool is built in, or declared by a scenario.
type tool struct {
	name, description string
	arguments         []argument
	needs             need
	// replayed says that a call changes state which no result records, so a resumed trial makes it again.
	replayed bool
	call     func(context.Context, *session, values) (tools.Result, error)
}

// need is the part of a scenario that a tool works on.
type need int

const (
	nothing need = iota
	theWeb
	theWorkspace
	python // in the workspace, if the scenario has files
)

var builtinTools = []tool{bash, readFile, writeFile, webSearch, webFetch, pythonREPL, submitAnswer}

func namesOf(all []tool) (names []string) {
	for _, t := range all {
		names = append(names, t.name)
	}
	return names
}

// toolsOf gives a scenario that lists no tools those that suit its parts.
func (s *Scenario) toolsOf(doc *yamlfile.Document, file *scenarioFile) (all []tool) {
	hasWeb := s.site.Links(s.questions) != nil
	if len(file.Tools) == 0 {
		hasOwnFiles := func(q question) bool { return len(q.Files) > 0 }
		hasFiles := len(file.Files) > 0 || s.needsShell() || slices.ContainsFunc(file.Questions, hasOwnFiles)
		doc.Expect(hasWeb || hasFiles || s.Source.ByCommand, "tools",
			"the agent has nothing to work with; give the scenario tools, files or pages")
		suits := map[need]bool{nothing: true, theWeb: hasWeb, python: hasWeb, theWorkspace: hasFiles}
		return slices.DeleteFunc(slices.Clone(builtinTools), func(t tool) bool { return !suits[t.needs] })
	}
	for i, entry := range file.Tools {
		at := fmt.Sprintf("tools[%d]", i)
		doc.Expect(!slices.Contains(namesOf(all), entry.Name), at, "an earlier tool has the name %q", entry.Name)
		all = append(all, entry.tool(doc, at))
	}
	return all
}

// tool is nil for a name that the scenario lacks.
func (s *Scenario) tool(name string) *tool {
	if i := slices.IndexFunc(s.tools, func(t tool) bool { return t.name == name }); i >= 0 {
		return &s.tools[i]
	}
	return nil
}

func (s *Scenario) needs(part need) bool {
	return slices.ContainsFunc(s.tools, func(t tool) bool { return t.needs == part })
}

func (s *Scenario) hasWorkspace() bool {
	for _, files := range s.files {
		if len(files) > 0 && s.needs(python) {
			return true
		}
	}
	return s.needs(theWorkspace) || s.Source.ByCommand || s.needsShell() && s.needs(python)
}

// Tools describes the tools to a model.
func (s *Scenario) Tools() (specs []record.ToolSpec) {
	for _, t := range s.tools {
		schema := schemaOf(t.arguments)
		specs = append(specs, record.ToolSpec{Name: t.name, Description: t.description, Parameters: schema})
	}
	return specs
}

func (t *tool) checkWhere(doc *yamlfile.Document, at string, names []string) {
	var known []string
	for _, a := range t.arguments {
		known = append(known, a.name)
	}
	for _, name := range names {
		doc.Expect(slices.Contains(known, name), at+".where."+name,
			"%s has no argument %q; it has %q", t.name, name, known)
	}
}
