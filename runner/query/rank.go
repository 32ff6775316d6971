package query

import (
	"cmp"
	"context"
	"math"
	"slices"

	"examen/data/record"
	"examen/data/search"
)

// TrialID names a trial.
type TrialID struct {
	Run string
	Seq uint64
}

// Order sorts trials by a flag, a score or a count, the highest first. Those in which it is unknown come last.
type Order struct {
	By       string
	Reversed bool
}

// Of is the reading that places a trial.
func (o Order) Of(s *record.Summary) record.Reading {
	if count, isCount := s.CountUnlessHidden(o.By); isCount {
		return count
	}
	return s.Named(o.By)
}

// Ranked lists all of a query's trials in an order. Equal ones stay as Find gives them.
func (db *DB) Ranked(ctx context.Context, q Query, order Order) ([]TrialID, error) {
	type ranked struct {
		TrialID
		value float64 // cmp puts NaN below all others
	}
	var all []ranked
	_, err := db.Find(q).Each(ctx, func(run string, hit *search.Hit) bool {
		reading := order.Of(&hit.Summary)
		switch {
		case !reading.Answer.Known():
			reading.Value = math.NaN()
		case reading.Answer == record.Yes:
			reading.Value = 1
		}
		if order.Reversed {
			reading.Value = -reading.Value
		}
		all = append(all, ranked{TrialID{run, hit.Seq}, reading.Value})
		return true
	})
	places := make([]int32, len(all))
	for i := range places {
		places[i] = int32(i)
	}
	slices.SortFunc(places, func(a, b int32) int { return cmp.Or(cmp.Compare(all[b].value, all[a].value), int(a-b)) })
	ids := make([]TrialID, len(all))
	for i, place := range places {
		ids[i] = all[place].TrialID
	}
	return ids, err
}

// Count is how many trials a query has.
func (db *DB) Count(ctx context.Context, q Query) (count int, err error) {
	f := db.Find(q)
	if q.Narrows() {
		_, err = f.Each(ctx, func(string, *search.Hit) bool { count++; return true })
		return count, err
	}
	err = f.begin()
	for _, run := range f.runs {
		count += run.Counts.Stored
	}
	return count, err
}
