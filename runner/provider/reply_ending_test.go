package provider

import (
	"fmt"
	"testing"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

func TestAnInterruptedTurnKeepsItsThinkingAndText(t *testing.T) {
	chat := func(last string) mockTurn {
		return events(`{"choices":[{"delta":{"reasoning":"The key is near."}}]}`, `{"choices":[{"delta":{"content":"Let me"}}]}`,
			`{"choices":[{"delta":{"tool_calls":[{"id":"a","function":{"name":"fetch","arguments":"{"}}]}}]}`, last, "[DONE]")
	}
	finish := func(reason string) mockTurn { return chat(`{"choices":[{"finish_reason":"` + reason + `"}]}`) }
	responses := func(last string) mockTurn {
		return events(`{"type":"response.reasoning_summary_text.delta","delta":"The key is near."}`,
			`{"type":"response.output_text.delta","output_index":1,"delta":"Let me"}`, last)
	}
	for _, c := range []struct {
		model  string
		turn   mockTurn
		want   record.Ending
		reason string
	}{
		{viaMessages, mockTurn{Thinking: "The key is near.", Text: "Let me", Calls: twoCalls, Refused: true}, record.Refused, ""},
		{viaChat, finish("content_filter"), record.Refused, "content_filter"},
		{viaChat, finish("content_filter: PROHIBITED_CONTENT"), record.Refused, "PROHIBITED_CONTENT"},
		{viaChat, finish("RECITATION"), record.Refused, "RECITATION"},
		{viaChat, finish("OTHER"), record.Halted, "OTHER"},
		{viaChat, finish("language"), record.Halted, "language"},
		{viaChat, chat(`{"choices":[{"finish_reason":"stop","native_finish_reason":"OTHER"}]}`), record.Halted, "OTHER"},
		{viaChat, finish("function_call_filter: MALFORMED_FUNCTION_CALL"), record.MalformedCall, "MALFORMED"},
		{viaChat, finish("UNEXPECTED_TOOL_CALL"), record.MalformedCall, "UNEXPECTED"},
		{viaChat, finish("model_length"), record.TokenCap, ""},
		{viaChat, chat(`{"choices":[{"finish_reason":"stop","native_finish_reason":"refusal"}]}`), record.Refused, "refusal"},
		{viaChat, chat(`{"error":{"code":502},"choices":[{"finish_reason":"error","native_finish_reason":"MALFORMED_FUNCTION_CALL"}]}`), record.MalformedCall, "MALFORMED"},
		{viaChat, chat(`{"error":{"code":"tool_use_failed","type":"invalid_request_error","message":"Failed to call a function"}}`), record.MalformedCall, "Failed to call"},
		{viaChat, chat(`{"error":{"message":"error parsing tool call: raw='{'"}}`), record.MalformedCall, "parsing"},
		{viaResponses, responses(`{"type":"response.failed","response":{"error":{"code":"misalignment_policy_violation","message":"Stopped"}}}`), record.Refused, "Stopped"},
		{viaResponses, responses(`{"type":"error","code":"cyber_policy","message":"Stopped"}`), record.Refused, "Stopped"},
		{viaResponses, responses(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`), record.Refused, "content_filter"},
	} {
		response := ask(t, scripted(t, c.model, always(c.turn)), withTools())
		equal(t, c.turn.Body, response.Ending, c.want)
		equal(t, "steps", outline(response.Steps), "thinking:The key is near.|reply:Let me")
		contains(t, response.Refusal, c.reason)
	}
}

func TestTogethersLogprobs(t *testing.T) {
	mock := scripted(t, "together/a", always(events(
		`{"choices":[{"delta":{"content":"2"},"logprobs":-0.1,"top_logprobs":{"2":-0.1,"1":-2.5},"finish_reason":"eos"}]}`, "[DONE]")))
	r := question()
	r.Logprobs = true
	equal(t, "tokens", fmt.Sprint(ask(t, mock, r).Tokens), "[{2 [{1 -2.5} {2 -0.1}]}]")
	equal(t, "asked", mock.last().Get("{logprobs,top_logprobs}").Raw, `{"logprobs":20}`)
}

func TestThinkingThatNobodyAskedForIsNoted(t *testing.T) {
	contains(t, ask(t, scripted(t, "my-lab/a", always(mockTurn{Thinking: "Hm", Text: "1"})), question()).Notes, "thought although")
	equal(t, "notes", len(ask(t, scripted(t, "my-lab/a", providertest.Say("1")), question()).Notes), 0)
}
