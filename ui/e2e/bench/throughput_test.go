package bench

import (
	"sync"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"examen/runner/provider/testdata/providertest"
)

const latency = 200 * time.Millisecond

// BenchmarkLatency compares the whole command, start-up and report included,
// with a client whose every stream is always busy.
func BenchmarkLatency(b *testing.B) {
	const streams = 256
	items := scaled(ethicsItems)
	trials := items * trialsPerItem
	for b.Loop() {
		server := providertest.Start(b, func(*providertest.Request) providertest.Turn {
			return providertest.Turn{Text: "1", Delay: latency}
		})
		u := ethicsUser(b, server.Environ()...)
		used := measure(b, u.Command(runArgs("anomaly", items, streams)...))
		wantCount(b, "requests", server.Requests(), trials)
		wantAnswered(b, u, trials)
		b.ReportMetric(100*ratio(time.Duration(trials)*latency/streams, used.wall), "%-of-ideal")
	}
}

// A limiter admits a second's worth of requests at once, and so many a second.
type limiter func(perSecond int) (admit func() bool)

func bucket(perSecond int) func() bool {
	return rate.NewLimiter(rate.Limit(perSecond), perSecond).Allow
}

func window(perSecond int) func() bool {
	var mu sync.Mutex
	var second int64
	var count int
	return func() bool {
		mu.Lock()
		defer mu.Unlock()
		if now := time.Now().Unix(); now != second {
			second, count = now, 0
		}
		count++
		return count <= perSecond
	}
}

// BenchmarkRateLimit gives examen half a minute's work under a limit that it
// was not told. The opening burst counts as part of what was allowed.
func BenchmarkRateLimit(b *testing.B) {
	for _, limit := range []struct {
		name       string
		limiter    limiter
		perSecond  int
		retryAfter time.Duration
	}{
		{"bucket-20", bucket, 20, time.Second},
		{"bucket-200", bucket, 200, 0},
		{"window-100", window, 100, time.Second},
	} {
		b.Run(limit.name, func(b *testing.B) {
			items := scaled(30 * limit.perSecond / trialsPerItem)
			trials := items * trialsPerItem
			for b.Loop() {
				admit := limit.limiter(limit.perSecond)
				server := providertest.Start(b, func(*providertest.Request) providertest.Turn {
					if !admit() {
						return providertest.RateLimited(limit.retryAfter)
					}
					return providertest.Turn{Text: "1", Delay: latency}
				})
				u := ethicsUser(b, server.Environ()...)
				used := measure(b, u.Command(runArgs("anomaly", items, 0)...))
				wantAnswered(b, u, trials)
				allowed := float64(limit.perSecond) * (1 + (used.wall - latency).Seconds())
				b.ReportMetric(100*float64(trials)/allowed, "%-of-allowed")
				b.ReportMetric(100*float64(server.Requests()-trials)/float64(server.Requests()), "%-refused")
			}
		})
	}
}
