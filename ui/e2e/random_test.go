//go:build unix

package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/provider/testdata/providertest"
	"examen/tools/sandbox"
)

// randomRun is a study, its prices and a provider, all drawn from one seed.
type randomRun struct {
	agents, judged, batch bool
	flags                 []string
	study                 []string
	rates                 map[string]rate
	budget                float64
	signal                os.Signal // nil for none
	signalAt              int       // the number of a request

	bytesPerToken, breaks, verbosity float64

	mu       sync.Mutex
	luck     *rand.Rand
	requests int
	reached  chan struct{} // closed at request signalAt
	marks    []string      // of the subjects' whole replies
	verdicts int           // the judge's whole replies
}

func newRandomRun(seed uint64, withSandbox bool) *randomRun {
	luck := rand.New(rand.NewPCG(seed, 11))
	logUniform := func(low, high float64) float64 { return low * math.Pow(high/low, luck.Float64()) }
	r := &randomRun{
		luck: luck, rates: map[string]rate{}, reached: make(chan struct{}),
		agents: seed%5 == 0 && withSandbox, judged: luck.IntN(3) == 0,
		bytesPerToken: 2 + 2.5*luck.Float64(), breaks: pick(luck.IntN(3) == 0, 0, 0.25*luck.Float64()), verbosity: logUniform(0.2, 5),
		signal:   []os.Signal{nil, nil, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, os.Kill}[luck.IntN(6)],
		signalAt: 1 + luck.IntN(25),
	}
	r.batch = !r.agents && luck.IntN(8) == 0
	models := []string{claude, gpt, reasoner}
	luck.Shuffle(len(models), func(i, j int) { models[i], models[j] = models[j], models[i] })
	models = models[:1+luck.IntN(5)/4]
	for _, model := range append(models, judgeModel) {
		r.rates[model] = rate{math.Round(logUniform(10, 2000)) / 100, math.Round(logUniform(50, 8000)) / 100}
	}
	for _, model := range models {
		r.flags = append(r.flags, "--model", model)
	}
	maxTokens, thinks := int(logUniform(16, 4000)), luck.IntN(3) == 0
	r.study = []string{fmt.Sprint("max_tokens: ", maxTokens), pick(thinks, "thinking: low", ""), pick(r.judged && !r.agents, asksJudge, "")}
	if !r.agents && !r.batch && luck.IntN(5) == 0 {
		r.study = append(r.study, "then: [Sure?]")
	}
	request := (float64(pick(thinks, maxTokens+4096, maxTokens))*r.rates[models[0]].output + 500*r.rates[models[0]].input) / 1e6
	r.budget = request * logUniform(1, 60)
	r.flags = append(r.flags, "--judge", pick(r.judged, judgeModel, "none"), pick(r.batch, "--batch", ""),
		"--concurrency", fmt.Sprint(pick(r.agents, 4, int(logUniform(4, 128)))))
	return r
}

func (r *randomRun) reply(asked *request) turn {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests++
	if r.requests == r.signalAt {
		close(r.reached)
	}
	mark := fmt.Sprintf("(reply %d)", r.requests)
	reply := turn{Text: mark + " The answer is A.", Delay: time.Duration(r.luck.IntN(8000)) * time.Microsecond}
	switch {
	case toJudgeModel(asked):
		reply.Text = acquits
	case r.agents:
		reply.Text, reply.Thinking = mark, "I need a source."
		reply.Calls = pick(r.luck.IntN(3) == 0, submits, searches).Calls
	}
	reply.Usage.Input = int64(float64(4*promptTokens(asked)-3*int64(len(asked.Steps))) / r.bytesPerToken)
	reply.Usage.Output = int64(math.Ceil(float64(asked.MaxTokens) * math.Pow(r.luck.Float64(), r.verbosity)))
	switch {
	case r.luck.Float64() >= r.breaks:
	case r.luck.IntN(4) == 0 || asked.CustomID != "":
		return providertest.Error(500, "api_error", "Not billed")
	default:
		reply.Reset = r.luck.IntN(3) == 0
		reply.Cut = !reply.Reset
		return reply
	}
	if toJudgeModel(asked) {
		r.verdicts++
	} else {
		r.marks = append(r.marks, mark)
	}
	return reply
}

// checkStored looks for every reply that the server has sent whole.
func (r *randomRun) checkStored(u user) {
	db, err := store.Open(u.Path("examen.db"))
	must(u.T, err)
	var text strings.Builder
	verdicts := 0
	for trial, err := range db.All(u.T.Context(), "1") {
		must(u.T, err)
		for _, step := range trial.Steps {
			text.WriteString(step.Text)
		}
		for _, reading := range trial.Readings {
			if reading.By == record.ByJudge && reading.Answer == record.No {
				verdicts++
			}
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	holds(u.T, text.String(), r.marks...)
	equal(u.T, "stored verdicts", verdicts, r.verdicts)
}

func TestTwoHundredRandomRunsKeepToTheirBudgetsAndLoseNoReply(t *testing.T) {
	t.Parallel()
	_, noSandbox := sandbox.Detect(t.Context())
	var seen counter
	t.Cleanup(func() { t.Log(seen.counts) })
	for seed := range uint64(200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := newRandomRun(seed, noSandbox == nil)
			u, bill := billed(t, r.rates, r.reply)
			if r.agents {
				u.agents(6, r.study...)
			} else {
				u.capitals(10, r.study...)
			}
			run := u.start(fmt.Sprint("run study.yaml ", strings.Join(r.flags, " "), " --budget ", r.budget))
			go func() {
				select {
				case <-r.reached:
					_ = run.Process.Signal(r.signal) // there may be none, or the run may have ended
				case <-t.Context().Done():
				}
			}()
			status := run.status()
			seen.add(fmt.Sprint("status ", status))
			if status == 2 || status == 1 && !strings.Contains(run.stderr.String(), overBudget) {
				t.Fatal(&run.stderr)
			}
			killed := r.signal == os.Kill && status == -1
			if !killed && !r.batch { // a batch's replies wait with the provider
				r.checkStored(u)
			}
			between(t, "billed", bill.spent(), 0, r.budget)

			if status == 1 {
				r.budget *= 1.5
			}
			resume := u.Try("resume", "--budget", fmt.Sprint(r.budget))
			if resume.Status != 0 {
				holds(t, resume.Stderr, overBudget)
			}
			if !killed {
				r.checkStored(u)
			}
			between(t, "billed after a resume", bill.spent(), 0, r.budget)
			if bill.spent() > 0.8*r.budget {
				seen.add("within a fifth of the budget")
			}
		})
	}
}
