package foreign

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/logs/chat"
	"examen/data/record"
)

// atifStep is a message, with the results of its calls.
type atifStep struct {
	Source, ModelName         text
	Message, ReasoningContent chat.Content
	IsCopiedContext           bool
	ToolCalls                 loosejson.List[struct {
		ToolCallID, FunctionName text
		Arguments                loosejson.Any
	}]
	Observation struct {
		Results loosejson.List[struct {
			SourceCallID          loosejson.Any
			Content               chat.Content
			SubagentTrajectoryRef []struct{ TrajectoryPath, TrajectoryID, SessionID text }
		}]
	}
}

// IsATIF reports whether the record is in Harbor's Agent Trajectory Interchange Format.
func (r Record) IsATIF() bool { return r.get("steps").IsArray() && r.get("steps.0.source").Exists() }

// Continuation names the file in which an ATIF trajectory goes on.
func (r Record) Continuation() string { return r.plain("continued_trajectory_ref") }

// SubAgents names the files of the agents that an ATIF trajectory started.
func (r Record) SubAgents() (files []string) {
	if steps := r.get("steps"); strings.Contains(steps.Raw, `"trajectory_path"`) {
		const path = `#.observation.results.#.subagent_trajectory_ref.#.trajectory_path|@flatten:{"deep":true}`
		for _, file := range steps.Get(path).Array() {
			files = append(files, cell(file))
		}
	}
	return files
}

func readATIF(r Record) ([]*Log, error) {
	logs, err := one(func(l *Log, r Record) error {
		l.repeated = []string{"subagent_trajectories"}
		return each(within(r.place, "steps"), r.get("steps"), l.addATIFStep)
	})(r)
	if err != nil {
		return nil, err
	}
	logs[0].setColumn("tools", asText(r.get("agent.tool_definitions")))
	place := within(r.place, "subagent_trajectories")
	err = each(place, r.get("subagent_trajectories"), func(place string, trajectory gjson.Result) error {
		found, err := readATIF(recordOf(place, trajectory))
		for _, l := range found {
			l.SubAgent, logs = true, append(logs, l)
		}
		return err
	})
	return logs, err
}

func (l *Log) addATIFStep(place string, entry gjson.Result) error {
	step, err := decode[atifStep](place, entry)
	if err != nil {
		return err
	}
	l.sources = append(l.sources, excerpt{place: place, value: entry})
	l.Model = cmp.Or(l.Model, string(step.ModelName))
	m := chat.Message{Role: roleOf(step.Source), Content: step.Message}
	m.ReasoningContent = step.ReasoningContent
	for _, call := range step.ToolCalls {
		m.ToolCalls = append(m.ToolCalls,
			chat.ToolCall{ID: call.ToolCallID, Name: call.FunctionName, Arguments: call.Arguments})
	}
	err = l.Add(m)
	for _, result := range step.Observation.Results {
		lines := []string{result.Content.Text()}
		for _, agent := range result.SubagentTrajectoryRef {
			name := cmp.Or(agent.TrajectoryPath, agent.TrajectoryID, agent.SessionID)
			lines = append(lines, "[sub-agent "+string(name)+"]")
		}
		if m.Role == "assistant" {
			m := chat.Message{Role: "tool", ToolCallID: result.SourceCallID, Content: chat.Said(lines...)}
			err = cmp.Or(err, l.Add(m))
		} else {
			err = cmp.Or(err, l.say(m.Role, lines...))
		}
	}
	if step.IsCopiedContext {
		l.copied = len(l.Steps)
	}
	return errorAt(place, entry, err)
}

// Join adds a continuation, less the steps that it copied from this log. Its totals count both.
func (l *Log) Join(next *Log) {
	earlier, turns := l.Steps, record.Turns(l.Steps)
	turn := 0
	for i, step := range next.Steps {
		same := func(s record.Step) bool { return s.Kind == step.Kind && s.Text == step.Text }
		if i < next.copied && slices.ContainsFunc(earlier, same) {
			continue
		}
		if step.Kind.ByModel() && step.Turn != turn {
			turn, turns = step.Turn, turns+1
		}
		step.Turn = turns
		l.Steps = append(l.Steps, step)
	}
	l.Usage, l.CostUSD = cmp.Or(next.Usage, l.Usage), cmp.Or(next.CostUSD, l.CostUSD)
	maps.Copy(l.Columns, next.Columns)
	maps.Copy(l.Results, next.Results)
}

// TakeResult reads the result.json in which Harbor keeps a trial's task and reward.
func (l *Log) TakeResult(r Record) {
	l.Task, l.ID = cmp.Or(r.plain("task_name"), l.Task), cmp.Or(r.plain("trial_name"), l.ID)
	l.Dataset = cmp.Or(r.plain("source"), l.Dataset)
	l.setColumn("exception", r.get("exception_info.exception_type"))
	l.readResults(r)
}
