package provider

import (
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

func fitMessages(s *settings, conv *conversation) {
	switch {
	case !s.thinking.on():
	case !s.byBudget:
		s.thinking, s.summary = adaptive, true
	case inAnothersToolLoop(conv.steps):
		s.thinking, s.effort = unsaid, ""
		s.note("thinking was not asked for in a tool loop that another model began: " +
			"the API requires this model's own thinking at its start")
	default:
		s.effort = ""
	}
}

// inAnothersToolLoop reports whether the model is to go on from tool calls, in an
// exchange whose first turn was not its own.
func inAnothersToolLoop(steps []pastStep) bool {
	var called, own bool
	for i, step := range steps {
		switch {
		case step.Kind == record.User && i > 0 && steps[i-1].Kind.ByModel():
			called, own = false, false
		case step.Kind.ByModel() && !called:
			own = own || step.kept.By != "" || step.kept.Signature != "" || step.kept.Redacted != ""
			called = step.Kind == record.ToolCall
		}
	}
	return called && !own
}

func messagesHeader(s *settings) http.Header {
	if s.thinking != enabled || !s.asked.tools {
		return nil
	}
	// Without this, a budgeted model thinks only before its first tool call.
	return http.Header{"Anthropic-Beta": {"interleaved-thinking-2025-05-14"}}
}

type messagesRequest struct {
	System      []textPart        `json:"system,omitempty"`
	Model       string            `json:"model"`
	MaxTokens   int               `json:"max_tokens"`
	Messages    []messagesMessage `json:"messages"`
	Tools       []messagesTool    `json:"tools,omitempty"`
	Stream      bool              `json:"stream,omitzero"`
	Temperature *float64          `json:"temperature,omitzero"`
	Thinking    struct {
		Type    thinkingMode `json:"type"`
		Budget  int          `json:"budget_tokens,omitzero"`
		Display string       `json:"display,omitzero"`
	} `json:"thinking,omitzero"`
	OutputConfig struct {
		Effort string `json:"effort"`
	} `json:"output_config,omitzero"`
}

type messagesMessage struct {
	Role    string          `json:"role"`
	Content []messagesBlock `json:"content"`
}

type messagesBlock struct {
	Type         string         `json:"type"`
	Text         string         `json:"text,omitzero"`
	Thinking     *string        `json:"thinking,omitzero"` // present even when empty
	Signature    string         `json:"signature,omitzero"`
	Data         string         `json:"data,omitzero"`
	ID           string         `json:"id,omitzero"`
	Name         string         `json:"name,omitzero"`
	Input        jsontext.Value `json:"input,omitzero"`
	ToolUseID    string         `json:"tool_use_id,omitzero"`
	Content      []textPart     `json:"content,omitempty"`
	IsError      bool           `json:"is_error,omitzero"`
	CacheControl cacheControl   `json:"cache_control,omitzero"`
}

type messagesTool struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	InputSchema jsontext.Value `json:"input_schema"`
}

func newMessagesRequest(s *settings, conv *conversation) any {
	body := &messagesRequest{Model: s.model, MaxTokens: s.cap, Stream: !s.batch, Temperature: s.temperature}
	body.Thinking.Type, body.OutputConfig.Effort = s.thinking, s.effort
	if s.thinking == enabled {
		body.Thinking.Budget = s.allowance
	}
	if s.summary {
		body.Thinking.Display = "summarized"
	}
	var marker cacheControl
	if s.marksSystem() {
		marker = ephemeral
		if s.batch {
			marker.TTL = "1h"
		}
	}
	if conv.system.given() {
		body.System = []textPart{{Type: "text", Text: systemSlot, CacheControl: marker}}
	}
	for _, tool := range conv.tools {
		body.Tools = append(body.Tools, messagesTool{tool.Name, tool.Description, specOf(tool).Parameters})
	}
	var last *messagesMessage
	for _, step := range conv.steps {
		block := newMessagesBlock(step.Step, step.kept)
		if block.Type == "" {
			continue
		}
		role := "user"
		if step.Kind.ByModel() {
			role = "assistant"
		}
		if last == nil || last.Role != role {
			body.Messages = append(body.Messages, messagesMessage{Role: role})
			last = &body.Messages[len(body.Messages)-1]
		}
		last.Content = append(last.Content, block)
	}
	// Only a conversation that will grow reads its last block back.
	if s.asked.tools && last != nil && last.Role == "user" {
		last.Content[len(last.Content)-1].CacheControl = marker
	}
	return body
}

// newMessagesBlock returns no type for a step that the API would refuse.
func newMessagesBlock(step record.Step, kept opaque) messagesBlock {
	blank := strings.TrimSpace(step.Text) == ""
	switch {
	case kept.Redacted != "":
		return messagesBlock{Type: "redacted_thinking", Data: kept.Redacted}
	case kept.Signature != "":
		return messagesBlock{Type: "thinking", Thinking: new(step.Text), Signature: kept.Signature}
	case step.Kind == record.ToolCall:
		input := jsontext.Value(sendableArguments(step.Text))
		return messagesBlock{Type: "tool_use", ID: step.CallID, Name: step.Tool, Input: input}
	case step.Kind == record.ToolResult:
		result := messagesBlock{Type: "tool_result", ToolUseID: step.CallID, IsError: step.IsError}
		if !blank {
			result.Content = []textPart{{Type: "text", Text: step.Text}}
		}
		return result
	case step.Kind == record.Thinking || blank:
		return messagesBlock{}
	}
	return messagesBlock{Type: "text", Text: step.Text}
}
