package provider

import (
	"strings"
	"testing"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

// secondTurn answers each call of a first turn, and returns the request that follows.
func secondTurn(t *testing.T, model string, first mockTurn) (*Response, *mockRequest) {
	t.Helper()
	mock := scripted(t, model, func(r *mockRequest) mockTurn {
		if r.Turns == 0 {
			return first
		}
		return mockTurn{Text: "Done"}
	})
	r := withTools()
	response := ask(t, mock, r)
	r.Steps = append(r.Steps, response.Steps...)
	for _, step := range response.Steps {
		if step.Kind == record.ToolCall {
			r.Steps = append(r.Steps, record.Step{Kind: record.ToolResult, CallID: step.CallID, Text: " page"})
		}
	}
	ask(t, mock, r)
	return response, mock.last()
}

var twoCalls = []providertest.Call{{Tool: "fetch", Arguments: `{"url":"a b"}`}, {Tool: "submit", Arguments: `{}`}}

func TestATurnGoesBackUnchanged(t *testing.T) {
	eachProtocol(t, func(t *testing.T, model string) {
		first := mockTurn{Thinking: "I will look.", Text: "Looking.", Calls: twoCalls}
		const said = `thinking:I will look.|reply:Looking.|tool call:fetch{"url":"a b"}|tool call:submit{}`
		_, shown := watchSteps(t, scripted(t, model, always(first)), withTools())
		equal(t, "deltas", outline(shown), said)
		_, next := secondTurn(t, model, first)
		equal(t, "history", outline(next.Steps[2:]), said+"|tool result:fetch page|tool result:submit page")
		equal(t, "turns", next.Turns, 1)
		if model != viaChat {
			equal(t, "signature", string(next.Steps[2].Opaque), providertest.Signature(1))
			_, next := secondTurn(t, model, mockTurn{Redacted: true, Calls: twoCalls})
			equal(t, "redacted data", string(next.Steps[2].Opaque), providertest.Signature(1))
		}
		if model == viaResponses {
			equal(t, "phase", next.Get("input.3.phase").Str, "final_answer")
			equal(t, "store", next.Get("store").Raw, "false")
		}
		if model == viaMessages {
			equal(t, "cache markers", strings.Count(next.Body, "cache_control"), 2)
			equal(t, "last marker", next.Get("messages.2.content.1.cache_control.type").Str, "ephemeral")
		}
	})
}

func TestMalformedArgumentsAreKeptAndCanBeAnswered(t *testing.T) {
	eachProtocol(t, func(t *testing.T, model string) {
		response, next := secondTurn(t, model, mockTurn{Calls: []providertest.Call{{Tool: "fetch", Arguments: `{"url": oops`}}})
		equal(t, "steps", outline(response.Steps), `tool call:fetch{"url": oops`)
		want := `{"invalid_json":"{\"url\": oops"}`
		if model == viaResponses { // whose items go back as they came
			want = `{"url": oops`
		}
		equal(t, "sent back", next.Steps[2].Text, want)
	})
}

func TestEachVendorGetsItsThinkingBack(t *testing.T) {
	const call = `{"tool_calls":[{"index":0,"id":"a","function":{"name":"fetch","arguments":"{}"}}]}`
	for _, c := range []struct {
		model      string
		first      mockTurn
		path, want string
	}{
		{"ollama/qwen", chatEvents(`{"reasoning":"Hm"}`, call), "messages.2.reasoning", `"Hm"`},
		{"vllm/qwen", chatEvents(`{"reasoning":"Hm","reasoning_content":"Hm"}`, call), "messages.2.reasoning_content", `"Hm"`},
		{"vllm/qwen", chatEvents(`{"content":"<think>Hm</think>"}`, call), "messages.2.content", `"<think>Hm</think>\n"`},
		{"mistral/magistral", chatEvents(`{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]}]}`, call),
			"messages.2.content", `[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]}]`},
		{"deepseek/deepseek-flash", chatEvents(call), "messages.2.reasoning_content", `""`},
		{"openrouter/a/b", chatEvents(
			`{"reasoning":"H","reasoning_details":[{"type":"reasoning.text","text":"H","index":0,"novel":1}]}`,
			`{"reasoning":"m","reasoning_details":[{"type":"reasoning.text","text":"m","index":0}]}`,
			`{"reasoning_details":[{"type":"reasoning.text","signature":"sig","index":0}]}`, call,
			`{"reasoning_details":[{"type":"reasoning.encrypted","data":"xyz"}]}`),
			`messages.2.reasoning_details.#.[text,signature,novel,data]`, `[["Hm","sig",1],["xyz"]]`},
		{"google/gemini-3.8-flash", chatEvents(
			`{"tool_calls":[{"id":"a","function":{"name":"fetch","arguments":"{}"}}]}`,
			`{"tool_calls":[{"extra_content":{"google":{"thought_signature":"sig"}}}]}`,
			`{"tool_calls":[{"function":{"name":"submit","arguments":"{}"}}]}`),
			"messages.2.tool_calls.#.[id,extra_content.google.thought_signature]", `[["a","sig"],["call_2_1"]]`},
		{viaMessages, events(`{"type":"content_block_start","content_block":{"type":"thinking","thinking":""}}`,
			`{"type":"content_block_delta","delta":{"type":"signature_delta","signature":"sig"}}`,
			`{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"a","name":"fetch"}}`, `{"type":"message_stop"}`),
			"messages.1.content.0", `{"type":"thinking","thinking":"","signature":"sig"}`},
	} {
		_, next := secondTurn(t, c.model, c.first)
		equal(t, c.model+" "+c.path, next.Get(c.path).Raw, c.want)
	}
}

func TestInterleavedCallsStayApart(t *testing.T) {
	stream := chatEvents(
		`{"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{\"a\""}},{"index":1,"id":"b","function":{"name":"g","arguments":"{"}}]}`,
		`{"tool_calls":[{"index":0,"function":{"arguments":":1}"}},{"index":1,"function":{"arguments":"}"}}]}`,
		`{"tool_calls":[{"index":1,"id":"c","function":{"name":"h","arguments":{"b":2}}}]}`)
	response := ask(t, scripted(t, viaChat, always(stream)), withTools())
	equal(t, "steps", outline(response.Steps), `tool call:f{"a":1}|tool call:g{}|tool call:h{"b":2}`)
}
