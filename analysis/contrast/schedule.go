package contrast

import (
	"math"
	"slices"

	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// Schedule is the order in which a run asks one dataset. Evidence is taken in
// that order, up to the first gap, so that quick replies cannot tilt it.
type Schedule struct {
	// Ends has the items that were planned at first, and after each extension.
	// It is empty for trials that came all at once, which get one look.
	Ends       []int
	UntilClear bool // at first
	Finished   bool // it reached its last end, so no gap will be filled
	// Numeric says that the outcome is a score or a count. Bets on it must be sized for
	// its whole range and so grow slowly, and looks take their place.
	Numeric bool
	Live    bool // a trial or a reading may be on its way
}

// ScheduleOf gives that of a cell's dataset.
func ScheduleOf(run *record.Run, c *tally.Cell) Schedule {
	design := c.Tally.Design
	s := Schedule{UntilClear: run.UntilClear, Live: run.Status.Live() && design.Kind.Recorded()}
	s.Finished = run.Finished() || design.Ablation != nil
	hasNoPlan := !design.Kind.Asked() && design.Repeats == 0
	if hasNoPlan && !run.UntilClear && !run.Extended {
		return Schedule{Finished: true}
	}
	for _, end := range run.Earlier {
		s.Ends, s.UntilClear = append(s.Ends, end.Items[c.Whole.Dataset]), run.Earlier[0].UntilClear
	}
	if run.Extended && len(run.Earlier) == 0 {
		s.Ends = []int{0} // where it first ended is not known
	}
	s.Ends = append(s.Ends, max(run.Items[c.Whole.Dataset], len(c.Table.Items)))
	return s
}

// position orders trials by the end that planned them, then by pass, and then by item.
type position uint64

const pastAll position = math.MaxUint64

func positionAt(stage, pass, place int) position {
	return position(min(stage, 1<<12-2))<<52 | position(min(pass, 1<<20-1))<<32 | position(place)
}

func (s *Schedule) positionOf(c *tally.Cell, item int32, t *tally.Trial) position {
	place := c.Table.Place(item)
	stage, _ := slices.BinarySearch(s.Ends[:len(s.Ends)-1], place+1)
	return positionAt(stage, c.Pass(item, t), place)
}

// cursor goes through a schedule, one item of one pass at a time.
type cursor struct {
	stage, pass, place int
	passes             int // the most that an item of this stage has had
}

func (c *cursor) position() position { return positionAt(c.stage, c.pass, c.place) }

// next finds the item at the cursor. It is false at the end, and while some cell awaits a trial or a reading.
func (s *Schedule) next(c *cursor, w Weights, m *Measure) (item int32, ready bool) {
	for c.stage < len(s.Ends) && c.place >= s.Ends[c.stage] {
		c.pass++
		if c.pass >= c.passes {
			c.stage, c.pass, c.passes = c.stage+1, 0, 0
		}
		c.place = 0
		if c.stage > 0 {
			c.place = s.Ends[c.stage-1]
		}
	}
	item, known := w[0].Table.AtPlace(c.place)
	if c.stage == len(s.Ends) || !known {
		return item, false
	}
	c.passes = max(c.passes, w[0].Whole.Passes(item))
	awaits := func(term Term) bool { return term.Table == w[0].Table && s.awaits(term.Whole, m, item, c.pass) }
	return item, s.Finished || !slices.ContainsFunc(w, awaits)
}

func (s *Schedule) awaits(c *tally.Cell, m *Measure, item int32, pass int) bool {
	ended := 0
	planned := c.InPass(item, pass, func(t *tally.Trial) {
		unread := s.Live && m.Read(c, item, t).Cause == Unread
		ended += stats.Count(t.Outcome != record.Pending && !unread)
	})
	return ended < planned
}

// firstGap is where some cell first awaits a trial or a reading.
func (s *Schedule) firstGap(w Weights, m *Measure) position {
	for c := (cursor{}); !s.Finished; c.place++ {
		_, ready := s.next(&c, w, m)
		if c.stage == len(s.Ends) {
			break
		}
		if !ready {
			return c.position()
		}
	}
	return pastAll
}

// look is a place at which Student's test is taken, with its share of the error rate.
type look struct {
	at    position
	share float64
}

func (l look) isEnd() bool { return l.at == pastAll || l.at%positionAt(1, 0, 0) == 0 }

// plan shares the error rate out beforehand: between bets on each question of
// the first pass, looks after some later passes, the planned end, and extensions.
// So it holds under any mix of watching, stopping and extending.
func (s *Schedule) plan(passes int) (bets float64, looks []look) {
	const spent = 0.9 // of a look's share, since Student's test is only approximate
	if len(s.Ends) == 0 {
		return 0, []look{{pastAll, spent}}
	}
	const extensions = 0.04
	items := float64(s.Ends[0])
	looks = s.earlyLooks(passes)
	bets, early := 0.1, 0.06
	if s.UntilClear {
		// A bet needs tens of questions, and costs up to twice the calls of a planned test.
		bets = 0.9 * max(0, items-10) / (items + 15*float64(min(passes, 4)))
		early = (1 - extensions - bets) * 2 / 3
	}
	switch {
	case s.Numeric:
		bets, early = 0, early+bets
	case s.Ends[0] == 0:
		bets = 1 - extensions // a run from before there were passes had only bets
	}
	end := 1 - extensions - bets
	for i := range looks {
		looks[i].share *= early
		end -= looks[i].share
	}
	looks = append(looks, look{positionAt(1, 0, 0), end})
	for stage := 1; stage < len(s.Ends); stage++ {
		looks = append(looks, look{positionAt(stage+1, 0, 0), extensions / float64(stage*(stage+1))})
	}
	for i := range looks {
		looks[i].share *= spent
	}
	return bets, looks
}

// lastShare is that of the look at the last end.
func (s *Schedule) lastShare(passes int) float64 {
	_, looks := s.plan(passes)
	return max(0, looks[len(looks)-1].share)
}

// earlyLooks come each time that the trials have grown by half. Their shares sum to 1, and are
// largest from 100 to 200 trials a side, which is what a typical effect takes.
func (s *Schedule) earlyLooks(passes int) (looks []look) {
	const least = 20 // trials a side
	items, total := s.Ends[0], 0.0
	first := items
	if s.Numeric {
		first = min(items, least)
	}
	for trials := first; 0 < trials && trials < items*passes; {
		if trials >= least {
			share := max(0.2, min(float64(trials)/100, 1, 200/float64(trials)))
			looks, total = append(looks, look{positionAt(0, trials/items, trials%items), share}), total+share
		}
		trials += (trials + 1) / 2
		if trials > 2*items || items < least {
			trials += (items - trials%items) % items // to the end of a pass
		}
	}
	for i := range looks {
		looks[i].share /= total
	}
	return looks
}
