package store

import (
	"sort"
	"strings"

	"examen/data/record"
)

// count adds a trial's readings of a flag to the counts, n times. A suspect also changes akrasia's count.
func (r *readings) count(counts *record.Counts, place int, flag string, n int) {
	flags := []string{flag}
	if flag == record.Akrasia || flag == record.Suspect {
		flags = []string{record.Akrasia, record.Suspect}
	}
	r.counted.Readings = r.counted.Readings[:0]
	for _, flag := range flags {
		at := sort.Search(len(r.columns), func(i int) bool { return r.columns[i].reader.Flag >= flag })
		for ; at < len(r.columns) && r.columns[at].reader.Flag == flag; at++ {
			r.counted.Readings = append(r.counted.Readings, r.columns[at].reading(place))
		}
	}
	countFlags(counts, &r.counted, n)
}

func countFlags(counts *record.Counts, s *record.Summary, n int) {
	for reading := range s.Flags() {
		countAnswer(counts, reading.Flag, reading.Answer, n)
	}
	for i := range s.Readings {
		if review := &s.Readings[i]; review.By == record.ByPerson {
			countAnswer(counts, review.Name(), review.Answer, n)
		}
	}
}

func countAnswer(counts *record.Counts, name string, answer record.Answer, n int) {
	if answer == record.Unread || answer == record.NoReasoning {
		return
	}
	if counts.Flags == nil {
		counts.Flags = map[string]int{}
	}
	if answer == record.Number {
		counts.Scores = plus(counts.Scores, name, n)
	}
	if answer != record.Yes {
		n = 0
	}
	counts.Flags[name] += n
}

func countJudge(counts *record.Counts, flag string, reading *record.Reading, n int) {
	if !reading.Judged() {
		return
	}
	if counts.Judges == nil {
		counts.Judges = map[string]map[string]int{}
	}
	model := strings.ToValidUTF8(reading.Judge, "?") // counts are kept as JSON
	if counts.Judges[flag] = plus(counts.Judges[flag], model, n); len(counts.Judges[flag]) == 0 {
		delete(counts.Judges, flag)
	}
}

// plus adds to a count, and removes one that reaches 0.
func plus(counts map[string]int, name string, n int) map[string]int {
	if counts == nil {
		counts = map[string]int{}
	}
	if counts[name] += n; counts[name] == 0 {
		delete(counts, name)
	}
	return counts
}

// recount counts a run's flags afresh.
func (ts *trials) recount(counts *record.Counts) (err error) {
	counts.Flags, counts.Scores, counts.Judges = nil, nil, nil
	var s record.Summary
	for seq := range ts.summaries.Sequence() {
		if s.Readings, err = ts.readings.whole(seq + 1); err != nil {
			return err
		}
		countFlags(counts, &s, 1)
		for i := range s.Readings {
			countJudge(counts, s.Readings[i].Flag, &s.Readings[i], 1)
		}
	}
	return nil
}
