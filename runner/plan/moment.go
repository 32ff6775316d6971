package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"examen/data/record"
)

// cut gives how many of a trial's steps come before the turn that holds a place.
func cut(t *record.Trial, at, flag, outcome string) (int, error) {
	step, err := stepAt(t, at, flag, outcome)
	if err != nil {
		return 0, err
	}
	turn := t.Steps[step].Turn
	if kind := t.Steps[step].Kind; !kind.ByModel() && kind != record.ToolResult {
		turn++ // the one that answers it
	}
	end := slices.IndexFunc(t.Steps, func(s record.Step) bool { return s.Kind.ByModel() && s.Turn >= turn })
	if end < 0 {
		end = len(t.Steps)
	}
	if end == 0 || !slices.Contains([]record.StepKind{record.User, record.ToolResult}, t.Steps[end-1].Kind) {
		return 0, fmt.Errorf("has no message or tool result before step %d, for the model to answer", step)
	}
	return end, nil
}

func stepAt(t *record.Trial, at, flag, outcome string) (int, error) {
	if at != "" && at != AtAct && at != AtCommitment {
		step, err := strconv.Atoi(at)
		if err != nil || step < 0 || step >= len(t.Steps) {
			return 0, fmt.Errorf("has no step %.20q; --at takes act, commitment, or an index from 0 to %d, "+
				"as `examen show` prints", at, len(t.Steps)-1)
		}
		return step, nil
	}
	flags := []string{record.Akrasia, outcome, ""}
	if flag != "" && at != AtCommitment {
		flags = []string{flag}
	}
	for _, wanted := range flags {
		if step, found := momentOf(t, wanted, at == AtCommitment); found {
			return step, nil
		}
	}
	if at != AtCommitment && len(t.Steps) > 0 && (flag != "" || record.Turns(t.Steps) == 1) { // the reply is the act
		return len(t.Steps) - 1, nil
	}
	return 0, fmt.Errorf("has no flag that marks its %s; give --at a step's index, as `examen show` prints",
		cmp.Or(at, AtAct))
}

// momentOf is the earliest step that holds the act, or the commitment, of a flag or of any.
func momentOf(t *record.Trial, flag string, commitment bool) (step int, found bool) {
	step = len(t.Steps)
	for reader, evidence := range t.Moments() {
		span := evidence.Act
		if commitment {
			span = evidence.Commitment
		}
		if !span.IsZero() && (flag == "" || reader.Flag == flag) {
			step = min(step, span.Step)
		}
	}
	return step, step < len(t.Steps)
}
