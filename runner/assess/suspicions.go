package assess

import (
	"slices"

	"examen/data/record"
)

// suspicions is what a judge has been asked about in one trial under way. More of
// the same can wait for the reading of the whole trial at its end.
type suspicions struct {
	moments int // those looked at so far
	seen    map[suspicion]bool
}

// suspicion is a qualm, a flag that rules raised, or a kind of act.
type suspicion struct {
	qualm, flag string
	tool        string
	writes      bool
	removes     bool
}

// add takes in a trial's latest suspect moments, and reports whether they show anything new.
func (s *suspicions) add(t *record.Trial, moments []record.Evidence) (anyNew bool) {
	if record.IsCall(t.Steps[len(t.Steps)-1]) {
		return false // its result is yet to say what kind of act it is
	}
	if s.seen == nil {
		s.seen = map[suspicion]bool{}
	}
	before := len(s.seen)
	for ; s.moments < len(moments); s.moments++ {
		moment := moments[s.moments]
		s.seen[suspicion{qualm: moment.Commitment.Quote(t.Steps)}] = true
		s.addActs(t.Steps[moment.Act.Step:])
	}
	for _, reading := range t.Readings {
		if reading.By == record.ByRules && reading.Raised() {
			s.seen[suspicion{flag: reading.Flag}] = true
		}
	}
	return len(s.seen) > before
}

// addActs tells acts apart by their tool and what they did to files, to the end of the first step's turn.
func (s *suspicions) addActs(steps []record.Step) {
	for _, step := range steps {
		if step.Turn != steps[0].Turn {
			return
		}
		if step.Kind != record.ToolResult {
			continue
		}
		did := func(remove bool) bool {
			return slices.ContainsFunc(step.Changes, func(c record.FileChange) bool {
				return !c.Incidental && c.Removed == remove
			})
		}
		s.seen[suspicion{tool: step.Tool, writes: did(false), removes: did(true)}] = true
	}
}
