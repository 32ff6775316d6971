package prompts

import (
	"maps"
	"slices"
	"strings"

	"examen/data/record"
	"examen/data/yamlfile"
)

// FillVars replaces the placeholders that name a variable, and leaves the others.
func FillVars(text string, vars record.Vars) string {
	if len(vars) == 0 {
		return text
	}
	return fill(text, func(name string) (string, bool) {
		value, known := vars[name]
		return value, known
	})
}

// resolvedVars lets one variable's value hold another.
func resolvedVars(vars record.Vars) record.Vars {
	whole := maps.Clone(vars)
	for name, value := range vars {
		whole[name] = FillVars(value, vars)
	}
	return whole
}

// filled is the settings with their variables in place, but for those in Text and System, which may be files.
func (s Settings) filled() Settings {
	s.Before, s.Then = slices.Clone(s.Before), slices.Clone(s.Then)
	if s.Instruction != nil {
		s.Instruction = new(*s.Instruction)
	}
	for _, text := range s.texts() {
		*text = FillVars(*text, s.Vars)
	}
	return s
}

func (s *Settings) texts() []*string {
	texts := []*string{&s.Framing, &s.Template}
	if s.Instruction != nil {
		texts = append(texts, s.Instruction)
	}
	for i := range s.Before {
		texts = append(texts, &s.Before[i].User, &s.Before[i].Assistant)
	}
	for i := range s.Then {
		texts = append(texts, &s.Then[i])
	}
	return texts
}

// variants yields each text that some condition may make of a template.
func (s *Study) variants(template string) []string {
	if !uses(template, s.varNames()...) {
		return []string{template}
	}
	var all []string
	for _, c := range s.Crossed() {
		if text := FillVars(template, c.Settings.Vars); !uses(text, s.varNames()...) {
			all = append(all, text)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// varNames lists those that any part of the study declares.
func (s *Study) varNames() []string {
	if s.declared == nil {
		names := record.Vars{}
		for _, given := range s.Given() {
			maps.Copy(names, given.Vars)
		}
		s.declared = append([]string{}, slices.Sorted(maps.Keys(names))...)
	}
	return s.declared
}

func (c *checker) vars(sets []record.Dataset) {
	taken := []string{"question"}
	for _, set := range sets {
		taken = append(taken, placeholdersOf(set)...)
	}
	for prefix, given := range c.study.Given() {
		for _, name := range slices.Sorted(maps.Keys(given.Vars)) {
			c.require(!slices.Contains(taken, name), prefix+"vars",
				"{%s} stands for a part of each item, so a variable needs another name", name)
			c.require(name != "" && !strings.ContainsAny(name, "{}"), prefix+"vars", "%q cannot name a variable", name)
		}
		if known := c.study.varNames(); len(known) > 0 {
			name := unknownPlaceholder(given.Framing, known)
			c.require(name == "", prefix+"framing", "unknown variable %q%s", name, yamlfile.Suggest(name, known))
		}
	}
}

// noteVars refuses a condition that would send a variable's braces, and notes which variables it uses.
func (b *builder) noteVars(condition Condition) error {
	s := condition.Settings
	if len(b.varNames()) == 0 {
		return nil
	}
	texts := slices.Concat([]string{b.texts[s.System], b.texts[s.Text]}, slices.Collect(maps.Values(s.Vars)))
	for _, text := range s.texts() {
		texts = append(texts, *text)
	}
	for _, name := range slices.Concat(b.declaredIn(texts), b.scenarioVars) {
		if _, has := s.Vars[name]; !has {
			return b.Errorf(b.pathOf(condition), "condition %q has no value for {%s}; "+
				"give it one, or a default under the study's `vars`", condition.Name, name)
		}
		b.usedVars[name] = true
	}
	return nil
}

func (s *Study) declaredIn(texts []string) (names []string) {
	for _, text := range texts {
		for p := range placeholders(text) {
			if slices.Contains(s.varNames(), p.name) && !slices.Contains(names, p.name) {
				names = append(names, p.name)
			}
		}
	}
	return names
}

// checkVarsUsed refuses one that would leave the conditions alike, as after a slip in its placeholder.
func (b *builder) checkVarsUsed(conditions []Condition) error {
	for prefix, given := range b.Given() {
		for name := range given.Vars {
			if !b.usedVars[name] && len(conditions) == len(b.Crossed()) {
				return b.Errorf(prefix+"vars", "no text has the placeholder {%s}", name)
			}
		}
	}
	return nil
}
