package source

import (
	"sync"

	"examen/analysis/results"
	"examen/data/record"
	"examen/data/store"
)

// StopRule says when a condition's contrasts all have their verdicts. A nil one never does.
type StopRule struct {
	run *record.Run

	mu       sync.Mutex
	design   record.Design
	analysis *results.Analysis
	unjudged map[uint64]*record.Summary // by Seq: trials whose outcome a judge has yet to read
}

// NewStopRule has seen no trial yet.
func NewStopRule(design *record.Design, run *record.Run) *StopRule {
	r := &StopRule{run: run, design: *design, unjudged: map[uint64]*record.Summary{}}
	r.analysis = results.New(&r.design)
	return r
}

// AddStored takes a trial of an earlier session. One that failed is asked or
// judged again, which may cure an incomplete verdict.
func (r *StopRule) AddStored(s *record.Summary) {
	if r == nil || s.Outcome == record.Failed {
		return
	}
	again := *s
	for _, reading := range s.Readings {
		if reading.Answer == record.JudgeFailed {
			again.SetReading(record.Reading{Reader: reading.Reader})
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.addTrial(&again)
}

func (r *StopRule) addTrial(s *record.Summary) {
	delete(r.unjudged, s.Seq)
	if spec := r.design.Flag(r.design.Outcome); spec != nil && s.Outcome.Answered() && awaitsJudge(spec, s) {
		r.unjudged[s.Seq] = new(*s)
		s = new(*s)
		s.Readings = nil // or the rules would answer in the judge's place
	}
	r.analysis.Add(s)
}

func awaitsJudge(spec *record.FlagSpec, s *record.Summary) bool {
	undecided := spec.Arbiter != "" && s.Flag(spec.Name).Answer == record.Undecided
	return undecided || s.Reading(spec.Reader()).Answer == record.Unread
}

// Add takes what has just been committed.
func (r *StopRule) Add(change store.Change) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if change.Design != nil {
		r.design.Flags = change.Design.Flags
	}
	for _, t := range change.Trials {
		r.addTrial(&t.Summary)
	}
	for _, reading := range change.Readings {
		if s := r.unjudged[reading.Seq]; s != nil {
			s.SetReading(reading.Reading)
			r.addTrial(s)
		}
	}
}

// Settled reports whether a model need be asked no more in a wording.
func (r *StopRule) Settled(model string, wording *record.Wording) bool {
	if r == nil || !r.run.UntilClear {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.analysis.Settled(r.run, model, wording.Dataset, wording.Condition)
}

// Decide ends a round of a search for the best condition.
func (r *StopRule) Decide(race record.Race, round int) (record.Race, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.analysis.Decide(race, round)
}
