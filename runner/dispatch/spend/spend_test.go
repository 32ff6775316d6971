package spend

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"examen/data/record"
	"examen/data/seeded"
	"examen/runner/provider"
	"examen/runner/provider/price"
)

// model charges a dollar for a thousand tokens of output, and nothing for input.
const model = "anthropic/claude-haiku-4-5"

func prices(t *testing.T) *price.Table {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, price.FileName), []byte("models: {"+model+": {input: 0, output: 1000}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(price.Variable, "")
	table, err := price.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func costingUpTo(usd int) *provider.Request { return &provider.Request{MaxTokens: 1000 * usd} }

func used(tokens int) *provider.Response {
	return &provider.Response{Usage: record.Usage{Input: 1, Output: int64(tokens)}}
}

// now is a context in which nothing waits.
func now() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func budgetOf(run *record.Run, table *price.Table) *Budget {
	return NewBudget(run, table, func(usd float64) error {
		run.SpendBound = usd
		return nil
	})
}

func TestNoOrderOfRepliesBreaksAndKillsPassesABudget(t *testing.T) {
	table := prices(t)
	type sent struct {
		request *provider.Request
		held    float64
		tokens  int
	}
	seeded.Check(t, func(r *rapid.T) {
		run := &record.Run{Models: []string{model}, Budget: rapid.Float64Range(1, 60).Draw(r, "budget")}
		pricing := budgetOf(run, table).Pricing(model)
		var inFlight []sent
		var billed float64
		r.Repeat(map[string]func(*rapid.T){
			"send": func(r *rapid.T) {
				request := costingUpTo(rapid.IntRange(1, 5).Draw(r, "cap"))
				if held, err := pricing.Hold(now(), request); err == nil {
					tokens := rapid.IntRange(0, request.MaxTokens).Draw(r, "tokens")
					inFlight, billed = append(inFlight, sent{request, held, tokens}), billed+float64(tokens)/1000
				}
			},
			"end": func(r *rapid.T) {
				if len(inFlight) == 0 {
					r.Skip()
				}
				i := rapid.IntRange(0, len(inFlight)-1).Draw(r, "which")
				s := inFlight[i]
				inFlight = slices.Delete(inFlight, i, i+1)
				var charge Charge
				if rapid.Bool().Draw(r, "whole") {
					charge = pricing.Bill(s.request, used(s.tokens))
				} else {
					charge = pricing.BillFault(s.request, &provider.Fault{Accepted: true})
				}
				pricing.Settle(s.held, charge, nil)
				run.Charge(model, charge.Account)
			},
			"kill": func(*rapid.T) {
				CloseBound(run, table)
				pricing, inFlight = budgetOf(run, table).Pricing(model), nil
			},
			"": func(r *rapid.T) {
				if billed > run.Budget+1e-6 {
					r.Fatalf("billed $%v of $%v", billed, run.Budget)
				}
			},
		})
	})
}

func TestACeilingIsReachedAndPassedByAtMostAQuarter(t *testing.T) {
	pricing, request := budgetOf(&record.Run{Ceiling: 20}, prices(t)).Pricing(model), costingUpTo(1)
	hold := func() (holds int, err error) {
		for ; err == nil; holds++ {
			_, err = pricing.Hold(now(), request)
		}
		return holds - 1, err
	}
	holds, err := hold()
	if holds != 25 || !errors.Is(err, context.Canceled) {
		t.Fatalf("%d requests at once, and then %v", holds, err)
	}
	for range holds {
		pricing.Settle(1, pricing.Bill(request, used(800)), nil)
	}
	if holds, err := hold(); holds != 0 || !errors.Is(err, ErrCeiling) {
		t.Errorf("at the ceiling: %d requests, and then %v", holds, err)
	}
}

func TestABrokenStreamCostsWhatRepliesUsuallyDo(t *testing.T) {
	pricing, request := budgetOf(&record.Run{Budget: 10}, prices(t)).Pricing(model), costingUpTo(2)
	pricing.Bill(request, used(500))
	broken := pricing.BillFault(request, &provider.Fault{Accepted: true, OutputBytes: 42})
	if math.Abs(broken.CostUSD-0.5) > 1e-9 || math.Abs(broken.DoubtfulUSD-1.5) > 1e-9 {
		t.Errorf("a broken stream: %+v", broken)
	}
	if refused := pricing.BillFault(request, &provider.Fault{}); refused.CostUSD+refused.DoubtfulUSD != 0 {
		t.Errorf("a refusal: %+v", refused)
	}
}

func TestWhenMoneyRunsShortTheOldestTrialGoesOn(t *testing.T) {
	budget := budgetOf(&record.Run{Budget: 10}, prices(t))
	pricing, costs := budget.Pricing(model), budget.TrialCosts(100, 1)
	spend := func(trial *Reservation, usd int) {
		pricing.Settle(0, pricing.Bill(costingUpTo(usd), used(1000*usd)), trial)
	}
	var trials []*Reservation
	for {
		trial, err := costs.Reserve(now(), 0)
		if err != nil {
			break
		}
		trials = append(trials, trial)
	}
	if len(trials) != 10 {
		t.Fatalf("%d trials of $1 began", len(trials))
	}
	spend(trials[0], 2) // so they now seem to cost $4
	if !trials[0].Affordable() || !trials[1].Affordable() || trials[2].Affordable() {
		t.Error("$8 should finish two trials")
	}
	spend(trials[0], 6)
	trials[0].Close(true)
	trials[0].Close(true)
	if err := trials[1].Wait(now()); !errors.Is(err, ErrBudget) {
		t.Errorf("with $2 left, and trials of $4.50: %v", err)
	}
}
