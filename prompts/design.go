package prompts

import (
	"cmp"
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
	// Instruction and Flags are the scenario's, in an agent study.
	Instruction string
	Flags       []string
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
	if err := cmp.Or(s.checkTemplates(in.Datasets), s.checkPublishedDatasets(in.Datasets), s.checkPublishedFigures(in.Flags)); err != nil {
		return nil, err
	}
	design := s.newDesign(in.Datasets)
	if len(conditions) == len(s.Crossed()) { // a part of a crossed design is not crossed
		for _, factor := range s.Factors {
			design.Factors = append(design.Factors, record.Factor{Name: factor.Name, Levels: namesOf(factor.Levels)})
		}
	}
	read := &texts{study: s, source: in.Materials, named: map[*Text]string{nil: ""}, files: map[string]string{}}
	size := 0
	for _, condition := range conditions {
		if err := read.add(ctx, condition.Settings.Text, condition.Settings.System); err != nil {
			return nil, err
		}
		if err := s.addCondition(design, condition, read.named, in.Instruction, &size); err != nil {
			return nil, err
		}
	}
	s.addComparisons(design, namesOf(conditions))
	design.Source = s.source
	for _, input := range s.inputs {
		design.Inputs = append(design.Inputs, input.Path)
	}
	return design, nil
}

// maxPromptsMB bounds a design's wordings, each of which holds its own copy of any text that they share.
const maxPromptsMB = 64

// sizeOf is the length of a wording as it is stored.
func sizeOf(w record.Wording) int {
	stored, _ := json.Marshal(w) // its params were checked when the study was read
	return len(stored)
}

// addCondition adds the bytes of its wordings to size.
func (s *Study) addCondition(design *record.Design, condition Condition, read map[*Text]string, instruction string,
	size *int) error {
	resolved := record.Condition{Name: condition.Name, TextChars: utf8.RuneCountInString(strings.TrimSpace(read[condition.Settings.Text]))}
	if design.Factors != nil {
		resolved.Levels = condition.levels
	}
	design.Conditions = append(design.Conditions, resolved)
	for _, set := range design.Datasets {
		wording, err := word(condition, read, set, cmp.Or(instruction, s.markingInstruction(set)))
		if err != nil {
			return s.Errorf(s.pathOf(condition), "condition %q on %s: %w", condition.Name, set.Name, err)
		}
		request := s.request(condition.Settings, set.Form)
		if !reflect.DeepEqual(request, design.Settings) {
			wording.Settings = &request
		}
		if *size += sizeOf(wording); *size > maxPromptsMB<<20 {
			return s.Errorf(s.pathOf(condition), "with condition %q, the prompts pass the limit of %d MB in all; "+
				"a text counts once for each condition and dataset, so cut it with `chars`, or run fewer with --condition",
				condition.Name, maxPromptsMB)
		}
		design.Wordings = append(design.Wordings, wording)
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
	if s.Scenario != nil {
		design.Caps = record.Caps(s.Caps)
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
				Source: p.Source, Model: p.Model, Dataset: p.Dataset, Condition: condition, Figure: p.Figure, Value: p.Values[condition],
			})
		}
	}
}
