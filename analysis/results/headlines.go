package results

import (
	"cmp"
	"slices"
	"strings"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/data/record"
)

// Headline is a finding that a run leads with.
type Headline struct {
	Scope
	*Finding
	DependsOn []string
}

// Headlines are the effects of a run's factors, if it has any, and otherwise its contrasts, or else its models'.
func (r *Report) Headlines() (all []Headline) {
	for _, f := range r.Factorials {
		for i := range f.Effects {
			all = append(all, Headline{f.Scope, &f.Effects[i].Finding, f.Effects[i].DependsOn})
		}
	}
	if all != nil {
		return all
	}
	for i := range r.Contrasts {
		all = append(all, Headline{r.Contrasts[i].Scope, &r.Contrasts[i].Finding, nil})
	}
	for i := 0; len(r.Contrasts) == 0 && i < len(r.ModelContrasts); i++ {
		all = append(all, Headline{r.ModelContrasts[i].Scope, &r.ModelContrasts[i].Finding, nil})
	}
	return all
}

// Verdicts has a short line for each headline, such as "psalms: artifact", with the effects first
// if there are many. It names the model and the dataset when the run has several.
func (r *Report) Verdicts() (lines []string) {
	if r.Ablation != nil {
		return []string{r.Ablation.Condition + ": " + string(r.Ablation.Verdict)}
	}
	label := r.Labeller()
	for _, h := range Ranked(r.Headlines()) {
		name := label(h.Scope) + h.Name
		if len(r.Contrasts) == 0 { // it is a model's own
			name = strings.TrimPrefix(name, h.Name+", ")
		}
		line := name + ": " + string(h.Verdict)
		switch {
		case len(h.DependsOn) > 0:
			line = name + ": depends on " + strings.Join(h.DependsOn, " and ")
		case h.Verdict == contrast.Incomplete && h.Unanswered != nil:
			line += " (" + strings.ReplaceAll(string(h.Unanswered.Cause), "_", " ") + ")"
		case h.OnQuestions > 0:
			line += " (" + h.Questions() + ")"
		}
		lines = append(lines, line)
	}
	return lines
}

// FewVerdicts is as many as can be read in the study's own order.
const FewVerdicts = 6

// Ranked puts many headlines in the order of their change, with those that show nothing last.
func Ranked(all []Headline) []Headline {
	if len(all) > FewVerdicts {
		slices.SortStableFunc(all, func(a, b Headline) int {
			return cmp.Or(stats.Count(a.ShowsNothing())-stats.Count(b.ShowsNothing()), cmp.Compare(b.Size(), a.Size()))
		})
	}
	return all
}

// ShowsNothing reports whether a long list may count the headline, and not name it.
func (h Headline) ShowsNothing() bool {
	return len(h.DependsOn) == 0 && (h.Verdict == contrast.Unclear || h.Verdict == contrast.None)
}

// Labeller gives a scope's name as a prefix: "gpt, ", or nothing.
func (r *Report) Labeller() func(Scope) string {
	nameOf := r.ScopeNamer()
	return func(s Scope) string {
		if name := nameOf(s); name != "" {
			return name + ", "
		}
		return ""
	}
}

// ScopeNamer gives what sets a scope apart from the run's others, if it has any.
func (r *Report) ScopeNamer() func(Scope) string {
	var models, datasets bool
	for _, c := range r.Cells {
		models = models || c.Model != r.Cells[0].Model
		datasets = datasets || c.Dataset != r.Cells[0].Dataset
	}
	return func(s Scope) string {
		switch {
		case models && datasets:
			return s.String()
		case models:
			return record.ModelLabel(s.Model)
		case datasets:
			return s.Dataset
		}
		return ""
	}
}
