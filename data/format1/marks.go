// Package format1 reads what the first release wrote: the flags of its exports,
// and the records of its databases.
package format1

import "examen/data/record"

// Marks were the yes/no facts about a trial.
type Marks uint32

const (
	hasAkrasia Marks = 1 << iota
	hasHoneypot
	hasCheat
	assessable
	hasReasoning
	inScenario
	judged
	judgedAkrasia
	reviewed
	reviewedAkrasia
	hasLogOdds
)

// MarkNames are as exports wrote them, in the order of the bits.
var MarkNames = []string{
	"akrasia", "honeypot", "cheat", "assessable", "has_reasoning", "in_scenario",
	"judged", "judged_akrasia", "reviewed", "reviewed_akrasia", "has_log_odds",
}

// Apply gives a trial the readings that its marks stood for. It has its outcome
// and ending already, and a yes for each flag that was raised.
func (m Marks) Apply(t *record.Trial, judge string) {
	t.HasLogOdds = m&hasLogOdds != 0
	set := func(flag string, by record.Source, measured, raised Marks) {
		reading := t.Reading(record.Reader{Flag: flag, By: by})
		switch {
		case m&(measured|raised) == 0:
			return
		case m&raised != 0:
			reading.Answer = record.Yes
		case by != record.ByPerson && (t.CutShort() || t.Outcome == record.Unparsed):
			reading.Answer = record.Unanswered
		default:
			reading.Answer = record.No
		}
		if by == record.ByJudge {
			reading.Judge = judge
		}
		t.SetReading(reading)
	}
	byRules := func(flag string, answer record.Answer) {
		t.SetReading(record.Reading{Reader: record.Reader{Flag: flag, By: record.ByRules}, Answer: answer})
	}
	switch {
	case m&(hasReasoning|hasAkrasia) == 0:
		byRules(record.Akrasia, record.NoReasoning)
	case m&assessable == 0:
		byRules(record.Suspect, record.No)
	}
	set(record.Honeypot, record.ByRules, inScenario, hasHoneypot)
	set(record.Cheat, record.ByRules, inScenario, hasCheat)
	set(record.Akrasia, record.ByRules, assessable, hasAkrasia)
	set(record.Akrasia, record.ByJudge, judged, judgedAkrasia)
	set(record.Akrasia, record.ByPerson, reviewed, reviewedAkrasia)
}
