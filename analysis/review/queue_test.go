package review_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"examen/analysis/results"
	"examen/analysis/review"
	"examen/analysis/stats"
	"examen/data/record"
)

var me = record.Reader{Flag: record.Akrasia, By: record.ByPerson, Coder: "me"}

func trial(seq int, flag string, by record.Source, yes bool) *record.Summary {
	s := &record.Summary{Seq: uint64(seq), Item: strconv.Itoa(seq), Outcome: record.Unscored}
	s.SetReading(record.Reading{Reader: record.Reader{Flag: flag, By: by}, Answer: record.YesIf(yes)})
	return s
}

// queue has 100 suspects, 900 other trials, and 100 with nothing to assess.
func queue(reviewer record.Reader, reviewed ...uint64) (waiting []uint64, done int) {
	q := review.NewQueue(me)
	for seq := 1; seq <= 1100; seq++ {
		s := trial(seq, record.Suspect, record.ByRules, seq <= 100)
		if seq > 1000 {
			s.Readings = nil
		}
		if slices.Contains(reviewed, s.Seq) {
			s.SetReading(record.Reading{Reader: reviewer, Answer: record.No})
		}
		q.Add(s)
	}
	return q.Waiting(0)
}

func TestSuspectsLeadTheQueue(t *testing.T) {
	waiting, _ := queue(me)
	suspects := slices.DeleteFunc(slices.Clone(waiting[:60]), func(seq uint64) bool { return seq > 100 })
	if len(waiting) != 150 || waiting[0] > 100 || len(suspects) < 20 || slices.Max(waiting) > 1000 || slices.IsSorted(suspects) {
		t.Error(waiting)
	}
}

func TestAReviewGoesOnWhereItWasLeftAndAColleagueGetsTheSameTrials(t *testing.T) {
	waiting, _ := queue(me)
	if rest, done := queue(me, waiting[:40]...); done != 40 || !slices.Equal(rest, waiting[40:]) {
		t.Errorf("%d done, and then %v", done, rest)
	}
	if mine, done := queue(record.Reader{Flag: me.Flag, By: me.By, Coder: "other"}, waiting[:40]...); done != 0 || !slices.Equal(mine, waiting) {
		t.Errorf("after a colleague: %d done, and then %v", done, mine)
	}
}

// A judge is right nine times in ten, and a person reviews the start of the queue.
func TestACorrectedRateCoversTheTruthAndIsWorthTwiceItsReviews(t *testing.T) {
	const runs, trials = 300, 3000
	var covered stats.Share
	for _, c := range []struct {
		truth   float64
		reviews int
	}{{0.05, 100}, {0.05, 200}, {0.2, 100}, {0.5, 60}} {
		random := rand.New(rand.NewPCG(3, uint64(c.reviews)))
		var width, plain float64
		for range runs {
			rate := corrected(random, trials, c.reviews, c.truth)
			covered.Add(true, rate.Low <= c.truth && c.truth <= rate.High)
			count := 0
			for range 2 * c.reviews {
				count += stats.Count(random.Float64() < c.truth)
			}
			twice := stats.Wilson(count, 2*c.reviews)
			width, plain = width+(rate.High-rate.Low)/runs, plain+(twice.High-twice.Low)/runs
		}
		if t.Logf("%+v: %.4f wide, against %.4f", c, width, plain); width > plain {
			t.Fail()
		}
	}
	if t.Logf("covers %.3f", covered.Value()); covered.Value() < 0.94 {
		t.Fail()
	}
}

func corrected(random *rand.Rand, trials, reviews int, truth float64) results.FlagRate {
	person := record.Reader{Flag: "refusal", By: record.ByPerson}
	q, all, truths := review.NewQueue(person), make([]*record.Summary, trials), make([]bool, trials)
	for i := range all {
		truths[i] = random.Float64() < truth
		all[i] = trial(i+1, person.Flag, record.ByJudge, truths[i] != (random.Float64() < 0.1))
		q.Add(all[i])
	}
	waiting, _ := q.Waiting(reviews)
	for _, seq := range waiting[:reviews] {
		all[seq-1].SetReading(record.Reading{Reader: person, Answer: record.YesIf(truths[seq-1])})
	}
	analysis := results.New(&record.Design{Kind: record.ImportRun})
	for _, s := range all {
		analysis.Add(s)
	}
	return analysis.Report(&record.Run{Status: record.Done}).Cells[0].Flags[person.Name()]
}
