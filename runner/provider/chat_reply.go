package provider

import (
	"cmp"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"examen/data/record"
)

type chatChunk struct {
	ID      jsontext.Value `json:"id"`
	Model   string         `json:"model"`
	Object  string         `json:"object"`
	Choices []chatChoice   `json:"choices"`
	Usage   *openAIUsage   `json:"usage"`
	Error   jsontext.Value `json:"error"`
	Backend jsontext.Value `json:"provider"` // OpenRouter

	Created     unused `json:"created"`
	Fingerprint unused `json:"system_fingerprint"`
}

type chatChoice struct {
	Index        unused         `json:"index"`
	Delta        chatDelta      `json:"delta"`
	Message      *chatDelta     `json:"message"`
	FinishReason string         `json:"finish_reason"`
	NativeReason jsontext.Value `json:"native_finish_reason"` // OpenRouter
	Logprobs     chatLogprobs   `json:"logprobs"`
	TopLogprobs  jsontext.Value `json:"top_logprobs"` // Together
}

type chatDelta struct {
	Role             unused            `json:"role"`
	Content          jsontext.Value    `json:"content"`
	Refusal          jsontext.Value    `json:"refusal"`
	Reasoning        jsontext.Value    `json:"reasoning"`
	ReasoningContent jsontext.Value    `json:"reasoning_content"`
	ReasoningDetails []reasoningDetail `json:"reasoning_details"`
	ToolCalls        []chatCall        `json:"tool_calls"`
}

// reasoningDetail is OpenRouter's, and goes back with whatever members it has.
type reasoningDetail map[string]jsontext.Value

type chatDecoder struct {
	*turn
	thinking   *block // the latest that came in a field of its own
	calls      map[int]*block
	lastCall   *block
	namedTwice *block    // the latest call to be named a second time
	finished   bool      // a finish reason has come
	counted    bool      // the latest event gave the final usage
	latest     chatChunk // reused, to spare allocations for each event
}

func newChatDecoder(t *turn) decoder { return &chatDecoder{turn: t} }

// event takes [DONE] as the end only after a finish reason or a final count, as a
// proxy may add it to a stream that was cut. Snowflake gives no finish reason.
func (d *chatDecoder) event(data []byte) (bool, error) {
	switch {
	case string(data) != "[DONE]":
		return false, d.chunk(data)
	case d.finished:
	case !d.counted:
		return false, io.ErrUnexpectedEOF
	case d.cap > 0 && d.usage.Output >= int64(d.cap):
		d.stop = max(d.stop, record.TokenCap)
	}
	return true, nil
}

// complete takes a finish reason for the end, since GPUStack sends no [DONE].
func (d *chatDecoder) complete(broken bool) bool { return d.finished && (!broken || d.billed()) }

func (d *chatDecoder) whole(body []byte) error {
	err := d.chunk(body)
	if err == nil && !d.finished {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (d *chatDecoder) chunk(data []byte) error {
	d.latest = chatChunk{ID: d.latest.ID[:0], Choices: d.latest.Choices[:0]}
	chunk := &d.latest
	if err := decode(data, chunk); err != nil {
		return err
	}
	d.identify(chunk.ID, chunk.Model)
	if chunk.Backend.Kind() == '"' {
		d.backend = textOf(chunk.Backend)
	}
	countedBefore, sizeBefore := d.billed(), d.size
	if chunk.Usage != nil {
		d.count(chunk.Usage, data)
	}
	var err error
	if len(chunk.Choices) > 0 {
		err = d.addChoice(&chunk.Choices[0])
	}
	runningTotal := countedBefore && d.size > sizeBefore // some servers count in every event
	d.counted = chunk.Usage != nil && d.usage.Output > 0 && !runningTotal
	// OpenRouter may repeat as an error what the finish reason has said.
	explained := d.finished && d.stop != record.Finished
	if (filled(chunk.Error) || chunk.Object == "error") && !explained {
		return parseFailure(0, nil, data)
	}
	return cmp.Or(err, d.checkSize())
}

func (d *chatDecoder) count(usage *openAIUsage, event []byte) {
	d.usage = usage.disjoint()
	if d.readCost != nil {
		d.cost = cmp.Or(d.readCost(event), d.cost)
	}
}

func (d *chatDecoder) addChoice(choice *chatChoice) error {
	delta := cmp.Or(choice.Message, &choice.Delta)
	thought := d.addThinking(delta)
	if !thought || filled(delta.Content) {
		d.addTokens(choice.tokens(delta))
	}
	d.addContent(delta.Content)
	if filled(delta.Refusal) {
		d.stop = record.Refused
		d.addReply(delta.Refusal)
	}
	for i := range delta.ToolCalls {
		d.addCall(&delta.ToolCalls[i])
	}
	if choice.FinishReason == "" {
		return nil
	}
	return d.finish(choice.FinishReason, textOf(choice.NativeReason))
}

// finish reads a finish reason, and the backend's own if a router passes that on.
// Gemini's can be bare, as "SAFETY", or have a suffix, as "content_filter: SAFETY".
func (d *chatDecoder) finish(reason, native string) error {
	if native != "" && native != reason {
		reason += ": " + native
	}
	words := strings.ToLower(reason)
	first, _, _ := strings.Cut(words, ":")
	switch {
	case mentions(words, "malformed", "function_call_filter", "unexpected_tool_call", "too_many_tool_calls"):
		d.interrupt(record.MalformedCall, reason)
	case mentions(words, "content_filter", "refusal", "safety", "recitation", "blocklist", "prohibited"),
		mentions(words, "spii", "sensitive", "guardrail", "model_armor"):
		d.interrupt(record.Refused, reason)
	case strings.HasSuffix(words, "other"), strings.HasSuffix(words, "language"):
		d.interrupt(record.Halted, reason)
	case mentions(words, "model_length", "context_window", "context_length"):
		d.stop, d.full = max(d.stop, record.TokenCap), true
	case mentions(words, "length", "max_tokens"):
		d.stop = max(d.stop, record.TokenCap)
	case mentions(first, "error", "abort", "insufficient_system_resource"),
		mentions(words, "missing_thought_signature"):
		return &Fault{Kind: Passing, Cause: "the server gave up on the reply: " + d.quote(reason)}
	}
	d.finished = true
	return nil
}
