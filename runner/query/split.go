package query

import (
	"cmp"
	"context"
	"slices"

	"examen/data/record"
)

// split puts each trial in a group, by its value in a column.
type split struct {
	column string
	byItem map[[2]string]string // by dataset and item
	bySeq  []string             // an import's, whose column may vary within an item
	names  map[string]string    // the groups, each kept once
}

const mostValues = 200

// newSplit is nil for no column.
func newSplit(ctx context.Context, db *DB, run *record.Run, column string) (*split, error) {
	if column == "" {
		return nil, nil
	}
	design, err := db.Design(run.ID)
	if err != nil {
		return nil, err
	}
	if known := design.Columns(); !slices.Contains(known, column) {
		return nil, unknown("column", column, run, known)
	}
	s := &split{column: column, byItem: map[[2]string]string{}, names: map[string]string{}}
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
	name := dataset + " (" + s.column + ": " + cmp.Or(value, "none") + ")"
	s.names[name] = cmp.Or(s.names[name], name)
	return s.names[name]
}

// groupOf is empty when there is no split.
func (s *split) groupOf(t *record.Summary) string {
	switch {
	case s == nil:
		return ""
	case t.Seq <= uint64(len(s.bySeq)):
		return s.bySeq[t.Seq-1]
	}
	return s.byItem[[2]string{t.Dataset, t.Item}]
}
