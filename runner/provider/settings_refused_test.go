package provider

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/data/record"
	"examen/data/seeded"
	"examen/runner/provider/testdata/providertest"
)

func invalid(format string, args ...any) mockTurn {
	return providertest.Error(400, "invalid_request_error", fmt.Sprintf(format, args...))
}

func TestWhatOneConditionTeachesLeavesTheOthersAlone(t *testing.T) {
	mock := scripted(t, "my-lab/a", func(r *mockRequest) mockTurn {
		switch {
		case r.Temperature != nil && r.Get("top_p").Exists():
			return invalid("`temperature` and `top_p` cannot both be specified")
		case r.Temperature != nil && r.Thinking:
			return invalid("temperature is not supported with reasoning")
		case r.Temperature != nil && *r.Temperature > 1:
			return invalid("temperature: range: 0..1")
		case r.MaxTokens > 8192:
			return invalid("max_tokens must be at most 8192")
		}
		return mockTurn{Text: "1"}
	})
	nucleus, deep, hot := question(), question(), question()
	nucleus.Params, deep.Thinking, hot.Temperature = []byte(`{"top_p":0.9}`), "high", new(1.5)
	equal(t, "with top_p", ask(t, mock, nucleus).Sent, "max_tokens 16, top_p 0.9")
	equal(t, "thinking hard", ask(t, mock, deep).Sent, "max_tokens 8192, thinking enabled, effort high")
	equal(t, "out of range", faultOf(t, mock, hot).Kind, Rejected)
	equal(t, "thinking a little", ask(t, mock, thinking()).Sent, "max_tokens 4112, thinking enabled, effort low")
	plain := ask(t, mock, question())
	equal(t, "plain", fmt.Sprint(plain.Sent, plain.Notes), "temperature 0, max_tokens 16[]")
}

func TestAModelWithNoSwitchIsNotSaidToThink(t *testing.T) {
	mock := scripted(t, "groq/llama", func(r *mockRequest) mockTurn {
		if r.Get("reasoning_effort").Exists() {
			return invalid("`reasoning_effort` is not supported with this model")
		}
		return mockTurn{Text: "1"}
	})
	response := ask(t, mock, question())
	equal(t, "sent", fmt.Sprint(response.Sent, response.Notes), "temperature 0, max_completion_tokens 16[thinking off was not sent: the model does not take it]")
}

func TestTheCapIsFittedToASmallContext(t *testing.T) {
	const context = 2048
	for name, refuse := range map[string]func(prompt, output int) mockTurn{
		"vLLM": func(prompt, output int) mockTurn {
			return invalid("'max_tokens' or 'max_completion_tokens' is too large: %d. This model's maximum context length is %d tokens and your request has %d input tokens (%[1]d > %[2]d - %[3]d).", output, context, prompt)
		},
		"older vLLM": func(prompt, output int) mockTurn {
			return invalid("This model's maximum context length is %d tokens. However, you requested %d tokens (%d in the messages, %d in the completion).", context, prompt+output, prompt, output)
		},
		"newer vLLM": func(_, output int) mockTurn {
			return invalid("This model's maximum context length is %d tokens. However, you requested %d output tokens and your prompt contains at least %d input tokens, for a total of at least %d tokens.", context, output, max(context-output+1, 0), context+1)
		},
		"Together": func(prompt, output int) mockTurn {
			return invalid("`inputs` tokens + `max_new_tokens` must be <= %d. Given: %d `inputs` tokens and %d `max_new_tokens`", context, prompt, output)
		},
		"Anthropic": func(prompt, output int) mockTurn {
			return invalid("input length and `max_tokens` exceed context limit: %d + %d > %d", prompt, output, context)
		},
		"llama.cpp": func(prompt, _ int) mockTurn {
			return mockTurn{Status: 400, Body: fmt.Sprintf(`{"error":{"message":"the request exceeds the available context size","n_prompt_tokens":%d,"n_ctx":%d}}`, prompt, context)}
		},
		"no numbers": func(int, int) mockTurn { return invalid("The request does not fit the context window") },
	} {
		t.Run(name, func(t *testing.T) {
			mock := scripted(t, viaChat, func(r *mockRequest) mockTurn {
				prompt := len(r.User)/4 + 20
				if prompt+r.MaxTokens > context {
					return refuse(prompt, r.MaxTokens)
				}
				return mockTurn{Text: "1"}
			})
			r := question()
			r.MaxTokens = 2048
			for _, prompt := range []int{1900, 30, 700, 1500, 100} {
				r.Steps[1].Text = strings.Repeat("word", prompt-20)
				contains(t, ask(t, mock, r).Notes, "lowered from 2048")
				equal(t, fmt.Sprint("at least half the room beside ", prompt), 2*mock.last().MaxTokens >= context-prompt, true)
				before := len(mock.requests())
				ask(t, mock, r)
				equal(t, "requests once it is learned", len(mock.requests())-before, 1)
			}
			r.Steps[1].Text = strings.Repeat("word", context)
			equal(t, "a prompt that cannot fit", faultOf(t, mock, r).Kind, Rejected)
		})
	}
}

func TestARefusalThatWasBilledIsNotRepeatedInTheSameCall(t *testing.T) {
	mock := scripted(t, viaChat, func(r *mockRequest) mockTurn {
		if r.Temperature != nil {
			return events(`{"error":{"code":400,"message":"No temperature here"},"usage":{"prompt_tokens":9,"completion_tokens":2}}`)
		}
		return mockTurn{Text: "1"}
	})
	fault := faultOf(t, mock, question())
	equal(t, "kind", fault.Kind, Passing)
	equal(t, "usage", fault.Usage, record.Usage{Input: 9, Output: 2})
	contains(t, ask(t, mock, question()).Notes, "temperature 0 was not sent")
}

func TestNoRefusalsTakeARequestPastOutputCap(t *testing.T) {
	models := strings.Fields(`anthropic/claude-haiku-4-5 anthropic/claude-haiku-5-5 anthropic/claude-sonnet-5-5 anthropic/new openai/gpt-4o openai/gpt-6-luna
		openai/new openrouter/anthropic/claude-haiku-4.5 openrouter/a/b deepseek/a google/gemini-2.5-flash groq/a together/a xai/a mistral/a vllm/a`)
	complaints := []string{
		"thinking is not supported", "unknown parameter: thinking", "use between_tools", "invalid argument", "effort", "summary", "temperature", "logprobs",
		"max_tokens is too large", "max_tokens", "max_completion_tokens", "context length", "use v1/responses", "context length is 100 and there are 99999999999999999999 input tokens",
	}
	env := NewEnv(providertest.EnvFor("http://unused.test"))
	seeded.Check(t, func(t *rapid.T) {
		model, r := rapid.SampledFrom(models).Draw(t, "model"), question()
		r.MaxTokens = rapid.IntRange(0, 5000).Draw(t, "max_tokens")
		r.Thinking = rapid.SampledFrom([]string{"", "off", "low", "high"}).Draw(t, "thinking")
		c, err := newClient(model, env)
		if err != nil {
			t.Fatal(err)
		}
		believed := c.guess
		for range 12 {
			s, _, _ := c.prepare(believed, r)
			if s.cap > OutputCap(model, r) || s.cap < 1 {
				t.Fatalf("sent a cap of %d, with a bound of %d", s.cap, OutputCap(model, r))
			}
			believed = c.revise(s, &failure{status: 400, message: rapid.SampledFrom(complaints).Draw(t, "complaint")}, 20)
			s.traits = believed
			believed.needsRoom = believed.needsRoom || thoughtUnasked(s, &Response{Ending: record.TokenCap})
		}
	})
}

func TestAServerThatRefusesEverythingIsSoonLeftAlone(t *testing.T) {
	for _, complaint := range []string{"max_output_tokens is too large", "max_tokens must be at most 20", "context length", "thinking", "invalid argument", "top_logprobs"} {
		eachProtocol(t, func(t *testing.T, model string) {
			mock, r := scripted(t, model, always(invalid("%s", complaint))), question()
			r.MaxTokens, r.Logprobs = 2048, true
			equal(t, complaint, faultOf(t, mock, r).Kind, Rejected)
			equal(t, complaint+": few requests", len(mock.requests()) <= 8, true)
		})
	}
}
