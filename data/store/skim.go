package store

import (
	"context"
	"iter"
	"unsafe"

	"examen/data/record"
	"examen/data/search"
)

// skim decodes a body in place: with no copy, and without the shared prompts.
// Its result lasts until the next call.
func (ts *trials) skim(body []byte) (*record.Trial, error) {
	ts.skimmer.borrow = true
	return &ts.skimmed, decodeBody(&ts.skimmer, body, &ts.skimmed, func(step *record.Step, ref uint64) (uint64, error) {
		step.Text = ""
		return ref, nil
	})
}

// Skim yields what read makes of each trial. It is several times as quick as All.
// read is called from several goroutines. It sees the summary and all that the model
// wrote, but perhaps not the prompts, and must keep no string of the trial's.
// Where matters is false of a trial's stored bytes, read sees only the summary.
func Skim[T any](
	ctx context.Context, s *Store, run string, matters func(string) bool, read func(*record.Trial) T,
) iter.Seq2[*T, error] {
	skim := func(ts *trials, seq uint64, body []byte) (result T, _ bool, err error) {
		t := &ts.bare
		if matters(unsafe.String(unsafe.SliceData(body), len(body))) {
			t, err = ts.skim(body)
		}
		if err != nil {
			return result, false, err
		}
		ts.decoder.coder.borrow = true
		summary, err := ts.summary(seq)
		if err != nil {
			return result, false, err
		}
		t.Summary = *summary
		return read(t), true, nil
	}
	return scan(ctx, s, run, bodiesBucket, 0, longestPage, skim)
}

// Search yields the trials, from trial number from, that have a match in some part.
// Each hit is valid only until the next.
func (s *Store) Search(
	ctx context.Context, run string, from uint64, wanted search.Matcher, in search.Part,
) iter.Seq2[*search.Hit, error] {
	find := func(ts *trials, seq uint64, body []byte) (search.Hit, bool, error) {
		if in.Has(record.User) { // prompts are stored apart from the body
			t, err := ts.whole(seq, body)
			hit, found := search.HitIn(&t, wanted, in)
			return hit, found, err
		}
		// Most trials are ruled out with no decoding.
		if !wanted.MayMatch(unsafe.String(unsafe.SliceData(body), len(body))) {
			return search.Hit{}, false, nil
		}
		t, err := ts.skim(body)
		if err != nil {
			return search.Hit{}, false, err
		}
		hit, found := search.HitIn(t, wanted, in)
		if !found {
			return hit, false, nil
		}
		summary, err := ts.summary(seq)
		if err != nil {
			return hit, false, err
		}
		hit.Summary = *summary
		return hit, true, nil
	}
	return scan(ctx, s, run, bodiesBucket, from, longestPage, find)
}
