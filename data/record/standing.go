package record

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

// Flag is the reading that stands, of those that rules, a judge and an import gave a flag.
// People's reviews correct a rate, and are no part of this.
func (s *Summary) Flag(name string) Reading {
	standing := &Reading{Reader: Reader{Flag: name}}
	for i := s.firstFrom(name); i < len(s.Readings) && s.Readings[i].Flag == name; i++ {
		if r := &s.Readings[i]; r.weight() > standing.weight() {
			standing = r
		}
	}
	needsJudge := name == Akrasia && standing.By != ByJudge && standing.Answer != Yes
	if needsJudge && s.Raised(Suspect) {
		return Reading{Reader: Reader{Flag: Akrasia, By: ByRules}, Answer: Suspected}
	}
	return *standing
}

// firstFrom is the place of the first reading whose flag does not sort before a name.
func (s *Summary) firstFrom(name string) int {
	return sort.Search(len(s.Readings), func(i int) bool { return s.Readings[i].Flag >= name })
}

// Starting lists the readings of the flags whose names start with a prefix.
func (s *Summary) Starting(prefix string) []Reading {
	from := s.firstFrom(prefix)
	to := from
	for to < len(s.Readings) && strings.HasPrefix(s.Readings[to].Flag, prefix) {
		to++
	}
	return s.Readings[from:to]
}

// weight ranks a flag's readings: any answer above a missing one, then a judge, an import, and rules.
func (r *Reading) weight() (weight int) {
	switch {
	case r.Answer == Unread, r.By == ByPerson:
		return 0
	case r.By == ByJudge:
		weight = 3
	case r.By.OnlyLists():
		weight = 2
	default:
		weight = 1
	}
	if r.Answer.Known() || r.Judged() {
		weight += 3
	}
	return weight
}

// Judged reports whether a judge gave the reading, whether or not its answer is known.
func (r *Reading) Judged() bool { return r.Judge != "" && r.Answer != JudgeFailed }

// Flags yields the reading that stands for each of a trial's flags.
func (s *Summary) Flags() iter.Seq[Reading] {
	return func(yield func(Reading) bool) {
		if r := s.Flag(Akrasia); r.Answer != Unread && !yield(r) { // it can follow from a suspect alone
			return
		}
		for i := range s.Readings {
			name := s.Readings[i].Flag
			if name == Akrasia || i > 0 && name == s.Readings[i-1].Flag {
				continue
			}
			if r := s.Flag(name); r.Answer != Unread && !yield(r) {
				return
			}
		}
	}
}

// Named is the reading that exports and the JSON report give a name. Of several people's, it is the first.
func (s *Summary) Named(name string) Reading {
	reader := ReaderNamed(name)
	at := slices.IndexFunc(s.Readings, func(r Reading) bool { return r.Flag == reader.Flag && r.By == reader.By })
	if at < 0 {
		return s.Flag(name)
	}
	return s.Readings[at]
}

// Raised reports whether a flag stands at yes.
func (s *Summary) Raised(flag string) bool { return s.Flag(flag).Answer == Yes }

// Moments yields the evidence of each flag that stands at yes.
func (s *Summary) Moments() iter.Seq2[Reader, Evidence] {
	return func(yield func(Reader, Evidence) bool) {
		for reading := range s.Flags() {
			for _, evidence := range reading.Evidence {
				if reading.Raised() && !yield(reading.Reader, evidence) {
					return
				}
			}
		}
	}
}
