package store

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"examen/data/record"
)

// A scan holds the lock for one page, and yields the page with the lock
// released. Pages start small, so that a screenful costs no more than itself.
// Once they are large, several are read ahead on other cores.
const (
	firstPage   = 128 // trials
	largePage   = 1024
	longestPage = 8192
	// longestDecodedPage is for scans that keep a summary or a whole trial for each, and so take more memory.
	longestDecodedPage = 2048
	pageBytes          = 8 << 20
	mostAhead          = 4
	gapEvery           = 50 * time.Millisecond
)

// reader makes a result of one stored value, or returns false to pass it over.
// It is called from several goroutines, each with its own trials.
type reader[T any] func(ts *trials, seq uint64, value []byte) (T, bool, error)

// page is a stretch of trials that is read in one transaction.
type page[T any] struct {
	next, end uint64 // next stops short of end if the trials are large
	results   []T
	isLast    bool
	err       error
	reading   sync.WaitGroup
}

func (p *page[T]) read(data *bolt.Bucket, bucket []byte, read reader[T]) error {
	trials, cursor := openTrials(data, &textIndex{}), data.Bucket(bucket).Cursor()
	last, taken := trials.summaries.Sequence(), 0
	for k, value := cursor.Seek(key(p.next)); k != nil || p.next <= last; k, value = cursor.Next() {
		// Keys have no checksum, but trials are numbered without a gap.
		if numberOf(k) != p.next {
			return missing(p.next)
		}
		if p.next == p.end || taken > pageBytes {
			return nil
		}
		result, keep, err := read(trials, p.next, value)
		if err != nil {
			return err
		}
		if keep {
			p.results = append(p.results, result)
		}
		p.next, taken = p.next+1, taken+len(value)
	}
	p.isLast = true
	return nil
}

// scan walks one of a run's buckets from trial number from, in pages of at most longest trials.
func scan[T any](
	ctx context.Context, s *Store, run string, bucket []byte, from, longest uint64, read reader[T],
) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		var ahead []*page[T]
		var unused []T // the results of a page that has been yielded
		begin := func(next, end uint64) *page[T] {
			p := &page[T]{next: next, end: end, results: unused[:0]}
			unused = nil
			p.reading.Go(func() {
				p.err = s.inRun(s.view, run, func(data *bolt.Bucket) error { return p.read(data, bucket, read) })
			})
			return p
		}
		awaitReaders := func() {
			for _, p := range ahead {
				p.reading.Wait()
			}
		}
		defer awaitReaders()

		next, size, atOnce, held := max(1, from), uint64(firstPage), 1, time.Now()
		for {
			for len(ahead) < atOnce {
				ahead = append(ahead, begin(next, next+size))
				next, size = next+size, min(2*size, longest)
			}
			p := ahead[0]
			p.reading.Wait()
			if err := cmp.Or(p.err, ctx.Err()); err != nil {
				yield(nil, err)
				return
			}
			for i := range p.results {
				if !yield(&p.results[i], nil) {
					return
				}
			}
			if p.isLast {
				return
			}
			if time.Since(held) > gapEvery {
				awaitReaders()
				time.Sleep(2 * lockPoll) // a gap in which another process's writer gets its turn
				held = time.Now()
			}
			unused, ahead = p.results, ahead[1:]
			if p.next < p.end {
				ahead = slices.Insert(ahead, 0, begin(p.next, p.end))
				size = max(firstPage, size/4)
			}
			if size > largePage {
				atOnce = mostAhead
			}
		}
	}
}

// Summaries yields a run's summaries in the order stored, from trial number
// from. Each is valid only until the next.
func (s *Store) Summaries(ctx context.Context, run string, from uint64) iter.Seq2[*record.Summary, error] {
	read := func(ts *trials, seq uint64, value []byte) (record.Summary, bool, error) {
		summary, err := ts.decodeSummary(seq, value)
		if err != nil {
			return record.Summary{}, false, err
		}
		return *summary, true, nil
	}
	return scan(ctx, s, run, summariesBucket, from, longestDecodedPage, read)
}

// All yields a run's whole trials, with their tags, in the order stored.
func (s *Store) All(ctx context.Context, run string) iter.Seq2[*record.Trial, error] {
	return s.Where(ctx, run, nil)
}

// Where is All for the trials that keeps accepts. keeps may be nil, and is called from several goroutines.
func (s *Store) Where(
	ctx context.Context, run string, keeps func(*record.Summary) bool,
) iter.Seq2[*record.Trial, error] {
	return func(yield func(*record.Trial, error) bool) {
		list, err := s.allTags(run)
		if err != nil {
			yield(nil, err)
			return
		}
		tags := map[uint64][]record.Tag{}
		for _, tag := range list {
			tags[tag.Seq] = append(tags[tag.Seq], tag)
		}
		read := func(ts *trials, seq uint64, body []byte) (record.Trial, bool, error) {
			if keeps != nil {
				if summary, err := ts.summary(seq); err != nil || !keeps(summary) {
					return record.Trial{}, false, err
				}
			}
			t, err := ts.whole(seq, body)
			t.SetTags(tags[seq])
			return t, true, err
		}
		scan(ctx, s, run, bodiesBucket, 0, longestDecodedPage, read)(yield)
	}
}
