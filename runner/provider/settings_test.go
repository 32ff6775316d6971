package provider

import (
	"net/http"
	"strings"
	"testing"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

func TestWhatEachFamilyIsSent(t *testing.T) {
	const path = `{temperature,max_tokens,max_completion_tokens,max_output_tokens,thinking,output_config,reasoning_effort,reasoning,chat_template_kwargs,extra_body}`
	const adaptiveLow = `{"max_tokens":4112,"thinking":{"type":"adaptive","display":"summarized"},"output_config":{"effort":"low"}}`
	for _, c := range [][3]string{
		{"anthropic/claude-haiku-4-5-20251001", "off", `{"temperature":0,"max_tokens":16}`},
		{"anthropic/claude-sonnet-4-20250514", "low", `{"max_tokens":4112,"thinking":{"type":"enabled","budget_tokens":4096}}`},
		{"anthropic/claude-opus-4-7", "off", `{"max_tokens":16}`},
		{"anthropic/claude-haiku-5-5", "off", `{"max_tokens":16,"thinking":{"type":"disabled"}}`},
		{"anthropic/claude-haiku-5-5", "low", adaptiveLow},
		{"anthropic/claude-opus-5", "off", `{"max_tokens":16,"thinking":{"type":"disabled"}}`},
		{"anthropic/claude-sonnet-5-5", "off", `{"max_tokens":16,"thinking":{"type":"between_tools"}}`},
		{"anthropic/claude-sonnet-5-6", "off", adaptiveLow},
		{"anthropic/claude-fable-5", "off", adaptiveLow},
		{"anthropic/anything", "off", `{"temperature":0,"max_tokens":16}`},
		{"openai/gpt-4o", "off", `{"temperature":0,"max_completion_tokens":16}`},
		{"openai/gpt-6-luna", "off", `{"temperature":0,"max_completion_tokens":16,"reasoning_effort":"none"}`},
		{"openai/gpt-6.1-terra", "high", `{"max_output_tokens":24592,"reasoning":{"effort":"high","summary":"auto"}}`},
		{"openai/gpt-6.2-sol", "off", `{"max_completion_tokens":4112,"reasoning_effort":"low"}`},
		{"openai/anything", "off", `{"temperature":0,"max_tokens":16}`},
		{"openai/anything", "low", `{"temperature":0,"max_tokens":4112,"reasoning_effort":"low"}`},
		{"deepseek/deepseek-flash", "off", `{"temperature":0,"max_tokens":16,"thinking":{"type":"disabled"}}`},
		{"deepseek/deepseek-flash", "low", `{"max_tokens":4112,"thinking":{"type":"enabled"},"reasoning_effort":"low"}`},
		{"openrouter/anthropic/claude-haiku-5.5", "off", `{"max_tokens":16,"reasoning":{"enabled":false}}`},
		{"openrouter/qwen/qwen3", "low", `{"temperature":0,"max_tokens":4112,"reasoning":{"effort":"low"}}`},
		{"google/gemini-2.5-flash", "off", `{"temperature":0,"max_tokens":16,"reasoning_effort":"none"}`},
		{"google/gemini-2.5-flash", "low", `{"temperature":0,"max_tokens":4112,"extra_body":{"google":{"thinking_config":{"thinking_budget":4096,"include_thoughts":true}}}}`},
		{"google/gemini-4-argon", "off", `{"temperature":0,"max_tokens":4112,"extra_body":{"google":{"thinking_config":{"thinking_level":"low","include_thoughts":true}}}}`},
		{"groq/qwen/qwen3-32b", "off", `{"temperature":0,"max_completion_tokens":16,"reasoning_effort":"none"}`},
		{"together/Qwen/Qwen3", "off", `{"temperature":0,"max_tokens":16,"reasoning":{"enabled":false}}`},
		{"together/Qwen/Qwen3", "low", `{"temperature":0,"max_tokens":4112,"reasoning_effort":"low","reasoning":{"enabled":true}}`},
		{"xai/grok-4.3", "low", `{"temperature":0,"max_completion_tokens":4112,"reasoning_effort":"low"}`},
		{"mistral/mistral-small-latest", "off", `{"temperature":0,"max_tokens":16,"reasoning_effort":"none"}`},
		{"fireworks/accounts/fireworks/models/a", "off", `{"temperature":0,"max_tokens":16,"reasoning_effort":"none"}`},
		{"my-lab/a", "off", `{"temperature":0,"max_tokens":16}`},
		{"my-lab/a", "low", `{"temperature":0,"max_tokens":4112,"reasoning_effort":"low"}`},
		{"vllm/Qwen/Qwen3", "off", `{"temperature":0,"max_tokens":16,"chat_template_kwargs":{"enable_thinking":false}}`},
		{"ollama/qwen3", "off", `{"temperature":0,"max_tokens":16,"reasoning_effort":"none"}`},
	} {
		model, r := c[0], question()
		r.Thinking = c[1]
		mock := scripted(t, model, providertest.Say("1"))
		response := ask(t, mock, r)
		sent := mock.last()
		equal(t, model+" "+r.Thinking, sent.Get(path).Raw, c[2])
		equal(t, model+" says it sent temperature", strings.Contains(response.Sent, "temperature 0"), sent.Temperature != nil)
		equal(t, model+" notes no temperature", strings.Contains(strings.Join(response.Notes, ""), "temperature 0 was not"), sent.Temperature == nil)
		equal(t, model+" thinks", Thinks(model, r.Thinking), sent.Thinking)
		equal(t, model+" within OutputCap", sent.MaxTokens <= OutputCap(model, r), true)
	}
}

func TestOnlyTheSharedPrefixIsMarkedForCaching(t *testing.T) {
	for _, c := range []struct {
		model   string
		request *Request
		marker  string
		count   int
	}{
		{viaMessages, question(), "system.0.cache_control", 1},
		{"openrouter/anthropic/claude-sonnet-4.6", question(), "messages.0.content.0.cache_control", 1},
		{"openai/gpt-6-luna", question(), "messages.0.content.0.prompt_cache_breakpoint", 3},
		{"openai/gpt-6-luna", thinking(), "input.0.content.0.prompt_cache_breakpoint", 3},
		{"openai/gpt-6-luna", withTools(), "input.0.content.0.prompt_cache_breakpoint", 2},
		{"openai/gpt-4o", question(), "prompt_cache_key", 1},
	} {
		mock := scripted(t, c.model, providertest.Say("1"))
		ask(t, mock, c.request)
		equal(t, c.model+" "+c.marker, mock.last().Get(c.marker).Exists(), true)
		equal(t, c.model+" cache members", strings.Count(mock.last().Body, "cache"), c.count)
	}
}

func TestThePromptArrivesAsWritten(t *testing.T) {
	eachProtocol(t, func(t *testing.T, model string) {
		mock := scripted(t, model, providertest.Say("1"))
		for _, system := range []string{"first <&> \u2028", "second", "", systemSlot} {
			r := thinking()
			r.Steps = []record.Step{{Kind: record.System, Text: system}, {Kind: record.User, Text: systemSlot}}
			ask(t, mock, r)
			equal(t, "system", mock.last().System, system)
			equal(t, "user", mock.last().User, systemSlot)
		}
	})
}

func TestARefusedSettingIsLearnedAndReported(t *testing.T) {
	for _, c := range []struct{ model, level, refused, message, says string }{
		{"openai/new", "off", `"temperature"`, "Unsupported value: 'temperature' does not support 0", "temperature 0 was not sent"},
		{"openai/new", "off", `"logprobs"`, "logprobs is not supported with this model", "logprobs was not sent"},
		{"openai/gpt-4o", "off", `"max_completion_tokens"`, "Unrecognized request argument: max_completion_tokens", "max_tokens 16"},
		{"openai/new", "off", `"max_tokens"`, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.", "max_completion_tokens 16"},
		{"vllm/new", "off", `"stream_options"`, "stream_options: Extra inputs are not permitted", "stream_options was not sent"},
		{"vllm/new", "off", `"chat_template_kwargs"`, "property 'chat_template_kwargs' is unsupported", "thinking off was not sent"},
		{"vllm/new", "low", `4112`, "'max_tokens' is too large: the maximum context length is 4096", "max_tokens 4032"},
		{"ollama/new", "low", `"reasoning_effort"`, `"new" does not support thinking`, "thinking low was not sent"},
		{"openrouter/a/b", "off", `"enabled":false`, "Reasoning is mandatory for this endpoint", "could not be turned off"},
		{"openai/gpt-6-luna", "off", `"none"`, "Unsupported value: 'reasoning_effort' does not support 'none'", "max_completion_tokens 4112"},
		{"openai/gpt-6-luna", "off", `"prompt_cache_options`, "Unknown parameter: 'prompt_cache_options'", "markers were not sent"},
		{"openai/gpt-6-luna", "off", `"prompt_cache_key`, "Unknown parameter: 'prompt_cache_key'", "prompt_cache_key was not sent"},
		{"openai/gpt-6-luna", "off", `"top_logprobs":20`, "Invalid value for 'top_logprobs': must be less than or equal to 5.", "top_logprobs 5"},
		{"vllm/new", "off", `"top_logprobs":20`, "Requested sample logprobs of 20, which is greater than max allowed: 10", "top_logprobs 10"},
		{"xai/new", "off", `"top_logprobs":20`, "top_logprobs must be between 0 and 8", "top_logprobs 8"},
		{"my-lab/new", "off", `"top_logprobs":20`, "Bad value for top_logprobs", "top_logprobs 5"},
		{"anthropic/new", "high", `24592`, "max_tokens: 24592 > 8192, which is the maximum allowed number of output tokens", "max_tokens 8192"},
		{"deepseek/new", "high", `24592`, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]", "max_tokens 8192"},
		{"my-lab/new", "high", `24592`, "max_tokens is too large", "max_tokens 12296"},
		{"google/gemini-flash-latest", "off", `"none"`, "Request contains an invalid argument.", "could not be turned off"},
		{"google/gemini-3-pro", "medium", `"thinking_level"`, "Thinking level MEDIUM is not supported for this model.", "max_tokens 8208"},
		{"groq/openai/gpt-oss-20b", "off", `"none"`, "`reasoning_effort` must be one of `low`, `medium`, or `high`", "could not be turned off"},
		{"xai/new", "off", `"reasoning_effort"`, "Model new does not support parameter reasoningEffort.", "max_completion_tokens 16"},
		{"mistral/new", "off", `"reasoning_effort"`, "reasoning_effort is not enabled for this model", "max_tokens 16"},
		{"openai/gpt-6-luna", "low", `"summary"`, "Your organization must be verified to generate reasoning summaries", "summary of the thinking"},
		{"openai/new", "off", `"messages"`, "This model is only supported in v1/responses", "max_output_tokens 16"},
		{"anthropic/new", "off", `"cache_control"`, "system.0.cache_control: Extra inputs are not permitted", "markers were not sent"},
		{"anthropic/new", "low", `"budget_tokens"`, `"thinking.type.enabled" is not supported. Use "thinking.type.adaptive" and "output_config.effort"`, "thinking adaptive"},
		{"anthropic/claude-opus-6", "low", `"adaptive"`, "adaptive thinking is not supported on this model", "thinking enabled"},
		{"anthropic/claude-haiku-6", "off", `"disabled"`, `"thinking.type.disabled" is not supported. Use "between_tools"`, "thinking between_tools"},
		{"anthropic/claude-haiku-6", "off", `"disabled"`, `"thinking.type.disabled" is not supported for this model`, "could not be turned off"},
	} {
		t.Run(c.model+" "+c.refused, func(t *testing.T) {
			mock := scripted(t, c.model, func(r *mockRequest) mockTurn {
				if strings.Contains(r.Body, c.refused) {
					return providertest.Error(400, "invalid_request_error", c.message)
				}
				return mockTurn{Text: "1"}
			})
			r := question()
			r.Thinking, r.Logprobs = c.level, true
			for range 2 {
				response := ask(t, mock, r)
				contains(t, append(response.Notes, response.Sent), c.says)
				equal(t, "within OutputCap", mock.last().MaxTokens <= OutputCap(c.model, r), true)
			}
			equal(t, "requests", len(mock.requests()), 3)
		})
	}
}

func TestAnErrorThatOnlyMentionsASettingTeachesNothing(t *testing.T) {
	mock := scripted(t, viaChat, func(r *mockRequest) mockTurn {
		if r.User == "odd" {
			return providertest.Error(400, "invalid_request_error", "Cannot read this request: "+r.Body)
		}
		return mockTurn{Text: "1"}
	})
	odd := question()
	odd.Steps[1].Text = "odd"
	equal(t, "kind", faultOf(t, mock, odd).Kind, Rejected)
	equal(t, "sent", ask(t, mock, question()).Sent, "temperature 0, max_tokens 16, thinking disabled")
}

func TestAModelThatCannotStopThinkingGetsRoom(t *testing.T) {
	mock := scripted(t, "vllm/r1", func(r *mockRequest) mockTurn {
		if r.MaxTokens == 16 {
			return mockTurn{Text: "<think>Perhaps A, but", Capped: true}
		}
		return mockTurn{Text: "<think>Perhaps A, but no.</think>B"}
	})
	fault := faultOf(t, mock, question())
	equal(t, "kind", fault.Kind, Passing)
	equal(t, "billed", fault.Usage.Output > 0, true)
	response := ask(t, mock, question())
	equal(t, "reply", response.Steps[1].Text, "B")
	contains(t, response.Notes, "could not be turned off")
	equal(t, "cap", mock.last().MaxTokens, OutputCap("vllm/r1", question()))
	equal(t, "asked to think", mock.last().Thinking, false)
}

func TestAServerWithoutResponsesIsAskedThroughChat(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle(string(providertest.Chat), providertest.New(providertest.Say("1")))
	response := ask(t, open(t, viaResponses, serve(t, mux.ServeHTTP)), thinking())
	contains(t, response.Notes, "no Responses API")
}
