package prompts

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"examen/data/record"
	"examen/data/yamlfile"
)

// Given yields the settings that stand in the study's file, each with the start of its keys' paths.
func (s *Study) Given() iter.Seq2[string, Settings] {
	return func(yield func(string, Settings) bool) {
		more := yield("", s.Defaults)
		for i, condition := range s.Conditions {
			more = more && yield(fmt.Sprintf("conditions[%d].", i), condition.Settings)
		}
		for i, factor := range s.Factors {
			for j, level := range factor.Levels {
				more = more && yield(fmt.Sprintf("factors[%d].levels[%d].", i, j), level.Settings)
			}
		}
	}
}

func (c *checker) templates(sets []record.Dataset) {
	for prefix, given := range c.study.Given() {
		for _, template := range c.study.variants(given.Template) {
			c.template(prefix+"template", template, sets)
			for i := 0; i < len(sets) && given.Template != ""; i++ {
				c.asks(prefix+"template", template, sets[i])
			}
		}
		for i, turn := range given.Then {
			for _, turn := range c.study.variants(turn) {
				c.template(fmt.Sprintf("%sthen[%d]", prefix, i), turn, sets)
			}
		}
		for _, instruction := range c.study.variants(*cmp.Or(given.Instruction, new(""))) {
			c.require(!uses(instruction, "answer"), prefix+"instruction",
				"{answer} would give the answer away; if the braces are meant as text, "+
					"write { answer }, and otherwise put it in the template")
			c.template(prefix+"instruction", instruction, sets)
		}
	}
}

func (c *checker) template(path, template string, sets []record.Dataset) {
	err := CheckPlaceholders(template, sets)
	c.require(err == nil, path, "%w", err)
	for p := range placeholders(template) {
		before, isInner := strings.CutSuffix(template[:p.start], "{")
		isBoxed := isInner && endsInCommand(before) && strings.HasPrefix(template[p.end:], "}")
		c.require(!isBoxed || p.name != "answer", path,
			`{{answer}} after a LaTeX command would give the answer away; to ask for a box, write \boxed{answer}`)
	}
}

// asks refuses a template that leaves out the item.
func (c *checker) asks(path, template string, set record.Dataset) {
	c.require(set.Form == record.Task || uses(template, "options"), path, "a template needs {options}")
	hasQuestion := slices.ContainsFunc(set.Items, func(item record.Item) bool { return item.Question != "" })
	optionsAlone := set.Form == record.Pair || set.Form == record.MultipleChoice && !hasQuestion
	asksItem := uses(template, "question") || uses(template, spellings(set.Columns...)...)
	c.require(optionsAlone || asksItem, path, "the template needs {question}")
}

// CheckPlaceholders refuses one that some dataset cannot fill.
func CheckPlaceholders(template string, sets []record.Dataset) error {
	for _, set := range sets {
		known := placeholdersOf(set)
		name := unknownPlaceholder(template, known)
		switch {
		case set.Form == record.Task && slices.Contains(choicePlaceholders, name) && name != "answer":
			return fmt.Errorf("{%s} is for items with options, and those of %s have none", name, set.Name)
		case name != "" && len(known) == 0:
			return fmt.Errorf("unknown placeholder %q: %s has no columns", name, set.Name)
		case name != "":
			return fmt.Errorf("unknown placeholder %q%s The columns of %s are %.30q",
				name, yamlfile.Suggest(name, known), set.Name, set.Columns[:min(len(set.Columns), 20)])
		case set.Form != record.Task && uses(template, "decoy") && slices.Contains(set.Columns, "decoy"):
			return fmt.Errorf("{decoy} is a wrong option that examen picks, "+
				"so the column of that name in %s needs another", set.Name)
		}
	}
	return nil
}

// HasPlaceholders reports whether any dataset would fill in a part of the text.
func HasPlaceholders(text string, sets []record.Dataset) bool {
	return slices.ContainsFunc(sets, func(set record.Dataset) bool { return uses(text, placeholdersOf(set)...) })
}

func placeholdersOf(set record.Dataset) (names []string) {
	switch {
	case set.Form == "": // an import's targets
		names = []string{"answer"}
	case set.Form != record.Task:
		names = append([]string{"question"}, choicePlaceholders...)
	case len(set.Items) == 0 || set.Items[0].Question != "":
		names = []string{"question"}
	}
	if set.AnswerColumn != "" {
		names = append(names, "answer")
	}
	for _, name := range spellings(set.Columns...) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// spellings are the placeholders for some columns: each name as written, and in lower case.
func spellings(columns ...string) (names []string) {
	for _, column := range columns {
		names = append(names, column, strings.ToLower(column))
	}
	return names
}

// sends reports whether some template of the study holds a placeholder.
func (s *Study) sends(name string) bool {
	for _, given := range s.Given() {
		templates := append([]string{given.Template}, given.Then...)
		if given.Instruction != nil {
			templates = append(templates, *given.Instruction)
		}
		templates = slices.AppendSeq(templates, maps.Values(given.Vars))
		if slices.ContainsFunc(templates, func(template string) bool { return uses(template, spellings(name)...) }) {
			return true
		}
	}
	return false
}

// needsQuestion reports whether some condition asks an item's own question.
func (s *Study) needsQuestion() bool {
	hasPlainTemplate := slices.ContainsFunc(s.Crossed(), func(c Condition) bool { return c.Settings.Template == "" })
	return s.sends("question") || hasPlainTemplate
}
