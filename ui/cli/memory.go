package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Go lets the heap grow to twice what is live before it collects. That stays so
// up to heapGoal. Past it the heap grows by less, but always by a third, so that a
// larger run never collects without pause, as it would under a memory limit.
const (
	heapGoal                 = 128 << 20
	usualGrowth, leastGrowth = 100, 33 // percent
)

func growthFor(liveBytes uint64) int {
	toGoal := int64(100*heapGoal/max(1, liveBytes)) - 100
	return int(min(max(toGoal, leastGrowth), usualGrowth))
}

// paceCollector sets the heap's growth after each collection, unless the user has set it.
func paceCollector(current int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	wanted := growthFor(live[0].Value.Uint64())
	if wanted != current {
		debug.SetGCPercent(wanted)
	}
	runtime.AddCleanup(new(*byte), paceCollector, wanted) // runs when the next collection frees the pointer
}
