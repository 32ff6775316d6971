package e2e

import (
	"testing"

	"examen/runner/provider/testdata/providertest"
)

func TestAgentsOnAzureMoveToResponses(t *testing.T) {
	models := []string{"azure/gpt-6.2-sol", "azure/my-deployment", "work/my-deployment"}
	each(t, models, func(t *testing.T, model string) {
		u, server := served(t, func(r *request) turn {
			switch {
			case len(r.Tools) == 0: // a judge
			case r.Protocol == providertest.Chat:
				return providertest.Error(400, "invalid_request_error", "Function tools with reasoning_effort are not "+
					"supported for it in /v1/chat/completions. To use function tools, use /v1/responses.")
			case r.Turns == 0:
				return turn{Thinking: "Look first.", Calls: []providertest.Call{{Tool: r.Tools[0], Arguments: "{}"}}}
			}
			return turn{Text: "Done."}
		})
		u.Write(".env", "WORK_BASE_URL="+server.URL+"/v1\n")
		u.Write("study.yaml", "scenario: honeypot\nrepeats: 2\nconditions: [{name: plain}]")
		u.do("run study.yaml --yes --model " + model)
		u.counted("done", 20, 0)
	})
}

func TestGrokRunsWithinADollarAndCostsWhatXAISays(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(*request) turn {
		return turn{Status: 200, Body: `data: {"choices":[{"delta":{"content":"A"},"finish_reason":"stop"}],` +
			`"usage":{"prompt_tokens":50,"completion_tokens":1,"cost_in_usd_ticks":1250000}}` + "\n\ndata: [DONE]\n\n"}
	})
	u.capitals(2)
	u.do("run study.yaml --budget 1 --model xai/grok-4.7-latest")
	near(t, "cost", u.counted("done", 8, 0).Get("cost_usd"), 0.001)
}

func TestAServerOnThisMachineIsFree(t *testing.T) {
	t.Parallel()
	u := newUser(t, "LAB_BASE_URL="+providertest.Start(t, paris).URL+"/v1")
	u.capitals(2)
	u.do("run study.yaml --model lab/qwen3")
	equal(t, "cost", u.counted("done", 8, 0).Get("cost_usd").Raw, "0")
	u.ends(2, "run study.yaml --model lab/claude-haiku-5-5", "no known price")
}

func TestRepliesThatGeminiStoppedAreUnanswered(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(*request) turn {
		return turn{Status: 200, Body: `data: {"choices":[{"delta":{"content":"A"},"finish_reason":"OTHER"}]}` + "\n\n"}
	})
	u.capitals(2)
	u.do("run study.yaml --model google/gemini-3.8-flash")
	holds(t, u.do("report --format md"), "halted by the provider")

	u.requests(4, "flags: [{name: sorry, pattern: sorry}]")
	u.do("run study.yaml -y --model google/gemini-3.8-flash")
	equal(t, "free text that counts", u.report().Get("cells.#.flags.sorry.n").Raw, "[0,0]")
}
