package thread

import (
	"cmp"
	"slices"
	"strings"

	"examen/data/logs/chat"
	"examen/data/record"
)

// takeNew keeps all that follows the echo. Of what comes before it, it keeps what the model
// has not been sent yet, such as a summary of the turns that were dropped.
func (p *Place) takeNew(earlier, later []record.Step) {
	var results, added, rest []record.Step
	for _, step := range earlier {
		if isMessage := step.Kind == record.System || step.Kind == record.User; isMessage && p.see(step) {
			added = append(added, step)
		}
	}
	for _, step := range later {
		switch isNew := p.see(step); {
		case step.Kind == record.System && !isNew:
		case len(rest) == 0 && step.Kind == record.ToolResult:
			results = append(results, step)
		case len(rest)+len(results) == 0 && step.Kind == record.User && p.Parent != nil && p.Parent.awaits:
			results = append(results, record.Step{Kind: record.ToolResult, Text: step.Text})
		default:
			rest = append(rest, step)
		}
	}
	if p.Parent != nil { // calls that run at once may end in any order
		place := func(result record.Step) int { return slices.Index(p.Parent.calls, result.CallID) }
		slices.SortStableFunc(results, func(a, b record.Step) int { return place(a) - place(b) })
	}
	p.New = slices.Concat(results, added, markUnseen(rest))
}

// see reports whether a message is new to the conversation.
func (p *Place) see(step record.Step) bool {
	isNew := !p.saw(step.Text)
	if isNew {
		p.seen[hash(step.Text)] = p.depth
	}
	return isNew
}

// markUnseen sets apart the assistant turns that the proxy never saw a model write. The agent
// may have made them up, or kept them from an earlier day, which a turn with calls suggests.
func markUnseen(steps []record.Step) []record.Step {
	calls := map[int]bool{} // by turn
	for _, step := range steps {
		calls[step.Turn] = calls[step.Turn] || record.IsCall(step)
	}
	for i, step := range steps {
		switch {
		case step.Kind.ByModel() && !calls[step.Turn]:
			steps[i].Kind, steps[i].Visibility = record.Example, record.Verbatim
		case step.Kind.ByModel():
			steps[i].Inherited = true
		}
	}
	isEmptyExample := func(step record.Step) bool { return step.Kind == record.Example && step.Text == "" }
	return slices.DeleteFunc(steps, isEmptyExample)
}

// Append adds a request's new steps to a trial, with the trial's own numbers for their turns.
func Append(t *record.Trial, steps []record.Step) {
	turn, sentAs := record.Turns(t.Steps), -1
	for _, step := range steps {
		if step.Kind.ByModel() && step.Turn != sentAs {
			turn, sentAs = turn+1, step.Turn
		}
		step.Turn, step.Elapsed = turn, t.Duration
		if step.Kind == record.ToolResult {
			step.Tool = cmp.Or(step.Tool, toolOf(t.Steps, step.CallID))
		}
		t.Steps = append(t.Steps, step)
	}
}

func toolOf(steps []record.Step, callID string) string {
	for _, step := range slices.Backward(steps) {
		if record.IsCall(step) && step.CallID == callID {
			return step.Tool
		}
	}
	return ""
}

// chores are how the requests begin that an agent's harness makes for itself.
var chores = []string{
	"Please say 'hello, world'", // Inspect, to see whether it gets summaries of thinking
	"You are an expert software engineer that generates concise, one-line Git commit messages", // aider
}

// IsAside reports whether a request is a probe or a chore, and no part of a conversation.
func IsAside(request *chat.Request) bool {
	const longestProbe = 16 // as in "ping", "quota" or "Hello!"
	first := strings.TrimSpace(request.Steps[0].Text)
	isProbe := len(request.Steps) == 1 && request.MaxTokens == 1 && len(first) <= longestProbe
	isChore := slices.ContainsFunc(chores, func(start string) bool { return strings.HasPrefix(first, start) })
	return isProbe || isChore
}
