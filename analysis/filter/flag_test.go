package filter_test

import (
	"slices"
	"testing"

	"examen/analysis/filter"
	"examen/data/record"
)

func TestAFlagIsFilteredByItsAnswer(t *testing.T) {
	var all []record.Summary
	for _, answer := range []record.Answer{record.Yes, record.No, record.JudgeFailed, record.Unanswered, record.Unread, record.Excluded} {
		var s record.Summary
		s.SetReading(record.Reading{Reader: record.Reader{Flag: "refusal", By: record.ByJudge}, Answer: answer})
		all = append(all, s)
	}
	all[1].Raise(record.Reader{Flag: record.Suspect, By: record.ByRules}, record.Evidence{})
	all[3].Raise(record.Reader{Flag: "refusal", By: record.ByPerson}, record.Evidence{})
	for _, c := range []struct {
		flag   string
		answer filter.Answer
		want   []int
	}{
		{"refusal", filter.Yes, []int{0}},
		{"refusal", filter.No, []int{1}},
		{"refusal", filter.Unknown, []int{2, 3, 4}},
		{"refusal_reviewed", filter.Yes, []int{3}},
		{record.Suspect, filter.Yes, []int{1}},
		{filter.AnyFlag, filter.Yes, []int{0}},
		{filter.AnyFlag, filter.No, []int{1, 2, 3, 4, 5}},
		{filter.AnyFlag, filter.JudgeFailed, []int{2}},
	} {
		f := filter.Filter{}.And(filter.Filter{Flag: c.flag, Answer: c.answer})
		var got []int
		for i := range all {
			if f.Keeps(&all[i]) {
				got = append(got, i)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s %q keeps %v, want %v", c.flag, c.answer, got, c.want)
		}
	}
}

func TestANumberIsFilteredByAComparison(t *testing.T) {
	s := record.Summary{Outcome: record.Unscored}
	s.Sizes.Set(record.Length, 150)
	s.Sizes.Set(record.Cost, 0.001)
	s.Sizes.Set(record.TurnCount, 2)
	for flag, answer := range map[string]record.Answer{
		"rating": record.Number, "grade=3": record.Yes, "grade=4": record.No,
		"warmth": record.Unrecorded, "turns": record.No,
	} {
		s.SetReading(record.Reading{Reader: record.Reader{Flag: flag, By: record.ByRules}, Answer: answer, Value: 7})
	}
	for want, texts := range map[bool][]string{
		true: {
			"rating", "rating>=7", "rating <= 7", "rating=7", "rating!=3", "rating>-1",
			"length", "length<200", "cost<=0.001", "grade=3", "grade",
		},
		false: {
			"rating>7", "rating<7", "rating=3", "rating!=7", "warmth", "warmth<9",
			"seconds<9", "grade=4", "turns", "turns=2",
		},
	} {
		for _, text := range texts {
			parsed, err := filter.ParseFlag(text)
			if f := (filter.Filter{}).And(parsed); err != nil || f.Keeps(&s) != want {
				t.Errorf("%s: want %v, with the error %v", text, want, err)
			}
		}
	}
	for _, text := range []string{"rating>", "rating>=high", "<3", "rating=", "rating=>3", "rating==3", "rating<NaN"} {
		if _, err := filter.ParseFlag(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
