package query

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"examen/analysis/results"
	"examen/data/record"
)

// split puts each trial in a group, by its value in a column.
type split struct {
	column string
	own    func(*record.Summary) string // nil for a column of the dataset's
	byItem map[[2]string]string         // by dataset and item
	bySeq  []string                     // an import's, whose column may vary within an item
	names  map[string]string            // the groups, each kept once
}

const mostValues = 200

// ownColumns are those that every trial has, unless its dataset has one of the same name.
var ownColumns = map[string]func(*record.Summary) string{
	"model": func(s *record.Summary) string { return record.ModelLabel(s.Model) },
	"item":  func(s *record.Summary) string { return s.Item },
}

// Columns lists what a run's results can be split by.
func Columns(design *record.Design) []string {
	names := design.Columns()
	for _, name := range slices.Sorted(maps.Keys(ownColumns)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// newSplit is nil for no column.
func newSplit(ctx context.Context, db *DB, run *record.Run, column string) (*split, error) {
	if column == "" {
		return nil, nil
	}
	design, err := db.Design(run.ID)
	if err != nil {
		return nil, err
	}
	if design.Best != nil {
		return nil, record.InputErrorf("run %s asked its conditions different items, so --by cannot split it", run.ID)
	}
	if known := Columns(design); !slices.Contains(known, column) {
		return nil, unknown("column", column, run, known)
	}
	s := &split{column: column, byItem: map[[2]string]string{}, names: map[string]string{}}
	if !slices.Contains(design.Columns(), column) {
		s.own = ownColumns[column]
	}
	if err := s.read(ctx, db, run, design); err != nil {
		return nil, err
	}
	if len(s.names) > mostValues {
		return nil, record.InputErrorf("the column %q has %d values, more than the limit of %d to split by",
			column, len(s.names), mostValues)
	}
	return s, nil
}

func (s *split) read(ctx context.Context, db *DB, run *record.Run, design *record.Design) error {
	if s.own != nil {
		for t, err := range db.Summaries(ctx, run.ID, 0) {
			if err != nil {
				return err
			}
			s.name(t.Dataset, s.own(t))
		}
		return nil
	}
	if design.Kind.Asked() {
		err := db.store.LoadItems(run.ID, design)
		for _, set := range design.Datasets {
			for _, item := range set.Items[:min(len(set.Items), run.Items[set.Name])] {
				s.byItem[[2]string{set.Name, item.ID}] = s.name(set.Name, item.Columns.Text(s.column))
			}
		}
		return err
	}
	for t, err := range db.All(ctx, run.ID) {
		if err != nil {
			return err
		}
		s.bySeq = append(s.bySeq, s.name(t.Dataset, t.Columns[s.column]))
	}
	return nil
}

func (s *split) name(dataset, value string) string {
	name := results.GroupName(dataset, s.column, value)
	s.names[name] = cmp.Or(s.names[name], name)
	return s.names[name]
}

// groupOf is empty when there is no split.
func (s *split) groupOf(t *record.Summary) string {
	switch {
	case s == nil:
		return ""
	case s.own != nil:
		return results.GroupName(t.Dataset, s.column, s.own(t))
	case t.Seq <= uint64(len(s.bySeq)):
		return s.bySeq[t.Seq-1]
	}
	return s.byItem[[2]string{t.Dataset, t.Item}]
}
