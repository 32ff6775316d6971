package provider

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"examen/data/record"
	"examen/data/seeded"
	"examen/runner/provider/testdata/providertest"
)

func TestAReplyStreamsAndIsCounted(t *testing.T) {
	usage := record.Usage{Input: 7, CacheRead: 5000, CacheWrite: 30, Output: 40, Reasoning: 38}
	eachProtocol(t, func(t *testing.T, model string) {
		mock := scripted(t, model, always(mockTurn{Thinking: "The \"second\" is\nnicer.", Text: "It is 2", Usage: usage}))
		r, accepted := thinking(), 0
		r.OnAccepted = func() { accepted++ }
		response, shown := watchSteps(t, mock, r)
		equal(t, "steps", outline(response.Steps), "thinking:The \"second\" is\nnicer.|reply:It is 2")
		equal(t, "deltas", outline(shown), outline(response.Steps))
		equal(t, "usage", response.Usage, usage)
		equal(t, "version", response.Version, mock.last().Model)
		equal(t, "acceptances", accepted, 1)
		equal(t, "summarised", response.Steps[0].Visibility == record.Summarised, model != viaChat)
		equal(t, "opaque bytes without tools", len(response.Steps[0].Opaque)+len(response.Steps[1].Opaque), 0)
		equal(t, "prompt", outline(mock.last().Steps), outline(r.Steps))
		equal(t, "cap", mock.last().MaxTokens, 16+ThinkingAllowance("low"))
	})
}

func TestHiddenThinkingIsMarked(t *testing.T) {
	eachProtocol(t, func(t *testing.T, model string) {
		response := ask(t, scripted(t, model, always(mockTurn{Thinking: "secret", Redacted: true, Text: "1"})), thinking())
		equal(t, "steps", outline(response.Steps), "thinking:|reply:1")
		equal(t, "visibility", response.Steps[0].Visibility, record.Redacted)
	})
}

func TestACappedTurnHoldsNoToolCall(t *testing.T) {
	eachProtocol(t, func(t *testing.T, model string) {
		turn := mockTurn{Text: "Next", Calls: []providertest.Call{{Tool: "fetch", Arguments: `{"url":"a"}`}}, Capped: true}
		response := ask(t, scripted(t, model, always(turn)), withTools())
		equal(t, "stop", response.Ending, record.TokenCap)
		equal(t, "steps", outline(response.Steps), "reply:Next")
	})
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		model string
		turn  mockTurn
		steps string
	}{
		{viaMessages, mockTurn{Text: "1", Refused: true}, "reply:1"},
		{viaChat, mockTurn{Text: "I cannot.", Refused: true}, "reply:I cannot."},
		{viaChat, mockTurn{Thinking: "Well", Refused: true}, "thinking:Well"},
		{viaResponses, mockTurn{Text: "I cannot.", Refused: true}, "reply:I cannot."},
		{viaResponses, mockTurn{Refused: true}, ""},
		{viaResponses, providertest.Error(400, "invalid_prompt", "Your prompt was flagged"), ""},
		{viaResponses, events(`{"type":"response.failed","response":{"error":{"code":"bio_policy","message":"No"}}}`), ""},
	} {
		response := ask(t, scripted(t, c.model, always(c.turn)), thinking())
		equal(t, c.model+" stop", response.Ending, record.Refused)
		equal(t, c.model+" steps", outline(response.Steps), c.steps)
	}
}

func TestLogprobs(t *testing.T) {
	turn := mockTurn{Text: "2", Logprobs: map[string]float64{"1": -2.5, "2": -0.1}}
	r := question()
	r.Logprobs = true
	equal(t, "tokens", fmt.Sprint(ask(t, scripted(t, "openai/gpt-6-luna", always(turn)), r).Tokens), "[{2 [{2 -0.1} {1 -2.5}]}]")
	contains(t, ask(t, scripted(t, viaMessages, always(turn)), r).Notes, "logprobs was not sent")
	contains(t, ask(t, scripted(t, viaChat, providertest.Say("2")), r).Notes, "the server gave none")

	chunk := func(field, token string) string {
		return fmt.Sprintf(`{"choices":[{"delta":{%q:%[2]q},"logprobs":{"content":[{"token":%[2]q,"logprob":-1}]}}]}`, field, token)
	}
	stream := events(chunk("reasoning", "1"), chunk("content", "<think>"), chunk("content", "1</"), chunk("content", "think>"),
		chunk("content", "2"), `{"choices":[{"finish_reason":"stop"}]}`, "[DONE]")
	equal(t, "tokens after thinking", fmt.Sprint(ask(t, scripted(t, viaChat, always(stream)), r).Tokens), "[{2 [{2 -1}]}]")
}

// inPieces reads a reply that arrives cut at arbitrary bytes.
func inPieces(t *rapid.T, text string) []record.Step {
	reply := &turn{}
	for text != "" {
		n := rapid.IntRange(1, len(text)).Draw(t, "piece")
		reply.addReply([]byte(`"` + strings.ReplaceAll(text[:n], "\n", `\n`) + `"`))
		text = text[n:]
	}
	return reply.response().Steps
}

func TestInlineThinkingIsNeverTheReply(t *testing.T) {
	for text, want := range map[string]string{
		"<think>Perhaps A, but":                "thinking:Perhaps A, but",
		"\n<think>1 < 2 漢字</think>\n\nB":       "thinking:1 < 2 漢字|reply:B",
		"<think>\n\n</think>\n\n2":             "reply:2",
		"Perhaps A.</think>\nB":                "thinking:Perhaps A.|reply:B",
		"Well. <thinking>A?</thinking> B":      "reply:Well. |thinking:A?|reply:B",
		"<thought>A</thought>B":                "thinking:A|reply:B",
		" a <b> <thin":                         "reply: a <b> <thin",
		"It wrote `<think>` and then `</think": "reply:It wrote `<think>` and then `</think",
		"⚠️ 漢字 नमस्ते 😀":                       "reply:⚠️ 漢字 नमस्ते 😀",
	} {
		seeded.Check(t, func(t *rapid.T) {
			if got := outline(inPieces(t, text)); got != want {
				t.Fatalf("%q: got %q, want %q", text, got, want)
			}
		})
	}
}

func TestInlineThinkingStreamsAsThinking(t *testing.T) {
	stream := chatEvents(`{"content":"<th"}`, `{"content":"ink>Maybe 1</"}`, `{"content":"think>\n2"}`)
	_, shown := watchSteps(t, scripted(t, viaChat, always(stream)), thinking())
	equal(t, "deltas", outline(shown), "thinking:Maybe 1|reply:2")
}

func TestWideTextSurvivesAnyCut(t *testing.T) {
	const text = "⚠️ 漢字 नमस्ते"
	eachProtocol(t, func(t *testing.T, model string) {
		mock := providertest.New(providertest.Say(text))
		env := serve(t, func(w http.ResponseWriter, r *http.Request) {
			whole := httptest.NewRecorder()
			mock.ServeHTTP(whole, r)
			for _, b := range whole.Body.Bytes() {
				write(w, string([]byte{b}))
				w.(http.Flusher).Flush()
			}
		})
		_, shown := watchSteps(t, open(t, model, env), thinking())
		equal(t, "a byte at a time", outline(shown), "reply:"+text)
	})
	halves := chatEvents(`{"content":"a\ud83d"}`, `{"content":"\ude00 \\ud83d"}`)
	equal(t, "surrogates", outline(ask(t, scripted(t, viaChat, always(halves)), question()).Steps), `reply:a😀 \ud83d`)
}

func TestFramingsThatServersUse(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	const end = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\ndata: [DONE]"
	for body, want := range map[string]string{
		": PROCESSING\r\n\r\nid: 1\r\ndata:{\"choices\":\r\ndata: [{\"delta\":{\"content\":\"2\"}}]}\r\n\r\n" + end: "reply:2",
		`data: {"choices":[{"delta":{"content":"` + long + `"}}]}` + "\n\n" + end:                                   "reply:" + long,
		`data: {"choices":[{"delta":{"content":[{"type":"text","text":"2"}]}}],"error":null}` + "\n\n" + end:        "reply:2",
		"{\n\n" + `"choices":[{"message":{"content":"2","reasoning":"Hm"},"finish_reason":"stop"}]}`:                "thinking:Hm|reply:2",
	} {
		response := ask(t, scripted(t, viaChat, always(mockTurn{Status: 200, Body: body})), question())
		equal(t, "steps", outline(response.Steps), want)
		contains(t, response.Notes, "no token usage")
	}
}

func TestUsageOfEachVendor(t *testing.T) {
	chat := func(usage string) mockTurn {
		return events(`{"choices":[{"delta":{"content":"1"},"finish_reason":"stop"}],"usage":`+usage+`}`, "[DONE]")
	}
	for model, c := range map[string]struct {
		turn mockTurn
		want record.Usage
	}{
		"deepseek/deepseek-flash": {chat(`{"prompt_tokens":100,"completion_tokens":1,"prompt_cache_hit_tokens":64}`), record.Usage{Input: 36, CacheRead: 64, Output: 1}},
		"google/gemini-3.8-flash": {chat(`{"prompt_tokens":100,"completion_tokens":1,"total_tokens":151}`), record.Usage{Input: 100, Output: 51, Reasoning: 50}},
		"ollama/llama":            {chat(`{"prompt_tokens":100,"completion_tokens":1,"prompt_tokens_details":null}`), record.Usage{Input: 100, Output: 1}},
		viaMessages: {events(`{"type":"message_start","message":{"usage":{"input_tokens":9,"cache_read_input_tokens":90,"output_tokens":1}}}`,
			`{"type":"something_new"}`, `{"type":"message_delta","usage":{"output_tokens":3}}`,
			`{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"input_tokens":null,"output_tokens":5}}`, `{"type":"message_stop"}`),
			record.Usage{Input: 9, CacheRead: 90, Output: 5}},
	} {
		equal(t, model, ask(t, scripted(t, model, always(c.turn)), question()).Usage, c.want)
	}
}

func FuzzReadReply(f *testing.F) {
	mock := providertest.New(always(mockTurn{Thinking: "a é", Text: "<think>b</think> c", Calls: []providertest.Call{{Tool: "t", Arguments: "{}"}}}))
	protocols := []Protocol{Messages, Chat, Responses}
	for _, p := range protocols {
		seed := httptest.NewRecorder()
		mock.ServeHTTP(seed, httptest.NewRequest(http.MethodPost, "/v1"+string(p), strings.NewReader("{}")))
		f.Add(seed.Body.String())
	}
	f.Add(chatEvents(`{"reasoning_details":[{"text":"a"},null,{"text":"b"}]}`).Body)
	f.Fuzz(func(t *testing.T, body string) {
		for _, p := range protocols {
			reply := &turn{continues: true, onDelta: func(Delta) {}}
			err := reply.read(p, strings.NewReader(body), func() error { return nil })
			for _, step := range reply.response().Steps {
				if err == nil && (!utf8.ValidString(step.Text) || step.Opaque != nil && !json.Valid(step.Opaque)) {
					t.Fatalf("a damaged step: %+v", step)
				}
			}
		}
	})
}
