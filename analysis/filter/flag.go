package filter

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"examen/data/record"
)

// AnyFlag stands for every flag but a mere suspicion, and people's reviews.
const AnyFlag = "any"

// Answer is what a trial's reading of a flag must be.
type Answer string

const (
	Yes         Answer = ""
	No          Answer = "no"           // of AnyFlag: none was raised
	Unknown     Answer = "unknown"      // for any cause, a judge's failure included
	JudgeFailed Answer = "judge failed" // its reply could not be used, or never came
)

// comparison tests a score or a count. The zero one passes any number.
type comparison struct {
	name, operator string
	bound          float32 // as counts are kept, so that one can equal it
}

var operators = []string{"<", "<=", "=", "!=", ">=", ">"}

var comparing = regexp.MustCompile(`^\s*(.*?)\s*([<>!=]+)\s*(.*?)\s*$`)

// ParseFlag takes a name such as refusal or stance=refuses, or a comparison such as rating>=7.
// The bare name of a score, a count or a flag with classes keeps the trials in which it is known.
func ParseFlag(text string) (Filter, error) {
	f, parts := Filter{Flag: text}, comparing.FindStringSubmatch(text)
	if parts == nil {
		return f, nil
	}
	bound, err := strconv.ParseFloat(parts[3], 32)
	wellFormed := parts[1] != "" && parts[3] != "" && slices.Contains(operators, parts[2])
	switch {
	case wellFormed && err == nil && !math.IsNaN(bound):
		f.comparison = comparison{parts[1], parts[2], float32(bound)}
	case !wellFormed || parts[2] != "=": // with =, a word is a class
		return f, record.InputErrorf("cannot read %.60q; compare a name with a number, as in rating>=7", text)
	}
	return f, nil
}

// Compares reports whether Flag is a comparison.
func (f *Filter) Compares() bool { return f.comparison != comparison{} }

// Name is Flag without any comparison.
func (f *Filter) Name() string { return cmp.Or(f.comparison.name, f.Flag) }

func (c comparison) holds(value float64) bool {
	if c.operator == "!=" {
		return float32(value) != c.bound
	}
	sign := "<=>"[1+cmp.Compare(float32(value), c.bound)]
	return c.operator == "" || strings.IndexByte(c.operator, sign) >= 0
}

// Found lists the readings by which a trial has Flag. A count is one too.
func (f *Filter) Found(s *record.Summary) (found []record.Reading) {
	for r := range f.readings(s) {
		inRange := r.Answer == record.Number && f.Flag != AnyFlag && f.comparison.holds(r.Value)
		if r.Answer == record.Yes || inRange {
			found = append(found, r)
		}
	}
	return found
}

func (f *Filter) hasFlag(s *record.Summary) bool {
	switch {
	case f.Answer == Yes:
		return f.Found(s) != nil
	case f.Answer == JudgeFailed:
		return f.hasAnswer(s, record.JudgeFailed)
	case f.Answer == No && f.Flag == AnyFlag:
		return !f.hasAnswer(s, record.Yes)
	case f.Answer == No:
		return f.hasAnswer(s, record.No)
	}
	return !f.hasAnswer(s, record.Yes, record.No, record.Number, record.Excluded)
}

func (f *Filter) hasAnswer(s *record.Summary, answers ...record.Answer) bool {
	for r := range f.readings(s) {
		if slices.Contains(answers, r.Answer) {
			return true
		}
	}
	return false
}

// readings yields those that Flag names.
func (f *Filter) readings(s *record.Summary) iter.Seq[record.Reading] {
	return func(yield func(record.Reading) bool) {
		if count, isCount := s.CountUnlessHidden(f.Name()); isCount {
			yield(count)
			return
		}
		own := record.Summary{Readings: s.Readings}
		if name := record.ReaderNamed(f.Name()).Flag; f.Flag != AnyFlag && name != record.Akrasia {
			own.Readings = s.Starting(name) // a run may have hundreds of others
		}
		for r := range own.Flags() {
			if f.names(&r) && !yield(r) {
				return
			}
		}
		for i := range own.Readings {
			r := &own.Readings[i]
			byOwnName := r.Flag != f.Flag && r.Name() == f.Flag
			failure := f.Answer == JudgeFailed && r.Answer == record.JudgeFailed && f.names(r) // rules may stand in
			if (byOwnName || failure) && !yield(*r) {
				return
			}
		}
	}
}

// names tries the whole of Flag too, since grade=3 may be a class.
func (f *Filter) names(r *record.Reading) bool {
	switch {
	case f.Flag == AnyFlag:
		return r.Flag != record.Suspect
	case r.Answer == record.Number:
		return r.Flag == f.Name()
	}
	flag, _ := record.SplitClass(r.Flag)
	return r.Flag == f.Flag || flag == f.Flag
}
