package transcript

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"examen/data/format1"
	"examen/data/internal/loosejson"
	"examen/data/record"
)

// extras are what an export needs in order to come back whole. They stand
// under one key, so that they meet no key of anyone else's.
type extras struct {
	Simulated   bool        `json:"simulated,omitzero"`
	Rank        *int        `json:"rank,omitzero"`
	Orders      count       `json:"orders,omitzero"`
	Shuffled    bool        `json:"shuffled,omitzero"`
	Pinned      bool        `json:"pinned,omitzero"`
	Outcome     string      `json:"outcome,omitzero"` // when it does not follow from the answer
	AnswerGiven bool        `json:"answer_given,omitzero"`
	Reader      int         `json:"reader,omitzero"`
	LogOdds     *float64    `json:"log_odds,omitzero"`
	Mask        record.Mask `json:"mask,omitzero"`
	Pair        count       `json:"pair,omitzero"`
	// Readings are those that the line's flags and reviews do not say all about.
	Readings loosejson.List[reading] `json:"readings,omitzero"`
	// Format 1 had these in place of readings.
	Marks loosejson.List[string] `json:"marks,omitzero"`
	Judge string                 `json:"judge,omitzero"`

	Ending       record.Ending      `json:"ending,omitzero"`
	Stop         string             `json:"stop,omitzero"`
	ModelVersion string             `json:"model_version,omitzero"`
	Started      time.Time          `json:"started,omitzero"`
	Seconds      float64            `json:"seconds,omitzero"`
	Retries      int                `json:"retries,omitzero"`
	Usage        usage              `json:"usage,omitzero"`
	CostUSD      *float64           `json:"cost_usd,omitzero"`
	Counts       map[string]float32 `json:"counts,omitzero"` // for people; an import counts again

	Steps loosejson.List[stepNote] `json:"steps,omitzero"`

	Analysis *record.Analysis `json:"analysis,omitzero"`
}

// usage is record.Usage with the tags that this encoder needs to omit a 0.
type usage struct {
	Input      int64 `json:"input,omitzero"`
	CacheRead  int64 `json:"cache_read,omitzero"`
	CacheWrite int64 `json:"cache_write,omitzero"`
	Output     int64 `json:"output,omitzero"`
	Reasoning  int64 `json:"reasoning,omitzero"`
}

type reading struct {
	Flag   string        `json:"flag"`
	By     record.Source `json:"by"`
	Answer record.Answer `json:"answer"`
	Judge  string        `json:"judge,omitzero"`
	Digest string        `json:"digest,omitzero"`
	Note   string        `json:"note,omitzero"`
}

func extrasOf(t *record.Trial) *extras {
	e := &extras{
		Simulated: record.Simulated(t.Model), Orders: count(t.Orders), Shuffled: t.Shuffled, AnswerGiven: t.AnswerGiven,
		Reader: t.Reader, Pinned: t.Pinned, Ending: t.Ending, Stop: t.Stop, ModelVersion: t.ModelVersion, Started: t.Started.UTC(),
		Seconds: Seconds(t.Duration), Retries: t.Retries, Usage: usage(t.Usage), Steps: notesOf(t.Steps), Analysis: t.Analysis,
		Mask: t.Mask, Pair: count(t.Pair),
	}
	if t.Rank != NoRank {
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
		if r.By != record.ByPerson && (!r.Found() || r.Judge+r.Note != "") {
			e.Readings = append(e.Readings, reading{r.Flag, r.By, r.Answer, r.Judge, r.Digest, r.Note})
		}
	}
	return e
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
	t.Orders, t.Shuffled, t.Mask, t.Pair = int(e.Orders), e.Shuffled, e.Mask, int(e.Pair)
	if e.LogOdds != nil {
		t.LogOdds, t.HasLogOdds = *e.LogOdds, true
	}
	if e.CostUSD != nil {
		t.CostUSD, t.Priced = *e.CostUSD, true
	}
	t.Stop, t.ModelVersion, t.Analysis = e.Stop, e.ModelVersion, e.Analysis
	t.Pinned, t.Ending = e.Pinned, cmp.Or(e.Ending, record.EndingOfStop(e.Stop))
	t.Started, t.Duration, t.Retries, t.Usage = e.Started, Duration(e.Seconds), e.Retries, record.Usage(e.Usage)
	if e.Rank != nil {
		if t.Rank = *e.Rank; t.Rank < 0 || t.Rank > math.MaxInt32 {
			return fmt.Errorf("rank %d is out of range", t.Rank)
		}
	}
	for _, r := range e.Readings {
		if r.Answer == record.Number { // until its entry in the line's flags gives the value
			r.Answer = record.Unrecorded
		}
		details := record.Details{Judge: r.Judge, Digest: r.Digest, Note: r.Note}
		t.SetReading(record.Reading{Reader: record.Reader{Flag: r.Flag, By: r.By}, Answer: r.Answer, Details: details})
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
	t.AnswerGiven = e.AnswerGiven && !answerRemoved
	if !answerRemoved {
		t.Reader = e.Reader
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
