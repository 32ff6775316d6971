package provider

import (
	"examen/data/record"
)

func fitResponses(s *settings, _ *conversation) {
	s.capField, s.cap = "max_output_tokens", max(s.cap, smallestCap)
	s.summary = s.thinking.on()
}

// responsesRequest uses no state that the server stores.
type responsesRequest struct {
	Input       []any           `json:"input"` // the item types below, or an earlier item as it came
	Model       string          `json:"model"`
	Tools       []responsesTool `json:"tools,omitempty"`
	MaxTokens   int             `json:"max_output_tokens"`
	Temperature *float64        `json:"temperature,omitzero"`
	TopLogprobs int             `json:"top_logprobs,omitzero"`
	Include     []string        `json:"include,omitempty"`
	Store       bool            `json:"store"`
	Stream      bool            `json:"stream,omitzero"`
	Reasoning   struct {
		Effort  string `json:"effort,omitzero"`
		Summary string `json:"summary,omitzero"`
	} `json:"reasoning,omitzero"`
	openAICaching
}

type responsesTool struct {
	Type string `json:"type"`
	functionSpec
	Strict bool `json:"strict"` // true by default, which would make every argument required
}

type (
	inputMessage struct {
		Type    string `json:"type"`
		Role    string `json:"role"`
		Content any    `json:"content"` // a string, or []textPart to carry a cache marker
	}
	inputCall struct {
		Type      string `json:"type"`
		CallID    string `json:"call_id"`
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	}
	inputResult struct {
		Type   string `json:"type"`
		CallID string `json:"call_id"`
		Output string `json:"output"`
	}
)

func newResponsesRequest(s *settings, conv *conversation) any {
	body := &responsesRequest{Model: s.model, MaxTokens: s.cap, Temperature: s.temperature, Stream: !s.batch}
	body.openAICaching = newOpenAICaching(s)
	body.Reasoning.Effort = s.effortOrNone()
	if s.summary {
		body.Reasoning.Summary = "auto"
	}
	if s.thinking.on() && s.asked.continues {
		body.Include = append(body.Include, "reasoning.encrypted_content")
	}
	if s.topLogprobs > 0 {
		body.Include, body.TopLogprobs = append(body.Include, "message.output_text.logprobs"), s.topLogprobs
	}
	for _, tool := range conv.tools {
		body.Tools = append(body.Tools, responsesTool{Type: "function", functionSpec: specOf(tool)})
	}
	if conv.system.given() {
		part := textPart{Type: "input_text", Text: systemSlot}
		if s.marksSystem() {
			part.Breakpoint = explicit
		}
		body.Input = append(body.Input, inputMessage{"message", "developer", []textPart{part}})
	}
	for _, step := range conv.steps {
		switch {
		case step.kept.Item != nil:
			body.Input = append(body.Input, step.kept.Item)
		case step.Kind == record.Thinking:
		case step.Kind == record.ToolCall:
			arguments := sendableArguments(step.Text)
			body.Input = append(body.Input, inputCall{"function_call", step.CallID, step.Tool, arguments})
		case step.Kind == record.ToolResult:
			body.Input = append(body.Input, inputResult{"function_call_output", step.CallID, step.Text})
		case step.Kind == record.Reply:
			body.Input = append(body.Input, inputMessage{"message", "assistant", step.Text})
		default:
			body.Input = append(body.Input, inputMessage{"message", "user", step.Text})
		}
	}
	return body
}
