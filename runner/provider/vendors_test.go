package provider

import (
	"fmt"
	"strings"
	"testing"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

func TestTheNearestEffortIsSent(t *testing.T) {
	const mistral = "reasoning_effort='%s' is not supported for this model. " +
		"Must be one of (<ReasoningEffort.none: 'none'>, <ReasoningEffort.high: 'high'>)"
	const openAI = "Unsupported value: '%s' is not supported with this model. Supported values are: 'medium'."
	for _, c := range []struct {
		model, level, refusal, want string
		requests, cap               int
	}{
		{"mistral/mistral-small-latest", "low", mistral, "high", 1, 24592},
		{"mistral/mistral-small-latest", "medium", mistral, "high", 1, 24592},
		{"my-lab/a", "low", mistral, "high", 2, 4112},
		{"openai/gpt-6-luna", "high", openAI, "medium", 2, 24592},
	} {
		mock := scripted(t, c.model, func(r *mockRequest) mockTurn {
			if sent := r.Get("reasoning_effort").Str + r.Get("reasoning.effort").Str; sent != c.want {
				return providertest.Error(400, "invalid_request_error", fmt.Sprintf(c.refusal, sent))
			}
			return mockTurn{Thinking: "Hm", Text: "1"}
		})
		r := question()
		r.Thinking = c.level
		contains(t, ask(t, mock, r).Notes, "thinking "+c.level+" was sent as "+c.want)
		equal(t, "requests", len(mock.requests()), c.requests)
		equal(t, "cap", mock.last().MaxTokens, c.cap)
		equal(t, "bound", OutputCap(c.model, r), c.cap)
	}
}

func TestACapAboveAMinutesTokensIsLowered(t *testing.T) {
	limited := func(status int, counted func(*mockRequest) int) *recorder {
		return scripted(t, "groq/a", func(r *mockRequest) mockTurn {
			if counted(r) <= 8000 {
				return mockTurn{Text: "1"}
			}
			return providertest.Error(status, "rate_limit_exceeded", fmt.Sprintf("Request too large for model `a` on "+
				"tokens per minute (TPM): Limit 8000, Requested %d, please reduce your message size", counted(r)))
		})
	}
	r := question()
	r.Thinking = "high"
	for _, status := range []int{413, 429} {
		mock := limited(status, func(r *mockRequest) int { return 500 + r.MaxTokens })
		contains(t, ask(t, mock, r).Notes, "lowered from 24592")
		ask(t, mock, r)
		equal(t, "cap", mock.last().MaxTokens, 7488)
		equal(t, "requests", len(mock.requests()), 3)
	}
	mock := limited(413, func(*mockRequest) int { return 8001 })
	equal(t, "a prompt that alone passes it", faultOf(t, mock, thinking()).Kind, Rejected)
	equal(t, "few tries", len(mock.requests()) < 25, true)
}

func TestCacheKeysAreSent(t *testing.T) {
	places := map[string]string{"mistral/a": "body", "fireworks/a": "body", "xai/a": "header", "groq/a": ""}
	for model, want := range places {
		mock := scripted(t, model, providertest.Say("1"))
		ask(t, mock, question())
		equal(t, model, strings.HasPrefix(mock.last().Get("prompt_cache_key").Str, "examen-"), want == "body")
		equal(t, model, strings.HasPrefix(mock.last().Header.Get("x-grok-conv-id"), "examen-"), want == "header")
	}
}

func TestAzuresAddressNeedsNoPath(t *testing.T) {
	azure, _ := splitName("azure/a")
	env := variables{"AZURE_OPENAI_API_KEY": "k"}
	_, err := NewEnv(env).endpoint(azure)
	contains(t, err, "AZURE_BASE_URL must be an address such as https://RESOURCE")
	env["AZURE_BASE_URL"] = "https://a.test/"
	e, err := NewEnv(env).endpoint(azure)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "address", e.place(), "https://a.test/openai/v1")
}

func TestOnlyAKeylessServerOnThisMachineIsLocal(t *testing.T) {
	for address, want := range map[string]bool{
		"http://127.0.0.1:1/v1": true, "http://localhost:1": true, "http://[::1]:1": true,
		"https://a.test/v1": false, "http://me:pw@localhost:1": false, "": false,
	} {
		env := variables{"LAB_BASE_URL": address, "GROQ_BASE_URL": address}
		equal(t, address, NewEnv(env).Local("lab/gpt-oss-20b"), want)
		equal(t, "a closed model", NewEnv(env).Local("lab/gpt-6-luna"), false)
		equal(t, "a vendor's prefix", NewEnv(env).Local("groq/a"), false)
		env["LAB_API_KEY"] = "k"
		equal(t, "with a key", NewEnv(env).Local("lab/a"), false)
	}
}

// continued is the request that follows a turn of calls.
func continued(t *testing.T, client Client, r *Request) *Request {
	steps := ask(t, client, r).Steps
	r.Steps = append(r.Steps, steps...)
	for _, step := range steps {
		if step.Kind == record.ToolCall {
			r.Steps = append(r.Steps, record.Step{Kind: record.ToolResult, CallID: step.CallID, Text: "ok"})
		}
	}
	return r
}

func callPiece(id, name, arguments string) string {
	return fmt.Sprintf(`{"tool_calls":[{"index":0,"id":%q,"function":{"name":%q,"arguments":%q}}]}`, id, name, arguments)
}

func TestGeminisSummaryIsNotSentBack(t *testing.T) {
	turn := chatEvents(`{"content":"<thought>Plan</thought>Looking."}`, callPiece("a", "fetch", "{}"))
	for model, want := range map[string]bool{"google/gemini-3.8-flash": false, viaChat: true} {
		mock := scripted(t, model, always(turn))
		ask(t, mock, continued(t, mock, withTools()))
		equal(t, model, strings.Contains(mock.last().Body, "Plan"), want)
		contains(t, mock.last().Body, "Looking.")
	}
}

func TestCallsThatShareAnIndex(t *testing.T) {
	const one, two = `{"n":1}`, `{"n":2}`
	piece := func(name, arguments string) string { return callPiece("", name, arguments) }
	for _, c := range []struct {
		want   string
		pieces []string
	}{
		{"a" + one + "a" + two, []string{piece("a", one), piece("a", two)}},
		{"a" + one + "a" + one, []string{piece("a", one), piece("a", one)}},
		{"ab" + two, []string{piece("a", ""), piece("b", two)}},
		{"a" + one + "a" + two, []string{piece("a", ""), piece("", one), piece("a", ""), piece("", two)}},
		{"a" + one + "a" + two, []string{callPiece("x", "a", one), callPiece("x", "a", two)}},
		{`a{"n":{}}`, []string{piece("a", `{"n":`), piece("a", "{}"), piece("a", "}"), piece("a", "")}},
		{"a" + one + two, []string{piece("a", one), piece("", two)}},
	} {
		var got string
		for _, step := range ask(t, scripted(t, viaChat, always(chatEvents(c.pieces...))), withTools()).Steps {
			got += step.Tool + step.Text
		}
		equal(t, fmt.Sprint(c.pieces), got, c.want)
	}
}

func TestRepeatedIDsAreMadeUnique(t *testing.T) {
	const signature = `{"reasoning_details":[{"type":"reasoning.encrypted","id":"x","data":"signed"}]}`
	mock := scripted(t, "openrouter/google/gemini-3.8-flash",
		always(chatEvents(signature, callPiece("x", "fetch", `{"n":1}`), callPiece("x", "fetch", `{"n":2}`))))
	ask(t, mock, continued(t, mock, continued(t, mock, withTools())))
	sent := func(path string) string { return mock.last().Get("messages.#." + path + "|@flatten").Raw }
	const ids = `["x","call00003","call00007","call00008"]`
	equal(t, "calls", sent("tool_calls.#.id"), ids)
	equal(t, "results", sent("tool_call_id"), ids)
	equal(t, "signatures", sent("reasoning_details.#.id"), `["x","call00007"]`)
}
