package provider

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

func fitChat(s *settings, _ *conversation) {
	if s.completionCap != s.refuses(capField) {
		s.capField = "max_completion_tokens"
	}
	s.summary = s.thinking.on() && s.vendor.summaryOnRequest
}

type chatRequest struct {
	Messages            []chatMessage `json:"messages"`
	Model               string        `json:"model"`
	Tools               []chatTool    `json:"tools,omitempty"`
	Temperature         *float64      `json:"temperature,omitzero"`
	MaxTokens           int           `json:"max_tokens,omitzero"`
	MaxCompletionTokens int           `json:"max_completion_tokens,omitzero"`
	Logprobs            bool          `json:"logprobs,omitzero"`
	TopLogprobs         int           `json:"top_logprobs,omitzero"`
	ReasoningEffort     string        `json:"reasoning_effort,omitzero"`
	Stream              bool          `json:"stream,omitzero"`
	StreamOptions       struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options,omitzero"`
}

type chatMessage struct {
	Role             string            `json:"role"`
	Content          any               `json:"content"` // a string, or a list of parts
	ReasoningContent *string           `json:"reasoning_content,omitzero"`
	Reasoning        string            `json:"reasoning,omitzero"`
	ReasoningDetails []reasoningDetail `json:"reasoning_details,omitempty"`
	ToolCalls        []chatCall        `json:"tool_calls,omitempty"`
	ToolCallID       string            `json:"tool_call_id,omitzero"`
}

// thinkingField is the member of a message in which a server puts thinking.
type thinkingField string

const (
	inReasoningContent thinkingField = "reasoning_content"
	inReasoning        thinkingField = "reasoning"
	inContent          thinkingField = "content" // as a thinkingPart, at Mistral
)

type thinkingPart struct {
	Type     string     `json:"type"`
	Thinking []textPart `json:"thinking"`
}

type chatCall struct {
	Index    *int   `json:"index,omitzero"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"function"`
	Custom *struct { // in place of Function, for a tool that takes free text
		Name  string         `json:"name"`
		Input jsontext.Value `json:"input"`
	} `json:"custom,omitzero"`
	Extra jsontext.Value `json:"extra_content,omitzero"`
}

type chatTool struct {
	Type     string       `json:"type"`
	Function functionSpec `json:"function"`
}

func newChatRequest(s *settings, conv *conversation) any {
	body := &chatRequest{
		Model: s.model, Messages: chatMessages(conv), Temperature: s.temperature, Stream: !s.batch,
		Logprobs: s.topLogprobs > 0, TopLogprobs: s.topLogprobs, ReasoningEffort: s.effortOrNone(),
	}
	if s.refuses(anyTurnOrder) {
		body.Messages = alternate(body.Messages, s)
	}
	body.StreamOptions.IncludeUsage = !s.refuses(streamOptions) && !s.batch
	if s.capField == "max_tokens" {
		body.MaxTokens = s.cap
	} else {
		body.MaxCompletionTokens = s.cap
	}
	for _, tool := range conv.tools {
		body.Tools = append(body.Tools, chatTool{"function", specOf(tool)})
	}
	if s.vendor.chatBody != nil {
		return s.vendor.chatBody(body, s)
	}
	return body
}

func chatHeader(s *settings) http.Header {
	if s.vendor.cacheHeader == "" || s.cacheKey == "" {
		return nil
	}
	return http.Header{s.vendor.cacheHeader: {s.cacheKey}}
}

func chatMessages(conv *conversation) []chatMessage {
	messages := make([]chatMessage, 0, len(conv.steps)+1)
	if conv.system.given() {
		messages = append(messages, chatMessage{Role: "system", Content: systemSlot})
	}
	for steps := conv.steps; len(steps) > 0; {
		step, taken := &steps[0], 1
		switch {
		case step.Kind == record.ToolResult:
			messages = append(messages, chatMessage{Role: "tool", Content: step.Text, ToolCallID: step.CallID})
		case !step.Kind.ByModel():
			messages = append(messages, chatMessage{Role: "user", Content: step.Text})
		default:
			for taken < len(steps) && steps[taken].Kind.ByModel() {
				taken++
			}
			if slices.ContainsFunc(steps[:taken], saysSomething) { // some servers refuse an empty message
				messages = append(messages, assistantMessage(steps[:taken]))
			}
		}
		steps = steps[taken:]
	}
	return messages
}

func saysSomething(step pastStep) bool {
	return step.Kind == record.ToolCall || step.Kind == record.Reply && strings.TrimSpace(step.Text) != ""
}

// assistantMessage puts thinking back in the field where it arrived.
func assistantMessage(turn []pastStep) chatMessage {
	m := chatMessage{Role: "assistant"}
	var reply, reasoningContent string
	var parts []any
	for _, step := range turn {
		switch {
		case step.Kind == record.Reply:
			reply += step.Text
		case step.Kind == record.ToolCall:
			call := chatCall{ID: step.CallID, Type: "function", Extra: step.kept.Extra}
			call.Function.Name, call.Function.Arguments = step.Tool, quoteJSON(sendableArguments(step.Text))
			m.ToolCalls = append(m.ToolCalls, call)
		case step.kept.Details != nil:
			m.ReasoningDetails = append(m.ReasoningDetails, step.kept.Details...)
		case step.kept.Field == inReasoning:
			m.Reasoning += step.Text
		case step.kept.Field == inReasoningContent:
			reasoningContent += step.Text
			m.ReasoningContent = &reasoningContent
		case step.kept.Field == inContent:
			parts = append(parts, thinkingPart{"thinking", []textPart{{Type: "text", Text: step.Text}}})
		}
	}
	relinkDetails(m.ReasoningDetails, turn)
	if parts == nil {
		m.Content = reply
		return m
	}
	if reply != "" {
		parts = append(parts, textPart{Type: "text", Text: reply})
	}
	m.Content = parts
	return m
}

// relinkDetails keeps each of OpenRouter's signatures with the first call that came with its id.
func relinkDetails(details []reasoningDetail, turn []pastStep) {
	for _, detail := range details {
		id := textOf(detail["id"])
		i := slices.IndexFunc(turn, func(step pastStep) bool { return cmp.Or(step.oldID, step.CallID) == id })
		if id != "" && i >= 0 {
			detail["id"] = quoteJSON(turn[i].CallID)
		}
	}
}

// alternate suits a server that takes a user's message only after one of the model's.
func alternate(messages []chatMessage, s *settings) []chatMessage {
	out := make([]chatMessage, 0, len(messages))
	for i, m := range messages {
		switch {
		case m.Role != "user" || i == 0:
		case messages[i-1].Role == "user":
			last := &out[len(out)-1]
			last.Content = last.Content.(string) + "\n\n" + m.Content.(string)
			continue
		case messages[i-1].Role == "tool":
			out = append(out, chatMessage{Role: "assistant", Content: " "})
			s.note("a blank reply was put between a tool's result and the user's message: the server requires one")
		}
		out = append(out, m)
	}
	return out
}

// mark puts the message's text in a part that carries a cache marker.
func (m *chatMessage) mark(part textPart) {
	if text, ok := m.Content.(string); ok && text != "" {
		part.Type, part.Text = "text", text
		m.Content = []textPart{part}
	}
}

func (body *chatRequest) markSystem(part textPart) {
	if len(body.Messages) > 0 && body.Messages[0].Role == "system" {
		body.Messages[0].mark(part)
	}
}
