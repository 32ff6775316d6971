package providertest

import (
	"cmp"
	"net/http"

	"github.com/tidwall/gjson"

	"examen/data/record"
)

// Protocol is an API, named by its path.
type Protocol string

const (
	Messages  Protocol = "/v1/messages"
	Chat      Protocol = "/v1/chat/completions"
	Responses Protocol = "/v1/responses"
)

// Request is what a client asked, in the same terms for every protocol.
type Request struct {
	Protocol Protocol
	Model    string // without examen's prefix
	System   string
	User     string        // the last user message
	Steps    []record.Step // the whole conversation; a Thinking step's Opaque is its signature
	Turns    int           // how many turns the model has had
	Tools    []string

	Temperature *float64
	MaxTokens   int
	Thinking    bool // it was asked for
	Logprobs    bool
	Whole       bool // it said not to stream

	CustomID string      // set in a batch
	Header   http.Header // nil in a batch
	Body     string
}

// Get reads any other part of the body, by a gjson path.
func (r *Request) Get(path string) gjson.Result { return gjson.Get(r.Body, path) }

// Results are the tool results that follow the model's last turn.
func (r *Request) Results() []record.Step {
	start := len(r.Steps)
	for start > 0 && r.Steps[start-1].Kind == record.ToolResult {
		start--
	}
	return r.Steps[start:]
}

func parseRequest(protocol Protocol, body []byte) *Request {
	r := &Request{Protocol: protocol, Body: string(body)}
	for key, value := range gjson.Parse(r.Body).ForEach {
		switch key.Str {
		case "model":
			r.Model = value.Str
		case "temperature":
			r.Temperature = new(value.Num)
		case "max_tokens", "max_completion_tokens", "max_output_tokens":
			r.MaxTokens = int(value.Int())
		case "stream":
			r.Whole = !value.Bool()
		case "top_logprobs":
			r.Logprobs = true
		case "thinking", "reasoning", "reasoning_effort", "chat_template_kwargs", "extra_body":
			r.Thinking = r.Thinking || asksToThink(value)
		case "tools":
			for _, tool := range value.ForEach {
				r.Tools = append(r.Tools, cmp.Or(tool.Get("name").Str, tool.Get("function.name").Str))
			}
		case "system":
			r.addContent(record.System, value)
		case "messages", "input":
			for _, item := range value.ForEach {
				r.addItem(item.Map())
			}
		}
	}
	return r
}

func asksToThink(setting gjson.Result) bool {
	switch cmp.Or(setting.Str, setting.Get("effort").Str, setting.Get("type").Str) {
	case "low", "medium", "high", "enabled", "adaptive":
		return true
	}
	return setting.Get("enable_thinking").Bool() || setting.Get("google.thinking_config").Exists()
}

func (r *Request) addContent(kind record.StepKind, content gjson.Result) {
	if content.Str != "" {
		r.add(record.Step{Kind: kind, Text: content.Str})
	}
	if !content.IsArray() {
		return
	}
	for _, part := range content.ForEach {
		members := part.Map()
		if members["text"].Exists() {
			r.addContent(kind, members["text"])
		} else {
			r.addItem(members)
		}
	}
}

// addItem takes a message, a content block or an input item.
func (r *Request) addItem(item map[string]gjson.Result) {
	switch cmp.Or(item["role"].Str, item["type"].Str) {
	case "system", "developer":
		r.addContent(record.System, item["content"])
	case "user":
		r.addContent(record.User, item["content"])
	case "assistant":
		r.addContent(record.Thinking, item["reasoning_content"])
		r.addContent(record.Thinking, item["reasoning"])
		r.addContent(record.Reply, item["content"])
		for _, call := range item["tool_calls"].Array() {
			tool, arguments := call.Get("function.name").Str, call.Get("function.arguments").Str
			r.add(record.Step{Kind: record.ToolCall, CallID: call.Get("id").Str, Tool: tool, Text: arguments})
		}
	case "thinking", "redacted_thinking", "reasoning":
		r.add(record.Step{
			Kind: record.Thinking, Text: cmp.Or(item["thinking"].Str, item["summary"].Get("0.text").Str),
			Opaque: []byte(cmp.Or(item["signature"].Str, item["data"].Str, item["encrypted_content"].Str)),
		})
	case "tool_use", "function_call":
		r.add(record.Step{
			Kind: record.ToolCall, CallID: cmp.Or(item["call_id"].Str, item["id"].Str), Tool: item["name"].Str,
			Text: cmp.Or(item["input"].Raw, item["arguments"].Str),
		})
	case "tool", "tool_result", "function_call_output":
		id := cmp.Or(item["tool_call_id"].Str, item["tool_use_id"].Str, item["call_id"].Str)
		text := cmp.Or(item["content"].Str, item["content"].Get("0.text").Str, item["output"].Str)
		r.add(record.Step{Kind: record.ToolResult, CallID: id, Text: text, IsError: item["is_error"].Bool()})
	}
}

func (r *Request) add(step record.Step) {
	switch {
	case step.Kind == record.System:
		r.System = step.Text
	case step.Kind == record.User:
		r.User = step.Text
	case step.Kind == record.ToolResult:
		for _, call := range r.Steps {
			if call.Kind == record.ToolCall && call.CallID == step.CallID {
				step.Tool = call.Tool
			}
		}
	case len(r.Steps) == 0 || !r.Steps[len(r.Steps)-1].Kind.ByModel():
		r.Turns++
	}
	step.Turn = r.Turns
	r.Steps = append(r.Steps, step)
}
