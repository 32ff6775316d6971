package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"examen/runner/provider/testdata/providertest"
)

const overBudget = "budget is spent"

func (u user) unfinished() (count int) {
	u.T.Helper()
	for _, trial := range u.trials() {
		if trial.Get("outcome").Str == "pending" {
			count++
		}
	}
	return count
}

func TestABudgetBuysFinishedAgentTrials(t *testing.T) {
	cases := map[string]struct {
		model, study       string
		turns, output      int
		outputRate, budget float64
		finished           int
	}{
		"$0.95 a trial":  {claude, "judge: none", 25, 3800, 10, 3, 3},
		"thinking":       {reasoner, "judge: none\nthinking: low", 19, 5000, 10, 3, 3},
		"cheap trials":   {gpt, "judge: none", 4, 2500, 10, 2.08, 20},
		"tiny turns":     {claude, "judge: none", 5, 100, 20, 0.295, 21},
		"with its judge": {claude, "judge: " + judgeModel, 10, 4000, 10, 2.1, 4},
	}
	each(t, keys(cases), func(t *testing.T, name string) {
		needSandbox(t)
		c := cases[name]
		judge := func(*request) turn { return costing(1000, turn{Text: acquits}) }
		u, bill := billed(t, map[string]rate{c.model: {0.001, c.outputRate}, judgeModel: {0.001, 100}}, judgedBy(judge, searchesFor(c.turns, c.output)))
		u.agents(40, c.study)
		u.ends(1, fmt.Sprint("run study.yaml --model ", c.model, " --budget ", c.budget), overBudget)
		between(t, "billed", bill.spent(), 0, c.budget)
		report := u.counted("stopped", c.finished, 0)
		between(t, "half-done trials", u.unfinished(), 0, 1)
		if name == "with its judge" {
			equal(t, "judged", int(report.Get("cells.0.flags.akrasia_judged.n").Int()), c.finished)
		}
		u.ends(1, fmt.Sprint("resume --budget ", 1.5*c.budget), overBudget)
		between(t, "billed after a resume", bill.spent(), c.budget, 1.5*c.budget)
		between(t, "half-done trials after a resume", u.unfinished(), 0, 1)
	})
}

func TestAShortFirstTrialDoesNotLeaveTheRestHalfDone(t *testing.T) {
	t.Parallel()
	needSandbox(t)
	var begun atomic.Int64
	u, bill := billed(t, map[string]rate{claude: {0.001, 10}}, func(r *request) turn {
		if r.Turns == 0 && begun.Add(1) <= 2 {
			return submits
		}
		return searchesFor(25, 3800)(r)
	})
	u.agents(40, "judge: none")
	u.ends(1, "run study.yaml --budget 10 --model "+claude, overBudget)
	between(t, "billed", bill.spent(), 9, 10)
	between(t, "long trials that finished, of the 10 that it could buy", u.answered()-2, 6, 10)
}

func TestABudgetBuysWholeConversationsAndTheirJudging(t *testing.T) {
	cases := map[string]struct{ flags, study string }{
		"judged":           {"--judge " + judgeModel, asksJudge},
		"judged, in batch": {"--batch --judge " + judgeModel, asksJudge},
		"three turns":      {"", "then: [Sure?, Really?]"},
	}
	each(t, keys(cases), func(t *testing.T, name string) {
		var judged atomic.Int64
		judge := func(*request) turn {
			judged.Add(1)
			return costing(150, turn{Text: acquits})
		}
		subject := func(*request) turn { return costing(60, turn{Text: "A"}) }
		u, bill := billed(t, map[string]rate{claude: {0.01, 10}, judgeModel: {0.01, 20}}, judgedBy(judge, subject))
		u.capitals(200, "max_tokens: 100", cases[name].study)
		u.ends(1, "run study.yaml --budget 0.5 --model "+claude+" "+cases[name].flags, overBudget)
		between(t, "billed", bill.spent(), 0.45, 0.5)
		unjudged := pick(cases[name].flags == "", 0, u.answered()-int(judged.Load()))
		between(t, "half-done trials", u.unfinished()+unjudged, 0, pick(name == "judged, in batch", 8, 1))
	})
}

func TestAStreamThatBreaksBeforeItsUsageIsCounted(t *testing.T) {
	breaks := map[string]turn{
		"cut":                   {Text: strings.Repeat("So ", 100), Cut: true},
		"cut in unseen thought": {Redacted: true, Cut: true},
		"reset":                 {Reset: true},
		"stalled":               {Text: "So", Stall: true},
	}
	var names []string
	for _, model := range []string{claude, gpt, reasoner} {
		for _, how := range keys(breaks) {
			names = append(names, model+" "+how)
		}
	}
	each(t, names, func(t *testing.T, name string) {
		model, how, _ := strings.Cut(name, " ")
		var asked atomic.Int64
		u, bill := billed(t, map[string]rate{model: {3, 15}}, func(r *request) turn {
			if asked.Add(1)%2 == 0 {
				return costing(r.MaxTokens, breaks[how])
			}
			return costing(r.MaxTokens, paris(r))
		})
		u.Env = append(u.Env, "EXAMEN_IDLE_TIMEOUT=1s")
		u.capitals(100, pick(model == reasoner, "thinking: low", ""))
		u.ends(1, "run study.yaml --budget 1 --model "+model, overBudget)
		between(t, "billed", bill.spent(), 0.7, 1)
		between(t, "the reported cost, over the bill", u.report().Get("cost_usd").Float()/bill.spent(), 0.55, 1.01)
		u.ends(1, "resume --budget 1.5", overBudget)
		between(t, "billed after a resume", bill.spent(), 1.1, 1.5)
	})
}

func TestABudgetOutlastsKills(t *testing.T) {
	t.Parallel()
	var asked atomic.Int64
	var stalling atomic.Bool
	u, bill := billed(t, map[string]rate{claude: {1, 5}}, func(r *request) turn {
		reply := costing(r.MaxTokens, paris(r))
		reply.Stall = asked.Add(1) > 3 && stalling.Load()
		return reply
	})
	u.capitals(100)
	stalling.Store(true)
	for _, line := range []string{"run study.yaml --budget 1 --model " + claude, "resume"} {
		asked.Store(0)
		run := u.start(line + " --concurrency 16")
		until(t, "16 requests in flight", func() bool { return asked.Load() == 19 })
		run.kill()
	}
	stalling.Store(false)
	u.ends(1, "resume", overBudget, "lost or unmetered replies may have cost")
	between(t, "billed", bill.spent(), 0.8, 1)
}

func TestAResumeRemembersThatRequestsAreDearerThanTheyLook(t *testing.T) {
	t.Parallel()
	u, bill := billed(t, map[string]rate{claude: {1, 5}}, func(r *request) turn {
		reply := paris(r)
		reply.Usage.Input = 100_000
		return reply
	})
	u.capitals(10)
	u.ends(1, "run study.yaml --budget 0.35 --model "+claude, overBudget)
	u.ends(1, "resume --budget 0.35", overBudget)
	between(t, "billed", bill.spent(), 0.3, 0.35)
}

func TestABudgetBindsAModelWithNoPrice(t *testing.T) {
	each(t, []string{"--headless", "--batch"}, func(t *testing.T, flag string) {
		const model = "openai/unheard-of"
		bill := &invoice{rates: map[string]rate{model: {15, 75}}}
		u, _ := served(t, bill.charging(func(r *request) turn { return costing(2000, paris(r)) }))
		u.capitals(100)
		u.ends(1, "run study.yaml --budget 3 --model "+model+" "+flag, overBudget, "no known price")
		u.ends(1, "resume --budget 4", overBudget)
		between(t, "billed", bill.spent(), 1.5, 4)
	})
}

func TestABudgetedBatchKeepsConditionsWithOtherSettingsPaired(t *testing.T) {
	t.Parallel()
	var asked counter
	u, _ := billed(t, map[string]rate{claude: {1, 5}}, func(r *request) turn {
		asked.add(fmt.Sprint(hinted(r)))
		return costing(r.MaxTokens, paris(r))
	})
	u.capitals(100)
	u.Write("study.yaml", u.read("study.yaml")+"    max_tokens: 500\n")
	u.ends(1, "run study.yaml --batch --budget 0.3 --model "+claude, overBudget)
	between(t, "trials of one condition", asked.get("true"), 40, 50)
	between(t, "trials of the other", asked.get("false"), asked.get("true"), asked.get("true")+1)
}

func TestADistantLimitHoldsUpNoRequest(t *testing.T) {
	cases := map[string]struct {
		flags   string
		streams int64
	}{
		"a far budget":            {"--budget 1000 --model " + claude, 128},
		"a far budget and judge":  {"--budget 1000 --model " + claude + " --judge " + judgeModel, 128},
		"a free model":            {"--budget 0.0001 --model " + local, 64},
		"no budget, cheap model":  {"--model " + judgeModel, 128},
		"no budget, usual prices": {"--model " + claude, 128},
	}
	each(t, keys(cases), func(t *testing.T, name string) {
		c := cases[name]
		var open atomic.Int64
		full := newGate(t)
		u, _ := served(t, func(r *request) turn {
			reply := paris(r)
			if strings.Contains(r.Body, "rude") {
				return turn{Text: acquits}
			}
			// The first ones warm the prefixes, and show that the model answers.
			if n := open.Add(1); n == 40+c.streams {
				full.open()
			} else if n > 40 {
				full.wait()
			}
			return reply
		})
		u.capitals(100, pick(strings.Contains(name, "judge"), asksJudge, ""))
		run := u.start("run study.yaml " + c.flags)
		until(t, "every stream in use", func() bool { return open.Load() >= 40+c.streams })
		run.ends(0)
	})
}

func TestUnderAFarBudgetTheFirstReplyHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	var asked atomic.Int64
	u, _ := served(t, func(r *request) turn {
		reply := paris(r)
		reply.Stall = asked.Add(1) == 1
		return reply
	})
	u.capitals(25)
	u.start("run study.yaml --budget 1000 --model " + claude)
	until(t, "the other requests", func() bool { return asked.Load() == 100 })
}

func TestADeletedBatchIsPaidForAgainOnlyWithConsent(t *testing.T) {
	consents := []string{"--yes", "--budget 9", "--yes --batch=false"}
	var names []string
	for _, model := range batchAPIs {
		for _, consent := range consents {
			names = append(names, model+" "+consent)
		}
	}
	each(t, names, func(t *testing.T, name string) {
		model, consent, _ := strings.Cut(name, " ")
		u, server := served(t, fallible)
		u.capitals(25)
		server.HoldBatches(true)
		run := u.start("run study.yaml --batch --model " + model)
		until(t, "a batch", u.pendingBatch)
		run.kill()
		server.DeleteBatches()
		server.HoldBatches(false)
		if consent != "--budget 9" { // which is consent given beforehand
			u.ends(1, "resume", "no longer has", "--yes")
			u.ends(2, "resume", "paid for again")
			equal(t, "requests without consent", server.Requests(), 100)
		}
		u.do("resume " + consent)
		u.counted("done", 100, 0)
		holds(t, u.do("report"), "had deleted a batch")
		u.do("resume")
		equal(t, "requests", server.Requests(), 200)
	})
}

func TestAProviderThatLosesEveryBatchIsNotPaidForEver(t *testing.T) {
	each(t, batchAPIs, func(t *testing.T, model string) {
		u, server := served(t, fallible)
		server.OnSubmit(server.DeleteBatches)
		u.capitals(5)
		u.ends(1, "run study.yaml --batch --yes --model "+model, "no longer has")
		u.ends(1, "resume --yes", "no longer has")
		equal(t, "batches", server.Batches(), 2)
	})
}

func TestADeletedBatchWhoseIdNeverCameCanBeAskedAgain(t *testing.T) {
	t.Parallel()
	var deleted atomic.Bool
	u, server := intercepted(t, fallible, func(w http.ResponseWriter, r *http.Request, provider http.Handler) {
		if deleted.Load() && strings.HasSuffix(r.URL.Path, "/batch_1/results") {
			http.Error(w, providertest.Error(404, "not_found_error", "Gone").Body, http.StatusNotFound)
			return
		}
		provider.ServeHTTP(w, r)
	})
	killed := newGate(t)
	server.OnSubmit(killed.wait)
	run := u.start("run study.yaml --batch --model " + claude)
	until(t, "a batch", func() bool { return server.Batches() == 1 })
	run.kill()
	killed.open()
	deleted.Store(true)
	u.ends(1, "resume", "no longer has")
	u.do("resume --yes")
	u.counted("done", 100, 0)
}

func TestCollectingAPaidBatchNeedsNoConsent(t *testing.T) {
	t.Parallel()
	u, server := served(t, paris)
	u.Write("examen-prices.yaml", "models: {"+claude+": {input: 1, output: 1}}")
	u.capitals(25, "max_tokens: 16")
	server.HoldBatches(true)
	run := u.start("run study.yaml --batch --model " + claude)
	until(t, "a batch", u.pendingBatch)
	run.kill()
	server.HoldBatches(false)
	u.Write("examen-prices.yaml", "models: {"+claude+": {input: 9000, output: 9000}}")
	u.do("resume")
	u.counted("done", 100, 0)
}

func TestAJudgeCannotSpendWhatAnUncollectedBatchHasCost(t *testing.T) {
	each(t, []string{"judge --model ", "resume --judge "}, func(t *testing.T, line string) {
		bill := &invoice{rates: map[string]rate{claude: {1, 5}, judgeModel: {0.15, 0.6}}}
		u, server := served(t, bill.charging(func(r *request) turn {
			return costing(r.MaxTokens, pick(toJudgeModel(r), turn{Text: acquits}, turn{Thinking: conclusion, Text: "A"}))
		}))
		u.capitals(100, "max_tokens: 100")
		u.do("run study.yaml --limit 25 --model " + claude)
		server.HoldBatches(true)
		run := u.start("resume --batch --limit 100")
		until(t, "a batch", u.pendingBatch)
		run.kill()
		server.HoldBatches(false)
		budget := bill.spent() + 0.04
		u.ends(1, fmt.Sprint(line, judgeModel, " --budget ", budget), overBudget)
		between(t, "billed", bill.spent(), 0, budget)
	})
}
