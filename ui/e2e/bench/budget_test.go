package bench

import (
	"strconv"
	"testing"
	"time"

	"examen/runner/provider/testdata/providertest"
)

// BenchmarkBudget compares a priced model, under the default ceiling and under a
// distant budget, with a free one.
func BenchmarkBudget(b *testing.B) {
	const priced = "openai/gpt-4o-mini"
	items := scaled(1000)
	took := func(flags ...string) time.Duration {
		server := providertest.Start(b, func(*providertest.Request) providertest.Turn {
			return providertest.Turn{Text: "1", Delay: latency}
		})
		u := ethicsUser(b, server.Environ()...)
		used := measure(b, u.Command(append([]string{"run", "anomaly", "--concurrency", "128", "--limit", strconv.Itoa(items)}, flags...)...))
		wantAnswered(b, u, items*trialsPerItem)
		return used.wall
	}
	for b.Loop() {
		free := took("--model", model, "--budget", "0.01")
		b.ReportMetric(ratio(took("--model", priced), free), "ceiling/free")
		b.ReportMetric(ratio(took("--model", priced, "--budget", "100"), free), "budget/free")
		b.ReportMetric(100*ratio(time.Duration(items*trialsPerItem)*latency/128, free), "free-%-of-ideal")
	}
}
