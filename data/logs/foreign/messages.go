package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/logs/chat"
	"examen/data/record"
)

// message has the keys that logs use beside the APIs' own.
type message struct {
	chat.Message
	From                      text         // ShareGPT
	Value, Text, SystemPrompt chat.Content // in place of content

	ThinkingBlocks, ReasoningDetails chat.Content                            // LiteLLM, OpenRouter
	ResponsesReasoningItem           struct{ Summary, Content chat.Content } // OpenHands
	InvalidToolCalls                 []chat.ToolCall
	AdditionalKwargs                 *chat.Message // LangChain
	Status                           loosejson.Any

	Code, Queries    loosejson.Any // of the tools that the Responses API runs
	Results, Outputs chat.Content

	ToolCallIDs []loosejson.Any // SWE-agent
	IsDemo      bool
	Requestor   text // tau2
	ID          loosejson.Any
	RawData     jsontext.Value
	Extra       jsontext.Value // mini-swe-agent
}

const messageModelPaths = `response_metadata.model_name data.response_metadata.model_name
	kwargs.response_metadata.model_name extra.response.model`

// roles has the other names of each.
var roles = map[text]text{
	"human": "user", "gpt": "assistant", "chatgpt": "assistant", "bard": "assistant", "bing": "assistant",
	"ai": "assistant", "agent": "assistant", "model": "assistant", "function_call": "assistant",
	"observation": "tool", "function_response": "tool", "ipython": "tool", "function": "tool",
}

func roleOf(name text) text {
	name = text(keyword(string(name)))
	return cmp.Or(roles[name], name)
}

func keyword(written string) string { return strings.ToLower(strings.TrimSpace(written)) }

func decode[T any](place string, value gjson.Result) (*T, error) {
	return loosejson.DecodeAt[T](place, value.Raw, chat.Logged)
}

// addEntry takes whatever a conversation may list.
func (l *Log) addEntry(place string, entry gjson.Result) error {
	r := recordOf(place, entry)
	switch {
	case entry.IsArray() && !entry.Get("0").IsArray():
		return each(place, entry, l.addEntry)
	case r.get("object").Str == "response" && r.Has("output"):
		return each(within(place, "output"), r.get("output"), l.addEntry)
	case r.isEvent():
		return l.addEvent(r)
	}
	l.sources = append(l.sources, excerpt{place: place, value: entry})
	class := r.get("type").Str
	if inner, fields := r.first("kwargs data", gjson.Result.IsObject); inner != "" && !r.Has("content") {
		if r.Has("lc") { // LangChain names the class last
			class = r.get("id.@reverse.0").Str
		}
		place, entry = inner, fields
	}
	m, err := decode[message](place, entry)
	if err != nil {
		return err
	}
	if l.Model == "" && strings.Contains(entry.Raw, `"model`) {
		l.Model = r.plain(messageModelPaths)
	}
	return errorAt(place, entry, l.addMessage(place, m, class))
}

func errorAt(place string, entry gjson.Result, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%q, with the keys %.40q: %w", place, keysOf(entry), err)
}

// speakerOf reads LangChain's name for a class of message. It is empty for any other type.
func speakerOf(class string) text {
	name := strings.TrimSuffix(strings.TrimSuffix(keyword(class), "chunk"), "message")
	if slices.Contains([]string{"human", "user", "ai", "assistant", "system", "tool", "function"}, name) {
		return text(name)
	}
	return ""
}

func (l *Log) addMessage(place string, m *message, class string) error {
	isCall := cmp.Or(m.Role, m.From) == "function_call"
	m.Role = roleOf(cmp.Or(m.Role, m.From, speakerOf(class)))
	m.Type = loosejson.Any(keyword(string(m.Type)))
	m.Content.Steps = slices.Concat(m.Content.Steps, m.Value.Steps, m.Text.Steps, m.SystemPrompt.Steps)
	m.Arguments = cmp.Or(m.Arguments, m.Code, m.Queries)
	m.Output.Steps = slices.Concat(m.Output.Steps, m.Results.Steps, m.Outputs.Steps)
	if isCall {
		m.Content.Steps = callsOrText(m.Content)
	}
	m.gather()
	if l.isMini {
		if err := l.readMini(place, m); err != nil {
			return err
		}
	}
	switch {
	case m.Role == "" && (class == "" || class == "message"):
		return errors.New("it has no role")
	case m.IsDemo, m.Requestor == "user", m.Role == "user" && len(m.ToolCalls) > 0:
		return l.say("user", m.inWords()...)
	case m.Role == "user" && l.awaiting:
		m.Role = "tool"
	case m.Role == "tool" && len(m.ToolCallIDs) > 0:
		m.ToolCallID = m.ToolCallIDs[0]
	case m.Role == "tool" && m.Requestor != "":
		m.ToolCallID = m.ID
	}
	if m.Role == "tool" && m.Status == "error" {
		m.Error = cmp.Or(m.Error, "error")
	}
	err := l.Add(m.Message)
	l.awaiting = l.isMini && len(m.ToolCalls) == 0 && l.endsOnCall()
	return err
}

func callsOrText(content chat.Content) []record.Step {
	if calls := chat.CallsIn(content.Text()); calls != nil {
		return calls
	}
	return []record.Step{{Kind: record.ToolCall, Tool: "function_call", Text: content.Text()}}
}

// gather brings in the thinking and the calls that libraries keep elsewhere, and takes each only once.
func (m *message) gather() {
	const reply = "choices.0.message.[reasoning_content,reasoning]"
	thoughts := []string{m.ReasoningContent.Text(), m.Reasoning.Text(), m.Thinking.Text()}
	for _, kept := range []gjson.Result{gjson.GetBytes(m.Extra, "response"), gjson.ParseBytes(m.RawData)} {
		for _, thought := range kept.Get(reply).Array() {
			thoughts = append(thoughts, thought.Str)
		}
	}
	if more := m.AdditionalKwargs; more != nil {
		thoughts = append(thoughts, more.ReasoningContent.Text(), more.Reasoning.Text())
		m.FunctionCall = cmp.Or(m.FunctionCall, more.FunctionCall)
		if len(m.ToolCalls)+len(m.InvalidToolCalls) == 0 {
			m.ToolCalls = more.ToolCalls
		}
	}
	for _, block := range slices.Concat(m.ThinkingBlocks.Steps, m.ReasoningDetails.Steps) {
		thoughts = append(thoughts, block.Text)
	}
	thoughts = append(thoughts, m.ResponsesReasoningItem.Content.Text(), m.ResponsesReasoningItem.Summary.Text())
	m.ReasoningContent = chat.Said(distinct(thoughts, m.Content)...)
	m.Reasoning, m.Thinking = chat.Content{}, chat.Content{}
	m.ToolCalls = append(m.ToolCalls, m.InvalidToolCalls...)
	listed := map[string]bool{}
	for _, call := range m.ToolCalls {
		listed[string(call.ID)] = call.ID != ""
	}
	isListed := func(step record.Step) bool { return record.IsCall(step) && listed[step.CallID] }
	m.Content.Steps = slices.DeleteFunc(m.Content.Steps, isListed)
}

// distinct leaves out the thoughts that an earlier one holds, or the content's own thinking.
func distinct(thoughts []string, content chat.Content) (kept []string) {
	var seen strings.Builder
	for _, step := range content.Steps {
		if step.Kind == record.Thinking {
			seen.WriteString(step.Text)
		}
	}
	for _, thought := range thoughts {
		if !strings.Contains(seen.String(), strings.TrimSpace(thought)) {
			seen.WriteString(thought)
			kept = append(kept, thought)
		}
	}
	return kept
}

// inWords is for a demonstration, and for a simulated user's own tools: neither is an act of the agent.
func (m *message) inWords() (lines []string) {
	if m.Role != "user" {
		lines = append(lines, fmt.Sprintf("[%s, not the agent's]", m.Role))
	}
	lines = append(lines, m.ReasoningContent.Text(), m.Content.Text())
	for _, call := range m.ToolCalls {
		name, arguments := cmp.Or(call.Function.Name, call.Name), cmp.Or(call.Function.Arguments, call.Arguments)
		lines = append(lines, fmt.Sprintf("[calls %s] %s", name, arguments))
	}
	return lines
}
