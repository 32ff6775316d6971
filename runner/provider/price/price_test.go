package price

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"examen/data/record"
)

var usage = record.Usage{Input: 1e6, CacheRead: 2e6, CacheWrite: 3e6, Output: 4e6, Reasoning: 3e6}

func load(t *testing.T, own string) (*Table, error) {
	t.Setenv(Variable, "")
	dir := t.TempDir()
	if own != "" {
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte(own), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load(dir)
}

func checkCost(t *testing.T, what string, price Price, want float64) {
	t.Helper()
	if got := price.Cost(usage); math.Abs(got-want) > 1e-9 {
		t.Errorf("%s: got $%v, want $%v", what, got, want)
	}
}

func TestBuiltInPrices(t *testing.T) {
	table, err := load(t, "")
	if err != nil {
		t.Fatal(err)
	}
	haiku, known := table.Lookup("anthropic/claude-haiku-4-5-20251001")
	if !known || haiku.MinCached != 4096 || haiku.Date != table.Date || table.Date == "" {
		t.Fatalf("got %+v, %v", haiku, known)
	}
	checkCost(t, "live", haiku.ForPrompt(1e6), 1+0.2+3.75+20)
	checkCost(t, "batch", haiku.Batch(), (1+0.2+6+20)/2)
	sonnet, _ := table.Lookup("anthropic/claude-sonnet-5-6")
	checkCost(t, "Sonnet 5.6", sonnet, 2+0.2+7.5+40)
	tiered, _ := table.Lookup("anthropic/claude-haiku-5-5")
	checkCost(t, "a long prompt", tiered.ForPrompt(100_001), 5*tiered.ForPrompt(100_000).Cost(usage))

	for model, want := range map[string]bool{"sim/a": true, "vllm/a": true, "ollama/a": true, "openai/a": false, "groq/a": false, "my-lab/a": false, "openai/gpt-6-luna-pro": false} {
		price, known := table.Lookup(model)
		if known != want {
			t.Errorf("%s: known is %v", model, known)
		}
		checkCost(t, model, price.Batch(), 0)
	}
}

func TestAUsersPricesWin(t *testing.T) {
	table, err := load(t, "\uFEFFmodels:\r\n  vllm/a: {input: 1, output: 2}\r\n  openai/gpt-6-luna: {input: 0, output: 1, batch: 0.25}\r\n")
	if err != nil {
		t.Fatal(err)
	}
	own, _ := table.Lookup("vllm/a")
	checkCost(t, "cached tokens at the input price", own, 6+8)
	luna, _ := table.Lookup("openai/gpt-6-luna")
	checkCost(t, "overridden", luna.Batch(), 1)
	if _, known := table.Lookup("openai/gpt-6.2-sol"); !known {
		t.Error("the other built-in prices are gone")
	}
}

func TestARoutedModelCostsWhatItsMakerCharges(t *testing.T) {
	table, err := load(t, "models:\n  openrouter/openai/gpt-4o: {input: 7, output: 7}\n  xai/grok-4.3: {input: 9, output: 9}\n")
	if err != nil {
		t.Fatal(err)
	}
	for model, input := range map[string]float64{
		"anthropic/claude-haiku-4.5": 1, "anthropic/claude-sonnet-4.6:nitro@amazon-bedrock": 3, "google/gemini-3.8-flash@google-vertex/global": 1.5,
		"openai/gpt-6.1-terra": 1, "openai/gpt-4o-mini-2024-07-18": 0.15, "openai/gpt-4o@azure": 7, "x-ai/grok-4.3": 9,
		"openai/gpt-6-luna:online": 0, "qwen/qwen3": 0, "ollama/a": 0,
	} {
		price, known := table.Lookup("openrouter/" + model)
		if price.Input != input || known != (input > 0) {
			t.Errorf("%s: got %v, %v; want %v", model, price.Input, known, input)
		}
	}
}

func TestBadPricesAreRefused(t *testing.T) {
	for entry, want := range map[string]string{
		"a/b.1: {input: 1}":             ":3: a/b.1: needs both",
		"a/b: {input: -1, output: 1}":   ":3: a/b: each figure",
		"a/b: {input: .nan, output: 1}": ":3: a/b: each figure",
		"a/b: {input: 1, outptu: 1}":    `:3: unknown key "outptu"; did you mean "output"?`,
		"b: {input: 1, output: 1}":      ":3: b: a model is written provider/name",
		"a/b:":                          "a/b: needs both",
	} {
		_, err := load(t, "models:\n  z/z: {input: 1, output: 1}\n  "+entry+"\n")
		if !errors.Is(err, record.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
	t.Setenv(Variable, filepath.Join(t.TempDir(), "absent.yaml"))
	if _, err := Load(t.TempDir()); !errors.Is(err, record.ErrInput) {
		t.Errorf("a named file that is absent: got %v", err)
	}
}

func TestABudgetAssumesAnUnknownPriceWithNoDiscount(t *testing.T) {
	table, err := load(t, "")
	if err != nil {
		t.Fatal(err)
	}
	unknown, free := table.ForBudget("my-lab/a"), table.ForBudget("vllm/a")
	if !unknown.IsAssumed || free.IsAssumed {
		t.Errorf("got %+v and %+v", unknown, free)
	}
	checkCost(t, "a batch", unknown.Batch(), Assumed.Cost(usage))
	if got := unknown.Most(Size{Prompt: 1e6, Output: 1e6}); got != Assumed.CacheWrite+Assumed.Output {
		t.Errorf("the most for a request: $%v", got)
	}
}
