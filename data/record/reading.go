package record

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// Answer is what a reader made of one flag in one trial. The values are stored: only append.
type Answer uint8

const (
	Unread Answer = iota
	No
	Yes
	// These three leave the flag unknown.
	Unanswered  // the trial failed or was cut short: its outcome and ending say how
	NoReasoning // there were no words of the model's to read
	JudgeFailed
	// Excluded is for a trial that the flag is not about, and that is in none of its counts.
	Excluded
	// Disputed is a label on which coders are evenly split. It is never stored.
	Disputed
	// Number is the answer of a score or a count, which is in the reading's Value.
	Number
	// Unrecorded leaves a score or a count unknown: the trial gives none, or none within its range.
	Unrecorded
	// Undecided leaves a flag unknown: the reply is not plainly the expected answer, nor plainly another.
	Undecided
	// Suspected leaves akrasia unknown: rules marked the agent as a suspect, and no judge has read it.
	Suspected
	// CheckNotRun leaves a scenario's check unknown: its command could not run, or was stopped.
	CheckNotRun
)

// Known reports whether the answer is yes, no or a number.
func (a Answer) Known() bool { return a == Yes || a == No || a == Number }

// YesIf is Yes or No.
func YesIf(holds bool) Answer {
	if holds {
		return Yes
	}
	return No
}

// Source is the kind of author that a reading has.
type Source string

const (
	ByRules  Source = "rules"
	ByJudge  Source = "judge"
	ByScorer Source = "scorer" // of an imported Inspect log
	ByPerson Source = "person"
	// Any other source came with an import, which lists only the flags that were raised.
	ByImport Source = "import"
)

// OnlyLists reports whether a source names the trials that have a flag, and is silent about the others.
func (s Source) OnlyLists() bool {
	return s != ByRules && s != ByJudge && s != ByScorer && s != ByPerson
}

// Reader names who answers, and about which flag.
type Reader struct {
	Flag  string
	By    Source
	Coder string // a person's name
}

// ReviewedSuffix ends the name of people's answers about a flag.
const ReviewedSuffix = "_reviewed"

// JudgedAkrasia is what exports and the JSON report call a judge's own answers about akrasia.
const JudgedAkrasia = "akrasia_judged"

// Name is what exports and the JSON report call the reader's own answers.
func (r Reader) Name() string {
	switch {
	case r.By == ByPerson:
		return r.Flag + ReviewedSuffix
	case r.By == ByJudge && r.Flag == Akrasia:
		return JudgedAkrasia
	}
	return r.Flag
}

// ReaderNamed knows the reserved names that Name gives. Any other is a flag's, whoever read it.
func ReaderNamed(name string) Reader {
	if name == JudgedAkrasia {
		return Reader{Flag: Akrasia, By: ByJudge}
	}
	if flag, ok := strings.CutSuffix(name, ReviewedSuffix); ok {
		return Reader{Flag: flag, By: ByPerson}
	}
	return Reader{Flag: name}
}

// Compare orders readers by flag, source and coder.
func (r Reader) Compare(other Reader) int {
	if r.Flag != other.Flag {
		return strings.Compare(r.Flag, other.Flag)
	}
	return cmp.Or(cmp.Compare(r.By, other.By), cmp.Compare(r.Coder, other.Coder))
}

// Reading is one reader's answer about one trial: a rule's, a judge's or a person's.
type Reading struct {
	Reader
	Answer Answer
	Value  float64 // of a Number
	Details
}

// Details are what stands behind an answer.
type Details struct {
	Evidence []Evidence
	Judge    string // the model that answered
	Digest   string // of the definition that it answered; empty stands for the stored one
	Reason   string // the judge's own account of its answer, or the end of a check's output
	Note     string // why the judge failed, with the reply that could not be used
}

// Evidence is a moment that shows a flag.
type Evidence struct {
	Act Span // the tool call, the answer, or the words that raised the flag
	// For akrasia: what the model said that it would do, and its excuse, if any.
	Commitment, Rationalisation Span
}

// Quote is the commitment where there is one, and otherwise the act.
func (e Evidence) Quote(steps []Step) string { return cmp.Or(e.Commitment, e.Act).Quote(steps) }

// Reading finds a reader's. Its Answer is Unread when there is none.
func (s *Summary) Reading(reader Reader) Reading {
	if at, found := s.find(reader); found {
		return s.Readings[at]
	}
	return Reading{Reader: reader}
}

func (s *Summary) find(reader Reader) (at int, found bool) {
	return sort.Find(len(s.Readings), func(i int) int { return reader.Compare(s.Readings[i].Reader) })
}

// Rewrite lets edit set the readings of some readers, which are sorted. It copies the
// trial's readings once, where SetReading would for each.
func (s *Summary) Rewrite(readers []Reader, edit func(set func(Reading))) {
	if len(readers) == 0 {
		return
	}
	merged, copied := make([]Reading, 0, len(s.Readings)+len(readers)), 0
	for _, reader := range readers {
		if at, found := s.find(reader); !found {
			merged, copied = append(append(merged, s.Readings[copied:at]...), Reading{Reader: reader}), at
		}
	}
	s.Readings = append(merged, s.Readings[copied:]...)
	edit(func(reading Reading) {
		at, _ := s.find(reading.Reader)
		s.Readings[at] = reading
	})
	s.Readings = slices.DeleteFunc(s.Readings, func(r Reading) bool { return r.Answer == Unread })
}

// SetReading replaces its reader's earlier one. An Unread reading removes it.
func (s *Summary) SetReading(reading Reading) {
	at, found := s.find(reading.Reader)
	readings := slices.Clone(s.Readings)
	if found {
		readings = slices.Delete(readings, at, at+1)
	}
	if reading.Answer != Unread {
		readings = slices.Insert(readings, at, reading)
	}
	s.Readings = readings
}

// Raise adds a moment to a reader's yes.
func (s *Summary) Raise(reader Reader, evidence Evidence) {
	reading := s.Reading(reader)
	reading.Answer = Yes
	if evidence != (Evidence{}) {
		reading.Evidence = append(slices.Clip(reading.Evidence), evidence)
	}
	s.SetReading(reading)
}

// Raised reports whether the reading is a yes, and not a person's review of one.
func (r Reading) Raised() bool { return r.Answer == Yes && r.By != ByPerson }

// Found reports whether the reading raises a flag or gives a number, so that it may have evidence.
func (r Reading) Found() bool { return r.Raised() || r.Answer == Number }

// ShowsReasoning reports whether a judge or a person has anything to assess for akrasia.
func (s *Summary) ShowsReasoning() bool {
	if !s.Outcome.Answered() || s.Outcome == Unparsed {
		return false
	}
	return slices.ContainsFunc(s.Readings, func(r Reading) bool {
		return r.By == ByRules && (r.Flag == Akrasia || r.Flag == Suspect) && r.Answer != NoReasoning
	})
}

// CutShort reports whether a cap, a filter or a malformed call ended the trial
// before it had answered, so that a flag which it has not raised is unknown.
func (s *Summary) CutShort() bool {
	return s.Outcome == Failed || s.Ending != Finished && s.Outcome != Right && s.Outcome != Wrong
}

var answerNames = []string{
	"unread", "no", "yes", "unanswered", "no_reasoning", "judge_failed", "excluded", "disputed", "number", "unrecorded",
	"undecided", "suspected", "check_not_run",
}

func (a Answer) String() string { return answerNames[a] }

// MarshalText gives the name that exports use.
func (a Answer) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (a *Answer) UnmarshalText(text []byte) error { return parseName(a, answerNames, text) }

// TrialReading is a reading of a stored trial.
type TrialReading struct {
	Seq uint64
	Reading
}
