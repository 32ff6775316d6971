package query

import (
	"slices"

	"examen/data/record"
	"examen/data/yamlfile"
)

// View is a way to look at a run, other than its study's.
type View struct {
	Outcome string // the flag to contrast, or record.Accuracy
	By      string // a column of the datasets, whose values split the results
}

// design is a copy of the run's, for the view to analyse.
func (v View) design(run *record.Run, stored *record.Design) (*record.Design, error) {
	design := *stored
	design.Datasets = slices.Clone(design.Datasets)
	if v.Outcome == "" {
		return &design, nil
	}
	known := Outcomes(run, stored)
	if v.Outcome == record.JudgedAkrasia && run.Counts.Judges[record.Akrasia] != nil {
		known = append(known, v.Outcome)
	}
	if !slices.Contains(known, v.Outcome) && stored.IsCount(v.Outcome) {
		return nil, record.InputErrorf("no trial of run %s has its %s recorded; "+
			"the manual's page on flags says when a count is unknown", run.ID, v.Outcome)
	}
	if !slices.Contains(known, v.Outcome) {
		return nil, unknown("flag", v.Outcome, run, known)
	}
	design.Outcome = v.Outcome
	return &design, nil
}

// Outcomes lists what a run's contrasts can compare.
func Outcomes(run *record.Run, design *record.Design) []string {
	names := Flags(run, design)
	if run.Counts.Scored > 0 {
		names = append(names, record.Accuracy)
	}
	slices.Sort(names)
	return append(names, Numbers(run, design)...)
}

func unknown(what, name string, run *record.Run, known []string) error {
	if len(known) == 0 {
		return record.InputErrorf("run %s has no %s %q, nor any other", run.ID, what, name)
	}
	return record.InputErrorf("run %s has no %s %q%s", run.ID, what, name, yamlfile.Suggest(name, known))
}
