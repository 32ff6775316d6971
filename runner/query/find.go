package query

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
)

// Query picks trials from one run, or from all.
type Query struct {
	Run string
	filter.Filter
	Tag  string      // a label, or AnyTag
	Text string      // as search.Parse takes it
	In   search.Part // where to look for Text
	By   string      // a column: Dataset may then name one part of a dataset, as a View splits it
}

// Narrows reports whether the query may leave out some of a run's trials.
func (q Query) Narrows() bool {
	q.Run, q.In = "", ""
	return !reflect.ValueOf(q).IsZero()
}

// AnyTag is the Tag that every tagged trial has.
const AnyTag = "any"

// Finder walks through a query's trials, newest run first, and can be left and
// taken up again. It is not safe for concurrent use.
type Finder struct {
	db     *DB
	query  Query
	runs   []*record.Run // those not yet finished with; nil before the first call
	wanted search.Matcher
	next   uint64
	keeps  func(*record.Summary) bool // for runs[0]
}

// Find prepares a query. It reads nothing yet.
func (db *DB) Find(query Query) *Finder { return &Finder{db: db, query: query} }

// Each goes on until visit returns false, and reports whether it reached the
// end. A hit is valid only during its visit.
func (f *Finder) Each(ctx context.Context, visit func(run string, hit *search.Hit) bool) (ended bool, err error) {
	if f.runs == nil {
		if err := f.begin(); err != nil {
			return false, err
		}
	}
	for ; len(f.runs) > 0; f.runs, f.next, f.keeps = f.runs[1:], 0, nil {
		run := f.runs[0].ID
		if f.keeps == nil {
			if f.keeps, err = f.test(ctx, f.runs[0]); err != nil {
				return false, err
			}
		}
		for hit, err := range f.hits(ctx, run) {
			if err != nil {
				return false, err
			}
			f.next = hit.Seq + 1
			if f.keeps(&hit.Summary) && !visit(run, hit) {
				return false, nil
			}
		}
	}
	return true, nil
}

func (f *Finder) begin() (err error) {
	if f.wanted, err = search.Parse(f.query.Text); err != nil {
		return err
	}
	f.runs, err = f.db.Runs()
	f.runs = slices.DeleteFunc(f.runs, func(run *record.Run) bool { return f.query.Run != "" && run.ID != f.query.Run })
	return err
}

// EachWhole is Each for whole trials, with their tags. It cannot be taken up again.
func (f *Finder) EachWhole(ctx context.Context, visit func(run string, t *record.Trial) error) error {
	if err := f.begin(); err != nil {
		return err
	}
	for _, run := range f.runs {
		keeps, err := f.test(ctx, run)
		if err != nil {
			return err
		}
		for t, err := range f.db.store.Where(ctx, run.ID, keeps) {
			if err == nil && f.hasText(t) {
				err = visit(run.ID, t)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *Finder) hasText(t *record.Trial) bool {
	if f.query.Text == "" {
		return true
	}
	_, found := search.HitIn(t, f.wanted, f.query.In)
	return found
}

func (f *Finder) hits(ctx context.Context, run string) func(yield func(*search.Hit, error) bool) {
	if f.query.Text != "" {
		return f.db.store.Search(ctx, run, f.next, f.wanted, f.query.In)
	}
	return func(yield func(*search.Hit, error) bool) {
		var hit search.Hit
		for summary, err := range f.db.Summaries(ctx, run, f.next) {
			if err == nil {
				hit.Summary = *summary
			}
			if !yield(&hit, err) {
				return
			}
		}
	}
}

// test does the reading that a tag, a column or a pattern needs beforehand.
func (f *Finder) test(ctx context.Context, stored *record.Run) (func(*record.Summary) bool, error) {
	run, q, tagged := stored.ID, &f.query, map[uint64]bool{}
	if q.Tag != "" {
		coding, err := f.db.Coding(run)
		if err != nil {
			return nil, err
		}
		for _, tag := range coding.Tags {
			matches := q.Tag == AnyTag && !tag.OnlyRead() || record.LabelID(q.Tag) == record.LabelID(tag.Label)
			tagged[tag.Seq] = tagged[tag.Seq] || matches
		}
	}
	split, err := newSplit(ctx, f.db, stored, q.By)
	if err != nil {
		return nil, err
	}
	place := func(s *record.Summary) {
		if group := split.groupOf(s); group == q.Dataset {
			s.Dataset = cmp.Or(group, s.Dataset)
		}
	}
	patterns := filter.NewPatterns(q.Filter)
	if q.Pattern != "" {
		for summary, err := range f.db.Summaries(ctx, run, 0) {
			if err != nil {
				return nil, err
			}
			place(summary)
			patterns.Add(summary)
		}
	}
	return func(s *record.Summary) bool {
		dataset := s.Dataset
		place(s)
		keeps := q.Keeps(s) && (q.Tag == "" || tagged[s.Seq]) && (q.Pattern == "" || patterns.Keeps(s))
		s.Dataset = dataset
		return keeps
	}, nil
}

// FirstError is why a run's first failed trial failed, or "" if that cannot be read.
func (db *DB) FirstError(run string) (cause string) {
	failed := Query{Run: run, Filter: filter.Filter{Outcome: record.Failed.String()}}
	_, _ = db.Find(failed).Each(context.Background(), func(_ string, hit *search.Hit) bool {
		if t, err := db.Trial(run, hit.Seq); err == nil {
			cause = t.Error
		}
		return false
	})
	return cause
}

// SkipsResults reports whether a search leaves out tool results that its runs may have.
func (db *DB) SkipsResults(q Query) bool {
	f := db.Find(q)
	return q.Text != "" && q.In == "" && f.begin() == nil && slices.ContainsFunc(f.runs, func(run *record.Run) bool {
		design, err := db.Design(run.ID)
		return err == nil && design.Agents()
	})
}
