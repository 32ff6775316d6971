package transcript

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"examen/data/format1"
	"examen/data/internal/loosejson"
	"examen/data/logs/format"
	"examen/data/record"
)

// extras are what an export needs in order to come back whole: the record itself, so that a new field
// travels, and other forms of a few fields. They stand under one key, so that they meet no key of anyone else's.
type extras struct {
	record.Trial

	Simulated bool
	Rank      *int
	Orders    count
	Pair      count
	Outcome   string // when it does not follow from the answer
	LogOdds   *float64
	Seconds   float64
	CostUSD   *float64
	Counts    map[string]float32 // for people; an import counts again

	// Readings are those that the line's flags and reviews do not say all about.
	Readings loosejson.List[reading]
	Steps    loosejson.List[stepNote]

	// Format 1 had these in place of readings.
	Marks loosejson.List[string]
	Judge string
}

type reading struct{ record.Reading }

// trim clears the fields that a line holds under other names, and those that an import works out again.
func (e *extras) trim() {
	t := &e.Trial
	t.ID, t.Model, t.Dataset, t.Condition, t.Item, t.Group, t.Class = "", "", "", "", "", "", ""
	t.Rotation, t.Repeat, t.Options, t.Target, t.Answer, t.Error = 0, 0, nil, "", "", ""
	t.Tags, t.CodedBy, t.Edits, t.Columns = nil, nil, nil, nil
	t.HasLogOdds, t.Duration, t.Priced = false, 0, false
	t.Seq, t.Thinks, t.Sizes = 0, false, record.Sizes{}
	for i := range e.Readings {
		e.Readings[i].Evidence = nil
	}
}

func extrasOf(t *record.Trial) *extras {
	e := &extras{
		Trial: *t, Simulated: record.Simulated(t.Model), Orders: count(t.Orders), Pair: count(t.Pair),
		Seconds: Seconds(t.Duration), Steps: notesOf(t.Steps),
	}
	e.Started = t.Started.UTC()
	if t.Rank != format.NoRank {
		e.Rank = &t.Rank
	}
	if t.Priced {
		e.CostUSD = &t.CostUSD
	}
	for _, name := range record.CountNames {
		if count := t.Count(name); count.Answer == record.Number {
			e.Counts = withEntry(e.Counts, name, float32(count.Value))
		}
	}
	if t.HasLogOdds && !math.IsNaN(t.LogOdds) {
		e.LogOdds = new(max(-math.MaxFloat64, min(t.LogOdds, math.MaxFloat64))) // JSON has no infinity
	}
	for _, r := range t.Readings {
		if r.Answer == record.Number {
			r.Value = 0 // the line's flags have it
		}
		if r.Found() {
			r.Reason = "" // and that too
		}
		if listed := r.Found() || r.By == record.ByPerson; !listed || hasDetails(r) {
			e.Readings = append(e.Readings, reading{r})
		}
	}
	e.trim()
	return e
}

// hasDetails reports whether a reading has any field that a flag or a review has not.
func hasDetails(r record.Reading) bool {
	r.Reader, r.Answer, r.Evidence = record.Reader{}, record.Unread, nil
	return !reflect.ValueOf(r).IsZero()
}

func withEntry[T any](entries map[string]T, name string, value T) map[string]T {
	if entries == nil {
		entries = map[string]T{}
	}
	entries[name] = value
	return entries
}

// readOwn completes a trial that examen exported.
func (f *Facts) readOwn(t *record.Trial) error {
	e := f.Extras
	t.Orders, t.Pair, t.Duration = int(e.Orders), int(e.Pair), Duration(e.Seconds)
	t.Ending = cmp.Or(t.Ending, record.EndingOfStop(t.Stop))
	if e.LogOdds != nil {
		t.LogOdds, t.HasLogOdds = *e.LogOdds, true
	}
	if e.CostUSD != nil {
		t.CostUSD, t.Priced = *e.CostUSD, true
	}
	if e.Rank != nil {
		if t.Rank = *e.Rank; t.Rank < 0 || t.Rank > math.MaxInt32 {
			return fmt.Errorf("rank %d is out of range", t.Rank)
		}
	}
	for _, r := range e.Readings {
		if r.Answer == record.Number { // until its entry in the line's flags gives the value
			r.Answer = record.Unrecorded
		}
		t.SetReading(r.Reading)
	}
	if steps, fits := applyNotes(e.Steps, t.Steps); fits {
		t.Steps = steps
	}
	imply(t)
	if e.Outcome != "" {
		var known bool
		if t.Outcome, known = named(record.Outcomes, e.Outcome); !known {
			return fmt.Errorf("unknown outcome %.40q", e.Outcome)
		}
	}
	answerRemoved := !f.Answer.present && len(t.Options) > 0 && t.Outcome.Answered()
	if answerRemoved {
		t.AnswerGiven, t.Reader = false, 0
	}
	return nil
}

// applyMarks completes a trial from a format 1 export, once it has its flags.
func (e *extras) applyMarks(t *record.Trial) error {
	var marks format1.Marks
	for _, name := range e.Marks {
		bit := slices.Index(format1.MarkNames, name)
		if bit < 0 {
			return fmt.Errorf("unknown mark %.40q", name)
		}
		marks |= 1 << bit
	}
	marks.Apply(t, e.Judge)
	return nil
}

// Seconds rounds only once, so that 1,566 ms prints as 1.566.
func Seconds(d time.Duration) float64 { return float64(d) / 1e9 }

// Duration is the inverse of Seconds.
func Duration(seconds float64) time.Duration { return time.Duration(math.Round(seconds * 1e9)) }
