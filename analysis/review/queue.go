package review

import (
	"cmp"
	"math"
	"slices"

	"examen/data/record"
)

// A queue begins with about this many trials for each one that a machine marked, within these bounds.
const (
	perMarked                = 1.5
	leastUnmarked, mostDrawn = 20, 1000
)

// Queue orders a run's trials for one person to review. The order depends on no
// review, so wherever they stop each kind is fairly sampled, and two people get the same trials.
type Queue struct {
	reviewer record.Reader
	strata   map[stratumKey]*stratum
	cells    map[cell]int // their sizes
	marked   int
	suspects bool
}

type cell struct{ model, dataset, condition string }

type stratumKey struct {
	cell
	kind Kind
}

type stratum struct {
	stratumKey
	entries []entry
	spread  float64 // of its part of its cell's rate, with one review
	drawn   int
}

type entry struct {
	seq, key uint64
	reviewed bool
}

// NewQueue starts an empty queue.
func NewQueue(reviewer record.Reader) *Queue {
	return &Queue{reviewer: reviewer, strata: map[stratumKey]*stratum{}, cells: map[cell]int{}}
}

// Add offers a trial.
func (q *Queue) Add(s *record.Summary) {
	readings := Readings{Flag: q.reviewer.Flag}
	for i := range s.Readings {
		readings.Add(s.Readings[i].Reader, s.Readings[i].Answer)
	}
	kind, counts := readings.Kind(s.Outcome)
	if !counts {
		return
	}
	key := stratumKey{cell{s.Model, s.Dataset, s.Condition}, kind}
	if q.strata[key] == nil {
		q.strata[key] = &stratum{stratumKey: key}
	}
	q.strata[key].entries = append(q.strata[key].entries, entry{s.Seq, s.Key(), s.Reading(q.reviewer).Answer.Known()})
	q.cells[key.cell]++
	q.suspects = q.suspects || kind&OnlySuspect != 0
	if kind&^Judged != 0 {
		q.marked++
	}
}

// expected is roughly how often a person says yes to a kind.
func (q *Queue) expected(kind Kind) float64 {
	switch {
	case kind&^Judged != 0:
		return 0.5
	case q.suspects: // which hold nearly every case
		return 0.01
	}
	return 0.04
}

// Waiting lists the trials still to be reviewed, and counts those that have been.
// Each next one is where a review narrows an interval most. It has at least more to do, if there are as many.
func (q *Queue) Waiting(more int) (seqs []uint64, reviewed int) {
	var strata []*stratum
	for _, s := range q.strata {
		slices.SortFunc(s.entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
		rate := q.expected(s.kind)
		s.spread, s.drawn = float64(len(s.entries))/float64(q.cells[s.cell])*math.Sqrt(rate*(1-rate)), 0
		strata = append(strata, s)
	}
	usual := min(mostDrawn, max(len(strata), q.marked+leastUnmarked, int(perMarked*float64(q.marked))))
	for len(strata) > 0 && (len(seqs)+reviewed < usual || len(seqs) < more) {
		next := slices.MaxFunc(strata, byGain)
		e := next.entries[next.drawn]
		if e.reviewed {
			reviewed++
		} else {
			seqs = append(seqs, e.seq)
		}
		next.drawn++
		if next.drawn == len(next.entries) {
			strata = slices.DeleteFunc(strata, func(s *stratum) bool { return s == next })
		}
	}
	return seqs, reviewed
}

// byGain puts last the stratum to review next. Each needs one review, and the marked lead.
func byGain(a, b *stratum) int {
	gain := func(s *stratum) float64 {
		if s.drawn == 0 {
			return 2 + float64(min(1, s.kind&^Judged))
		}
		return s.spread * s.spread / float64(s.drawn*(s.drawn+1))
	}
	return cmp.Or(cmp.Compare(gain(a), gain(b)), cmp.Compare(a.entries[a.drawn].key, b.entries[b.drawn].key))
}
