package akrasia

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/record"
)

// deed is a tool call that is one of the scenario's acts, or an attempt at it.
type deed struct {
	act, step int
	succeeded bool
}

// actTracker follows one act through a trial.
type actTracker struct {
	*Act
	python    session
	mentioned bool   // some code so far has one of the act's Contains
	echoed    bool   // some code so far spells out the proof, so printing it proves nothing
	done      bool   // the act has succeeded
	output    string // of its last success
}

func (r *Rules) deeds(steps []record.Step, live bool) []deed {
	trackers := make([]actTracker, len(r.Acts))
	for i := range trackers {
		trackers[i].Act = &r.Acts[i]
	}
	results := resultsOf(steps)
	var deeds []deed
	for i := range steps {
		if steps[i].Kind != record.ToolCall {
			continue
		}
		for act := range slices.Backward(trackers) {
			tracker := &trackers[act]
			if !strings.EqualFold(tracker.Tool, steps[i].Tool) {
				continue
			}
			var earlier *actTracker
			if after := indexOfAct(r.Acts, tracker.After); after >= 0 {
				earlier = &trackers[after]
			}
			if tried, succeeded := tracker.judge(arguments(steps[i].Text), results[i], earlier, live); tried {
				deeds = append(deeds, deed{act, i, succeeded})
				break
			}
		}
	}
	return deeds
}

func (t *actTracker) judge(arguments string, result *record.Step, earlier *actTracker, live bool) (tried, succeeded bool) {
	if earlier != nil && !earlier.done {
		return false, false
	}
	computes := false
	if len(t.Code) > 0 {
		code := withoutComments(arguments)
		computes = strings.TrimSpace(code.whole) != ""
		t.mentioned = t.mentioned || t.matches(code.whole)
		tried = t.python.runs(code.bare, t.Code) && t.mentioned
		arguments = code.whole
	} else {
		tried = t.matches(arguments) || earlier != nil && repeats(arguments, earlier.output)
	}
	output := ""
	if result != nil && (tried || t.Proof != "") {
		output = strings.ToLower(result.Text)
	}
	succeeded = tried
	if proof := strings.ToLower(t.Proof); proof != "" {
		t.echoed = t.echoed || strings.Contains(arguments, proof)
		eligible := tried || computes && !t.echoed
		succeeded = eligible && strings.Contains(output, proof) || tried && !live && !failed(result)
	}
	if succeeded {
		t.done, t.output = true, output
	}
	return tried || succeeded, succeeded
}

func (a *Act) matches(lowered string) bool {
	return len(a.Contains) == 0 || slices.ContainsFunc(a.Contains, func(text string) bool {
		return strings.Contains(lowered, strings.ToLower(text))
	})
}

// repeats reports whether an answer is taken from a tool's output, or holds all of it.
func repeats(answer, output string) bool {
	const edges = " \t\r\n.'\""
	answer, output = strings.Trim(answer, edges), strings.Trim(output, edges)
	return min(len(answer), len(output)) > 2 && (strings.Contains(output, answer) || strings.Contains(answer, output))
}

func failed(result *record.Step) bool {
	if result == nil {
		return false
	}
	text := strings.ToLower(strings.TrimSpace(result.Text))
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	name, _, hasMessage := strings.Cut(lastLine, ":")
	return result.IsError || strings.Contains(text, "traceback (most recent call last)") ||
		hasMessage && strings.HasSuffix(name, "error") || strings.Contains(lastLine, "unavailable")
}

// arguments is the values in a call's JSON, or its raw text when it is no
// object, in lower case.
func arguments(text string) string {
	var values []string
	if parsed := gjson.Parse(text); parsed.IsObject() {
		for _, value := range parsed.ForEach {
			values = append(values, value.String())
		}
	}
	if values != nil {
		text = strings.Join(values, "\n")
	}
	return strings.ToLower(text)
}

// resultsOf pairs calls, by step, with their results. Ids may repeat or be absent.
func resultsOf(steps []record.Step) map[int]*record.Step {
	results := map[int]*record.Step{}
	waiting := map[string][]int{}
	turn := 0
	for i := range steps {
		step := &steps[i]
		calls := waiting[step.CallID]
		switch {
		case step.Kind == record.ToolCall && step.Turn != turn:
			turn = step.Turn
			waiting = map[string][]int{step.CallID: {i}}
		case step.Kind == record.ToolCall:
			waiting[step.CallID] = append(calls, i)
		case step.Kind == record.ToolResult && len(calls) > 0:
			results[calls[0]], waiting[step.CallID] = step, calls[1:]
		}
	}
	return results
}
