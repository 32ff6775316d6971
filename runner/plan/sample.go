package plan

import (
	"cmp"
	"context"
	"slices"

	"examen/data/record"
)

// sample draws some of the trials that fit, by their keys alone. So a larger sample holds a smaller one,
// and every copy of a run gives the same. It lists their numbers in order, and is never nil.
func (l *Planner) sample(ctx context.Context, run string, size int, fits func(*record.Summary) bool) ([]uint64, error) {
	type drawn struct{ key, seq uint64 }
	var all []drawn
	for s, err := range l.store.Summaries(ctx, run, 0) {
		if err != nil {
			return nil, err
		}
		if fits(s) {
			all = append(all, drawn{s.Key(), s.Seq})
		}
	}
	slices.SortFunc(all, func(a, b drawn) int { return cmp.Compare(a.key, b.key) })
	seqs := []uint64{}
	for _, d := range all[:min(size, len(all))] {
		seqs = append(seqs, d.seq)
	}
	slices.Sort(seqs)
	return seqs, nil
}
