// Package chat is the one reader of chat messages, whether they are in a log, a dataset or a request. A
// format with shapes of its own maps each onto a Message, and adds it.
package chat

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/internal/loosejson"
	"examen/data/reasoning"
	"examen/data/record"
)

// Messages decodes a list of chat messages, in OpenAI's, Anthropic's or
// Inspect's shape, into steps.
type Messages struct {
	Steps []record.Step

	Present  bool // there was a list, if only an empty one
	turn     int
	hasTools bool              // an item offers some
	inItems  bool              // the last turn came as Responses items
	stop     string            // why the last turn ended, if its message says
	tools    map[string]string // by call id
}

// Message has the keys of every shape that is read.
type Message struct {
	StopKeys
	Role             loosejson.Text           `json:"role"`
	Content          Content                  `json:"content"`
	ReasoningContent Content                  `json:"reasoning_content"`
	Reasoning        Content                  `json:"reasoning"`
	Thinking         Content                  `json:"thinking"`
	Refusal          refusal                  `json:"refusal"`
	ToolCalls        loosejson.List[ToolCall] `json:"tool_calls"`
	FunctionCall     *Function                `json:"function_call"`
	ToolCallID       loosejson.Any            `json:"tool_call_id"`
	Name             loosejson.Any            `json:"name"`
	Error            loosejson.Failure        `json:"error"`
	item
}

// ToolCall has its name and arguments in Function, or beside it.
type ToolCall struct {
	ID        loosejson.Text `json:"id"`
	Function  Function       `json:"function"`
	Name      loosejson.Text `json:"name"`
	Arguments loosejson.Any  `json:"arguments"`
	Args      loosejson.Any  `json:"args"` // LangChain
}

// Function is an object, or in Inspect only a name.
type Function struct {
	Name      loosejson.Text `json:"name"`
	Arguments loosejson.Any  `json:"arguments"`
}

func (f *Function) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '{' {
		return errors.ErrUnsupported // the ordinary decoding
	}
	return json.UnmarshalDecode(dec, &f.Name)
}

// Decode reads a list of messages, and may overwrite raw.
func Decode(raw []byte) (*Messages, error) { return loosejson.Decode[Messages](raw) }

func (m *Messages) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*m = Messages{Present: dec.PeekKind() == '['}
	return loosejson.Each(dec, m.Add)
}

// Add appends a message's steps.
func (m *Messages) Add(msg Message) error {
	switch role := strings.ToLower(msg.Role.Trimmed()); role {
	case "system", "developer":
		if msg.Type == "additional_tools" {
			m.hasTools = true
			break
		}
		m.append(record.Step{Kind: record.System, Text: msg.Content.Text()})
	case "user", "human":
		m.addUser(msg.Content.Steps)
	case "assistant", "model", "ai":
		m.addTurn(msg)
	case "tool", "function":
		step := record.Step{Kind: record.ToolResult, Text: msg.Content.Text()}
		step.Tool, step.CallID = string(msg.Name), string(msg.ToolCallID)
		if msg.Error != "" {
			step.IsError, step.Text = true, cmp.Or(step.Text, string(msg.Error))
		}
		m.append(step)
	default:
		if role != "" || msg.Type == "" {
			return fmt.Errorf("a message's role must be system, user, assistant or tool, not %.40q", role)
		}
		m.addItem(msg)
	}
	if len(m.Steps) > loosejson.MaxEntries {
		return loosejson.ErrTooMany
	}
	return nil
}

// addUser takes out the tool results, which Anthropic puts in user messages.
func (m *Messages) addUser(all []record.Step) {
	var said Content
	for _, step := range all {
		if step.Kind == record.ToolResult {
			m.append(step)
		} else {
			said.Steps = append(said.Steps, step)
		}
	}
	if len(said.Steps) > 0 || len(all) == 0 {
		m.append(record.Step{Kind: record.User, Text: said.Text()})
	}
}

func (m *Messages) addTurn(msg Message) {
	m.beginTurn(m.inItems)
	m.stop = msg.Reason()
	if msg.Refusal.refused || msg.Content.refused {
		m.stop = "refusal"
	}
	before := len(m.Steps)
	if thinking := cmp.Or(msg.ReasoningContent.Text(), msg.Reasoning.Text(), msg.Thinking.Text()); thinking != "" {
		m.append(record.Step{Kind: record.Thinking, Text: thinking})
	}
	for _, step := range append(msg.Content.Steps, record.Step{Kind: record.Reply, Text: msg.Refusal.text}) {
		if step.Kind != record.Reply || step.Text != "" {
			m.append(step)
		}
	}
	if msg.FunctionCall != nil {
		msg.ToolCalls = append(msg.ToolCalls, ToolCall{Function: *msg.FunctionCall})
	}
	for _, call := range msg.ToolCalls {
		m.append(record.Step{
			Kind: record.ToolCall, CallID: string(call.ID),
			Tool: string(cmp.Or(call.Function.Name, call.Name)),
			Text: string(cmp.Or(call.Function.Arguments, call.Arguments, call.Args)),
		})
	}
	if len(m.Steps) == before {
		m.append(record.Step{Kind: record.Reply})
	}
}

// beginTurn goes on with the model's last turn instead, if that may be in several parts and nothing has come since.
func (m *Messages) beginTurn(inParts bool) {
	if goesOn := inParts && len(m.Steps) > 0 && m.Steps[len(m.Steps)-1].Kind.ByModel(); !goesOn {
		m.turn, m.inItems = m.turn+1, false
	}
}

func (m *Messages) append(step record.Step) {
	step.Turn = m.turn
	switch step.Kind {
	case record.ToolCall:
		if m.tools == nil {
			m.tools = map[string]string{}
		}
		m.tools[step.CallID] = step.Tool
	case record.ToolResult:
		step.Tool = cmp.Or(step.Tool, m.tools[step.CallID])
	}
	m.Steps = append(m.Steps, step)
}

// SplitInlineThinking makes reasoning of what a reply has between markers. It
// reports whether the last turn ended inside them.
func SplitInlineThinking(steps []record.Step) (split []record.Step, cutOff bool) {
	split = make([]record.Step, 0, len(steps))
	for i, step := range steps {
		cutOff = cutOff && !step.Kind.ByModel()
		// A closing tag alone ends no thinking when the turn's thinking stands apart.
		strayTag := i > 0 && steps[i-1].Kind == record.Thinking &&
			strings.Contains(step.Text, "</think>") && !strings.Contains(step.Text, "<think>")
		if step.Kind != record.Reply || strayTag || reasoning.Reply(step.Text) == step.Text {
			split = append(split, step)
			continue
		}
		var parts []reasoning.Part
		parts, cutOff = reasoning.Split(step.Text)
		before := len(split)
		for _, part := range parts {
			made := record.Step{Kind: record.Reply, Turn: step.Turn, Text: part.Text}
			if part.Thinking {
				made.Kind, made.Text = record.Thinking, strings.TrimSpace(part.Text)
			}
			if made.Text != "" {
				split = append(split, made)
			}
		}
		if len(split) == before {
			split = append(split, record.Step{Kind: record.Reply, Turn: step.Turn})
		}
	}
	return split, cutOff
}
