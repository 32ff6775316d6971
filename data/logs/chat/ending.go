package chat

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// StopKeys are where APIs and their libraries say why a reply ended. People
// keep them on the message, or beside the messages.
type StopKeys struct {
	Finish     loosejson.Any `json:"finish_reason"` // OpenAI
	Gemini     loosejson.Any `json:"finishReason"`
	Anthropic  loosejson.Any `json:"stop_reason"` // in vLLM it is the stop string, so it comes after
	Ollama     loosejson.Any `json:"done_reason"`
	Incomplete reason        `json:"incomplete_details"` // OpenAI's Responses
	LangChain  reason        `json:"response_metadata"`
}

// Reason is empty when no key gives one.
func (k *StopKeys) Reason() string {
	plain, nested := cmp.Or(k.Finish, k.Gemini, k.Anthropic, k.Ollama), cmp.Or(k.Incomplete, k.LangChain)
	return cmp.Or(string(plain), string(nested))
}

// reason is a stop reason that stands within an object.
type reason string

func (r *reason) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	raw, err := dec.ReadValue()
	for _, found := range gjson.GetManyBytes(raw, "reason", "finish_reason", "stop_reason", "done_reason") {
		*r = cmp.Or(*r, reason(found.Str))
	}
	return err
}

// refusal is the words of one, or only true.
type refusal struct {
	refused bool
	text    string
}

func (r *refusal) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	wordless := dec.PeekKind() == 't'
	var said loosejson.Failure // which knows the ways to write "none"
	err := json.UnmarshalDecode(dec, &said)
	*r = refusal{refused: said != ""}
	if !wordless {
		r.text = string(said)
	}
	return err
}

// endingOf reads a stop reason in any provider's words. One that it does not
// know is an ordinary end.
func endingOf(reason string) record.Ending {
	name, _, _ := strings.Cut(strings.ToLower(reason), ":") // as in "content_filter: PROHIBITED_CONTENT"
	switch strings.TrimSpace(name) {
	case "length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded":
		return record.TokenCap
	case "refusal", "content_filter", "content_filtered", "guardrail_intervened",
		"safety", "recitation", "prohibited_content", "blocklist", "spii":
		return record.Refused
	case "max_turns", "error_max_turns", "max_steps":
		return record.TurnCap
	case "malformed_function_call", "function_call_filter":
		return record.MalformedCall
	}
	return record.Finished
}

// End gives a trial the ending that its last turn shows, or else the one that
// reason names. With neither, the trial keeps the ending that it has.
func (m *Messages) End(t *record.Trial, reason string) {
	if endingOf(m.stop) != record.Finished || reason == "" {
		reason = m.stop
	}
	if reason == "" {
		return
	}
	t.Ending, t.Stop = endingOf(reason), reason
	if t.Ending == record.Finished {
		t.Stop = ""
	}
}
