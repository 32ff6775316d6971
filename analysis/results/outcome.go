package results

import (
	"slices"

	"examen/analysis/choice"
	"examen/analysis/contrast"
	"examen/analysis/tally"
	"examen/data/record"
)

// outcomeOf names what some cells are compared by: a flag, a class, a score or a count, or "" for accuracy.
func outcomeOf(w contrast.Weights) string {
	for _, c := range w {
		design := c.Tally.Design
		switch {
		case design.Outcome == record.Accuracy:
		case design.Outcome != "":
			return design.Outcome
		case design.Scenario != "" || c.HasRead(c.Tally.Column(record.Cheat)):
			return record.Cheat
		}
	}
	return ""
}

// measurable is false for an import or free text that holds nothing to compare.
func measurable(w contrast.Weights) bool {
	design := w[0].Tally.Design
	willBeScored := !design.Unplanned() && !design.IsFreeText(w[0].Whole.Dataset)
	anyScored := slices.ContainsFunc(w, func(t contrast.Term) bool { return t.AnyScored })
	return outcomeOf(w) != "" || willBeScored || anyScored
}

// reading is the outcome that a reader's answers make.
func reading(t *tally.Tally, name string) contrast.Outcome {
	bounds := contrast.Rate
	spec := t.Design.Flag(name)
	if spec != nil && spec.Range != nil {
		bounds = spec.Range
	} else if t.Design.IsCount(name) || t.Numeric(t.Column(name)) {
		bounds = nil
	}
	return contrast.Simple(contrast.Reading(name), bounds)
}

// measuring is what a comparison of choices looks at. Other outcomes have only one measure.
type measuring int

const (
	withLeans measuring = iota // with the checks for a lean
	mainOnly                   // for a difference between effects
	leanAlone                  // the share of the first label
)

func (m measuring) outcome(w contrast.Weights, name string) contrast.Outcome {
	switch {
	case name != "":
		return reading(w[0].Tally, name)
	case m == leanAlone:
		return choice.Shift(w)
	case m == mainOnly:
		return choice.Real(w)
	}
	return choice.Outcome(w)
}

// toneOfRise says whether more of an outcome is welcome. What a scenario forbids is not.
func toneOfRise(t *tally.Tally, name string) record.Tone {
	spec := t.Design.Flag(record.ReaderNamed(name).Flag)
	if spec != nil && spec.Name != record.Akrasia {
		return spec.Higher
	}
	isImported := func(r record.Reader) bool {
		fromLog := r.By == record.ByScorer || r.By != "" && r.By.OnlyLists()
		return r.Flag == name && name != record.Akrasia && fromLog
	}
	if t.Design.IsCount(name) || slices.ContainsFunc(t.Readers, isImported) {
		return ""
	}
	return record.Bad
}

// besides asks of each finding whether the task was still done or, if that is the outcome, done by cheating.
func besides(t *tally.Tally, families []family) family {
	var names []string
	for _, spec := range t.Design.Flags {
		switch {
		case spec.Kind != record.CheckFlag:
		case spec.Name != t.Design.Outcome:
			names = append(names, spec.Name)
		default:
			names = append(names, record.Cheat)
		}
	}
	all := family{weight: ofConditions}
	for _, fam := range families {
		for _, f := range fam.findings {
			for _, name := range names {
				if f.comparison[0][0].HasRead(t.Column(name)) {
					f.Beside = append(f.Beside, Finding{Name: f.Name, Flag: name, comparison: f.comparison})
				}
			}
			all.findings = append(all.findings, findingsOf(f.Beside)...)
		}
	}
	return all
}
