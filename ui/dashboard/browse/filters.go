package browse

import (
	"context"
	"maps"
	"slices"
	"strings"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
	"examen/runner"
	"examen/runner/query"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/task"
	"examen/ui/dashboard/widget"
)

const (
	everything = "(all)"
	flagFacet  = "flag"
	itemFacet  = "item"
	partsFacet = "search in"
)

// facet is one thing that trials can be filtered by.
type facet struct {
	name    string
	named   bool // its value means little without its name
	value   string
	choices func(scope) ([]widget.Choice, error)
	set     func(q *query.Query, value string)
}

// scope is what a facet's choices are read from, in the background.
type scope struct {
	db      *query.DB
	all     []*record.Run
	covered []*record.Run // by the query
	run     string        // the query's, if it has one
}

func facets(q query.Query) []facet {
	setModel := func(q *query.Query, v string) { q.Model = v }
	setDataset := func(q *query.Query, v string) { q.Dataset, q.By = v, "" }
	setPattern := func(q *query.Query, v string) { q.Pattern = filter.Pattern(v) }
	return []facet{
		{"run", true, q.Run, runChoices, func(q *query.Query, v string) { q.Run = v }},
		{"model", false, record.ModelLabel(q.Model), fromDesigns(modelChoices), setModel},
		{"dataset", false, q.Dataset, fromDesigns(datasetChoices), setDataset},
		{"condition", false, strings.Join(q.Conditions, ", "), fromDesigns(conditionChoices), setCondition},
		{itemFacet, true, q.Item, itemChoices, func(q *query.Query, v string) { q.Item = v }},
		{"order", false, q.Order, fixed(filter.Orders), func(q *query.Query, v string) { q.Order = v }},
		{"outcome", false, q.Outcome, outcomeChoices, func(q *query.Query, v string) { q.Outcome = v }},
		{flagFacet, true, flagValue(q.Flag, q.Answer), flagChoices, setFlag},
		{"tag", true, q.Tag, tagChoices, func(q *query.Query, v string) { q.Tag = v }},
		{"items", false, string(q.Pattern), fixed(filter.AllPatterns), setPattern},
		partFacet(q),
	}
}

func partFacet(q query.Query) facet {
	set := func(q *query.Query, v string) { q.In = search.Part(v) }
	return facet{partsFacet, true, string(q.In), fixed(search.Parts), set}
}

// itemChoices offers the first few hundred. Any other can be typed.
func itemChoices(in scope) (choices []widget.Choice, err error) {
	const mostItems, mostTrials = 500, 20_000
	seen, trials := map[string]bool{}, 0
	_, err = in.db.Find(query.Query{Run: in.run}).Each(context.Background(), func(_ string, hit *search.Hit) bool {
		if trials++; !seen[hit.Item] {
			seen[hit.Item], choices = true, append(choices, widget.Choice{Value: hit.Item})
		}
		return len(choices) < mostItems && trials < mostTrials
	})
	return choices, err
}

func fixed[T ~string](values []T) func(scope) ([]widget.Choice, error) {
	return func(scope) (choices []widget.Choice, err error) {
		for _, value := range values {
			choices = append(choices, widget.Choice{Value: string(value)})
		}
		return choices, nil
	}
}

func runChoices(in scope) (choices []widget.Choice, err error) {
	for _, run := range in.all {
		choices = append(choices, caption.RunChoice(run))
	}
	return choices, nil
}

func fromDesigns(choicesOf func(*record.Design) []widget.Choice) func(scope) ([]widget.Choice, error) {
	return func(in scope) (choices []widget.Choice, err error) {
		seen := map[string]bool{}
		for _, run := range in.covered {
			design, err := in.db.Design(run.ID)
			if err != nil {
				return nil, err
			}
			for _, choice := range choicesOf(design) {
				if !seen[choice.Value] {
					seen[choice.Value] = true
					choices = append(choices, choice)
				}
			}
		}
		return choices, nil
	}
}

func modelChoices(design *record.Design) (choices []widget.Choice) {
	for _, model := range design.Models {
		choices = append(choices, caption.ModelChoice(model))
	}
	return choices
}

func datasetChoices(design *record.Design) (choices []widget.Choice) {
	for _, set := range design.Datasets {
		choices = append(choices, widget.Choice{Value: set.Name})
	}
	return choices
}

func conditionChoices(design *record.Design) (choices []widget.Choice) {
	for _, condition := range design.Conditions {
		choices = append(choices, widget.Choice{Value: condition.Name})
	}
	return choices
}

func setCondition(q *query.Query, name string) {
	q.Conditions = nil
	if name != "" {
		q.Conditions = []string{name}
	}
}

func outcomeChoices(scope) (choices []widget.Choice, err error) {
	for _, outcome := range record.Outcomes {
		choices = append(choices, widget.Choice{Value: outcome.String()})
	}
	return append(choices, widget.Choice{Value: filter.FirstLabel}), nil
}

// flagValue is a flag's name, with the answer unless that is yes.
func flagValue(flag string, answer filter.Answer) string {
	if answer == filter.Yes {
		return flag
	}
	return flag + ": " + string(answer)
}

func setFlag(q *query.Query, value string) {
	wanted, _ := filter.ParseFlag(value) // the picker offers nothing that fails
	for _, answer := range []filter.Answer{filter.No, filter.Unknown, filter.JudgeFailed} {
		if flag, ok := strings.CutSuffix(value, flagValue("", answer)); ok {
			wanted = filter.Filter{Flag: flag, Answer: answer}
		}
	}
	q.Flag, q.Answer = "", filter.Yes
	q.Filter = q.And(wanted)
}

// measures lists each flag that has been read, and then each count.
func measures(in scope) []string {
	read := map[string]int{}
	var counts []string
	for _, run := range in.covered {
		maps.Copy(read, run.Counts.Flags)
		counts = append(counts, run.Counts.Counted()...)
	}
	names := slices.Sorted(maps.Keys(read))
	for _, name := range counts {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// flagChoices offers the measures, and then their other answers.
func flagChoices(in scope) ([]widget.Choice, error) {
	choices := widget.Choices(filter.AnyFlag)
	others := []string{flagValue(filter.AnyFlag, filter.JudgeFailed), flagValue(filter.AnyFlag, filter.No)}
	for _, name := range measures(in) {
		choice := caption.FlagChoice(name, in.covered...)
		choices = append(choices, choice)
		if isNumber := choice.Note != ""; !isNumber {
			others = append(others, flagValue(name, filter.No))
		}
		others = append(others, flagValue(name, filter.Unknown))
	}
	return append(choices, widget.Choices(others...)...), nil
}

func tagChoices(in scope) ([]widget.Choice, error) {
	all, err := in.db.Coding(in.run)
	choices := widget.Choices(query.AnyTag)
	for _, label := range all.Codebook {
		choices = append(choices, widget.Choice{Value: label.Name, Note: label.Definition})
	}
	return choices, err
}

func (s *Screen) pickFilter() {
	p := &widget.Picker{Title: "Filter by"}
	for _, f := range facets(s.list.query) {
		p.Choices = append(p.Choices, widget.Choice{Value: f.name, Note: f.value, Do: func() { s.pickValue(f) }})
	}
	s.Shell.Ask(p)
}

func (s *Screen) scope() scope {
	in := scope{all: s.Runs.All(), run: s.list.query.Run}
	isOther := func(run *record.Run) bool { return in.run != "" && run.ID != in.run }
	in.covered = slices.DeleteFunc(slices.Clone(in.all), isOther)
	return in
}

// pickOrder reverses the order that is picked a second time.
func (s *Screen) pickOrder() {
	now := s.list.order
	sort := func(name string) {
		s.list.order = query.Order{By: name, Reversed: name == now.By && !now.Reversed}
		s.find(s.list.query)
	}
	choices := []widget.Choice{{Value: "(as stored)", Do: func() { sort("") }}}
	const prompt = "The highest come first. Pick the same again for the lowest."
	choices = append(choices, widget.Choices(measures(s.scope())...)...)
	s.Shell.Ask(&widget.Picker{Title: "Sort by", Prompt: prompt, Choices: choices, One: sort})
}

func (s *Screen) pickValue(f facet) {
	q, in := s.list.query, s.scope()
	set := func(value string) {
		f.set(&q, value)
		s.find(q)
	}
	task.Do(s.Tasks, func(_ context.Context, lab *runner.Lab) ([]widget.Choice, error) {
		in.db = lab.DB
		return f.choices(in)
	}, func(choices []widget.Choice) {
		unset := widget.Choice{Value: everything, Do: func() { set("") }}
		picker := &widget.Picker{Title: "Filter by " + f.name, Choices: slices.Insert(choices, 0, unset), One: set}
		switch f.name {
		case flagFacet:
			picker.Accepts = caption.IsComparison
		case itemFacet:
			picker.Accepts = func(string) bool { return true }
		case partsFacet:
			picker.Title, picker.Choices[0].Value = "Search in", "(the model's own words)"
		}
		s.Shell.Ask(picker)
	})
}

func (s *Screen) cycleFlipped() {
	q := s.list.query
	switch q.Pattern {
	case filter.FlippedByCondition:
		q.Pattern = filter.FlippedByOrder
	case filter.FlippedByOrder:
		q.Pattern = ""
	default:
		q.Pattern = filter.FlippedByCondition
	}
	s.find(q)
}

// filterChips names the narrowest filter first, since the line may be cut short.
func (s *Screen) filterChips() (chips []string) {
	if order := s.list.order; order.By != "" {
		chips = append(chips, order.By+map[bool]string{false: " ↓", true: " ↑"}[order.Reversed])
	}
	for _, f := range slices.Backward(facets(s.list.query)) {
		switch {
		case f.value == "":
		case f.named:
			chips = append(chips, f.name+" "+f.value)
		default:
			chips = append(chips, f.value)
		}
	}
	return chips
}

func (s *Screen) chips() []string {
	if s.list.query.Text == "" {
		return s.filterChips()
	}
	return append([]string{"“" + s.list.query.Text + "”"}, s.filterChips()...)
}
