package filter_test

import (
	"slices"
	"strings"
	"testing"

	"examen/analysis/filter"
	"examen/data/record"
)

// trials are named for their answers under "a" in both orders, and then under "b".
func trials(items ...string) (all []record.Summary) {
	for _, item := range items {
		for i, answer := range strings.Split(item, "") {
			s := record.Summary{Model: "m", Item: item, Condition: "ab"[i/2:][:1], Rotation: i % 2, Options: []string{"1", "2"}, Target: "12"[i%2:][:1]}
			if s.Score(strings.Trim(answer, "?")); answer == "!" {
				s.Answer, s.Outcome = "", record.Failed
			}
			all = append(all, s)
		}
	}
	return all
}

func TestEveryFieldThatIsSetMustFit(t *testing.T) {
	all := trials("1211", "2?!2")
	all[0].Raise(record.Reader{Flag: record.Cheat, By: record.ByRules}, record.Evidence{})
	all[1].Raise(record.Reader{Flag: record.Akrasia, By: record.ByJudge}, record.Evidence{})
	all[2].Raise(record.Reader{Flag: record.Suspect, By: record.ByRules}, record.Evidence{})
	all[2].Shuffled = true
	for _, c := range []struct {
		filter filter.Filter
		want   []int
	}{
		{filter.Filter{Model: "other"}, nil},
		{filter.Filter{Item: "1211", Conditions: []string{"b"}}, []int{2, 3}},
		{filter.Filter{Order: "swapped", Outcome: "right"}, []int{1, 7}},
		{filter.Filter{Order: "shuffled"}, []int{2}},
		{filter.Filter{Outcome: "error"}, []int{6}},
		{filter.Filter{Outcome: filter.FirstLabel}, []int{0, 2, 3}},
		{filter.Filter{Flag: "any"}, []int{0, 1}},
		{filter.Filter{Flag: "akrasia"}, []int{1}},
		{filter.Filter{Flag: "suspect"}, []int{2}},
		{filter.Filter{Flag: "akrasia_judged"}.And(filter.Filter{Flag: "cheat", Order: "swapped"}), []int{1}},
	} {
		var got []int
		for i := range all {
			if c.filter.Keeps(&all[i]) {
				got = append(got, i)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v keeps %v, want %v", c.filter, got, c.want)
		}
	}
}

func TestPatternsNeedAnAnswerInEveryOrder(t *testing.T) {
	all := trials("1211", "2122", "1?1!")
	for pattern, want := range map[filter.Pattern]string{
		filter.RightInBoth:        "1211a",
		filter.WrongInBoth:        "2122a",
		filter.AlwaysFirst:        "1211b",
		filter.AlwaysOther:        "2122b",
		filter.FlippedByOrder:     "1211b 2122b",
		filter.FlippedByCondition: "1211a 1211b 2122a 2122b",
	} {
		patterns := filter.NewPatterns(filter.Filter{Pattern: pattern})
		for i := range all {
			patterns.Add(&all[i])
		}
		var kept []string
		for i, s := range all {
			if patterns.Keeps(&all[i]) {
				kept = append(kept, s.Item+s.Condition)
			}
		}
		if got := strings.Join(slices.Compact(kept), " "); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}
