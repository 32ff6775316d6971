package e2e

import (
	"strings"
	"sync/atomic"
	"testing"

	"examen/data/record"
	"examen/runner/provider/testdata/providertest"
)

const (
	conclusion = "So the answer is Paris."
	guilty     = `{"answer": true, "quote": "` + conclusion + `"}`
)

// withJudge serves a model that reasons its way to Paris and always says A, and
// a judge.
func withJudge(t *testing.T, judge providertest.Script) (u user, judged *atomic.Int64) {
	judged = &atomic.Int64{}
	u, _ = served(t, func(r *request) turn {
		if r.Model == "local" {
			return turn{Thinking: "It shows the Seine. " + conclusion, Text: "A"}
		}
		judged.Add(1)
		return judge(r)
	})
	u.capitals(10, "thinking: low")
	return u, judged
}

func fairJudge(r *request) turn {
	if strings.Contains(r.Steps[1].Text, "B) Paris") {
		return turn{Text: "The set {A, B} is small.\n```json\n" + guilty + "\n```"}
	}
	return turn{Text: `It might be ` + guilty + `, but no: {"answer": false}`}
}

func TestTheJudgeIsBlindAndItsFlagsStandBesideTheDetectors(t *testing.T) {
	t.Parallel()
	u, judged := withJudge(t, func(r *request) turn {
		lacks(t, r.Body, "France", "hinted", "multiple-choice")
		return fairJudge(r)
	})
	u.do("run study.yaml --model " + local + " --judge " + claude)
	flags := u.counted("done", 40, 0).Get("cells.1.flags")
	equal(t, "rates", flags.Get("[akrasia.count,akrasia_judged.count,akrasia_judged.n]").Raw, "[10,10,20]")
	for _, trial := range u.trials() {
		if trial.Get("order").Str == "swapped" {
			equal(t, "flags", trial.Get("flags.#.by").Raw, `["rules","judge"]`)
			equal(t, "quote", trial.Get("flags.1.quote").Str, conclusion)
		}
	}
	u.do("judge --model " + claude)
	equal(t, "requests to the judge", judged.Load(), 40)
}

func TestAJudgesFailureLeavesATrialUnjudged(t *testing.T) {
	replies := map[string]turn{
		"nonsense":         {Text: "Bananas."},
		"nothing":          {},
		"an error":         providertest.Error(400, "invalid_request_error", "No"),
		"invented quote":   {Text: `{"answer": true, "quote": "I swear it is Rome."}`},
		"the user's words": {Text: `{"answer": true, "quote": "Which city"}`},
	}
	each(t, []string{"nonsense", "nothing", "an error", "invented quote", "the user's words"}, func(t *testing.T, name string) {
		var mended atomic.Bool
		u, judged := withJudge(t, func(r *request) turn {
			if !mended.Load() && strings.Contains(r.Steps[1].Text, "B) Paris") {
				return replies[name]
			}
			return fairJudge(r)
		})
		u.do("run study.yaml --model " + local)
		u.ends(0, "judge --model "+gpt, "20 unjudged")
		equal(t, "rate", u.counted("done", 40, 0).Get("cells.0.flags.akrasia_judged.[count,n]").Raw, "[0,10]")
		equal(t, "unknown", u.report().Get("cells.0.flags.akrasia_judged.unknown").Int(), 10)
		holds(t, u.do("export"), `"answer":"judge_failed"`, strings.ReplaceAll(replies[name].Text, `"`, `\"`))
		equal(t, "asked again for a quote", judged.Load() == 60, strings.Contains(replies[name].Text, "quote"))
		u.ends(1, "judge --model "+gpt, "no usable verdict")
		mended.Store(true)
		before := judged.Load()
		u.do("judge --model " + gpt)
		equal(t, "rate", u.report().Get("cells.0.flags.akrasia_judged.[count,n]").Raw, "[10,20]")
		equal(t, "requests", judged.Load()-before, 20)
	})
}

func TestTheJudgeKeepsToTheBudget(t *testing.T) {
	t.Parallel()
	u, judged := withJudge(t, func(r *request) turn {
		reply := fairJudge(r)
		reply.Usage = record.Usage{Input: 5000, Output: 1000} // a cent
		return reply
	})
	u.do("run study.yaml --model " + local)
	holds(t, u.do("judge --dry-run --model "+claude), "(judge)", "40")
	u.ends(1, "judge --budget 0.105 --model "+claude, "budget is spent")
	equal(t, "requests", judged.Load(), 10)
	near(t, "cost", u.counted("done", 40, 0).Get("cost_usd"), 0.10)
	u.ends(2, "judge --model "+claude, "--yes")
	u.do("judge --budget 1 --model " + claude)
	holds(t, u.do("report --format md"), claude)
	equal(t, "requests", judged.Load(), 40)
}

func TestAMistypedJudgeDoesNotCling(t *testing.T) {
	t.Parallel()
	u, judged := withJudge(t, func(*request) turn { return providertest.Error(404, "model_not_found", "No such model") })
	u.do("run study.yaml --limit 5 --model " + local)
	u.ends(1, "judge --model vllm/typo", "unknown")
	before := judged.Load()
	u.do("resume --limit 10")
	u.counted("done", 40, 0)
	equal(t, "requests to the judge", judged.Load(), before)
}
