package query

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"examen/data/record"
	"examen/data/store"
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
	return record.InputErrorf("run %s has no %s %q; did you mean %q?", run.ID, what, name, yamlfile.Nearest(name, known))
}

// split makes each value of a column a dataset of its own.
type split struct {
	column string
	parts  map[[2]string]string // by dataset and item
	values map[string]bool
}

const mostValues = 200

// newSplit is nil for no column. It changes the design to fit.
func newSplit(ctx context.Context, db *store.Store, run *record.Run, design *record.Design, column string) (*split, error) {
	if column == "" {
		return nil, nil
	}
	if known := design.Columns(); !slices.Contains(known, column) {
		return nil, unknown("column", column, run, known)
	}
	s := &split{column: column, parts: map[[2]string]string{}, values: map[string]bool{}}
	if err := s.read(ctx, db, run, design); err != nil {
		return nil, err
	}
	if len(s.values) > mostValues {
		return nil, record.InputErrorf("the column %q has %d values, more than the limit of %d to split by", column, len(s.values), mostValues)
	}
	// A part has gaps in its seeded order, as an import may.
	design.Imported, design.Datasets = true, nil
	for _, name := range slices.Sorted(maps.Keys(s.values)) {
		design.Datasets = append(design.Datasets, record.Dataset{Name: name})
	}
	return s, nil
}

// splitOf is newSplit for a stored run.
func splitOf(ctx context.Context, db *store.Store, id, column string) (*split, error) {
	if column == "" {
		return nil, nil
	}
	run, err := db.Run(id)
	if err != nil {
		return nil, err
	}
	design, err := db.Design(id)
	if err != nil {
		return nil, err
	}
	return newSplit(ctx, db, run, design, column)
}

func (s *split) read(ctx context.Context, db *store.Store, run *record.Run, design *record.Design) error {
	if !design.Imported {
		err := db.LoadItems(run.ID, design)
		for _, set := range design.Datasets {
			for _, item := range set.Items[:min(len(set.Items), run.Items[set.Name])] {
				s.add(set.Name, item.ID, item.Columns)
			}
		}
		return err
	}
	for t, err := range db.All(ctx, run.ID) {
		if err != nil {
			return err
		}
		s.add(t.Dataset, t.Item, t.Columns)
	}
	return nil
}

func (s *split) add(dataset, item string, columns map[string]string) {
	part := dataset + " (" + s.column + ": " + cmp.Or(columns[s.column], "none") + ")"
	s.parts[[2]string{dataset, item}], s.values[part] = part, true
}

func (s *split) place(t *record.Summary) {
	if s != nil {
		t.Dataset = cmp.Or(s.parts[[2]string{t.Dataset, t.Item}], t.Dataset)
	}
}
