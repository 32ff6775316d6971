package contrast

import (
	"encoding/json"

	"examen/analysis/stats"
	"examen/analysis/tally"
)

// Level is one cell's mean over the trials in which its measure is known: for a flag, its rate.
type Level struct {
	stats.Rate
	Unknown int `json:"unknown"`
	// Waiting counts trials that ended before an earlier one of the schedule has.
	// Short trials end first, so they are in no rate until it does.
	Waiting int `json:"waiting,omitempty"`
	// Numeric says that Value is the mean of a score or a count, and that Count means nothing.
	Numeric bool `json:"numeric,omitempty"`
}

// Known is nil when the measure is known in no trial.
func (l Level) Known() *stats.Rate {
	if l.N == 0 {
		return nil
	}
	return &l.Rate
}

// MarshalJSON gives no value to a rate of no trials, and no count to a mean.
func (l Level) MarshalJSON() ([]byte, error) {
	type fields Level // without this method
	switch {
	case l.N == 0:
		return json.Marshal(map[string]int{"count": 0, "n": 0, "unknown": l.Unknown, "waiting": l.Waiting})
	case l.Numeric:
		return json.Marshal(struct {
			fields
			Count int `json:"count,omitempty"`
		}{fields: fields(l)})
	}
	return json.Marshal(fields(l))
}

// LevelOf describes some cells of one dataset together.
func LevelOf(outcome Outcome, schedule Schedule, cells ...*tally.Cell) Level {
	return LevelOn(Versus(cells, nil).Items(), outcome, schedule, cells...)
}

// LevelOn is LevelOf for some of the items.
func LevelOn(items []int32, outcome Outcome, schedule Schedule, cells ...*tally.Cell) Level {
	w, m := Versus(cells, nil), &outcome.Measures[Main]
	level, gap := Level{Numeric: outcome.Range != Rate}, schedule.firstGap(w, m)
	r := newReader(Comparison{w}, &outcome, &schedule, pastAll)
	var clustered stats.Clustered
	var numbers []stats.Observation
	for _, item := range items {
		var share stats.Share
		cluster := w[0].Table.Items[item].Cluster
		for _, term := range w {
			r.each(term, m, item, func(t *tally.Trial, v Value) {
				switch {
				case gap != pastAll && schedule.positionOf(term.Cell, item, t) >= gap:
					level.Waiting++
				case v.Cause != "":
					level.Unknown++
				case level.Numeric:
					numbers = append(numbers, stats.Observation{Cluster: cluster, Value: v.Number})
				default:
					share.Add(true, v.Number == 1)
				}
			})
		}
		clustered.Add(share, share.Tries)
	}
	rate := clustered.Rate()
	switch {
	case numbers != nil:
		level.Rate = meanOf(numbers, outcome)
	case rate == nil:
	case rate.Count%rate.N == 0 && cells[0].Tally.Design.Agents():
		// An agent's repeats go their own ways, so it takes a difference between them to show otherwise.
		level.Rate = *stats.Wilson(rate.Count, rate.N)
	default:
		level.Rate = *rate
	}
	return level
}

func meanOf(numbers []stats.Observation, outcome Outcome) stats.Rate {
	low, high := numbers[0].Value, numbers[0].Value
	for _, o := range numbers {
		low, high = min(low, o.Value), max(high, o.Value)
	}
	if outcome.Range != nil {
		low, high = outcome.Range.Low, outcome.Range.High
	}
	if numbers[0].Cluster == numbers[len(numbers)-1].Cluster { // one question, whose repeats are the units
		for i := range numbers {
			numbers[i].Cluster = int32(i)
		}
	}
	mean := stats.Combine(numbers, []float64{1}).Within(low, high)
	mean.Step = min(mean.Step, high-low)
	e := mean.At(stats.Ordinary)
	return stats.Rate{N: len(numbers), Value: e.Value, Low: min(e.Low, e.Value), High: max(e.High, e.Value)}
}
