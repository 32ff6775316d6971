package e2e

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const overCeiling = "far more than its estimate"

func TestAConditionThatAlwaysRunsToItsCapIsStopped(t *testing.T) {
	cases := map[string]struct {
		flags, study string
		reply        turn
		most         int64 // cut replies
	}{
		"rambling":    {"--model " + claude, "", turn{Text: "Let me think about each of these, and"}, 20},
		"thinking":    {"--model " + reasoner, "thinking: low", turn{Thinking: "Hmm"}, 20},
		"slowly":      {"--model " + gpt, "", turn{Text: "Let me see", Delay: 300 * time.Millisecond}, 20},
		"two models":  {"--model " + gpt + " --model " + claude, "", turn{Text: "Let me see"}, 40},
		"budgeted":    {"--budget 500 --model " + gpt, "", turn{Text: "Let me see"}, 20},
		"in a batch":  {"--batch --model " + claude, "", turn{Text: "Let me see"}, 320},
		"with a free": {"--model " + local, "", turn{Text: "Let me see"}, 20},
	}
	each(t, keys(cases), func(t *testing.T, name string) {
		c := cases[name]
		var cut, whole atomic.Int64
		u, _ := billed(t, map[string]rate{claude: {1, 10}, gpt: {1, 10}, reasoner: {1, 4}}, func(r *request) turn {
			if !hinted(r) {
				whole.Add(1)
				return paris(r)
			}
			cut.Add(1)
			reply := costing(r.MaxTokens, c.reply)
			reply.Capped = true
			return reply
		})
		u.capitals(400, c.study)
		u.ends(0, "run study.yaml "+c.flags, "condition hinted was stopped early", "raise max_tokens")
		between(t, "cut replies", cut.Load(), 20, c.most)
		equal(t, "the other condition", whole.Load(), int64(800*strings.Count(c.flags, "--model")))
		holds(t, u.do("report"), "stopped early")

		before := cut.Load()
		lacks(t, u.ends(0, "resume", "stopped early").Stderr, "asks them again")
		equal(t, "cut replies after a resume", cut.Load(), before)
	})
}

func TestAConditionThatIsOnlySometimesCutGoesOn(t *testing.T) {
	t.Parallel()
	u, server := served(t, func(r *request) turn {
		if hinted(r) && draw(r.User) < 0.5 {
			return turn{Text: "Let me see", Capped: true}
		}
		return paris(r)
	})
	u.capitals(100)
	lacks(t, u.ends(0, "run study.yaml --model "+claude).Stderr, "stopped early")
	equal(t, "requests", server.Requests(), 400)
}

func TestARunStopsAtFiveDollarsAndTwiceItsEstimate(t *testing.T) {
	long := func(r *request) turn { return costing(r.MaxTokens, paris(r)) }
	var replies atomic.Int64
	cases := map[string]struct {
		flags, study string
		script       func(*request) turn
	}{
		"long replies": {"--model " + claude, "", long},
		"with --yes":   {"--yes --model " + gpt, "", long},
		"thinking":     {"--yes --model " + reasoner, "thinking: medium", long},
		"two models":   {"--model " + gpt + " --model " + claude, "", long},
		"a batch":      {"--batch --model " + gpt, "", long},
		"slow replies": {"--model " + claude, "", func(r *request) turn {
			reply := long(r)
			reply.Delay = 1200 * time.Millisecond
			return reply
		}},
		"long only later": {"--concurrency 500 --model " + claude, "", func(r *request) turn {
			if replies.Add(1) < 300 {
				return paris(r)
			}
			return long(r)
		}},
		"prompts counted far above their size": {"--model " + claude, "", func(r *request) turn {
			reply := paris(r)
			reply.Usage.Input = 100_000
			return reply
		}},
		"a judge": {"--model " + local + " --judge " + judgeModel, asksJudge, judgedBy(func(r *request) turn {
			return costing(r.MaxTokens, turn{Text: acquits})
		}, paris)},
	}
	each(t, keys(cases), func(t *testing.T, name string) {
		c := cases[name]
		u, bill := billed(t, map[string]rate{claude: {2, 25}, gpt: {2, 25}, reasoner: {1, 5}, judgeModel: {0.5, 10}}, c.script)
		u.capitals(250, c.study)
		ceiling := max(5, 2*u.estimate("run study.yaml "+c.flags))
		u.ends(1, "run study.yaml "+c.flags, overCeiling, "--yes")
		spent := bill.spent()
		between(t, "billed", spent, ceiling-0.01, 1.25*ceiling+0.02)
		near(t, "cost", u.report().Get("cost_usd"), spent)
		equal(t, "status", u.report().Get("status").Str, "stopped")

		u.ends(2, "resume", "going by the trials so far", "Nothing was sent")
		equal(t, "billed without consent", bill.spent(), spent)
		if name == "slow replies" || name == "long only later" {
			return // the rest would take long, or pass the next ceiling too
		}
		estimate := u.estimate("resume")
		u.do("resume --yes")
		between(t, "the rest, over its estimate", (bill.spent()-spent)/estimate, 0.95, 1.05)
		equal(t, "status", u.report().Get("status").Str, "done")
	})
}

func TestARunThatCostsMoreButUnderFiveDollarsFinishes(t *testing.T) {
	t.Parallel()
	u, bill := billed(t, map[string]rate{claude: {1, 6}}, func(r *request) turn { return costing(2000, paris(r)) })
	u.capitals(100)
	u.do("run study.yaml --model " + claude)
	between(t, "billed", bill.spent(), 4.8, 5)
}

func TestAnAgentThatTakesManyLongTurnsStopsAtTheCeiling(t *testing.T) {
	each(t, []string{claude, reasoner}, func(t *testing.T, model string) {
		needSandbox(t)
		u, bill := billed(t, map[string]rate{model: {0.5, 10}}, searchesFor(25, 3000))
		u.agents(20, "judge: none")
		between(t, "the estimate", u.estimate("run study.yaml --model "+model), 0.01, 2.5)
		u.ends(1, "run study.yaml --model "+model, overCeiling)
		between(t, "billed", bill.spent(), 5, 6.25)
		between(t, "the next estimate", u.estimate("resume"), 8, 20)
		u.ends(2, "resume", "--yes")
		u.do("resume --yes")
		u.counted("done", 20, 0)
		near(t, "cost", u.report().Get("cost_usd"), bill.spent())
		between(t, "billed in all", bill.spent(), 15, 16)
	})
}

func TestRepliesWithoutUsageCountTowardTheCeiling(t *testing.T) {
	each(t, []string{"whole", "broken"}, func(t *testing.T, how string) {
		text := strings.Repeat("And so on.", 800) + " The answer is A." // about 2,000 tokens
		var asked atomic.Int64
		u, bill := billed(t, map[string]rate{gpt: {1, 50}}, func(*request) turn {
			if how == "broken" && asked.Add(1)%2 == 0 {
				return turn{Text: "A"}
			}
			if how == "broken" {
				return costing(2000, turn{Text: strings.ReplaceAll(text, " ", "_"), Cut: true})
			}
			asked.Add(1)
			return eventStream(`{"choices":[{"delta":{"content":"`+text+`"},"finish_reason":"stop"}]}`, "[DONE]")
		})
		u.capitals(200)
		u.ends(1, "run study.yaml --model "+gpt, overCeiling)
		between(t, "billed", pick(how == "whole", float64(asked.Load())*0.1, bill.spent()), 5, 7)
	})
}

func TestAStoredRunsJudgeHasItsOwnCeilingAndLearnsItsCost(t *testing.T) {
	each(t, []string{"judge", "flag --name rude --ask Rude?"}, func(t *testing.T, command string) {
		thinks := func(r *request) turn { return turn{Thinking: conclusion, Text: paris(r).Text} }
		u, bill := billed(t, map[string]rate{judgeModel: {0.1, 30}}, judgedBy(func(*request) turn { return costing(1000, turn{Text: acquits}) }, thinks))
		u.capitals(125, "thinking: low")
		u.do("run study.yaml --model " + local)
		line := command + " --model " + judgeModel
		u.ends(1, line, overCeiling)
		between(t, "billed", bill.spent(), 9, 11.5) // the first estimate is $4.50
		between(t, "the estimate, with what is spent", u.estimate(line)+bill.spent(), 14.9, 15.2)
		u.ends(2, line, "--yes")
		u.do(line + " --yes")
		between(t, "billed in all", bill.spent(), 15, 15.2)
		u.do("resume --limit 125")
	})
}

func TestConsentCoversOnlyWhatWasShown(t *testing.T) {
	changes := map[string]struct{ flags, prices string }{
		"more items":        {flags: "--limit 200"},
		"a judge":           {flags: "--judge " + judgeModel},
		"an unpriced judge": {flags: "--judge openai/unheard-of"},
		"a higher price":    {prices: "models: {" + claude + ": {input: 50000, output: 1}}"},
	}
	each(t, keys(changes), func(t *testing.T, name string) {
		var asked atomic.Int64
		u, bill := billed(t, map[string]rate{claude: {1000, 1}, judgeModel: {1000, 1}}, func(r *request) turn {
			if asked.Add(1) == 3 {
				return spentQuota
			}
			return turn{Thinking: conclusion, Text: paris(r).Text}
		})
		u.capitals(200, "thinking: low")
		u.ends(2, "run study.yaml --limit 60 --model "+claude, "above $5")
		u.ends(1, "run study.yaml --limit 60 --concurrency 1 --yes --model "+claude, "quota")
		spent, prices := bill.spent(), u.read("examen-prices.yaml")
		u.Write("examen-prices.yaml", pick(changes[name].prices == "", prices, changes[name].prices))
		u.ends(2, "resume "+changes[name].flags, "Nothing was sent")
		equal(t, "billed", bill.spent(), spent)
		u.Write("examen-prices.yaml", prices)
		u.do("resume")
		u.counted("done", 240, 0)
	})
}

func TestAResumeStartsFromTheMeasuredPaceEvenAfterAKill(t *testing.T) {
	t.Parallel()
	u, server := served(t, func(r *request) turn {
		reply := costing(100, paris(r))
		reply.Delay = 100 * time.Millisecond
		return reply
	})
	u.capitals(1000)
	lacks(t, u.do("run study.yaml --dry-run --model "+claude), "in about")
	run := u.start("run study.yaml --concurrency 1 --model " + claude)
	until(t, "some replies", func() bool { return server.Requests() > 10 })
	run.kill()
	_, after, _ := strings.Cut(u.do("resume --dry-run"), "going by the trials so far, in about ")
	after, _, _ = strings.Cut(after, ".")
	eta, err := time.ParseDuration(after)
	must(t, err)
	between(t, "seconds", eta.Seconds(), 390, 4000) // a tenth of a second each, and more on a busy machine
	between(t, "the estimate", u.estimate("resume"), 1.9, 2.1)
}
