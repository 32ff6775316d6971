package results

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"examen/analysis/contrast"
	"examen/analysis/stats"
	"examen/analysis/tally"
	"examen/data/record"
)

// PlanBest splits some items between choosing the best condition and measuring it, and says
// how many it needs in all. whole rounds a number of items up to the end of a group.
func PlanBest(items, trialsOfItem int, margin float64, whole func(int) int) (_ *record.Best, needed int) {
	const (
		// Over the margin squared, this is the trials a side that show a change of the margin's size in most runs.
		enoughTrials = 2.25
		firstRound   = 100 // trials of each contender
		leastItems   = 30  // since the question is the unit of evidence, however often it is asked
	)
	enough := max(leastItems, int(math.Ceil(enoughTrials/(margin*margin)/float64(trialsOfItem))))
	best := &record.Best{Choosing: whole(max(1, min(enough, items/2)))}
	for end := max(leastItems/3, firstRound/trialsOfItem); end < best.Choosing; end += (end + 1) / 2 {
		if end = whole(end); end < best.Choosing {
			best.Rounds = append(best.Rounds, end)
		}
	}
	best.Rounds = append(best.Rounds, best.Choosing)
	return best, min(items, whole(best.Choosing+enough))
}

// behind is the level at which a contender must trail the leader. It need not allow for the
// many looks: a wrong drop costs a chance of finding the best, and makes no verdict false.
var behind = stats.Level{Alpha: 0.03}

// Decide ends a round, and drops the contenders that trail. The last one left wins, or
// else the last round's leader. It fails if a condition mostly has no answer, since that one may be the best.
func (a *Analysis) Decide(race record.Race, round int) (next record.Race, err error) {
	design := a.tally.Design
	for _, c := range a.choosing.Scopes(false)[0] {
		if race.Dropped[c.Condition] == 0 && isMostlyUnread(c) {
			return race, fmt.Errorf("the outcome of %s could not be read in most of its trials, so the best cannot be "+
				"chosen. Resume to try them again, or start a run without it", c.Condition)
		}
	}
	items := design.Best.Rounds[round]
	leader, trailing := a.standings(race.Dropped)
	next = record.Race{Decided: round + 1, Dropped: map[string]int{}}
	maps.Copy(next.Dropped, race.Dropped)
	for _, name := range trailing {
		next.Dropped[name] = items
	}
	if alone := len(next.Dropped) == len(design.Conditions)-2; alone || items == design.Best.Choosing {
		next.Winner, next.Dropped[leader], next.Dropped[design.Conditions[0].Name] = leader, items, items
	}
	if leader == "" {
		return race, errors.New("no condition shares an answered item with the baseline, so the best cannot be chosen")
	}
	return next, nil
}

func isMostlyUnread(c *tally.Cell) bool {
	w, unread := contrast.Alone(c), 0
	measure := mainOnly.outcome(w, outcomeOf(w)).Measures[contrast.Main]
	for _, item := range c.Items() {
		for t := range c.Trials(item) {
			v := measure.Read(c, item, t)
			unread += stats.Count(v.Cause != "" && !v.Shown)
		}
	}
	return 2*unread > len(c.All) || len(c.All) == 0
}

func (a *Analysis) standings(dropped map[string]int) (leader string, trailing []string) {
	cells := a.choosing.Scopes(false)[0]
	left := slices.DeleteFunc(slices.Clone(cells[1:]), func(c *tally.Cell) bool { return dropped[c.Condition] > 0 })
	var first *tally.Cell
	var furthest float64
	for _, c := range left {
		if lead := a.lead(c, cells[0]); lead != nil && (first == nil || lead.Value > furthest) {
			first, furthest = c, lead.Value
		}
	}
	if first == nil {
		return "", nil
	}
	for _, c := range left {
		if lead := a.lead(c, first); c != first && lead != nil && lead.High < 0 {
			trailing = append(trailing, c.Condition)
		}
	}
	return first.Condition, trailing
}

// lead is how much better one cell is than another, or nil.
func (a *Analysis) lead(of, against *tally.Cell) *Estimate {
	if a.lowerIsBetter(of) {
		of, against = against, of
	}
	w := contrast.Alone(of).Less(contrast.Alone(against))
	sample := contrast.Comparison{w}.Sample(mainOnly.outcome(w, outcomeOf(w)))
	return sample.Means[contrast.Main].At(behind).Times(sample.Scale)
}

func (a *Analysis) lowerIsBetter(c *tally.Cell) bool {
	name := outcomeOf(contrast.Alone(c))
	return name != "" && toneOfRise(a.tally, name) == record.Bad
}
