package provider

import (
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

// chatProtocol is Chat Completions, with each vendor's additions.
var chatProtocol = &protocol{
	path:       "/chat/completions",
	request:    newChatRequest,
	newDecoder: func(t *turn) decoder { return &chatDecoder{turn: t} },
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
	Stream              bool          `json:"stream,omitzero"`
	StreamOptions       struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options,omitzero"`
	CacheOptions cacheMode `json:"prompt_cache_options,omitzero"`

	ReasoningEffort string `json:"reasoning_effort,omitzero"`
	Thinking        typed  `json:"thinking,omitzero"` // DeepSeek
	Reasoning       struct {
		Effort  string `json:"effort,omitzero"`
		Enabled *bool  `json:"enabled,omitzero"`
	} `json:"reasoning,omitzero"` // OpenRouter
	Template struct {
		EnableThinking *bool `json:"enable_thinking"`
	} `json:"chat_template_kwargs,omitzero"` // vLLM and llama.cpp
	Extra struct {
		Google struct {
			Thinking struct {
				Budget          int  `json:"thinking_budget"`
				IncludeThoughts bool `json:"include_thoughts"`
			} `json:"thinking_config"`
		} `json:"google"`
	} `json:"extra_body,omitzero"`
}

type chatMessage struct {
	Role             string            `json:"role"`
	Content          any               `json:"content"` // a string, or []textPart to carry a cache marker
	ReasoningContent *string           `json:"reasoning_content,omitzero"`
	Reasoning        string            `json:"reasoning,omitzero"`
	ReasoningDetails []reasoningDetail `json:"reasoning_details,omitempty"`
	ToolCalls        []chatCall        `json:"tool_calls,omitempty"`
	ToolCallID       string            `json:"tool_call_id,omitzero"`
}

type chatCall struct {
	Index    *int   `json:"index,omitzero"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"function"`
	Extra jsontext.Value `json:"extra_content,omitzero"`
}

type chatTool struct {
	Type     string       `json:"type"`
	Function functionSpec `json:"function"`
}

type functionSpec struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Parameters  jsontext.Value `json:"parameters"`
}

func newChatRequest(c *client, s *settings, r *Request) any {
	body := &chatRequest{Model: c.name, Temperature: s.temperature, Stream: !s.batch, Messages: chatMessages(c.vendor, s, r)}
	body.StreamOptions.IncludeUsage = s.streamOptions && !s.batch
	if s.capField == "max_tokens" {
		body.MaxTokens = s.cap
	} else {
		body.MaxCompletionTokens = s.cap
	}
	if s.logprobs {
		body.Logprobs, body.TopLogprobs = true, topLogprobs
	}
	if c.vendor == openAI {
		body.CacheOptions = openAICacheMode(s, r)
	}
	if s.thinking != unsaid {
		body.setThinking(c.vendor, s)
	}
	for _, tool := range r.Tools {
		body.Tools = append(body.Tools, chatTool{"function", functionSpec{tool.Name, tool.Description, schemaOf(tool)}})
	}
	return body
}

func (body *chatRequest) setThinking(v *vendor, s *settings) {
	switch {
	case v == deepSeek:
		body.Thinking.Type, body.ReasoningEffort = s.thinking, s.effort
	case v == vLLM:
		body.Template.EnableThinking, body.ReasoningEffort = new(s.thinking.on()), s.effort
	case v == openRouter && s.thinking.on():
		body.Reasoning.Effort = s.effort
	case v == openRouter:
		body.Reasoning.Enabled = new(false)
	case s.summary: // Gemini takes this or an effort, not both
		config := &body.Extra.Google.Thinking
		config.Budget, config.IncludeThoughts = s.allowance, true
	default:
		body.ReasoningEffort = openAIEffort(s)
	}
}

func chatMessages(v *vendor, s *settings, r *Request) []chatMessage {
	system, steps := splitSystem(r.Steps)
	messages := make([]chatMessage, 0, len(r.Steps))
	add := func(role, text string, marked bool) *chatMessage {
		message := chatMessage{Role: role, Content: text}
		if marked && v == openAI {
			message.Content = []textPart{{Type: "text", Text: text, Breakpoint: explicit}}
		} else if marked {
			message.Content = []textPart{{Type: "text", Text: text, CacheControl: ephemeral}}
		}
		messages = append(messages, message)
		return &messages[len(messages)-1]
	}
	if system != "" {
		add("system", systemSlot, s.cache)
	}
	var assistant *chatMessage
	for i, step := range steps {
		if !step.Kind.ByModel() {
			assistant = nil
			marked := s.cache && v != openAI && len(r.Tools) > 0 && i == len(steps)-1 && step.Text != ""
			if step.Kind == record.ToolResult {
				add("tool", step.Text, marked).ToolCallID = step.CallID
			} else {
				add("user", step.Text, marked)
			}
			continue
		}
		if assistant == nil {
			assistant = add("assistant", "", false)
			if v == deepSeek && s.thinking.on() {
				assistant.ReasoningContent = new("") // required, even of a turn with no thinking
			}
		}
		assistant.take(replayed(step))
	}
	return messages
}

// take adds one of the model's steps to its message. Thinking goes back in the
// field where it arrived.
func (m *chatMessage) take(step record.Step, kept opaque) {
	switch {
	case step.Kind == record.Reply:
		m.Content = m.Content.(string) + step.Text
	case step.Kind == record.ToolCall:
		call := chatCall{ID: step.CallID, Type: "function", Extra: kept.Extra}
		call.Function.Name, call.Function.Arguments = step.Tool, quoteJSON(sendableArguments(step.Text))
		m.ToolCalls = append(m.ToolCalls, call)
	case kept.Details != nil:
		m.ReasoningDetails = append(m.ReasoningDetails, kept.Details...)
	case kept.Field == "reasoning":
		m.Reasoning += step.Text
	case kept.Field != "" && m.ReasoningContent != nil:
		*m.ReasoningContent += step.Text
	case kept.Field != "":
		m.ReasoningContent = new(step.Text)
	}
}
