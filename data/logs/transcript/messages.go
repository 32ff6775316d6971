package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/reasoning"
	"examen/data/record"
)

// Messages decodes a list of chat messages, in OpenAI's, Anthropic's or
// Inspect's shape, into steps.
type Messages struct {
	Steps []record.Step

	present bool
	turn    int
	stop    string            // why the last turn ended, if its message says
	tools   map[string]string // by call id
}

type message struct {
	stopKeys
	Role             loosejson.Text           `json:"role"`
	Content          content                  `json:"content"`
	ReasoningContent content                  `json:"reasoning_content"`
	Reasoning        content                  `json:"reasoning"`
	Thinking         content                  `json:"thinking"`
	Refusal          refusal                  `json:"refusal"`
	ToolCalls        loosejson.List[toolCall] `json:"tool_calls"`
	FunctionCall     *function                `json:"function_call"`
	ToolCallID       anyText                  `json:"tool_call_id"`
	Name             anyText                  `json:"name"`
	Error            failure                  `json:"error"`
}

type toolCall struct {
	ID        loosejson.Text `json:"id"`
	Function  function       `json:"function"`
	Name      loosejson.Text `json:"name"`
	Arguments anyText        `json:"arguments"`
}

// function is an object, or in Inspect only a name.
type function struct {
	Name      loosejson.Text `json:"name"`
	Arguments anyText        `json:"arguments"`
}

func (f *function) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '{' {
		return errors.ErrUnsupported // the ordinary decoding
	}
	return json.UnmarshalDecode(dec, &f.Name)
}

// anyText is a string as it is, or any other value as its JSON.
type anyText string

func (t *anyText) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if kind := dec.PeekKind(); kind != '{' && kind != '[' {
		return json.UnmarshalDecode(dec, (*loosejson.Text)(t))
	}
	raw, err := dec.ReadValue()
	if err != nil {
		return err
	}
	raw = raw.Clone()
	err = raw.Format(loosejson.Options)
	*t = anyText(raw)
	return err
}

// failure is an error's message, or empty for any way of writing "no error".
type failure string

func (f *failure) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	switch value := gjson.ParseBytes(raw); value.Raw {
	case "false", "0", "{}", "[]":
		*f = ""
	default:
		*f = failure(value.String())
		if message := value.Get("message"); value.IsObject() && message.Str != "" {
			*f = failure(message.Str)
		}
	}
	return err
}

func (m *Messages) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	*m = Messages{present: dec.PeekKind() == '['}
	return loosejson.Each(dec, m.add)
}

func (m *Messages) add(msg message) error {
	switch role := strings.ToLower(msg.Role.Trimmed()); role {
	case "system", "developer":
		m.append(record.Step{Kind: record.System, Text: msg.Content.text()})
	case "user", "human":
		m.addUser(msg.Content.steps)
	case "assistant", "model", "ai":
		m.addTurn(msg)
	case "tool", "function":
		step := record.Step{Kind: record.ToolResult, Text: msg.Content.text(), Tool: string(msg.Name), CallID: string(msg.ToolCallID)}
		if msg.Error != "" {
			step.IsError, step.Text = true, cmp.Or(step.Text, string(msg.Error))
		}
		m.append(step)
	default:
		return fmt.Errorf("a message's role must be system, user, assistant or tool, not %.40q", role)
	}
	if len(m.Steps) > loosejson.MaxEntries {
		return loosejson.ErrTooMany
	}
	return nil
}

// addUser takes out the tool results, which Anthropic puts in user messages.
func (m *Messages) addUser(all []record.Step) {
	var said content
	for _, step := range all {
		if step.Kind == record.ToolResult {
			m.append(step)
		} else {
			said.steps = append(said.steps, step)
		}
	}
	if len(said.steps) > 0 || len(all) == 0 {
		m.append(record.Step{Kind: record.User, Text: said.text()})
	}
}

func (m *Messages) addTurn(msg message) {
	m.turn++
	m.stop = msg.reason()
	if msg.Refusal.refused || msg.Content.refused {
		m.stop = "refusal"
	}
	before := len(m.Steps)
	if thinking := cmp.Or(msg.ReasoningContent.text(), msg.Reasoning.text(), msg.Thinking.text()); thinking != "" {
		m.append(record.Step{Kind: record.Thinking, Text: thinking})
	}
	for _, step := range append(msg.Content.steps, record.Step{Kind: record.Reply, Text: msg.Refusal.text}) {
		if step.Kind != record.Reply || step.Text != "" {
			m.append(step)
		}
	}
	if msg.FunctionCall != nil {
		msg.ToolCalls = append(msg.ToolCalls, toolCall{Function: *msg.FunctionCall})
	}
	for _, call := range msg.ToolCalls {
		m.append(record.Step{
			Kind: record.ToolCall, CallID: string(call.ID),
			Tool: string(cmp.Or(call.Function.Name, call.Name)),
			Text: string(cmp.Or(call.Function.Arguments, call.Arguments)),
		})
	}
	if len(m.Steps) == before {
		m.append(record.Step{Kind: record.Reply})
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

// splitInlineThinking makes reasoning of what a reply has between markers. It
// reports whether the last turn ended inside them.
func splitInlineThinking(steps []record.Step) (split []record.Step, cutOff bool) {
	split = make([]record.Step, 0, len(steps))
	for _, step := range steps {
		cutOff = cutOff && !step.Kind.ByModel()
		if step.Kind != record.Reply || reasoning.Reply(step.Text) == step.Text {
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
