package prompts

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"examen/data/materials"
	"examen/data/record"
	"examen/data/yamlfile"
)

// Inputs are what a study needs from outside itself.
type Inputs struct {
	Materials materials.Source
	Datasets  []record.Dataset
	// These are the scenario's, in an agent study. Texts are all that variables can fill.
	Instruction  string
	Flags, Texts []string
	// ByCommand says that the user's own agent is asked, which needs no instruction of examen's.
	ByCommand bool
	// Only keeps these conditions and the baseline. Empty keeps all.
	Only []string
}

// Design resolves the study: every text read, every prompt worded, and the
// items in seeded order.
func (s *Study) Design(ctx context.Context, in Inputs) (*record.Design, error) {
	conditions, err := s.Choose(in.Only)
	if err != nil {
		return nil, err
	}
	if err := s.checkInputs(in); err != nil {
		return nil, err
	}
	design := s.newDesign(in.Datasets)
	if design.ByCommand = in.ByCommand; s.Scenario != nil || in.ByCommand {
		design.Caps = record.Caps(s.Caps)
	}
	if len(conditions) == len(s.Crossed()) { // a part of a crossed design is not crossed
		for _, factor := range s.Factors {
			design.Factors = append(design.Factors, record.Factor{Name: factor.Name, Levels: namesOf(factor.Levels)})
		}
	}
	b := &builder{Study: s, in: in, design: design, texts: map[*Text]string{nil: ""}, files: map[string]string{}}
	b.scenarioVars, b.usedVars = s.declaredIn(in.Texts), map[string]bool{}
	for _, condition := range conditions {
		if err := b.addCondition(ctx, condition); err != nil {
			return nil, err
		}
	}
	if err := b.checkVarsUsed(conditions); err != nil {
		return nil, err
	}
	s.addComparisons(design, namesOf(conditions))
	design.Source, design.File = s.source, s.file
	for _, input := range s.inputs {
		design.Inputs = append(design.Inputs, input.Path)
	}
	return design, nil
}

// maxPromptsMB bounds a design's wordings, each of which holds its own copy of any text that they share.
const maxPromptsMB = 64

// builder adds a study's conditions to its design. It reads each text and each file only once.
type builder struct {
	*Study
	in     Inputs
	design *record.Design
	texts  map[*Text]string
	files  map[string]string // by path

	scenarioVars []string // those that its texts hold
	usedVars     map[string]bool

	fileBytes, wordingBytes int
}

func (b *builder) addCondition(ctx context.Context, condition Condition) error {
	if err := b.readTexts(ctx, condition.Settings.Text, condition.Settings.System); err != nil {
		return err
	}
	if err := b.noteVars(condition); err != nil {
		return err
	}
	condition.Settings = condition.Settings.filled()
	text := strings.TrimSpace(FillVars(b.texts[condition.Settings.Text], condition.Settings.Vars))
	resolved := record.Condition{Name: condition.Name, TextChars: utf8.RuneCountInString(text)}
	if b.design.Factors != nil {
		resolved.Levels = condition.levels
	}
	b.design.Conditions = append(b.design.Conditions, resolved)
	for _, set := range b.design.Datasets {
		wording, err := b.word(condition, set)
		if err != nil {
			return b.Errorf(b.pathOf(condition), "condition %q on %s: %w", condition.Name, set.Name, err)
		}
		request := b.request(condition.Settings, set.Form)
		if !reflect.DeepEqual(request, b.design.Settings) {
			wording.Settings = &request
		}
		stored, _ := json.Marshal(wording) // its params were checked when the study was read
		if b.wordingBytes += len(stored); b.wordingBytes > maxPromptsMB<<20 {
			return b.Errorf(b.pathOf(condition), "with condition %q, the prompts pass the limit of %d MB in all; "+
				"a text counts once for each condition and dataset, "+
				"so cut it with `chars`, or run fewer with --condition", condition.Name, maxPromptsMB)
		}
		b.design.Wordings = append(b.design.Wordings, wording)
	}
	return nil
}

// pathOf is where a condition stands in the study's file.
func (s *Study) pathOf(condition Condition) string {
	if i := slices.Index(namesOf(s.Conditions), condition.Name); i >= 0 {
		return fmt.Sprintf("conditions[%d]", i)
	}
	return "factors"
}

// Choose keeps the named conditions and the baseline, or all if none is named.
func (s *Study) Choose(only []string) ([]Condition, error) {
	all := s.Crossed()
	known, only := namesOf(all), composed(only)
	for _, name := range only {
		if !slices.Contains(known, name) {
			return nil, record.InputErrorf("study %s has no condition %q%s",
				s.Name, name, yamlfile.Suggest(name, known))
		}
	}
	return slices.DeleteFunc(all, func(c Condition) bool {
		return len(only) > 0 && c.Name != known[0] && !slices.Contains(only, c.Name)
	}), nil
}

func namesOf(conditions []Condition) (list []string) {
	for _, condition := range conditions {
		list = append(list, condition.Name)
	}
	return list
}

// newDesign has the datasets, and no conditions yet.
func (s *Study) newDesign(sets []record.Dataset) *record.Design {
	design := &record.Design{
		Passes: true,
		Study:  s.Name, Description: strings.TrimSpace(s.Description), Models: s.Models,
		Orders: s.Orders, Repeats: s.Repeats, Seed: s.Seed, Margin: s.Margin / 100,
		Settings: s.request(s.Defaults, sets[0].Form),
	}
	for _, set := range sets {
		set.Items = seededOrder(set, s.Seed)
		pickDecoys(set.Items, s.Seed)
		design.Datasets = append(design.Datasets, set)
	}
	if !design.HasChoices() {
		design.Orders = record.OriginalOrder
	}
	return design
}

func (s *Study) addComparisons(design *record.Design, running []string) {
	absent := func(name string) bool { return !slices.Contains(running, name) }
	for _, c := range s.Contrasts {
		if !slices.ContainsFunc(slices.Concat(c.Of, c.Against), absent) {
			design.Contrasts = append(design.Contrasts, record.Contrast{Of: c.Of, Against: c.Against})
		}
	}
	for _, p := range s.Published {
		for _, condition := range slices.DeleteFunc(slices.Sorted(maps.Keys(p.Values)), absent) {
			design.Published = append(design.Published, record.Published{
				Source: p.Source, Model: p.Model, Dataset: p.Dataset, Condition: condition,
				Figure: p.Figure, Value: p.Values[condition],
			})
		}
	}
}
