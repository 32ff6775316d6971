package pace

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
)

// drive sends requests from 128 workers in simulated time, as the runner does.
func drive(t *testing.T, requests int, hint time.Duration, allow func() bool) (took time.Duration, refusedShare float64) {
	synctest.Test(t, func(*testing.T) {
		pacer, start := New(), time.Now()
		var mu sync.Mutex
		var workers sync.WaitGroup
		left, refused := requests, 0
		step := func(do func() bool) bool {
			mu.Lock()
			defer mu.Unlock()
			return do()
		}
		for range 128 {
			workers.Go(func() {
				for step(func() bool { left--; return left >= 0 }) {
					for {
						ticket, _ := pacer.Wait(context.Background())
						time.Sleep(time.Millisecond)
						if step(allow) {
							break
						}
						step(func() bool { refused++; return true })
						pacer.Refused(ticket, hint)
						time.Sleep(max(hint, 100*time.Millisecond))
					}
					time.Sleep(50 * time.Millisecond)
				}
			})
		}
		workers.Wait()
		took, refusedShare = time.Since(start), float64(refused)/float64(refused+requests)
	})
	return took, refusedShare
}

func bucket(perSecond, burst int) func() bool {
	return rate.NewLimiter(rate.Limit(perSecond), burst).Allow
}

func fixedWindow(limit int) func() bool {
	var second int64
	count := 0
	return func() bool {
		if now := time.Now().Unix(); now != second {
			second, count = now, 0
		}
		count++
		return count <= limit
	}
}

func slidingWindow(limit int) func() bool {
	var times []time.Time
	return func() bool {
		for len(times) > 0 && time.Since(times[0]) >= time.Second {
			times = times[1:]
		}
		if len(times) == limit {
			return false
		}
		times = append(times, time.Now())
		return true
	}
}

func TestFindsARateThatItWasNotTold(t *testing.T) {
	const seconds = 20
	for _, perSecond := range []int{20, 50, 200, 500} {
		for _, hint := range []time.Duration{0, time.Second} {
			for name, server := range map[string]struct {
				allow func() bool
				burst int
			}{
				"bucket":       {bucket(perSecond, perSecond), perSecond},
				"small bucket": {bucket(perSecond, 1+perSecond/10), 0},
				"large bucket": {bucket(perSecond, 10*perSecond), 10 * perSecond},
				"fixed":        {fixedWindow(perSecond), 0},
				"sliding":      {slidingWindow(perSecond), 0},
			} {
				took, refused := drive(t, seconds*perSecond+server.burst, hint, server.allow)
				if used := seconds / took.Seconds(); used < 0.9 || refused >= 0.1 {
					t.Errorf("%s of %d a second, hint %v: used %.0f%% of the rate, with %.0f%% refused", name, perSecond, hint, 100*used, 100*refused)
				}
			}
		}
	}
}

func TestRandomRefusalsDoNotStallARun(t *testing.T) {
	const requests = 30_000
	clean, _ := drive(t, requests, 0, func() bool { return true })
	for _, share := range []float64{0.02, 0.07, 0.2} {
		random := rand.New(rand.NewPCG(1, 2))
		if took, _ := drive(t, requests, 0, func() bool { return random.Float64() > share }); took > 2*clean {
			t.Errorf("with %.0f%% refused at random, took %v against %v", 100*share, took, clean)
		}
	}
}
