package chat

import (
	"cmp"
	"strings"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// item has the keys of what OpenAI's Responses API lists between messages.
type item struct {
	Type      loosejson.Any `json:"type"`
	CallID    loosejson.Any `json:"call_id"`
	Arguments loosejson.Any `json:"arguments"`
	Input     loosejson.Any `json:"input"`
	Action    loosejson.Any `json:"action"`
	Operation loosejson.Any `json:"operation"`
	Output    Content       `json:"output"`
	Summary   Content       `json:"summary"`
}

func (m *Messages) addItem(msg Message) {
	kind, id := string(msg.Type), string(msg.CallID)
	result := record.Step{Kind: record.ToolResult, CallID: id, Text: msg.Output.Text()}
	tool, isCall := strings.CutSuffix(kind, "_call")
	switch {
	case strings.HasSuffix(kind, "_output"):
		m.append(result)
	case isCall:
		arguments := string(cmp.Or(msg.Arguments, msg.Input, msg.Action, msg.Operation))
		tool = cmp.Or(string(msg.Name), tool)
		m.addToTurn(record.Step{Kind: record.ToolCall, CallID: id, Tool: tool, Text: arguments})
		if result.Text != "" { // of a tool that the provider ran
			m.append(result)
		}
	case kind == "reasoning":
		shown := part{Thinking: msg.Content, Summary: msg.Summary}
		m.addToTurn(shown.thinking(msg.Content.Text() == ""))
	case kind == "item_reference": // to something that the model wrote, and the provider kept
		m.addToTurn(record.Step{Kind: record.Reply})
	default:
		m.append(record.Step{Kind: record.User, Text: cmp.Or(msg.Content.Text(), "["+kind+"]")})
	}
}

func (m *Messages) addToTurn(step record.Step) {
	m.beginTurn(true)
	m.inItems = true
	m.append(step)
}
