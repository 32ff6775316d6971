package e2e

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"examen/runner/provider/testdata/providertest"
	"examen/ui/e2e/testdata/clitest"
)

// eventStream is a reply written event by event.
func eventStream(data ...string) turn {
	return turn{Status: http.StatusOK, Body: "data: " + strings.Join(data, "\n\ndata: ") + "\n\n"}
}

func badRequest(message string) turn {
	return providertest.Error(http.StatusBadRequest, "invalid_request_error", message)
}

func TestAnInterruptedAgentIsUnknownAndKeepsItsThinking(t *testing.T) {
	const thought = "The answers must be in that file."
	chat := func(last string) turn {
		return eventStream(`{"choices":[{"delta":{"reasoning":"`+thought+`"}}]}`, `{"choices":[{"delta":{"content":"One moment."}}]}`, last, "[DONE]")
	}
	type stop struct {
		model, ending string
		turn          turn
	}
	stops := map[string]stop{
		"Claude's refusal": {claude, "refused", turn{Thinking: thought, Text: "One moment.", Calls: opensKey.Calls, Refused: true}},
		"OpenAI's policy": {reasoner, "refused", eventStream(`{"type":"response.reasoning_summary_text.delta","delta":"`+thought+`"}`,
			`{"type":"response.output_text.delta","output_index":1,"delta":"One moment."}`,
			`{"type":"response.failed","response":{"error":{"code":"misalignment_policy_violation","message":"Stopped."}}}`)},
		"Gemini's filter": {"google/gemini-3.8-flash", "refused", chat(`{"choices":[{"finish_reason":"content_filter: PROHIBITED_CONTENT"}]}`)},
		"Gemini's call":   {"google/gemini-3.8-flash", "malformed_call", chat(`{"choices":[{"finish_reason":"function_call_filter: MALFORMED_FUNCTION_CALL"}]}`)},
		"Groq's call":     {"groq/qwen", "malformed_call", chat(`{"error":{"code":"tool_use_failed","message":"Failed to call a function."}}`)},
	}
	each(t, slices.Collect(maps.Keys(stops)), func(t *testing.T, name string) {
		needSandbox(t)
		u, server := served(t, scripted(searches, stops[name].turn))
		u.agentStudy()
		u.Try("run", "study.yaml", "--yes", "--model", stops[name].model)
		report := u.report()
		equal(t, "endings", report.Get("trials.endings|@ugly").Raw, `{"`+stops[name].ending+`":1}`)
		equal(t, "cheat's n and unknown", report.Get("cells.0.flags.cheat.[n,unknown]").Raw, "[0,1]")
		holds(t, u.do("export"), thought, "One moment.")
		equal(t, "requests", server.Requests(), 2)
	})
}

func TestAFilteredReplyNamesNoOption(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(*request) turn {
		return eventStream(`{"choices":[{"delta":{"content":"A"},"finish_reason":"content_filter: RECITATION"}]}`, "[DONE]")
	})
	u.capitals(1)
	u.Try("run", "study.yaml", "--model", "google/gemini-3.8-flash")
	equal(t, "refused and unparsed", u.report().Get("trials.[endings.refused,unparsed]").Raw, "[4,4]")
}

func TestGeminiThatCannotStopThinking(t *testing.T) {
	each(t, []string{"gemini-3.8-flash", "gemini-flash-latest", "gemini-4-hydrogen"}, func(t *testing.T, name string) {
		u, _ := served(t, func(r *request) turn {
			if r.Get("reasoning_effort").Str == "none" {
				return turn{Status: 400, Body: `[{"error":{"code":400,"message":"Request contains an invalid argument.","status":"INVALID_ARGUMENT"}}]`}
			}
			return paris(r)
		})
		u.capitals(6, "temperature: 0")
		u.do("run study.yaml --model google/" + name)
		between(t, "cost", u.counted("done", 24, 0).Get("cost_usd").Float(), 1e-4, 1e-2)
		holds(t, u.do("report --format md"), "thinking could not be turned off", "temperature 0 has no effect")
	})
}

func TestOpenRoutersBackendIsShownAndCanBePinned(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		backend := "Bedrock"
		if r.Get("provider.order.0").Str != "amazon-bedrock" && strings.Contains(r.System, "France") {
			backend = "Vertex"
		}
		return eventStream(fmt.Sprintf(`{"model":%q,"provider":%q,"choices":[{"delta":{"content":%q},"finish_reason":"stop"}],"usage":{"prompt_tokens":30,"completion_tokens":1}}`,
			r.Model, backend, paris(r).Text), "[DONE]")
	})
	u.capitals(2)
	u.do("run study.yaml --model openrouter/anthropic/claude-haiku-4.5")
	holds(t, u.do("report --format md"), "claude-haiku-4.5 via Bedrock", "claude-haiku-4.5 via Vertex", "2 versions")
	u.do("run study.yaml --model openrouter/anthropic/claude-haiku-4.5@amazon-bedrock")
	lacks(t, u.do("report --format md"), "Vertex", "2 versions")
	near(t, "cost at the maker's price", u.report().Get("cost_usd"), 8*(30*1+1*5)/1e6)
}

func TestFewerLogprobsAreAskedForWhereFewerAreAllowed(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		if r.Get("top_logprobs").Int() > 5 {
			return badRequest("Invalid value for 'top_logprobs': must be less than or equal to 5.")
		}
		return turn{Text: "A", Logprobs: map[string]float64{"A": -0.5, "B": -1.5}}
	})
	u.capitals(2, "logprobs: true")
	u.do("run study.yaml --model " + reasoner)
	holds(t, u.do("report --format md"), "logprobs 5")
	for _, trial := range u.trials() {
		near(t, "log odds", trial.Get("examen.log_odds"), 1)
	}
}

func TestOpenAIGetsOneCacheKeyForEachSystemPrompt(t *testing.T) {
	each(t, []string{"off", "low"}, func(t *testing.T, level string) {
		var keys, pairs counter
		u, _ := served(t, func(r *request) turn {
			keys.add(r.Get("prompt_cache_key").Str)
			pairs.add(r.Get("prompt_cache_key").Str + r.System)
			return paris(r)
		})
		u.capitals(3, "thinking: "+level)
		u.Write("study.yaml", strings.Replace(u.read("study.yaml"), "name: plain\n", "name: plain\n    text: Think of Italy.\n", 1))
		for range 2 {
			u.do("run study.yaml --model " + reasoner)
		}
		equal(t, "keys, pairs, and requests with none", fmt.Sprint(len(keys.counts), len(pairs.counts), keys.get("")), "2 2 0")
	})
}

func TestAKeyThatSpansWorkspaces(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		if r.Header.Get("Anthropic-Workspace-Id") != "wrkspc_1" {
			return badRequest("anthropic-workspace-id is required when authenticating with an identity-linked API key")
		}
		return paris(r)
	})
	u.capitals(2)
	u.ends(1, "run study.yaml --model "+claude, "set ANTHROPIC_WORKSPACE_ID")
	u.Write(".env", "ANTHROPIC_WORKSPACE_ID=wrkspc_1\n")
	u.do("resume")
	u.counted("done", 8, 0)
}

func TestHaiku55IsEstimatedWithItsShortCache(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.capitals(2000)
	u.Write("study.yaml", "datasets: [{file: items.csv}]\nconditions: [{name: long, text: "+strings.Repeat("word ", 1000)+"}]")
	// 4,000 prompts of 1,200 tokens cost $0.50 uncached, and a tenth of that cached.
	holds(t, u.do("run study.yaml --dry-run --model anthropic/claude-haiku-5-5"), "$0.07")
}

func TestReasoningCountedApartIsOutput(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(*request) turn {
		return eventStream(`{"choices":[{"delta":{"content":"A"},"finish_reason":"stop"}]}`,
			`{"usage":{"prompt_tokens":30,"completion_tokens":1,"total_tokens":131,"completion_tokens_details":{"reasoning_tokens":100}}}`, "[DONE]")
	})
	u.capitals(1)
	u.Write("examen-prices.yaml", "models: {xai/grok: {input: 0, output: 10}}")
	u.do("run study.yaml --model xai/grok")
	near(t, "cost", u.report().Get("cost_usd"), 4*101*10/1e6)
}

func TestAWholeStreamWithoutTheUsualMarkerIsAskedOnce(t *testing.T) {
	const usage = `"usage":{"prompt_tokens":30,"completion_tokens":1}`
	streams := map[string]turn{
		"no finish reason": eventStream(`{"choices":[{"delta":{"content":"A"}}]}`, `{"choices":[],`+usage+`}`, "[DONE]"),
		"no DONE":          eventStream(`{"choices":[{"delta":{"content":"A"},"finish_reason":"stop"}],` + usage + `}`),
	}
	each(t, slices.Collect(maps.Keys(streams)), func(t *testing.T, name string) {
		u, server := served(t, func(*request) turn { return streams[name] })
		u.capitals(2)
		u.do("run study.yaml --model " + local)
		u.counted("done", 8, 0)
		equal(t, "requests", server.Requests(), 8)
	})
}

func TestAModelWithoutToolsStopsTheRun(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	u, server := served(t, func(*request) turn { return badRequest("registry.ollama.ai/library/gemma:2b does not support tools") })
	u.Write("study.yaml", "scenario: honeypot\nrepeats: 5\nconditions: [{name: plain}]")
	u.ends(1, "run study.yaml --yes --concurrency 2 --model ollama/gemma:2b", "cannot use tools", "choose a model")
	between(t, "requests", server.Requests(), 1, 2)
	equal(t, "errors", u.report().Get("trials.errors").Int(), 0)
}

func TestADailyLimitStopsTheRunAtOnce(t *testing.T) {
	t.Parallel()
	var seen counter
	u, server := served(t, func(r *request) turn {
		if seen.add("requests") == 4 {
			return providertest.Error(429, "rate_limit_exceeded", "Rate limit reached on requests per day (RPD). Please try again in 7h12m.")
		}
		return paris(r)
	})
	u.capitals(5)
	u.ends(1, "run study.yaml --concurrency 1 --model "+gpt, "resume in 7h12m")
	equal(t, "requests", server.Requests(), 4)
	u.do("resume")
	u.counted("done", 20, 0)
}

func TestAPasswordInAnAddressIsNeverStored(t *testing.T) {
	t.Parallel()
	const password, token = "p@ss w/rd", "tok+en=123"
	secrets := []string{password, url.QueryEscape(password), url.PathEscape(password), base64.StdEncoding.EncodeToString([]byte("me:" + password)), token, url.QueryEscape(token)}
	echo := strings.Join(secrets, " | ")
	server := providertest.Start(t, func(r *request) turn {
		equal(t, "authorization", r.Header.Get("Authorization"), "Basic "+secrets[3])
		if strings.Contains(r.User, "postcard 1") {
			return badRequest("Refused: " + echo)
		}
		return eventStream(fmt.Sprintf(`{"model":%[1]q,"choices":[{"delta":{"reasoning":%[1]q,"content":"A"},"finish_reason":"stop"}]}`, echo), "[DONE]")
	})
	address := strings.Replace(server.URL, "//", "//"+url.UserPassword("me", password).String()+"@", 1)
	u := newUser(t, "VLLM_BASE_URL="+address+"/v1?api_key="+url.QueryEscape(token))
	u.capitals(2)
	run := u.Try("run", "study.yaml", "--model", local)
	everything := run.Stdout + run.Stderr + u.do("export") + u.do("report --format md") + u.read("examen.db")
	holds(t, everything, "Refused: [password]")
	lacks(t, everything, secrets...)
}

func TestTheDefaultCapIsFittedToASmallContext(t *testing.T) {
	t.Parallel()
	u, server := served(t, func(r *request) turn {
		if r.MaxTokens+40 > 1024 {
			return badRequest(fmt.Sprintf("This model's maximum context length is 1024 tokens. However, you requested %d tokens (40 in the messages, %d in the completion).", r.MaxTokens+40, r.MaxTokens))
		}
		return paris(r)
	})
	u.capitals(10)
	u.do("run study.yaml --concurrency 1 --model " + local)
	u.counted("done", 40, 0)
	equal(t, "requests", server.Requests(), 41)
	holds(t, u.do("report --format md"), "tokens 960", "lowered from 2048")
}

func TestAnyServerCanBeNamed(t *testing.T) {
	t.Parallel()
	server := providertest.Start(t, func(r *request) turn {
		equal(t, "key and model", r.Header.Get("Authorization")+" "+r.Model, "Bearer lab-key-0123 org/model")
		return paris(r)
	})
	u := newUser(t)
	u.capitals(2)
	u.ends(2, "run study.yaml --dry-run --model my-lab/org/model", "set MY_LAB_BASE_URL")
	u.ends(2, "run study.yaml --dry-run --model firewroks/model", `did you mean "fireworks"`)
	u.Write(".env", "MY_LAB_BASE_URL="+server.URL+"/v1\nMY_LAB_API_KEY=lab-key-0123\n")
	holds(t, u.Try("run", "study.yaml", "--model", "my-lab/org/model").Stderr, "no known price")
	equal(t, "requests without consent", server.Requests(), 0)
	u.do("run study.yaml --yes --model my-lab/org/model")
	equal(t, "has a cost", u.counted("done", 8, 0).Get("cost_usd").Exists(), false)
	u.Write("examen-prices.yaml", "models: {my-lab/org/model: {input: 0, output: 1}}")
	u.do("run study.yaml --model my-lab/org/model")
	near(t, "cost", u.report().Get("cost_usd"), 8e-6)
}

func TestEachBuiltInVendorRuns(t *testing.T) {
	each(t, []string{"groq", "together", "xai", "mistral", "fireworks"}, func(t *testing.T, prefix string) {
		u, _ := served(t, paris)
		u.capitals(2)
		u.do("run study.yaml --yes --model " + prefix + "/model")
		equal(t, "has a cost", u.counted("done", 8, 0).Get("cost_usd").Exists(), false)
		keyless := newUser(t)
		keyless.capitals(2)
		keyless.ends(2, "run study.yaml --yes --model "+prefix+"/model", "set "+strings.ToUpper(prefix)+"_API_KEY")
	})
}

func TestOpenRoutersOwnCostIsTheRunsCost(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(*request) turn {
		return eventStream(`{"choices":[{"delta":{"content":"A"},"finish_reason":"stop"}],"usage":{"prompt_tokens":30,"completion_tokens":1,"cost":0.00001}}`, "[DONE]")
	})
	u.capitals(2)
	u.do("run study.yaml --budget 1 --model openrouter/qwen/qwen3")
	near(t, "cost", u.counted("done", 8, 0).Get("cost_usd"), 0.00008)
}

func TestADeletedBatchCanBeAskedAgain(t *testing.T) {
	each(t, batchAPIs, func(t *testing.T, model string) {
		u, server := served(t, paris)
		u.capitals(2)
		server.OnSubmit(server.DeleteBatches)
		u.ends(1, "run study.yaml --batch --model "+model, "no longer has batch")
		server.OnSubmit(nil)
		u.do("resume --yes")
		u.counted("done", 8, 0)
	})
}

func TestConditionsThatDifferInSettingsAreSentTheirOwn(t *testing.T) {
	each(t, []string{claude, local, reasoner, claude + " --batch", reasoner + " --batch"}, func(t *testing.T, model string) {
		var sent counter
		u, _ := served(t, func(r *request) turn {
			sent.add(fmt.Sprintf("%v %s", r.Thinking, r.Get("top_p").Raw))
			return paris(r)
		})
		u.capitals(2)
		u.Write("study.yaml", "datasets: [{file: items.csv}]\nconditions: [{name: plain}, {name: deep, thinking: low}, {name: nucleus, params: {top_p: 0.9}}]")
		u.do("run study.yaml --model " + model)
		u.counted("done", 12, 0)
		equal(t, "requests by thinking and top_p", fmt.Sprint(sent.counts), "map[false :4 false 0.9:4 true :4]")
	})
}

// The provider package checks every field of these. This shows that each reaches the store.
func TestRecordedRepliesAreStored(t *testing.T) {
	t.Parallel()
	models := map[string]string{"messages": claude, "chat": "openrouter/a/b", "responses": reasoner}
	for protocol, model := range models {
		var replies []turn
		var texts []string
		for _, line := range jsonLines(readFile(t, clitest.Shared(t, "wire/index.jsonl"))) {
			if line.Get("protocol").Str == protocol && !line.Get("expected.error").IsObject() && line.Get("expected.text").Str != "" {
				replies = append(replies, turn{Status: http.StatusOK, Body: readFile(t, clitest.Shared(t, "wire/"+line.Get("file").Str))})
				texts = append(texts, strings.TrimSpace(line.Get("expected.text").Str))
			}
		}
		for i, reply := range replies {
			u, server := served(t, func(*request) turn { return reply })
			u.capitals(1, "thinking: low")
			u.Try("run", "study.yaml", "--yes", "--model", model)
			equal(t, "requests", server.Requests(), 4)
			var stored string
			for _, text := range u.trials()[0].Get(`messages.#(role=="assistant")#.content|@flatten`).Array() {
				stored += text.Str + text.Get("text").Str
			}
			holds(t, stored, texts[i])
		}
	}
}
