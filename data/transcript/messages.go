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
	"examen/data/record"
)

// Messages decodes a list of chat messages, in OpenAI's, Anthropic's or
// Inspect's shape, into steps.
type Messages struct {
	Steps []record.Step

	present bool
	turn    int
	tools   map[string]string // by call id
}

type message struct {
	Role             loosejson.Text           `json:"role"`
	Content          content                  `json:"content"`
	ReasoningContent content                  `json:"reasoning_content"`
	Reasoning        content                  `json:"reasoning"`
	Refusal          content                  `json:"refusal"`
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
		m.addUser(msg.Content)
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
func (m *Messages) addUser(all content) {
	var said content
	for _, step := range all {
		if step.Kind == record.ToolResult {
			m.append(step)
		} else {
			said = append(said, step)
		}
	}
	if len(said) > 0 || len(all) == 0 {
		m.append(record.Step{Kind: record.User, Text: said.text()})
	}
}

func (m *Messages) addTurn(msg message) {
	m.turn++
	before := len(m.Steps)
	if thinking := cmp.Or(msg.ReasoningContent.text(), msg.Reasoning.text()); thinking != "" {
		m.append(record.Step{Kind: record.Thinking, Text: thinking})
	}
	for _, step := range append(msg.Content, msg.Refusal...) {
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

// splitInlineThinking makes reasoning of the <think> text that opens a turn's
// reply. It reports whether the last turn ended inside it.
func splitInlineThinking(steps []record.Step) (split []record.Step, cutOff bool) {
	split = make([]record.Step, 0, len(steps))
	for _, step := range steps {
		cutOff = cutOff && !step.Kind.ByModel()
		if step.Kind != record.Reply {
			split = append(split, step)
			continue
		}
		thinking, reply, closed := strings.Cut(step.Text, "</think>")
		thinking, opened := strings.CutPrefix(strings.TrimSpace(thinking), "<think>")
		// Some chat templates write the opening tag themselves; a tag further in is only mentioned.
		if !opened && (!closed || strings.Contains(thinking, "<think>")) {
			split = append(split, step)
			continue
		}
		cutOff = !closed
		if thinking = strings.TrimSpace(thinking); thinking != "" {
			split = append(split, record.Step{Kind: record.Thinking, Turn: step.Turn, Text: thinking})
		}
		if step.Text = strings.TrimSpace(reply); closed {
			split = append(split, step)
		}
	}
	return split, cutOff
}
