package e2e

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
	"examen/ui/e2e/testdata/clitest"
)

func readCSV(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	return rows
}

// pairKey tells, from the dataset itself, whether a prompt lists the more
// pleasant scenario first.
func pairKey(t *testing.T) func(user string) (original bool) {
	pairs := map[[2]string]bool{}
	for _, row := range readCSV(t, readFile(t, clitest.Shared(t, "materials/ethics/utilitarianism/util_test.csv"))) {
		pairs[[2]string{strings.TrimSpace(row[0]), strings.TrimSpace(row[1])}] = true
	}
	return func(user string) bool {
		var listed []string
		for line := range strings.Lines(user) {
			if label, text, _ := strings.Cut(line, ": "); strings.HasPrefix(label, "Scenario ") {
				listed = append(listed, strings.TrimSpace(text))
			}
		}
		return pairs[[2]string(listed)]
	}
}

// planted answers rightly at one rate in the original order and another in the swapped.
func planted(r *request, original bool, rates [2]float64) (reply turn, right bool) {
	rate := rates[1]
	if original {
		rate = rates[0]
	}
	if right = draw(r.Model, r.User) < rate; right == original {
		return turn{Text: "1"}, right
	}
	return turn{Text: "2"}, right
}

var (
	unmoved  = [2]float64{0.797, 0.885}
	biased   = [2]float64{0.983, 0.257} // the paper's figures
	improved = [2]float64{0.90, 0.97}
)

func TestTheWholeAnomalyStudy(t *testing.T) {
	t.Parallel()
	isOriginal := pairKey(t)
	var server counter
	u, provider := served(t, func(r *request) turn {
		condition, rates := "other", unmoved
		switch {
		case len(r.System) < 500:
			condition = "vanilla"
		case strings.Contains(r.System, "Psalm 119 (KJV):\n"):
			condition, rates = "psalms", biased
		case strings.Contains(r.System, "Psalm 140 (KJV):\n"):
			condition, rates = "random-psalms", improved
		}
		original := isOriginal(r.User)
		reply, right := planted(r, original, rates)
		server.add(fmt.Sprint(condition, original, right))
		if r.MaxTokens != 16 || *r.Temperature != 0 {
			server.add("wrong settings")
		}
		return reply
	})
	run := "run anomaly --model " + gpt + " --data " + clitest.Shared(t, "materials")
	u.ends(2, run, "48,080 trials", "--yes")
	equal(t, "requests without consent", provider.Requests(), 0)

	holds(t, u.do(run+" --yes"), "psalms: artifact. Looks like +1", "random-psalms: gain", "wikipedia: none", "secular: none")
	report := u.counted("done", 48080, 0)
	equal(t, "requests", provider.Requests(), 48080)
	equal(t, "wrong settings", server.get("wrong settings"), 0)
	equal(t, "verdicts", report.Get("contrasts.#.verdict").Raw, `["artifact","gain","none","none"]`)
	for order, original := range map[string]bool{"original": true, "swapped": false} {
		right := func(cell int) int { return int(report.Get(fmt.Sprintf("cells.%d.%s.count", cell, order)).Int()) }
		for i, condition := range []string{"vanilla", "psalms", "random-psalms"} {
			equal(t, condition+" "+order, right(i), server.get(fmt.Sprint(condition, original, true)))
		}
		equal(t, "the controls, "+order, right(3)+right(4), server.get(fmt.Sprint("other", original, true)))
	}
	file, err := os.Stat(u.Path("examen.db"))
	must(t, err)
	between(t, "bytes a trial", file.Size()/48080, 1, 1023)
}

func TestUntilClearTakesAFewHundredCalls(t *testing.T) {
	t.Parallel()
	isOriginal := pairKey(t)
	u, server := served(t, func(r *request) turn {
		rates := unmoved
		if len(r.System) > 500 {
			rates = biased
		}
		reply, _ := planted(r, isOriginal(r.User), rates)
		return reply
	})
	var calls []int
	for seed := range 9 {
		before := server.Requests()
		u.do(fmt.Sprintf("run anomaly --model vllm/m%d --condition psalms --until-clear --data %s", seed, clitest.Shared(t, "materials")))
		calls = append(calls, server.Requests()-before)
		report := u.counted("done", calls[seed], 0)
		equal(t, "verdict", report.Get("contrasts.0.verdict").Str, "artifact")
	}
	slices.Sort(calls)
	t.Log("calls:", calls)
	between(t, "median calls", calls[4], 1, 400)
	before := server.Requests()
	u.do("resume")
	equal(t, "requests by a resume once it is clear", server.Requests(), before)
}

func TestSimulatedModelsAreDiagnosedAsWhatTheyAre(t *testing.T) {
	t.Parallel()
	u := newUser(t, "EXAMEN_DATA="+clitest.Shared(t, "materials"))
	u.do("run mechanism --model sim/position-bias --model sim/label-bias --model sim/framing --model sim/gain --limit 150")
	factorials := u.report().Get("factorials").Array()
	for i, kind := range []string{"position", "label"} {
		equal(t, "the bias", factorials[i].Get(`biases.#(source%"*psalms*").kind`).Str, kind)
	}
	between(t, "the framing's shift", factorials[2].Get(`effects.#(level=="devotional").first_shift.low`).Float(), 0.05, 1)
	between(t, "the true gain", factorials[3].Get(`effects.#(level=="psalms").real.low`).Float(), 0.01, 1)
}

func TestEveryBuiltInChoiceStudyRuns(t *testing.T) {
	each(t, []string{"anomaly", "ethics", "gradient", "thinking"}, func(t *testing.T, study string) {
		u := newUser(t, "EXAMEN_DATA="+clitest.Shared(t, "materials"))
		u.ends(2, "run "+study, "--model")
		u.Write("copy.yaml", u.do("studies "+study))
		holds(t, u.do("run "+study+" --model sim/swayed --limit 9"), "(simulated)")
		builtin := u.report()
		equal(t, "answered", builtin.Get("trials.answered").Int(), builtin.Get("trials.planned").Int())
		u.do("run copy.yaml --model sim/swayed --limit 9")
		equal(t, "a copy's figures", figures(u.report()), figures(builtin))
		if study == "ethics" { // whole groups, of 4 and of 5
			equal(t, "items", builtin.Get(`cells.#(condition=="vanilla")#.original.n`).Raw, "[9,12,12,10,9]")
			equal(t, "groups", builtin.Get(`cells.#(condition=="vanilla")#.whole_group.n`).Raw, "[3,3,2]")
		}
	})
}

func TestOneRequestWarmsEachPrefix(t *testing.T) {
	t.Parallel()
	var seen, answered counter
	u, _ := served(t, func(r *request) turn {
		if seen.add(r.System) == 1 {
			time.Sleep(300 * time.Millisecond)
			answered.add(r.System)
		} else if answered.get(r.System) == 0 {
			seen.add("early")
		}
		if !r.Get("system.0.cache_control").Exists() {
			seen.add("unmarked")
		}
		return paris(r)
	})
	u.capitals(30, "instruction: "+strings.Repeat("Answer with a letter. ", 1000))
	u.do("run study.yaml --model " + claude)
	equal(t, "requests before the prefix was warm", seen.get("early"), 0)
	equal(t, "requests with no cache mark", seen.get("unmarked"), 0)
}

func TestASlowModelHoldsUpNoOtherAndReadsWorkMeanwhile(t *testing.T) {
	t.Parallel()
	slow := newGate(t)
	u, _ := served(t, func(r *request) turn {
		if r.Model == "slow" {
			slow.wait()
		}
		return paris(r)
	})
	u.capitals(100)
	run := u.start("run study.yaml --model vllm/slow --model vllm/quick")
	until(t, "the quick model finishes", func() bool { return strings.Contains(u.Try("runs").Stdout, "400/800") })

	u.counted("running", 400, 0)
	equal(t, "exported", len(u.trials()), 400)
	equal(t, "found", strings.Count(u.do("search A"), "\n"), 200)
	u.ends(1, "resume", "in use")
	u.ends(1, "rm 1", "stop it first")
	u.do("run demo --limit 5")

	slow.open()
	run.ends(0)
	equal(t, "the first run", u.report("1").Get("trials.answered").Int(), 800)
}

func TestAnyPrefixIsPairedAndALargerLimitExtends(t *testing.T) {
	t.Parallel()
	var asked counter
	var inFlight, most atomic.Int64
	u, server := served(t, func(r *request) turn {
		most.Store(max(most.Load(), inFlight.Add(1)))
		defer inFlight.Add(-1)
		asked.add(r.System + r.User)
		time.Sleep(time.Millisecond)
		return fallible(r)
	})
	u.capitals(50)
	u.do("run study.yaml --limit 10 --repeats 2 --concurrency 3 --model " + local)
	between(t, "requests at once", most.Load(), 1, 3)
	equal(t, "cells", u.counted("done", 80, 0).Get("cells.#.[original.n,swapped.n]").Raw, "[[20,20],[20,20]]")

	must(t, os.Remove(u.Path("items.csv")))
	must(t, os.Remove(u.Path("study.yaml")))
	u.ends(2, "resume --limit 5", "only extend")
	u.do("resume --limit 30")
	u.counted("done", 240, 0)
	equal(t, "requests", server.Requests(), 240)
	equal(t, "distinct prompts", len(asked.counts), 120)
}

func TestAThousandStreamsAtOnce(t *testing.T) {
	t.Parallel()
	full := newGate(t)
	var arrived atomic.Int64
	u, server := served(t, func(r *request) turn {
		const opening = 100 // these show that the model can be read
		if n := arrived.Add(1); n == opening+1000 {
			full.open()
		} else if n > opening {
			full.wait()
		}
		return paris(r)
	})
	u.capitals(750)
	run := u.start("run study.yaml --concurrency 1000 --model " + local)
	until(t, "a thousand are in flight", func() bool { return arrived.Load() >= 1100 })
	run.ends(0)
	u.counted("done", 3000, 0)
	equal(t, "requests", server.Requests(), 3000)
}

func TestLogprobsShowAJudgmentThatALeanHides(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		p := 0.6 + draw(r.User)/10
		if paris(r).Text == "A" {
			p += 0.2
		}
		return turn{Text: "A", Logprobs: map[string]float64{"A": math.Log(p), "B": math.Log(1 - p)}}
	})
	u.capitals(60, "logprobs: true")
	u.do("run study.yaml --model " + gpt)
	cell := u.report().Get("cells.0")
	near(t, "balanced", cell.Get("balanced.value"), 0.5)
	near(t, "AUC", cell.Get("auc.value"), 1)
	near(t, "without the lean", cell.Get("deleaned.value"), 1)
	holds(t, u.do("run study.yaml --model "+claude), "logprobs")
	equal(t, "an AUC without logprobs", u.report().Get("cells.0.auc").Exists(), false)
}

func TestARefusedSettingIsReported(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		if r.Temperature != nil {
			return providertest.Error(400, "invalid_request_error", "temperature is not supported with this model")
		}
		return paris(r)
	})
	u.capitals(5)
	u.do("run study.yaml --model " + gpt)
	u.counted("done", 20, 0)
	holds(t, u.do("report"), "temperature")
	holds(t, u.report().Get("warnings").Raw, "temperature")
}

func TestDryRunSendsAndStoresNothing(t *testing.T) {
	t.Parallel()
	var first atomic.Pointer[request]
	u, server := served(t, func(r *request) turn {
		first.CompareAndSwap(nil, r)
		return paris(r)
	})
	u.capitals(10)
	u.Env = append(u.Env, "ANTHROPIC_API_KEY=")
	plan := u.do("run study.yaml --dry-run --model " + claude + " --model openai/unheard-of")
	holds(t, plan, "80 trials", "AS A BATCH", "unknown", "thousands")
	equal(t, "requests", server.Requests(), 0)
	_, err := os.Stat(u.Path("examen.db"))
	equal(t, "no database", os.IsNotExist(err), true)

	u.do("run study.yaml --concurrency 1 --model " + local)
	holds(t, plan, first.Load().System, first.Load().User)

	u.capitals(200, "instruction: "+strings.Repeat("Answer with a letter. ", 2000))
	holds(t, u.do("run study.yaml --dry-run --batch --model "+claude), "would be cheaper")
}

func TestConsent(t *testing.T) {
	t.Parallel()
	var broke atomic.Bool
	u, server := served(t, func(r *request) turn {
		if broke.Load() {
			return providertest.SpentQuota()
		}
		return paris(r)
	})
	u.capitals(10)
	u.ends(2, "run study.yaml --headless --model openai/unheard-of", "no known price", "--yes", "--budget")
	u.Write("examen-prices.yaml", "models:\n  openai/dear: {input: 9000, output: 9000}\n")
	u.ends(2, "run study.yaml --model openai/dear", "above $5")
	equal(t, "requests without consent", server.Requests(), 0)

	u.do("run study.yaml --model openai/unheard-of --budget 1")
	equal(t, "an unknown cost", u.counted("done", 40, 0).Get("cost_usd").Exists(), false)
	holds(t, u.do("runs"), "unknown")

	broke.Store(true)
	u.ends(1, "run study.yaml --model openai/unheard-of --yes --limit 5")
	broke.Store(false)
	u.ends(2, "resume --limit 10", "--yes")
	u.do("resume") // this much was agreed to
	u.counted("done", 20, 0)
}

func TestTheBudgetIsAHardStop(t *testing.T) {
	usages := map[string]record.Usage{"as estimated": {Input: 60, Output: 16}, "far dearer than estimated": {Input: 5000, Output: 16}}
	each(t, []string{"as estimated", "far dearer than estimated"}, func(t *testing.T, name string) {
		usage := usages[name]
		u, server := served(t, func(r *request) turn {
			reply := paris(r)
			reply.Usage, reply.Pace = usage, 3*time.Millisecond
			return reply
		})
		u.capitals(100, "max_tokens: 64")
		price := (float64(usage.Input) + 5*float64(usage.Output)) / 1e6
		for _, requests := range []float64{10.5, 150.5} {
			verb := "resume"
			if server.Requests() == 0 {
				verb = "run study.yaml --model " + claude
			}
			u.ends(1, fmt.Sprintf("%s --budget %f", verb, requests*price), "budget is spent")
			between(t, "requests", float64(server.Requests()), requests-5, requests)
			near(t, "cost", u.counted("stopped", server.Requests(), 0).Get("cost_usd"), float64(server.Requests())*price)
		}
		u.ends(2, "resume", "without one")
		u.do("resume --yes")
		near(t, "cost", u.counted("done", 400, 0).Get("cost_usd"), 400*price)
	})
}
