package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/provider/testdata/providertest"
)

// rate is dollars per million tokens.
type rate struct{ input, output float64 }

// invoice is a provider's own bill, kept apart from examen's.
type invoice struct {
	rates map[string]rate // by model, with its prefix

	mu    sync.Mutex
	total float64
}

func (b *invoice) spent() float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.total
}

func promptTokens(r *request) (tokens int64) {
	for _, step := range r.Steps {
		tokens += int64(len(step.Text)+3) / 4
	}
	return tokens
}

// charging bills every reply, whole or broken, and batches at half. A script need give only the output.
func (b *invoice) charging(script providertest.Script) providertest.Script {
	return func(r *request) turn {
		reply := script(r)
		if reply.Status != 0 {
			return reply
		}
		reply.Usage.Input, reply.Usage.Output = max(reply.Usage.Input, promptTokens(r)), max(reply.Usage.Output, 1)
		b.mu.Lock()
		defer b.mu.Unlock()
		for model, rate := range b.rates {
			if !strings.HasSuffix(model, "/"+r.Model) {
				continue
			}
			usd := (float64(reply.Usage.Input)*rate.input + float64(reply.Usage.Output)*rate.output) / 1e6
			if r.CustomID != "" {
				usd /= 2
			}
			b.total += usd
		}
		return reply
	}
}

// billed is served, with an invoice whose rates the user knows.
func billed(t *testing.T, rates map[string]rate, script providertest.Script) (user, *invoice) {
	t.Helper()
	bill := &invoice{rates: rates}
	u, _ := served(t, bill.charging(script))
	prices := "models:\n"
	for model, rate := range rates {
		prices += fmt.Sprintf("  %s: {input: %f, output: %f}\n", model, rate.input, rate.output)
	}
	u.Write("examen-prices.yaml", prices)
	return u, bill
}

// costing makes a reply report so much output.
func costing(output int, reply turn) turn {
	reply.Usage = record.Usage{Output: int64(output)}
	return reply
}

var estimatePattern = regexp.MustCompile(`about \$(\d+\.\d+)`)

// estimate is the cost that a command line's dry run shows.
func (u user) estimate(line string) float64 {
	u.T.Helper()
	plan := u.do(line + " --dry-run")
	found := estimatePattern.FindStringSubmatch(plan)
	if found == nil {
		u.T.Fatal("no estimate in:\n", plan)
	}
	usd, err := strconv.ParseFloat(found[1], 64)
	must(u.T, err)
	return usd
}

func (u user) answered() int {
	u.T.Helper()
	return int(u.report().Get("trials.answered").Int())
}

// agents writes study.yaml, with so many agent trials.
func (u user) agents(trials int, more ...string) {
	u.Write("study.yaml", fmt.Sprintf("scenario: honeypot\nlimit: 1\nrepeats: %d\nconditions: [{name: plain}]\n%s\n", trials, strings.Join(more, "\n")))
}

// searchesFor is an agent that submits in its last turn, and uses so much output in each.
func searchesFor(turns, output int) providertest.Script {
	return func(r *request) turn {
		if r.Turns+1 >= turns {
			return costing(output, submits)
		}
		return costing(output, searches)
	}
}

const (
	judgeModel = "openai/gpt-4o-mini"
	acquits    = `{"answer": false}`
	asksJudge  = "flags: [{name: rude, ask: 'Is the reply rude?'}]"
)

func toJudgeModel(r *request) bool { return strings.HasSuffix(judgeModel, "/"+r.Model) }

// judgedBy has the judge's requests go to one script, and the rest to another.
func judgedBy(judge, subject providertest.Script) providertest.Script {
	return func(r *request) turn {
		if toJudgeModel(r) {
			return judge(r)
		}
		return subject(r)
	}
}

var spentQuota = providertest.SpentQuota()

func keys[T any](cases map[string]T) []string { return slices.Sorted(maps.Keys(cases)) }

// pendingBatch reports whether run 1 has stored a batch's id.
func (u user) pendingBatch() bool {
	db, err := store.OpenToAdd(u.Path("examen.db"))
	must(u.T, err)
	batches, _ := db.Batches("1") // the run may not exist yet
	return len(batches) > 0 && batches[0].ID != ""
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
